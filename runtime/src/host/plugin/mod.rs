//! The one extension point, and the plugins that come with Cueline.

mod backlog;
mod calls;
mod checkpoint;
mod context;
#[doc(hidden)]
pub mod ffi;
mod glyph;
mod handover;
mod set;
mod staging;
mod voice;

use std::any::Any;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use backlog::{Backlog, BacklogEntry};
pub(crate) use checkpoint::Checkpoints;
pub use context::Context;
pub use glyph::Glyph;
pub(crate) use set::Plugins;
pub use staging::{Pose, Staging};
pub use voice::{Clip, ClipEnd, OnSkip, Voice};

use crate::base::value::Value;
use crate::model::command::{Command, Failure, Life};
use crate::model::controls::{ConversationId, Stage};
use crate::model::event::Event;
use crate::model::markup::{Tag, TagRule};

/// Extends dialogue with functions, commands, cues, tags and glyph effects, and watches it play.
///
/// A plugin says what it has as data and is called by name, so it can live in a shared library. One
/// that fails or panics is reported, and the conversation goes on.
///
/// ```
/// use cueline::{Context, Declaration, Event, EventKind, Failure, Plugin, Value};
///
/// #[derive(Default)]
/// struct Counter(u32);
///
/// impl Plugin for Counter {
///     fn declare(&self) -> Declaration {
///         Declaration::new("counter").function("lines_read")
///     }
///
///     fn call(&mut self, _: &str, _: &[Value], _: &mut Context) -> Result<Value, Failure> {
///         Ok(self.0.into())
///     }
///
///     fn event(&mut self, event: &Event, _: &mut Context) -> Result<(), Failure> {
///         self.0 += u32::from(matches!(event.kind, EventKind::Line(_)));
///         Ok(())
///     }
/// }
/// ```
#[expect(unused_variables, reason = "the defaults name their parameters for the docs")]
pub trait Plugin: Any + Send {
    /// Its name, and what it provides. This is asked once, when it is added.
    fn declare(&self) -> Declaration;

    /// Runs a function that it declared.
    fn call(
        &mut self,
        name: &str,
        arguments: &[Value],
        context: &mut Context<'_>,
    ) -> Result<Value, Failure> {
        Err("the plugin declares it, but has no `call`".into())
    }

    /// Handles a command that it declared.
    fn command(&mut self, command: &Command, context: &mut Context<'_>) -> Result<Life, Failure> {
        Err("the plugin declares it, but has no `command`".into())
    }

    /// Starts a cue that it declared.
    fn cue(&mut self, cue: &Command, context: &mut Context<'_>) -> Result<Life, Failure> {
        Err("the plugin declares it, but has no `cue`".into())
    }

    /// Sees an event as it happens, before the game does. It does not see those that it causes.
    fn event(&mut self, event: &Event, context: &mut Context<'_>) -> Result<(), Failure> {
        Ok(())
    }

    /// Lets time pass. One frame may come in several parts, cut at the moments when things happen.
    fn update(&mut self, elapsed: Duration, context: &mut Context<'_>) -> Result<(), Failure> {
        Ok(())
    }

    /// For how much longer, at most, it holds a conversation's auto-advance. A press is never held.
    fn hold(&self, conversation: ConversationId) -> Duration {
        Duration::ZERO
    }

    /// Animates the glyphs under an effect that it declared, `time` seconds after their line appeared.
    fn effect(&mut self, effect: &Tag, time: f32, glyphs: &mut [Glyph]) -> Result<(), Failure> {
        Ok(())
    }

    /// Its state, for a save. Null is no state.
    fn save(&self) -> Result<serde_json::Value, Failure> {
        Ok(serde_json::Value::Null)
    }

    /// Takes back what [`save`](Self::save) gave, perhaps in an older release of the game.
    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        Ok(())
    }

    /// Its state just before a line, menu or question to which the player on `stage` may
    /// [go back](crate::Input::Back). By default that is all that [`save`](Self::save) gives.
    ///
    /// It is asked for each line and never stored, so a plugin with a long list gives only the
    /// list's length. One whose state is to stay, such as a gallery of endings, gives null.
    fn checkpoint(&self, stage: Stage) -> Result<serde_json::Value, Failure> {
        self.save()
    }

    /// Returns to what [`checkpoint`](Self::checkpoint) gave. It is not called if that is unchanged.
    fn go_back(&mut self, checkpoint: serde_json::Value) -> Result<(), Failure> {
        self.restore(checkpoint)
    }
}

/// What a [`Plugin`] is called, and the names that it answers to.
///
/// ```
/// let declaration = cueline::Declaration::new("bag").function("has").command("give").reversible("give");
/// assert_eq!(declaration.name(), "bag");
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[must_use]
pub struct Declaration {
    pub(crate) name: String,
    pub(crate) functions: Vec<String>,
    pub(crate) commands: Vec<String>,
    pub(crate) cues: Vec<String>,
    pub(crate) effects: Vec<String>,
    pub(crate) tags: Vec<(String, TagRule)>,
    pub(crate) reversible: Vec<String>,
}

impl Declaration {
    /// A plugin that provides nothing yet. Its state is saved under `name`.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// The plugin's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Adds a function, which goes to [`Plugin::call`].
    pub fn function(mut self, name: &str) -> Self {
        self.functions.push(name.to_owned());
        self
    }

    /// Adds a command, which goes to [`Plugin::command`].
    pub fn command(mut self, name: &str) -> Self {
        self.commands.push(name.to_owned());
        self
    }

    /// Lets the player [go back](crate::Input::Back) over its command or function of this name.
    /// Say so if all that this changes is variables and the plugin's [state](Plugin::checkpoint).
    pub fn reversible(mut self, name: &str) -> Self {
        self.reversible.push(name.to_owned());
        self
    }

    /// Adds a cue, which goes to [`Plugin::cue`].
    pub fn cue(mut self, name: &str) -> Self {
        self.cues.push(name.to_owned());
        self
    }

    /// Adds a glyph effect, which goes to [`Plugin::effect`].
    pub fn effect(mut self, name: &str) -> Self {
        self.effects.push(name.to_lowercase());
        self
    }

    /// Adds a tag to the markup.
    pub fn tag(mut self, name: &str, rule: TagRule) -> Self {
        self.tags.push((name.to_owned(), rule));
        self
    }
}
