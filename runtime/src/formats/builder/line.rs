//! Builds lines.

use std::time::Duration;

use super::{CallLog, NodeBuilder};
use crate::base::diagnostic::Code;
use crate::base::value::Value;
use crate::model::cue::Cue;
use crate::model::script::{Hints, LineStep, Sequence, Step, StepKind, Text, Timing};

/// Builds what a line carries beside its words.
#[derive(Debug)]
#[must_use]
pub struct LineBuilder<'a> {
    calls: &'a mut CallLog,
    line: LineStep,
}

impl LineBuilder<'_> {
    #[track_caller]
    pub(super) fn run(
        calls: &mut CallLog,
        text: &str,
        hints: impl FnOnce(LineBuilder<'_>) -> LineBuilder<'_>,
    ) -> LineStep {
        let line = LineStep::new(None, calls.read(text, Text::spoken));
        hints(LineBuilder { calls, line }).line
    }

    fn hint(mut self, set: impl FnOnce(&mut Hints)) -> Self {
        set(self.line.hints_mut());
        self
    }

    /// Who says it.
    #[track_caller]
    pub fn speaker(mut self, id: &str) -> Self {
        self.line.speaker = Some(self.calls.named(id));
        self
    }

    /// Who it is said to.
    #[track_caller]
    pub fn listener(self, id: &str) -> Self {
        let listener = self.calls.named(id);
        self.hint(|hints| hints.listener = Some(listener))
    }

    /// The id under which it is translated, and by which it is known after any edit.
    pub fn id(mut self, id: &str) -> Self {
        self.line.text = std::mem::take(&mut self.line.text).with_id(Some(id.into()));
        self
    }

    /// The speaker's face.
    pub fn expression(self, expression: &str) -> Self {
        self.hint(|hints| hints.expression = Some(expression.into()))
    }

    /// The presenter to show it in.
    pub fn view(self, view: &str) -> Self {
        self.hint(|hints| hints.view = Some(view.into()))
    }

    /// Its voice clip.
    pub fn voice(self, clip: &str) -> Self {
        self.hint(|hints| hints.voice = Some(clip.into()))
    }

    /// A multiple of the pace at which it types.
    pub fn speed(self, speed: f32) -> Self {
        self.hint(|hints| hints.speed = Some(speed))
    }

    /// Moves on by itself so long after it is revealed.
    pub fn auto_advance(self, delay: Duration) -> Self {
        self.hint(|hints| hints.auto_advance = Some(delay.into()))
    }

    /// Adds metadata, as a hashtag does.
    pub fn meta(self, key: &str, value: impl Into<Value>) -> Self {
        self.hint(|hints| hints.meta.push(key, value))
    }

    /// Adds `set`s and commands that fire at a point in the line's life. Any other step is an error.
    pub fn on(
        self,
        timing: Timing,
        actions: impl FnOnce(NodeBuilder<'_>) -> NodeBuilder<'_>,
    ) -> Self {
        let calls = &mut *self.calls;
        let actions = NodeBuilder::run(calls, actions).into_iter().filter_map(
            |Step { kind, span }| match kind {
                StepKind::Act(action) => Some((timing, *action)),
                _ => {
                    calls.refuse(Code::BadValue, span, "a line can only carry `set`s and commands");
                    None
                }
            },
        );
        let actions: Vec<_> = actions.collect();
        self.hint(|hints| hints.actions.extend(actions))
    }

    /// Gives it a sequence of these cues.
    pub fn cues(self, cues: impl IntoIterator<Item = Cue>) -> Self {
        self.hint(|hints| hints.sequence = Some(Sequence::Cues(cues.into_iter().collect())))
    }

    /// Gives it a sequence in Rhai.
    #[cfg(feature = "rhai")]
    #[track_caller]
    pub fn sequence(self, rhai: &str) -> Self {
        let sequence = self.calls.read(rhai, crate::formats::logic::rhai_sequence);
        self.hint(|hints| hints.sequence = Some(sequence))
    }
}
