//! The events that wait for the game, and handing them over.

use std::sync::{Arc, Mutex, PoisonError};

use crate::model::event::{Event, EventKind};
use crate::story::Position;

/// What has happened since the last update.
#[derive(Default)]
pub(crate) struct Outbox {
    events: Vec<Event>,
    has_shown: bool,
    spare: Spare,
    /// Every step that is taken, while a tool wants to know.
    pub(crate) trail: Option<Vec<Position>>,
}

impl Outbox {
    pub(super) fn push(&mut self, event: Event) {
        use EventKind::{Command, Line, Menu, Question};
        self.has_shown |= matches!(event.kind, Line(_) | Menu(_) | Question(_) | Command(_));
        self.events.push(event);
    }

    /// Whether it holds a line, a menu, a question or a command.
    pub(crate) fn has_shown(&self) -> bool {
        self.has_shown
    }

    /// Takes out the oldest event.
    #[inline]
    pub(crate) fn take_first(&mut self) -> Option<EventKind> {
        (!self.events.is_empty()).then(|| self.events.remove(0).kind)
    }

    /// Takes out every event.
    pub(crate) fn deliver(&mut self) -> Events {
        let mut empty = self.spare.swap(Vec::new());
        empty.reserve(32);
        let mut events = std::mem::replace(&mut self.events, empty);
        events.reverse();
        self.has_shown = false;
        Events { events, spare: self.spare.clone() }
    }
}

/// A list that a finished [`Events`] hands back, so that the next update need not allocate one.
#[derive(Debug, Clone, Default)]
struct Spare(Arc<Mutex<Vec<Event>>>);

impl Spare {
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
