//! Markup that belongs to no script, such as a label of the game's.

use super::{Filler, Hole, Numbers, RichText, Tags, Template, ValueRules, parse};
use crate::base::diagnostic::{Code, Diagnostic, Origin, Report, Severity};
use crate::base::source::Source;
use crate::base::value::Value;
use crate::model::expr::{Environment, Fault, builtins};

/// Parsed markup, with what is wrong with it so far.
pub(crate) struct Standalone {
    source: Source,
    pub(crate) template: Template,
    pub(crate) problems: Vec<Diagnostic>,
}

impl Standalone {
    /// A tag that cannot be acted on is reported at `severity`.
    pub(crate) fn parse(markup: &str, severity: Severity) -> Self {
        let source = Source::new("", markup.to_owned());
        let mut report = Report::new(&source);
        let template = parse(source.text(), Origin::At(0), severity, &mut report);
        let problems = report.found;
        Self { source, template, problems }
    }

    /// Fills in `values`. A hole that cannot be filled stays as it is written, and is reported.
    /// With `None`, every hole stays, and that is no problem.
    pub(crate) fn fill(
        self,
        tags: &Tags,
        locale: &str,
        numbers: Numbers,
        values: Option<&[(&str, Value)]>,
    ) -> (RichText, Vec<Diagnostic>) {
        let Self { source, template, mut problems } = self;
        let mut value = |hole: &Hole| {
            match values.map(|values| hole.expr.evaluate(&mut Given(values))) {
                Some(Ok(value)) => return value,
                Some(Err(Fault { code, message, .. })) => problems.push(source.diagnostic(
                    Severity::Warning,
                    code,
                    hole.expr.span.range(),
                    message,
                )),
                None => {}
            }
            Value::Text(format!("{{{}}}", hole.expr))
        };
        let (mut filler, rules) =
            (Filler::new(tags, locale), ValueRules { numbers, ..ValueRules::default() });
        filler.values = &rules;
        let filled = filler.fill(&template, &mut value);
        problems.extend(filled.problems.into_iter().map(|(span, message)| {
            source.diagnostic(Severity::Warning, Code::Markup, span.range(), message)
        }));
        (filled.text, problems)
    }
}

/// The values that a caller gave, and the built-in functions that need no story.
struct Given<'a>(&'a [(&'a str, Value)]);

impl Environment for Given<'_> {
    fn variable(&mut self, name: &str) -> Result<Value, Fault> {
        let found = self.0.iter().find(|(given, _)| *given == name);
        found.map(|(_, value)| value.clone()).ok_or_else(|| {
            Fault::coded(Code::UnknownVariable, format!("no value is given for `{name}`"))
        })
    }

    fn function(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Fault> {
        builtins::check_arity(name, arguments)?;
        builtins::pure(name, arguments).unwrap_or_else(|| Err(Fault::unknown_function(name)))
    }
}
