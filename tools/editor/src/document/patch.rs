//! The few primitive changes that every command is made of. Applying one gives its inverse, so no
//! command needs code of its own to be undone.

use std::mem::{replace, swap};

use cueline::talks::{Actor, Conversation, Database, Entry, Variable};

use super::{Address, Heading, Refusal};

/// Takes items out of a list, and puts others in their place.
pub(super) struct Splice<T> {
    at: usize,
    removed: usize,
    inserted: Vec<T>,
}

impl<T> Splice<T> {
    pub(super) fn insert(at: usize, item: T) -> Self {
        Self { at, removed: 0, inserted: vec![item] }
    }

    pub(super) fn set(at: usize, item: T) -> Self {
        Self { at, removed: 1, inserted: vec![item] }
    }

    pub(super) fn remove(at: usize) -> Self {
        Self { at, removed: 1, inserted: Vec::new() }
    }

    fn apply(self, list: &mut Vec<T>) -> Self {
        let Self { at, removed, inserted } = self;
        Self {
            at,
            removed: inserted.len(),
            inserted: list.splice(at..at + removed, inserted).collect(),
        }
    }
}

/// A conversation is given by its index.
pub(super) enum Patch {
    Whole(Box<Database>),
    Variables(Splice<Variable>),
    Actors(Splice<Actor>),
    Conversations(Splice<Conversation>),
    Heading(usize, Heading),
    Entries(usize, Splice<Entry>),
}

impl Patch {
    fn apply(self, database: &mut Database) -> Self {
        match self {
            Self::Whole(other) => Self::Whole(Box::new(replace(database, *other))),
            Self::Variables(splice) => Self::Variables(splice.apply(&mut database.variables)),
            Self::Actors(splice) => Self::Actors(splice.apply(&mut database.actors)),
            Self::Conversations(splice) => {
                Self::Conversations(splice.apply(&mut database.conversations))
            }
            Self::Heading(index, mut heading) => {
                let conversation = &mut database.conversations[index];
                swap(&mut conversation.id, &mut heading.id);
                swap(&mut conversation.title, &mut heading.title);
                swap(&mut conversation.actor, &mut heading.actor);
                swap(&mut conversation.conversant, &mut heading.conversant);
                swap(&mut conversation.fields, &mut heading.fields);
                Self::Heading(index, heading)
            }
            Self::Entries(index, splice) => {
                Self::Entries(index, splice.apply(&mut database.conversations[index].entries))
            }
        }
    }
}

/// Applies what a transaction gave, and returns what brings it back.
pub(super) fn revert(patches: Vec<Patch>, database: &mut Database) -> Vec<Patch> {
    patches.into_iter().rev().map(|patch| patch.apply(database)).collect()
}

/// A database that notes how to take back each change.
pub(super) struct Transaction<'a> {
    database: &'a mut Database,
    inverses: Vec<Patch>,
}

impl<'a> Transaction<'a> {
    pub(super) fn new(database: &'a mut Database) -> Self {
        Self { database, inverses: Vec::new() }
    }

    pub(super) fn finish(self) -> Vec<Patch> {
        self.inverses
    }

    pub(super) fn apply(&mut self, patch: Patch) {
        self.inverses.push(patch.apply(self.database));
    }

    pub(super) fn conversation_index(&self, id: i32) -> Result<usize, Refusal> {
        self.conversations.iter().position(|it| it.id == id).ok_or(Refusal::Gone)
    }

    /// The index of an entry's conversation, and its own in that.
    pub(super) fn entry_index(&self, at: Address) -> Result<(usize, usize), Refusal> {
        let conversation = self.conversation_index(at.conversation)?;
        let entries = &self.conversations[conversation].entries;
        Ok((conversation, entries.iter().position(|it| it.id == at.entry).ok_or(Refusal::Gone)?))
    }

    /// Changes one entry. A change that comes to nothing is not noted.
    pub(super) fn edit(
        &mut self,
        (conversation, index): (usize, usize),
        change: impl FnOnce(&mut Entry),
    ) {
        let old = &self.conversations[conversation].entries[index];
        let mut new = old.clone();
        change(&mut new);
        if new != *old {
            self.apply(Patch::Entries(conversation, Splice::set(index, new)));
        }
    }

    /// Changes each entry of a conversation that is `wanted`. Both are given its index.
    pub(super) fn edit_each(
        &mut self,
        conversation: usize,
        mut wanted: impl FnMut(usize, &Entry) -> bool,
        mut change: impl FnMut(usize, &mut Entry),
    ) {
        for index in 0..self.conversations[conversation].entries.len() {
            if wanted(index, &self.conversations[conversation].entries[index]) {
                self.edit((conversation, index), |entry| change(index, entry));
            }
        }
    }
}

impl std::ops::Deref for Transaction<'_> {
    type Target = Database;

    fn deref(&self) -> &Database {
        self.database
    }
}
