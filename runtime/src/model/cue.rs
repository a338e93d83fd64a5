//! Cues: the timed instructions of a line's sequence.

use std::time::Duration;

use ecow::EcoVec;

use crate::base::time::Micros;
use crate::base::value::{Name, Value};
use crate::model::command::WAIT;

/// The built-in cue that fires a message.
pub(crate) const EMIT: &str = "emit";

/// One timed instruction in a line's sequence.
///
/// ```
/// use std::time::Duration;
/// use cueline::Cue;
///
/// let cues = [
///     Cue::new("zoom").arg("closeup").at(Duration::from_millis(500)).emits("zoomed"),
///     Cue::new("gasp").after("zoomed"),
///     Cue::new("reset_camera").at(Duration::from_secs(3)).required(),
/// ];
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Cue {
    pub(crate) name: Name,
    pub(crate) arguments: EcoVec<Value>,
    pub(crate) at: Micros,
    pub(crate) after: Option<Name>,
    pub(crate) emits: Option<Name>,
    pub(crate) is_required: bool,
}

impl Cue {
    /// The cue that the game or a plugin has registered under `name`. It starts with the line.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            arguments: EcoVec::new(),
            at: Micros::ZERO,
            after: None,
            emits: None,
            is_required: false,
        }
    }

    /// A cue that only lasts.
    pub fn wait(time: Duration) -> Self {
        Self::new(WAIT).arg(time.as_secs_f64())
    }

    /// A cue that fires `message` at once.
    pub fn emit(message: &str) -> Self {
        Self::new(EMIT).arg(message)
    }

    /// Adds an argument.
    pub fn arg(mut self, value: impl Into<Value>) -> Self {
        self.arguments.push(value.into());
        self
    }

    /// Starts it no sooner than this, counted from the start of the line.
    pub fn at(self, time: Duration) -> Self {
        Self { at: time.into(), ..self }
    }

    /// Starts it no sooner than `message` is fired.
    pub fn after(self, message: &str) -> Self {
        Self { after: Some(message.into()), ..self }
    }

    /// Fires `message` when it is over.
    pub fn emits(self, message: &str) -> Self {
        Self { emits: Some(message.into()), ..self }
    }

    /// Makes it run even if the line is skipped before it starts.
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }
}
