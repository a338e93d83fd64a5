//! Builds menus and their options.

use std::time::Duration;

use super::{CallLog, Condition, LineBuilder, NodeBuilder};
use crate::base::value::Value;
use crate::model::script::{Body, Branch, Gate, MenuHints, Once, Otherwise, Step, Text};

/// Builds a menu.
#[derive(Debug)]
#[must_use]
pub struct MenuBuilder<'a> {
    pub(super) calls: &'a mut CallLog,
    pub(super) hints: MenuHints,
    pub(super) branches: Vec<Branch>,
}

impl MenuBuilder<'_> {
    /// The words above the options. Their speaker and metadata are the menu's.
    #[track_caller]
    pub fn prompt(
        mut self,
        text: &str,
        hints: impl FnOnce(LineBuilder<'_>) -> LineBuilder<'_>,
    ) -> Self {
        self.hints.prompt = LineBuilder::run(self.calls, text, hints);
        self
    }

    /// Chooses the [default](OptionBuilder::by_default) after so long.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.hints.timeout = Some(time.into());
        self
    }

    /// Adds an option.
    #[track_caller]
    pub fn option(
        mut self,
        text: &str,
        rest: impl FnOnce(OptionBuilder<'_>) -> OptionBuilder<'_>,
    ) -> Self {
        let label = self.calls.read(text, Text::label);
        let (span, gate) = (label.span, Gate { label: Some(Box::new(label)), ..Gate::default() });
        let OptionBuilder { gate, steps, .. } =
            rest(OptionBuilder { calls: self.calls, gate, steps: Vec::new() });
        self.branches.push(Branch { gate, body: Body::Steps(steps), span });
        self
    }
}

/// Builds one option of a menu.
#[derive(Debug)]
#[must_use]
pub struct OptionBuilder<'a> {
    calls: &'a mut CallLog,
    gate: Gate,
    steps: Vec<Step>,
}

impl OptionBuilder<'_> {
    /// Offers it only while a condition holds.
    #[track_caller]
    pub fn when(mut self, condition: impl Into<Condition>) -> Self {
        self.gate.condition = Some(self.calls.condition(condition.into()));
        self
    }

    /// Shows it disabled while the condition does not hold, with a reason unless that is empty.
    #[track_caller]
    pub fn else_disabled(mut self, reason: &str) -> Self {
        let reason =
            Some(self.calls.read(reason, Text::spoken)).filter(|reason| !reason.source.is_empty());
        self.gate.otherwise = Otherwise::Disable(reason.map(Box::new));
        self
    }

    /// Hides it for the rest of the conversation once it is chosen.
    pub fn once(mut self) -> Self {
        self.gate.once = Some(Once::PerConversation);
        self
    }

    /// Hides it for good once it is chosen.
    pub fn once_ever(mut self) -> Self {
        self.gate.once = Some(Once::Ever);
        self
    }

    /// Makes it the one that is chosen when the menu's time runs out.
    pub fn by_default(mut self) -> Self {
        self.gate.is_default = true;
        self
    }

    /// The id under which it is translated, and by which it is known after any edit.
    pub fn id(mut self, id: &str) -> Self {
        self.gate.label = self.gate.label.map(|label| Box::new(label.with_id(Some(id.into()))));
        self
    }

    /// Adds metadata, as a hashtag does.
    pub fn meta(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.gate.meta.push(key, value);
        self
    }

    /// The steps that choosing it takes, before play goes on after the menu.
    pub fn then(mut self, steps: impl FnOnce(NodeBuilder<'_>) -> NodeBuilder<'_>) -> Self {
        self.steps.extend(NodeBuilder::run(self.calls, steps));
        self
    }
}
