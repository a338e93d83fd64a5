//! A database as its file has it.

use serde::{Deserialize, Serialize};

use super::comments::Comments;
use crate::base::diagnostic::{Errors, Report};
use crate::base::source::{Source, Span};
use crate::base::value::Value;

/// The content of a `.dialogue.ron` file. `Display` writes it.
///
/// Every value survives reading and writing, those under keys that Cueline does not know included.
/// So does every comment, as a part of the record that it stands in or beside. Layout does not: the
/// same database is always written the same way.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Database {
    /// The version of the format, which nothing checks.
    pub version: String,
    /// The variables and their defaults.
    pub variables: Vec<Variable>,
    /// Everyone who speaks or listens.
    pub actors: Vec<Actor>,
    /// The graphs.
    pub conversations: Vec<Conversation>,
    /// RON's `#![enable(…)]` attributes, on which the values of unknown keys may rest.
    pub(in crate::formats) attributes: Vec<String>,
    pub(in crate::formats) extra: Extra,
}

impl Database {
    /// Reads a file. `name` is what diagnostics call it.
    ///
    /// # Errors
    /// It is not RON, or lacks a key. A database that only has faults in its content is read.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Errors> {
        let source = Source::decode(name, bytes)?;
        let mut report = Report::new(&source);
        let database = super::read::database(&mut report);
        Errors::among(report.found)?;
        let mut database = database.unwrap_or_default();
        super::comments::attach(&mut database, source.text());
        Ok(database)
    }
}

/// A variable and its default.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// What it starts as.
    pub initial: FieldValue,
    /// Custom data.
    pub fields: Vec<Field>,
    pub(in crate::formats) extra: Extra,
}

/// Someone who speaks or listens.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Actor {
    /// Its id in the database.
    pub id: i32,
    /// The name to show.
    pub name: String,
    /// Whether its entries are offered as options.
    pub is_player: bool,
    /// Custom data.
    pub fields: Vec<Field>,
    pub(in crate::formats) extra: Extra,
}

/// One graph of entries.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Conversation {
    /// Its id in the database.
    pub id: i32,
    /// The name to start it by.
    pub title: String,
    /// The id of its usual speaker.
    pub actor: i32,
    /// The id of its usual listener.
    pub conversant: i32,
    /// Its nodes.
    pub entries: Vec<Entry>,
    /// Custom data.
    pub fields: Vec<Field>,
    pub(in crate::formats) extra: Extra,
}

/// One node of a conversation.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    /// Its id in its conversation.
    pub id: i32,
    /// The id of its speaker.
    pub actor: i32,
    /// The id of its listener.
    pub conversant: i32,
    /// Its label in a menu. If that is empty, `dialogue_text` serves.
    pub menu_text: String,
    /// The line.
    pub dialogue_text: String,
    /// Whether the conversation starts from it.
    pub is_root: bool,
    /// Whether it says nothing, and only gathers links.
    pub is_group: bool,
    /// A Rhai expression that must be true for a link to reach it.
    pub condition: String,
    /// Rhai that runs once for each visit.
    pub script: String,
    /// Rhai that schedules cues each time that it is shown.
    pub sequence: String,
    /// Where it leads, in order.
    pub links: Vec<Link>,
    /// Custom data, translations and priorities.
    pub fields: Vec<Field>,
    pub(in crate::formats) extra: Extra,
}

impl Entry {
    /// The title of the number field that gives the priority of every link to its entry.
    pub const PRIORITY: &str = "link_priority";
}

/// An edge to an entry of any conversation.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Link {
    /// The id of the conversation.
    pub dest_conversation: i32,
    /// The id of the entry in it.
    pub dest_entry: i32,
    pub(in crate::formats) extra: Extra,
}

impl Link {
    /// A link to this entry of this conversation.
    pub fn new(dest_conversation: i32, dest_entry: i32) -> Self {
        Self { dest_conversation, dest_entry, extra: Extra::default() }
    }

    /// The title of the number field, on the entry that it leaves, that gives its own priority.
    pub fn priority_title(&self) -> String {
        format!("{} {}:{}", Entry::PRIORITY, self.dest_conversation, self.dest_entry)
    }
}

/// One piece of custom data.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Field {
    /// Its name.
    pub title: String,
    /// Its value.
    pub value: FieldValue,
    pub(in crate::formats) extra: Extra,
}

impl Field {
    /// A field with this title and value.
    pub fn new(title: impl Into<String>, value: FieldValue) -> Self {
        Self { title: title.into(), value, extra: Extra::default() }
    }
}

/// The value of a field or variable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FieldValue {
    /// Text.
    Text(String),
    /// A number.
    Number(f32),
    /// True or false.
    Boolean(bool),
    /// A translation. The field's title is its locale, or `Menu Text` and its locale.
    Localization(String),
    /// The id of an actor.
    Actor(i32),
}

impl Default for FieldValue {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl From<&FieldValue> for Value {
    fn from(value: &FieldValue) -> Self {
        match value {
            FieldValue::Text(text) | FieldValue::Localization(text) => text.as_str().into(),
            FieldValue::Number(number) => (*number).into(),
            FieldValue::Boolean(flag) => (*flag).into(),
            FieldValue::Actor(id) => (*id).into(),
        }
    }
}

/// What a record has beside its known values.
#[derive(Debug, Clone, Default)]
pub(in crate::formats) struct Extra {
    /// The keys that Cueline does not know, each with its value as written.
    pub(super) unknown: Vec<(String, String)>,
    pub(super) comments: Comments,
    /// Where the record and each of its values stood, if it was read from a file.
    pub(super) span: Span,
    pub(super) spans: Vec<(&'static str, Span)>,
    /// Where each of the `unknown` values stood.
    pub(super) unknown_spans: Vec<Span>,
}

impl Extra {
    pub(super) fn span_of(&self, key: &str) -> Span {
        self.spans.iter().find(|(known, _)| *known == key).map_or(self.span, |(_, span)| *span)
    }
}

/// Where something stood is no part of what it is.
impl PartialEq for Extra {
    fn eq(&self, other: &Self) -> bool {
        self.unknown == other.unknown && self.comments == other.comments
    }
}
