//! What keeps Rhai from hanging the game, filling its memory or overflowing its stack.
//!
//! All of it is set on the engine, and none by Rhai's features, since Cargo would impose those on
//! a game's own Rhai too. It also has to compile with whichever of them the game turns on.

use rhai::debugger::DebuggerCommand;
use rhai::packages::{self, Package};
use rhai::{ASTNode, Dynamic, Engine, EvalAltResult, EvalContext, Expr, FnCallExpr, Module, Stmt};

use super::engine::{VARS, Vars};
use crate::base::limits;
use crate::formats::logic::rhai::{ITEMS, VARIABLES, restrict};
use crate::host::logic::stopwatch::Stopwatch;

const CALLS: usize = 32;
/// The bytes of stack that Rhai leaves free, for one more operation and the game's functions.
const STACK_RESERVE: usize = 256 << 10;

/// Why a run was stopped from outside.
#[derive(Clone, Copy)]
enum Stop {
    Time,
    Stack,
}

/// An engine with Rhai's standard functions and our limits, and with no clock and no files.
pub(super) fn confined_engine() -> Engine {
    let mut standard = Module::new();
    packages::CorePackage::init(&mut standard);
    packages::BitFieldPackage::init(&mut standard);
    packages::LogicPackage::init(&mut standard);
    packages::BasicMathPackage::init(&mut standard);
    packages::BasicArrayPackage::init(&mut standard);
    packages::BasicBlobPackage::init(&mut standard);
    packages::BasicMapPackage::init(&mut standard);
    packages::MoreStringPackage::init(&mut standard);
    standard.build_index();
    let mut engine = Engine::new_raw();
    engine.register_global_module(standard.into());
    confine(&mut engine);
    engine
}

/// Runs Rhai on a stack whose end is known, and is not near.
pub(super) fn with_stack<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(2 * STACK_RESERVE, 4 * STACK_RESERVE, run)
}

fn confine(engine: &mut Engine) {
    /// Operations between two looks at the clock.
    const STRIDE: usize = 256;
    let must_stop = || {
        crate::base::effort::spend(STRIDE);
        Stopwatch::is_late()
    };
    engine
        .set_max_operations(limits::OPERATIONS)
        .on_progress(move |done| {
            if stacker::remaining_stack().is_some_and(|left| left < STACK_RESERVE) {
                return Some(Dynamic::from(Stop::Stack));
            }
            (done.is_multiple_of(STRIDE as u64) && must_stop()).then(|| Dynamic::from(Stop::Time))
        })
        .set_max_call_levels(CALLS);
    restrict(engine);
    // Only a debugger is told when `this` is read, or a closure is made.
    #[allow(deprecated, reason = "Rhai marks this as volatile, not as going away")]
    engine.register_debugger(
        |_, debugger| debugger,
        |mut context, _, node, _, _| {
            match node {
                ASTNode::Expr(Expr::ThisPtr(_)) => check_nesting(context.this_ptr())?,
                ASTNode::Expr(Expr::FnCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _)) => {
                    check_captures(call, &mut context)?;
                }
                _ => {}
            }
            Ok(DebuggerCommand::StepInto)
        },
    );
    engine.on_print(|text| log::info!("{text}")).on_debug(|text, _, _| log::debug!("{text}"));
    let refuse = || -> Result<(), Box<EvalAltResult>> {
        Err("`sleep` would freeze the game; use `wait` in a sequence".into())
    };
    engine
        .register_fn("sleep", move |_: i64| refuse())
        .register_fn("sleep", move |_: f64| refuse());
}

/// Refuses a closure that captures a variable, since no limit counts what it holds. Rhai makes
/// such a closure by a call of `curry`, which a script cannot write itself.
fn check_captures(
    call: &FnCallExpr,
    context: &mut EvalContext<'_, '_, '_, '_, '_, '_>,
) -> Result<(), Box<EvalAltResult>> {
    if call.name != "curry" {
        return Ok(());
    }
    for argument in &call.args {
        let Expr::Variable(variable, ..) = argument else { continue };
        let name = variable.1.as_str();
        match context.scope_mut().get_mut(name) {
            // A shared `vars` would be locked while one of its arrays calls the closure.
            Some(vars) if name == VARS && vars.is::<Vars>() => *vars = Dynamic::from(Vars),
            Some(_) => return Err(format!("a closure cannot capture the variable `{name}`").into()),
            None => {}
        }
    }
    Ok(())
}

/// Refuses a value that is nested past the limit, since Rhai recurses to copy, measure and drop it.
pub(super) fn check_nesting(value: Option<&Dynamic>) -> Result<(), Box<EvalAltResult>> {
    fn fits(value: &Dynamic, room: usize) -> bool {
        let inside = |item: &Dynamic| room > 0 && fits(item, room - 1);
        value.as_array_ref().map_or(true, |items| items.iter().all(inside))
            && value.as_map_ref().map_or(true, |map| map.values().all(inside))
    }
    if value.is_none_or(|value| fits(value, limits::DEPTH)) {
        Ok(())
    } else {
        Err(limits::too_deep("a value is").into())
    }
}

/// The message for an error that is one of the limits.
pub(super) fn passed(error: &EvalAltResult) -> Option<String> {
    let limit = match error {
        EvalAltResult::ErrorTooManyOperations(_) => format!("{} operations", limits::OPERATIONS),
        EvalAltResult::ErrorTerminated(why, _) => match why.clone().try_cast() {
            Some(Stop::Stack) => "the stack, with calls and expressions inside each other".into(),
            Some(Stop::Time) | None => format!("{} seconds", limits::RUN_SECONDS),
        },
        EvalAltResult::ErrorStackOverflow(_) => format!("{CALLS} nested calls"),
        EvalAltResult::ErrorTooManyVariables(_) => format!("{VARIABLES} variables"),
        EvalAltResult::ErrorDataTooLarge(..) => {
            format!("{} MiB of text or {ITEMS} items in a value", limits::STRING_BYTES >> 20)
        }
        _ => return None,
    };
    Some(format!("the Rhai ran past the limit of {limit}"))
}
