//! A database that is being edited. [`Command`]s are the only way to change it, and it needs no window.

pub(crate) mod clipboard;
mod command;
mod entries;
pub(crate) mod fields;
pub(crate) mod layout;
mod patch;
mod records;
#[cfg(test)]
mod tests;

pub(crate) use command::{Command, Heading, Refusal};
use cueline::talks::{Conversation, Database, Entry, Link, Place};
use patch::{Patch, Transaction};

/// Names an entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub(crate) conversation: i32,
    pub(crate) entry: i32,
}

impl Address {
    pub(crate) fn new(conversation: i32, entry: i32) -> Self {
        Self { conversation, entry }
    }

    /// The entry that a link leads to.
    pub(crate) fn of(link: &Link) -> Self {
        Self::new(link.dest_conversation, link.dest_entry)
    }
}

/// What a command was about, which is also what can be selected.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Subject {
    #[default]
    Nothing,
    /// Entries of one conversation. There is at least one.
    Entries(i32, Vec<i32>),
    Conversation(i32),
    Actor(i32),
    /// By its index.
    Variable(usize),
}

impl From<Address> for Subject {
    fn from(at: Address) -> Self {
        Self::Entries(at.conversation, vec![at.entry])
    }
}

impl From<Place> for Subject {
    fn from(place: Place) -> Self {
        match place {
            Place::Variable(index) => Self::Variable(index),
            Place::Actor(id) => Self::Actor(id),
            Place::Conversation(id) => Self::Conversation(id),
            Place::Entry(conversation, entry) => Address::new(conversation, entry).into(),
        }
    }
}

/// Finds records by id. Of several with one id the first counts, as in play.
pub(crate) trait Lookup {
    fn conversation(&self, id: i32) -> Option<&Conversation>;
    fn entry(&self, at: Address) -> Option<&Entry>;
    fn actor(&self, id: i32) -> Option<&cueline::talks::Actor>;
}

impl Lookup for Database {
    fn conversation(&self, id: i32) -> Option<&Conversation> {
        self.conversations.iter().find(|it| it.id == id)
    }

    fn entry(&self, at: Address) -> Option<&Entry> {
        self.conversation(at.conversation)?.entries.iter().find(|it| it.id == at.entry)
    }

    fn actor(&self, id: i32) -> Option<&cueline::talks::Actor> {
        self.actors.iter().find(|it| it.id == id)
    }
}

/// The first entry of its conversation that links to this one.
pub(crate) fn parent(database: &Database, of: Address) -> Option<Address> {
    let mut entries = database.conversation(of.conversation)?.entries.iter();
    let parent = entries.find(|it| it.links.iter().any(|link| Address::of(link) == of))?;
    Some(Address { entry: parent.id, ..of })
}

/// Names one state of a document. Undoing an edit brings the earlier name back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Revision(u64);

/// Names one continuous act, such as typing in a field, whose commands are one step to undo.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Gesture(pub(crate) u64);

/// The way to a neighbouring state.
struct Step {
    patches: Vec<Patch>,
    to: Revision,
    subject: Subject,
}

#[derive(Default)]
pub(crate) struct Document {
    database: Database,
    revision: Revision,
    latest: Revision,
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// The gesture that made the last step, while it may go on.
    gesture: Option<Gesture>,
}

impl Document {
    pub(crate) fn new(database: Database) -> Self {
        Self { database, ..Self::default() }
    }

    /// What a new file starts as: a player, someone to talk to, and a conversation.
    pub(crate) fn blank() -> Self {
        let mut document = Self::new(records::starter());
        let _ = document.apply(Command::AddConversation, None);
        Self::new(document.database)
    }

    pub(crate) fn database(&self) -> &Database {
        &self.database
    }

    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    /// Runs a command wholly or not at all.
    ///
    /// One that goes on with a gesture takes the place of the gesture's last, so it must state the
    /// whole outcome. That way no name that was only passed through while typing leaves a trace.
    pub(crate) fn apply(
        &mut self,
        command: Command,
        gesture: Option<Gesture>,
    ) -> Result<Subject, Refusal> {
        let goes_on = gesture.is_some() && gesture == self.gesture;
        let replaced = self.undo.pop_if(|_| goes_on).map(|step| self.take(step));
        let mut transaction = Transaction::new(&mut self.database);
        let outcome = command.run(&mut transaction);
        let patches = transaction.finish();
        match &outcome {
            Ok(_) if patches.is_empty() => self.gesture = None,
            Ok(subject) => {
                self.undo.push(Step { patches, to: self.revision, subject: subject.clone() });
                self.latest.0 += 1;
                (self.revision, self.gesture) = (self.latest, gesture);
                self.redo.clear();
            }
            Err(_) => {
                patch::revert(patches, &mut self.database);
                let restored = replaced.map(|step| self.take(step));
                self.undo.extend(restored);
            }
        }
        outcome
    }

    /// Has the next command start a step of its own.
    pub(crate) fn end_gesture(&mut self) {
        self.gesture = None;
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Returns what the step was about, if there was one.
    pub(crate) fn undo(&mut self) -> Option<Subject> {
        self.end_gesture();
        let back = self.undo.pop().map(|step| self.take(step))?;
        Some(self.redo.push_mut(back).subject.clone())
    }

    pub(crate) fn redo(&mut self) -> Option<Subject> {
        self.end_gesture();
        let back = self.redo.pop().map(|step| self.take(step))?;
        Some(self.undo.push_mut(back).subject.clone())
    }

    /// Takes a step, and returns the way back.
    fn take(&mut self, Step { patches, to, subject }: Step) -> Step {
        let patches = patch::revert(patches, &mut self.database);
        Step { patches, to: std::mem::replace(&mut self.revision, to), subject }
    }
}
