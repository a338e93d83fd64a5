//! What a game hears from its conversations.

use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::command::{Command, Ticket};
use crate::conversation::{Controls, ConversationId};
use crate::diagnostic::Diagnostic;
use crate::line::{Line, Menu, Question};
use crate::markup::Tag;
use crate::value::Value;

/// Something that happened.
///
/// Events and all that they hold serialize, so that they can cross to a plugin library. That form
/// may change with a release: store a [`Save`](crate::Save), and not events.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The conversation that it happened in. A reload, for one, is in none.
    pub conversation: Option<ConversationId>,
    /// What happened.
    pub kind: EventKind,
}

/// What an [`Event`] says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// A conversation began, or was resumed from a save.
    #[non_exhaustive]
    Started {
        /// The id of the script that it is in.
        script: String,
    },
    /// A line appeared, and will now type.
    Line(Arc<Line>),
    /// The line on screen has new words, after a reload or a change of locale.
    LineChanged(Arc<Line>),
    /// The grapheme with this index appeared. Spaces count, and skipping gives none.
    Tick(usize),
    /// The reveal reached a marker such as `[sfx=door/]`.
    #[non_exhaustive]
    Marker {
        /// The marker.
        tag: Tag,
        /// Whether the player skipped past it.
        mode: Mode,
    },
    /// The reveal stands at a `[wait/]` or the end of a page.
    Waiting,
    /// The player cut the line's typing or cues short.
    Hurried,
    /// All of the line is typed, and its `afterReveal` commands are done.
    Revealed(Arc<Line>),
    /// The line is revealed and its last cue is over. A line that is left sooner never finishes.
    Finished(Arc<Line>),
    /// The line moved on by itself.
    AutoAdvanced,
    /// The line is no longer the current one.
    Left,
    /// A menu opened, or the open one changed in a reload.
    Menu(Arc<Menu>),
    /// The selection moved.
    #[non_exhaustive]
    Selected {
        /// The menu.
        menu: Arc<Menu>,
        /// The option's place in [`Menu::options`], from 0.
        row: usize,
    },
    /// The menu's time ran out. The choice of its default follows.
    TimedOut,
    /// An option was chosen.
    #[non_exhaustive]
    Chosen {
        /// The menu.
        menu: Arc<Menu>,
        /// The option's place in [`Menu::options`], from 0.
        row: usize,
    },
    /// The player is asked to type a value.
    Question(Arc<Question>),
    /// A command is about to be handled.
    Command(Command),
    /// A cue is about to start.
    Cue(Command),
    /// A running cue was cut short, and should snap to its final state.
    CueSkipped(Ticket),
    /// The player skipped a section.
    Skipped,
    /// Dialogue, a handler or a plugin gave a variable a new value.
    #[non_exhaustive]
    VariableChanged {
        /// The variable, without a `$`.
        name: String,
        /// What it holds now.
        value: Value,
    },
    /// The levers of the conversation's stage were moved.
    ControlsChanged(Controls),
    /// The story was replaced by an edited one.
    Reloaded,
    /// Something went wrong. Unless it is an error, play goes on.
    Diagnostic(Diagnostic),
    /// The conversation came to its end.
    Ended,
    /// The conversation was stopped or replaced, or could not go on.
    Stopped,
}

/// Whether something happens in play, or because the player skipped past it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// The player is watching.
    #[default]
    Play,
    /// Only the consequences matter.
    Skip,
}

/// A list that a finished [`Events`] hands back, so that the next update need not allocate one.
#[derive(Debug, Clone, Default)]
pub(crate) struct Spare(Arc<Mutex<Vec<Event>>>);

impl Spare {
    /// Takes the events out of `outbox`.
    pub(crate) fn deliver(&self, outbox: &mut Vec<Event>) -> Events {
        let mut empty = self.swap(Vec::new());
        empty.reserve(32);
        let mut events = std::mem::replace(outbox, empty);
        events.reverse();
        Events { events, spare: self.clone() }
    }

    fn swap(&self, list: Vec<Event>) -> Vec<Event> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), list)
    }
}

/// The events of one update, in order. They borrow nothing, so the game can act on each.
#[derive(Debug)]
pub struct Events {
    /// The last is the next.
    events: Vec<Event>,
    spare: Spare,
}

impl Events {
    /// The events that are left, without taking them.
    pub fn iter(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().rev()
    }
}

impl Iterator for Events {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        self.events.pop()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.events.len(), Some(self.events.len()))
    }
}

impl ExactSizeIterator for Events {}

impl Drop for Events {
    fn drop(&mut self) {
        self.events.clear();
        self.spare.swap(std::mem::take(&mut self.events));
    }
}
