//! Foreign logic: compiling and running Rhai and Lua. What fails here never blocks dialogue.

#[cfg(feature = "lua")]
pub(crate) mod lua;
#[cfg(feature = "rhai")]
pub(crate) mod rhai;
#[cfg(any(feature = "rhai", feature = "lua"))]
mod stopwatch;

#[cfg(feature = "rhai")]
pub use self::rhai::RhaiSequence;
#[cfg(all(feature = "rhai", feature = "tools"))]
pub(crate) use self::rhai::own_functions;
#[cfg(feature = "rhai")]
pub(crate) use self::rhai::{RhaiFile, RhaiPlugin};
use crate::diagnostic::{Code, Report};
use crate::expr::Fault;
use crate::script::{Foreign, Program, Sequence};
use crate::sequence::Cue;
use crate::source::Span;
use crate::time::Micros;
use crate::world::World;

/// The interpreters that have state of their own. Rhai's has none, so all directors share it.
#[derive(Default)]
pub(crate) struct Engines {
    #[cfg(feature = "lua")]
    lua: lua::Machines,
}

/// The sequence of a line in a strictly checked script. One that does not compile is an error.
pub(crate) fn rhai_sequence(source: &str, span: Span, report: &mut Report<'_>) -> Sequence {
    #[cfg(feature = "rhai")]
    let program =
        self::rhai::compile(source, self::rhai::Goal::Statements, report.origin(source, span))
            .unwrap_or_else(|(span, message)| {
                report.error(Code::Syntax, span, &message);
                Program::Broken(message.into())
            });
    #[cfg(not(feature = "rhai"))]
    let program = Program::Broken(
        report
            .error(Code::Unsupported, span, crate::formats::needs_feature("a sequence", "rhai"))
            .message
            .as_str()
            .into(),
    );
    Sequence::Foreign(Foreign { source: source.into(), program, span, entry: None })
}

impl Foreign {
    /// Adds the conversation and the entry to a failure's message.
    pub(crate) fn fault(&self, message: impl std::fmt::Display) -> Fault {
        Fault::new(match self.entry {
            Some((conversation, entry)) => {
                format!("in conversation {conversation}, entry {entry}: {message}")
            }
            None => message.to_string(),
        })
    }
}

impl World<'_> {
    pub(crate) fn test_foreign(&mut self, condition: &Foreign) -> Result<bool, Fault> {
        let outcome: Result<bool, String> = match &condition.program {
            #[cfg(feature = "rhai")]
            Program::Rhai(ast) => self::rhai::test(ast, condition, self),
            #[cfg(feature = "lua")]
            Program::Lua(chunk) => lua::run(chunk, condition, self),
            Program::Broken(why) => Err(why.to_string()),
        };
        outcome.map_err(|message| condition.fault(message))
    }

    /// Runs a script. If it fails, that is reported, and what it wrote until then stays.
    pub(crate) fn run_foreign(&mut self, script: &Foreign) {
        let outcome: Result<(), String> = match &script.program {
            #[cfg(feature = "rhai")]
            Program::Rhai(ast) => self::rhai::run(ast, script, None, self).map(drop),
            #[cfg(feature = "lua")]
            Program::Lua(chunk) => lua::run(chunk, script, self).map(drop),
            Program::Broken(why) => Err(why.to_string()),
        };
        if let Err(message) = outcome {
            self.fail(script.fault(message), script.span, "the script is skipped");
        }
    }

    /// The cues that a sequence schedules. `None` if it fails, which is reported.
    #[cfg_attr(not(feature = "rhai"), expect(unused_variables))]
    pub(crate) fn schedule_foreign(
        &mut self,
        sequence: &Foreign,
        line_end: Micros,
    ) -> Option<Vec<Cue>> {
        let outcome = match &sequence.program {
            #[cfg(feature = "rhai")]
            Program::Rhai(ast) => self::rhai::run(ast, sequence, Some(line_end), self),
            #[cfg(feature = "lua")]
            Program::Lua(_) => Err("a sequence cannot be Lua".to_owned()),
            Program::Broken(why) => Err(why.to_string()),
        };
        outcome
            .map_err(|message| {
                self.fail(sequence.fault(message), sequence.span, "the default sequence plays");
            })
            .ok()
    }
}
