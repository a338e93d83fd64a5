//! Foreign logic: running Rhai and Lua.

#[cfg(feature = "any-lua")]
pub(crate) mod lua;
#[cfg(feature = "rhai")]
pub(crate) mod rhai;
#[cfg(any(feature = "rhai", feature = "any-lua"))]
mod stopwatch;

#[cfg(feature = "rhai")]
pub(crate) use self::rhai::RhaiPlugin;
#[cfg(all(feature = "rhai", feature = "tools"))]
pub(crate) use self::rhai::own_functions;
use crate::base::time::Micros;
use crate::host::Host;
use crate::model::cue::Cue;
use crate::model::expr::Fault;
use crate::model::script::{Foreign, Program};
use crate::story::Position;

/// The interpreters that a director has to itself.
#[derive(Default)]
pub(crate) struct Engines {
    #[cfg(feature = "any-lua")]
    lua: lua::Machines,
    #[cfg(feature = "rhai")]
    rhai: self::rhai::Overriding,
}

impl Host<'_> {
    pub(crate) fn test_foreign(&mut self, condition: &Foreign) -> Result<bool, Fault> {
        let outcome: Result<bool, String> = match &condition.program {
            #[cfg(feature = "rhai")]
            Program::Rhai(ast) => self::rhai::test(ast, condition, self),
            #[cfg(feature = "any-lua")]
            Program::Lua(chunk) => lua::run(chunk, condition, self),
            Program::Broken(why) => Err(why.to_string()),
        };
        outcome.map_err(|message| condition.fault(message))
    }

    /// Runs a script. If it fails, what it wrote until then stays.
    pub(crate) fn run_foreign(&mut self, script: &Foreign) -> Result<(), Fault> {
        let outcome: Result<(), String> = match &script.program {
            #[cfg(feature = "rhai")]
            Program::Rhai(ast) => self::rhai::run(ast, script, None, self).map(drop),
            #[cfg(feature = "any-lua")]
            Program::Lua(chunk) => lua::run(chunk, script, self).map(drop),
            Program::Broken(why) => Err(why.to_string()),
        };
        outcome.map_err(|message| script.fault(message))
    }

    /// The cues that the sequence of the line at `at` schedules. `None` if it fails, which is reported.
    #[cfg_attr(not(feature = "rhai"), expect(unused_variables))]
    pub(crate) fn schedule_foreign(
        &mut self,
        at: Position,
        sequence: &Foreign,
        line_end: Micros,
    ) -> Option<Vec<Cue>> {
        let outcome = match &sequence.program {
            #[cfg(feature = "rhai")]
            Program::Rhai(ast) => {
                self::rhai::run(ast, sequence, Some(line_end), &mut self.in_unit(at.unit))
            }
            #[cfg(feature = "any-lua")]
            Program::Lua(_) => Err("a sequence cannot be Lua".to_owned()),
            Program::Broken(why) => Err(why.to_string()),
        };
        outcome
            .map_err(|message| {
                self.fail(
                    sequence.fault(message),
                    at.span(sequence.span),
                    "the default sequence plays",
                );
            })
            .ok()
    }
}
