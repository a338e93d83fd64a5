//! Conditions and scripts in Lua, in a sandbox with no files, processes or modules.

mod host;
mod pattern;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use host::LuaHost;
use mlua::{Function, HookTriggers, Lua, LuaOptions, MultiValue, StdLib, VmState};
use pattern::Search;

use super::stopwatch::Stopwatch;
use crate::base::limits;
use crate::base::value::Name;
use crate::formats::logic::lua::describe;
use crate::host::Host;
use crate::model::script::{Foreign, Program};

/// How many instructions pass between two looks at the budget.
const STRIDE: u32 = 1000;
/// How many steps of a library function, which runs in C, count as one operation.
const STEPS_PER_OPERATION: u64 = 8;

/// One Lua state for each export that has run any, by script id.
#[derive(Default)]
pub(crate) struct Machines(HashMap<Name, Machine>);

struct Machine {
    lua: Lua,
    /// What `prelude.lua` returns.
    run: Function,
    budget: Budget,
    /// The project script whose definitions it has.
    setup: Option<Name>,
}

/// Runs a chunk, and returns whether its result is true.
pub(super) fn run(chunk: &str, foreign: &Foreign, host: &mut Host<'_>) -> Result<bool, String> {
    let unit = &host.story.units[host.unit as usize];
    let setup = unit.head.setup.as_ref();
    let kept = host
        .services
        .engines
        .lua
        .0
        .remove(unit.id())
        .filter(|machine| machine.setup.as_ref() == setup.map(|setup| &setup.source));
    let machine = match kept {
        Some(machine) => machine,
        None => {
            let machine = Machine::new(setup.map(|setup| setup.source.clone()))
                .map_err(|error| describe(&error))?;
            // The project script has run for this state before. It runs again only for the functions that it defines.
            if let Some(Program::Lua(definitions)) =
                setup.filter(|_| foreign.entry.is_some()).map(|setup| &setup.program)
            {
                let _ = host.replay(0, |host| machine.run(definitions, None, LuaHost::muted(host)));
            }
            machine
        }
    };
    let outcome = machine.run(chunk, foreign.entry, LuaHost::new(host));
    host.services.engines.lua.0.insert(unit.id().clone(), machine);
    outcome.map_err(|error| describe(&error))
}

impl Machine {
    fn new(setup: Option<Name>) -> mlua::Result<Self> {
        // Which libraries there are depends on the version. Scripts see only what the prelude lists.
        let libraries = StdLib::ALL_SAFE ^ StdLib::IO ^ StdLib::OS ^ StdLib::PACKAGE;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        lua.load(include_str!("older.lua")).set_name("=older").exec()?;
        lua.set_memory_limit(limits::LUA_BYTES)?;
        let budget = Budget::default();
        let [hooked, watched, charged, searched] = [(); 4].map(|()| budget.clone());
        lua.set_hook(HookTriggers::new().every_nth_instruction(STRIDE), move |_, _| {
            hooked.spend(STRIDE.into()).map(|()| VmState::Continue)
        })?;
        let is_exhausted = lua.create_function(move |_, ()| Ok(watched.spend(0).is_err()))?;
        let charge = lua.create_function(move |_, steps: f64| charged.spend_steps(steps as u64))?;
        let charge_search = lua.create_function(move |_, call| searched.spend_search(call))?;
        let prelude = lua.load(include_str!("prelude.lua")).set_name("=prelude");
        let run = prelude.call((is_exhausted, charge, charge_search))?;
        Ok(Self { lua, run, budget, setup })
    }

    fn run(
        &self,
        chunk: &str,
        entry: Option<(i64, i64)>,
        mut lua_host: LuaHost<'_, '_>,
    ) -> mlua::Result<bool> {
        self.budget.0.store(0, Relaxed);
        crate::base::effort::spend(crate::base::effort::STEP);
        let _stopwatch = Stopwatch::start();
        let (conversation, entry) = entry.unzip();
        self.lua.scope(|scope| {
            let ask = scope.create_function_mut(|lua, arguments: MultiValue| {
                lua_host.answer(lua, arguments)
            })?;
            self.run.call((chunk, ask, conversation, entry))
        })
    }
}

/// The operations that one run has spent.
#[derive(Clone, Default)]
struct Budget(Arc<AtomicU64>);

/// The fields of a [`Search`], as the prelude gives them.
type SearchCall = (mlua::BString, mlua::BString, usize, u64, u64, bool);

impl Budget {
    fn spend(&self, operations: u64) -> mlua::Result<()> {
        self.0.store(self.0.load(Relaxed).saturating_add(operations), Relaxed);
        crate::base::effort::spend(operations.min(limits::OPERATIONS) as usize);
        let limit = match self.0.load(Relaxed) {
            spent if spent > limits::OPERATIONS => format!("{} operations", limits::OPERATIONS),
            _ if Stopwatch::is_late() => format!("{} seconds", limits::RUN_SECONDS),
            _ => return Ok(()),
        };
        Err(mlua::Error::runtime(format!("the Lua ran past the limit of {limit}")))
    }

    fn spend_steps(&self, steps: u64) -> mlua::Result<()> {
        self.spend(steps.div_ceil(STEPS_PER_OPERATION))
    }

    fn spend_search(&self, call: SearchCall) -> mlua::Result<()> {
        let (text, pattern, start, matches, steps_per_match, may_anchor) = call;
        let search =
            Search { text: &text, pattern: &pattern, start, matches, steps_per_match, may_anchor };
        let left = limits::OPERATIONS.saturating_sub(self.0.load(Relaxed)) * STEPS_PER_OPERATION;
        self.spend_steps(search.steps(left) + (text.len() + pattern.len()) as u64 / 64)
    }
}
