//! Builds steps.

use super::{CallLog, Condition, LineBuilder, MenuBuilder};
use crate::base::diagnostic::Code;
use crate::base::value::Value;
use crate::model::expr::Expr;
use crate::model::script::{
    Action, Ask, Body, Branch, CommandStep, Fork, Gate, Invocation, LineStep, MenuHints, Named,
    Rule, Set, Step, StepKind, Target, Text,
};

/// Builds the steps of a node, or of a body inside one.
#[derive(Debug)]
#[must_use]
pub struct NodeBuilder<'a> {
    calls: &'a mut CallLog,
    steps: Vec<Step>,
}

impl NodeBuilder<'_> {
    pub(super) fn run(
        calls: &mut CallLog,
        steps: impl FnOnce(NodeBuilder<'_>) -> NodeBuilder<'_>,
    ) -> Vec<Step> {
        steps(NodeBuilder { calls, steps: Vec::new() }).steps
    }

    fn with(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    /// A line of narration.
    #[track_caller]
    pub fn narrate(self, text: &str) -> Self {
        self.line(text, |line| line)
    }

    /// A speaker's line.
    #[track_caller]
    pub fn say(self, speaker: &str, text: &str) -> Self {
        let (speaker, text) = (self.calls.named(speaker), self.calls.read(text, Text::spoken));
        let span = text.span;
        self.with(LineStep::new(Some(speaker), text).at(span))
    }

    /// A line with hints, commands or cues.
    #[track_caller]
    pub fn line(self, text: &str, hints: impl FnOnce(LineBuilder<'_>) -> LineBuilder<'_>) -> Self {
        let line = LineBuilder::run(self.calls, text, hints);
        let span = line.text.span;
        self.with(line.at(span))
    }

    /// Sets a variable to the value of an expression.
    #[track_caller]
    pub fn set(self, variable: &str, expression: &str) -> Self {
        let set = Set {
            variable: self.calls.variable(variable),
            value: self.calls.expression(expression),
        };
        self.with(Action::Set(set).into_step())
    }

    /// Fires a command.
    #[track_caller]
    pub fn command(self, name: &str, arguments: &[(&str, Value)]) -> Self {
        self.fire(name, arguments, false)
    }

    /// Fires a command, and waits for as long as its handler says that it lasts.
    #[track_caller]
    pub fn blocking_command(self, name: &str, arguments: &[(&str, Value)]) -> Self {
        self.fire(name, arguments, true)
    }

    #[track_caller]
    fn fire(self, name: &str, arguments: &[(&str, Value)], is_blocking: bool) -> Self {
        let Named { name, span } = self.calls.named(name);
        let arguments = arguments
            .iter()
            .map(|(key, value)| ((*key).into(), Expr::literal(value.clone(), span)))
            .collect();
        self.with(
            Action::Command(CommandStep {
                invocation: Invocation::Named(name, arguments),
                is_blocking,
                span,
            })
            .into_step(),
        )
    }

    /// Asks the player to type a variable's value.
    #[track_caller]
    pub fn ask(self, variable: &str, prompt: &str) -> Self {
        let (variable, prompt) =
            (self.calls.variable(variable), LineBuilder::run(self.calls, prompt, |line| line));
        let span = variable.span;
        self.with(StepKind::Ask(Box::new(Ask { variable, prompt })).at(span))
    }

    /// Opens a menu.
    #[track_caller]
    pub fn menu(self, options: impl FnOnce(MenuBuilder<'_>) -> MenuBuilder<'_>) -> Self {
        let (span, hints) =
            (self.calls.named("menu").span, MenuHints { rechecks: true, ..MenuHints::default() });
        let MenuBuilder { hints, branches, .. } =
            options(MenuBuilder { calls: self.calls, hints, branches: Vec::new() });
        if branches.is_empty() {
            self.calls.refuse(Code::Missing, span, "this menu has no options");
        }
        self.with(Fork::menu(branches, hints).at(span))
    }

    /// Takes some steps only if a condition holds.
    #[track_caller]
    pub fn when(
        self,
        condition: impl Into<Condition>,
        steps: impl FnOnce(NodeBuilder<'_>) -> NodeBuilder<'_>,
    ) -> Self {
        let condition = self.calls.condition(condition.into());
        let (span, body) = (condition.span(), Body::Steps(NodeBuilder::run(self.calls, steps)));
        self.with(
            Fork::new(
                Rule::First,
                vec![Branch {
                    gate: Gate { condition: Some(condition), ..Gate::default() },
                    body,
                    span,
                }],
            )
            .at(span),
        )
    }

    /// Goes to a node.
    #[track_caller]
    pub fn jump(self, node: &str) -> Self {
        self.aimed(StepKind::Jump, node)
    }

    /// Plays a node, and comes back.
    #[track_caller]
    pub fn call(self, node: &str) -> Self {
        self.aimed(StepKind::Call, node)
    }

    #[track_caller]
    fn aimed(self, kind: fn(Box<Target>) -> StepKind, node: &str) -> Self {
        let target = self.calls.named(node);
        let span = target.span;
        self.with(kind(Target::named(target)).at(span))
    }

    /// Returns from a [`call`](Self::call) before the node's end.
    #[track_caller]
    pub fn back(self) -> Self {
        let span = self.calls.named("return").span;
        self.with(StepKind::Return.at(span))
    }

    /// Ends the conversation.
    #[track_caller]
    pub fn end(self) -> Self {
        let span = self.calls.named("end").span;
        self.with(StepKind::End.at(span))
    }
}
