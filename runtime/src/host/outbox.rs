//! The events that wait for the game, and handing them over.

use std::cell::Cell;
use std::collections::VecDeque;

use crate::model::event::{Event, EventKind};
use crate::story::Position;

thread_local! {
    /// A list that a finished [`Events`] has handed back, so that the next update need not allocate one.
    static SPARE: Cell<VecDeque<Event>> = const { Cell::new(VecDeque::new()) };
}

/// What has happened since the last update.
#[derive(Default)]
pub(crate) struct Outbox {
    events: VecDeque<Event>,
    has_shown: bool,
    /// Every step that is taken, while a tool wants to know.
    pub(crate) trail: Option<Vec<Position>>,
}

impl Outbox {
    #[inline(always)]
    pub(super) fn push(&mut self, event: Event) {
        use EventKind::{Command, Line, Menu, Question};
        self.has_shown |= matches!(event.kind, Line(_) | Menu(_) | Question(_) | Command(_));
        self.events.push_back(event);
    }

    /// Whether it holds a line, a menu, a question or a command.
    pub(crate) fn has_shown(&self) -> bool {
        self.has_shown
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// Takes out the oldest event.
    pub(crate) fn take_first(&mut self) -> Option<EventKind> {
        self.events.pop_front().map(|event| event.kind)
    }

    /// Takes out every event.
    pub(crate) fn deliver(&mut self) -> Events {
        let mut empty = SPARE.try_with(Cell::take).unwrap_or_default();
        empty.reserve(32);
        self.has_shown = false;
        Events(std::mem::replace(&mut self.events, empty))
    }
}

/// The events of one update, in order. They borrow nothing, so the game can act on each.
#[derive(Debug)]
pub struct Events(VecDeque<Event>);

impl Events {
    /// The events that are left, without taking them.
    pub fn iter(&self) -> impl Iterator<Item = &Event> {
        self.0.iter()
    }
}

impl Iterator for Events {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        self.0.pop_front()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl ExactSizeIterator for Events {}

impl Drop for Events {
    fn drop(&mut self) {
        self.0.clear();
        _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.0)));
    }
}
