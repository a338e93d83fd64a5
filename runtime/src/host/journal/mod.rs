//! The journal: what one conversation has changed, in order, so that the player can go back.
//!
//! It holds changes and not copies of the state, so a step costs nothing for the story's size.
//! `record` writes it, and `undo` takes it back.

mod record;
mod undo;

use std::collections::VecDeque;

use super::bindings::FieldCopy;
use super::plugin::Checkpoints;
use super::state::Counts;
use super::store::Holder;
use crate::base::key::Key;
use crate::base::limits;
use crate::base::value::{Name, Value};
use crate::model::barrier::Barrier;
use crate::model::command::Command;
use crate::model::controls::ConversationId;

/// A place in the [`Journal`] to which play can return. A later one is greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark(u64);

impl Mark {
    /// The place just after it.
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Journal {
    /// The conversation whose changes it keeps. `None` while going back is off.
    conversation: Option<ConversationId>,
    /// How many lines, menus and questions the player may go back over.
    pub(crate) limit: usize,
    /// Whether play is under way. What the game does between updates is not the conversation's.
    pub(crate) is_open: bool,
    /// Whether logic runs that has run before, or is about to be undone. It raises no barrier.
    pub(crate) is_unbarred: bool,
    /// Each entry, with about how many bytes it holds.
    entries: VecDeque<(Entry, usize)>,
    /// The number of the first entry.
    start: u64,
    bytes: usize,
    /// Why nothing comes before the first entry.
    barrier: Barrier,
    /// The plugins' states at the latest mark, which the next shares where they have not changed.
    checkpoints: Checkpoints,
}

#[derive(Debug)]
enum Entry {
    /// What is kept whole at a [`Mark`].
    Mark {
        seed: u64,
        plugins: Checkpoints,
        game: Vec<FieldCopy>,
    },
    Variable {
        name: Name,
        holder: Holder,
        before: Option<Value>,
        after: Option<Value>,
    },
    Counts {
        key: Key,
        before: Counts,
        after: Counts,
    },
    Table {
        path: Name,
        before: Option<Value>,
        after: Value,
    },
    /// A reversible command that ran.
    Command(Box<Command>),
    /// The counts of a step that an edit has removed.
    Gone,
}

impl Journal {
    /// Opens it for an update of this conversation. Returns whether that is another than the last.
    pub(crate) fn follow(&mut self, conversation: Option<ConversationId>, limit: usize) -> bool {
        self.limit = limit;
        self.is_open = conversation.is_some();
        std::mem::replace(&mut self.conversation, conversation) != conversation
    }

    /// Whether play can still return to `mark`.
    pub(crate) fn reaches(&self, mark: Mark) -> bool {
        mark.0 >= self.start
    }

    /// Whether play can still return to anything before `mark`.
    pub(crate) fn reaches_before(&self, mark: Mark) -> bool {
        mark.0 > self.start
    }

    pub(crate) fn barrier(&self) -> &Barrier {
        &self.barrier
    }

    /// Makes all that has happened final.
    pub(crate) fn cut(&mut self, barrier: Barrier) {
        if self.is_unbarred {
            return;
        }
        self.start += self.entries.len() as u64;
        self.entries.clear();
        self.bytes = 0;
        self.barrier = barrier;
    }

    /// Makes final all that happened before `mark`.
    pub(crate) fn cut_before(&mut self, mark: Mark, barrier: Barrier) {
        if self.start < mark.0 {
            self.barrier = barrier;
        }
        while self.start < mark.0 && self.drop_oldest() {}
    }

    /// Follows an edit, which gives steps new keys or removes them.
    pub(crate) fn rekey(&mut self, now: impl Fn(Key) -> Option<Key>) {
        for (entry, _) in &mut self.entries {
            if let Entry::Counts { key, .. } = entry {
                match now(*key) {
                    Some(new) => *key = new,
                    None => *entry = Entry::Gone,
                }
            }
        }
    }

    /// Adds an entry that has `heap` bytes of its own.
    fn push(&mut self, entry: Entry, heap: usize) {
        let bytes = size_of::<Entry>() + heap;
        self.bytes += bytes;
        self.entries.push_back((entry, bytes));
        while self.bytes > limits::HISTORY_BYTES && self.drop_oldest() {
            self.barrier = Barrier::Limit;
        }
    }

    fn drop_oldest(&mut self) -> bool {
        let Some((_, bytes)) = self.entries.pop_front() else { return false };
        self.bytes -= bytes;
        self.start += 1;
        true
    }

    /// The mark that the next entry will have.
    fn end(&self) -> Mark {
        Mark(self.start + self.entries.len() as u64)
    }
}
