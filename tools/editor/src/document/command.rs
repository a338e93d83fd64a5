//! Every edit that there is.

use cueline::talks::{Actor, Conversation, Database, Entry, Field, Variable};
use egui::{Pos2, Vec2};

use super::fields::position;
use super::patch::{Patch, Transaction};
use super::{Address, Lookup, Subject};

#[derive(Debug, Clone)]
pub(crate) enum Command {
    /// Puts another version in place of the whole database.
    Replace(Box<Database>),
    /// Gives a new id to each actor, conversation and entry whose id is taken.
    Renumber,

    /// Replaces the entry of this conversation that has the same id.
    SetEntry(i32, Box<Entry>),
    /// Adds an entry that nothing links to.
    AddEntry {
        conversation: i32,
        at: Pos2,
    },
    /// Adds an entry and links `parent` to it. It has the speaker and listener of the entry that it
    /// is `like`, or else the parent's, swapped.
    AddChild {
        parent: Address,
        like: Option<Address>,
        at: Option<Pos2>,
    },
    /// Removes entries, and every link to them.
    Delete {
        conversation: i32,
        entries: Vec<i32>,
    },
    Move {
        conversation: i32,
        entries: Vec<i32>,
        by: Vec2,
    },
    /// Lays a whole conversation out anew.
    Arrange(i32),
    /// Adds what [`copy`](super::clipboard::copy) gave, with its top left corner at a point.
    Paste {
        conversation: i32,
        copied: Box<Database>,
        at: Pos2,
    },
    Link {
        from: Address,
        to: Address,
    },
    /// Removes the link at an index.
    Unlink {
        from: Address,
        link: usize,
    },
    /// Moves the link at one index to another.
    Reorder {
        from: Address,
        link: usize,
        to: usize,
    },

    AddConversation,
    SetHeading(Heading),
    /// Removes a conversation, and every link into it.
    RemoveConversation(i32),
    AddActor,
    SetActor(Actor),
    RemoveActor(i32),
    AddVariable,
    /// Replaces the variable at an index. All logic follows a new name.
    SetVariable(usize, Variable),
    RemoveVariable(usize),
}

/// A conversation without its entries.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Heading {
    pub(crate) id: i32,
    pub(crate) title: String,
    pub(crate) actor: i32,
    pub(crate) conversant: i32,
    pub(crate) fields: Vec<Field>,
}

impl From<&Conversation> for Heading {
    fn from(Conversation { id, title, actor, conversant, fields, .. }: &Conversation) -> Self {
        let (title, fields) = (title.clone(), fields.clone());
        Self { id: *id, title, actor: *actor, conversant: *conversant, fields }
    }
}

/// Why a command changed nothing.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("That is no longer there.")]
    Gone,
    #[error("Those two are linked already.")]
    Linked,
    #[error("A variable needs a name.")]
    Nameless,
    #[error("There is already a variable `{0}`.")]
    NameTaken(String),
    #[error("There are no entries to paste.")]
    NothingCopied,
    #[error("This is a map of the file. Only a .dialogue.ron database can be edited here.")]
    ReadOnly,
}

pub(super) type Outcome = Result<Subject, Refusal>;

impl Command {
    /// The entry that this changes, if it changes nothing else, and not how that is placed or linked.
    pub(crate) fn reworded(&self, database: &Database) -> Option<Address> {
        let Self::SetEntry(conversation, new) = self else { return None };
        let at = Address::new(*conversation, new.id);
        let old = database.entry(at)?;
        let is_in_place = old.is_root == new.is_root && position(old) == position(new);
        (is_in_place && old.links == new.links).then_some(at)
    }

    pub(super) fn run(self, edit: &mut Transaction<'_>) -> Outcome {
        match self {
            Self::Replace(other) => {
                if *other != **edit {
                    edit.apply(Patch::Whole(other));
                }
                Ok(Subject::Nothing)
            }
            Self::Renumber => Ok(edit.renumber()),
            Self::SetEntry(conversation, entry) => edit.set_entry(conversation, *entry),
            Self::AddEntry { conversation, at } => edit.add_entry(conversation, at),
            Self::AddChild { parent, like, at } => edit.add_child(parent, like, at),
            Self::Delete { conversation, entries } => edit.delete(conversation, entries),
            Self::Move { conversation, entries, by } => edit.shift(conversation, entries, by),
            Self::Arrange(conversation) => edit.arrange(conversation),
            Self::Paste { conversation, copied, at } => edit.paste(conversation, *copied, at),
            Self::Link { from, to } => edit.link(from, to),
            Self::Unlink { from, link } => edit.unlink(from, link),
            Self::Reorder { from, link, to } => edit.reorder(from, link, to),
            Self::AddConversation => Ok(edit.add_conversation()),
            Self::SetHeading(heading) => edit.set_heading(heading),
            Self::RemoveConversation(id) => edit.remove_conversation(id),
            Self::AddActor => Ok(edit.add_actor()),
            Self::SetActor(actor) => edit.set_actor(actor),
            Self::RemoveActor(id) => edit.remove_actor(id),
            Self::AddVariable => Ok(edit.add_variable()),
            Self::SetVariable(index, variable) => edit.set_variable(index, variable),
            Self::RemoveVariable(index) => edit.remove_variable(index),
        }
    }
}
