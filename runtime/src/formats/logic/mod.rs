//! Compiles the Rhai and Lua that scripts hold. Running it is the host's job.

#[cfg(feature = "any-lua")]
pub(crate) mod lua;
#[cfg(feature = "rhai")]
pub(crate) mod rhai;

use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::model::script::{Foreign, Program, Sequence};

/// The sequence of a line in a script that is no graph. One that does not compile is an error.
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
            .error(
                Code::Unsupported,
                span,
                crate::base::diagnostic::needs_feature("a sequence", "rhai"),
            )
            .message
            .as_str()
            .into(),
    );
    Sequence::Foreign(Foreign { source: source.into(), program, span, entry: None })
}
