//! Scripts that are built in Rust. They go through the same parsers and checks as those in files.

mod call_log;
mod line;
mod menu;
mod node;

use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use call_log::CallLog;
pub use line::LineBuilder;
pub use menu::{MenuBuilder, OptionBuilder};
pub use node::NodeBuilder;

use crate::base::color::Color;
use crate::base::diagnostic::{Code, Severity};
use crate::base::source::Source;
use crate::base::value::{Name, Value};
use crate::formats::Parsed;
use crate::model::line::Avatar;
use crate::model::script::{
    Declaration, Head, Initial, Node, NodeHead, Predicate, Script, SpeakerDef, Text,
};

/// Builds a script in Rust. Give it to a project with [`Changes::script`](crate::Changes::script).
///
/// ```
/// use cueline::builder::{Condition, ScriptBuilder};
/// use cueline::{Changes, Project};
///
/// let script = ScriptBuilder::new("toll").speaker("oda", "Oda").declare("coins", 5).node("quay", |node| {
///     node.say("oda", "Three coins.").menu(|menu| {
///         menu.option("Pay", |pay| pay.when("coins >= 3").then(|body| body.set("coins", "coins - 3")))
///             .option("Swim", |swim| swim.when(Condition::predicate(|vars| vars.flag("brave"))))
///     })
/// });
/// let project = Project::new(Changes::new().script(script))?;
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct ScriptBuilder {
    calls: CallLog,
    script: Script,
}

impl ScriptBuilder {
    /// An empty script. It starts at its first node.
    #[track_caller]
    pub fn new(id: &str) -> Self {
        let mut calls = CallLog {
            source: Source::new(Location::caller().file(), String::new()),
            found: Vec::new(),
        };
        let head = Head { id: calls.named(id), ..Head::default() };
        Self { calls, script: Script { head, nodes: Vec::new() } }
    }

    /// Declares a speaker.
    #[track_caller]
    pub fn speaker(self, id: &str, name: &str) -> Self {
        self.speaker_with(id, name, |speaker| speaker)
    }

    /// Declares a speaker with a colour or an avatar.
    #[track_caller]
    pub fn speaker_with(
        mut self,
        id: &str,
        name: &str,
        build: impl FnOnce(SpeakerBuilder) -> SpeakerBuilder,
    ) -> Self {
        let (id, name) = (self.calls.named(id), self.calls.read(name, Text::spoken));
        let speaker = SpeakerBuilder(SpeakerDef { id, name, ..SpeakerDef::default() });
        self.script.head.speakers.push(build(speaker).0);
        self
    }

    /// Gives a variable its default.
    #[track_caller]
    pub fn declare(mut self, variable: &str, default: impl Into<Value>) -> Self {
        self.script.head.declarations.push(Declaration {
            variable: self.calls.variable(variable),
            initial: Initial::Value(default.into()),
        });
        self
    }

    /// Adds a node.
    #[track_caller]
    pub fn node(
        mut self,
        name: &str,
        steps: impl FnOnce(NodeBuilder<'_>) -> NodeBuilder<'_>,
    ) -> Self {
        let id = self.calls.named(name);
        let steps = NodeBuilder::run(&mut self.calls, steps);
        if steps.is_empty() {
            self.calls.read(name, |_, span, report| {
                _ = report.error(Code::Missing, span, format!("the node `{name}` has no steps"));
            });
        }
        self.script.nodes.push(Node { head: NodeHead { id, ..NodeHead::default() }, steps });
        self
    }

    pub(crate) fn finish(self) -> (Name, Parsed) {
        let Self { calls: CallLog { source, mut found }, script } = self;
        if script.nodes.is_empty() {
            found.push(source.diagnostic(
                Severity::Error,
                Code::Missing,
                script.head.id.span.range(),
                "the script has no nodes",
            ));
        }
        (script.head.id.name.clone(), Parsed { source, script: Some(script), found })
    }
}

/// A condition in a [`ScriptBuilder`]: an expression, which any `&str` is, or a Rust predicate.
pub struct Condition(Result<String, Predicate>);

impl Condition {
    pub(crate) fn in_rust(predicate: Predicate) -> Self {
        Self(Err(predicate))
    }
}

impl From<&str> for Condition {
    fn from(expression: &str) -> Self {
        Self(Ok(expression.to_owned()))
    }
}

impl fmt::Debug for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_deref().unwrap_or("<predicate>"))
    }
}

/// What a speaker has besides a name. See [`ScriptBuilder::speaker_with`].
#[derive(Debug)]
#[must_use]
pub struct SpeakerBuilder(SpeakerDef);

impl SpeakerBuilder {
    /// The colour of their nameplate.
    pub fn color(self, color: Color) -> Self {
        Self(SpeakerDef { color: Some(color), ..self.0 })
    }

    /// How they are pictured.
    pub fn avatar(self, avatar: Avatar) -> Self {
        Self(SpeakerDef { avatar: Some(Arc::new(avatar)), ..self.0 })
    }
}
