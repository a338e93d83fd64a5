//! Writes a database with one value to a line, so that one changed word is a small diff.

use std::fmt::{self, Write};

use serde::Serialize;

use super::document::{Actor, Conversation, Database, Entry, Extra, Field, Link, Variable};

const INDENT: usize = 4;

/// A record of a [`Database`], by its ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// The variable at this index.
    Variable(usize),
    /// The actor with this id.
    Actor(i32),
    /// The conversation with this id.
    Conversation(i32),
    /// An entry, by its conversation's id and its own.
    Entry(i32, i32),
}

/// A [`Database`] as the text of its file.
#[derive(Debug, Clone, Default)]
pub struct Written {
    text: String,
    /// How many lines have ended.
    lines: u32,
    /// The line on which each record starts, ascending.
    places: Vec<(u32, Place)>,
    /// The id of the conversation that is being written.
    conversation: i32,
}

impl Written {
    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The record that a [diagnostic's line](crate::Diagnostic::line) in the text belongs to.
    pub fn place(&self, line: u32) -> Option<Place> {
        let started = self.places.partition_point(|(start, _)| *start <= line);
        self.places[..started].last().map(|(_, place)| *place)
    }

    fn mark(&mut self, place: Place) {
        self.places.push((self.lines + 1, place));
    }
}

impl Write for Written {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.lines += text.bytes().filter(|byte| *byte == b'\n').count() as u32;
        self.text.write_str(text)
    }
}

impl Database {
    /// What `Display` writes, and where each record stands in it.
    pub fn write(&self) -> Written {
        let mut written = Written::default();
        // Nothing fails: it goes to a string, and RON has a form for every value.
        let _ = database(self, &mut written);
        written
    }
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.write().text())
    }
}

fn database(it: &Database, f: &mut Written) -> fmt::Result {
    it.attributes.iter().try_for_each(|attribute| writeln!(f, "{attribute}"))?;
    let mut record = Record::open(f, Some(0))?;
    record.value("version", &it.version)?.list("variables", &it.variables, variable)?;
    record.list("actors", &it.actors, actor)?;
    record.list("conversations", &it.conversations, conversation)?.close(&it.extra)?;
    f.write_char('\n')
}

fn variable(it: &Variable, f: &mut Written, margin: usize) -> fmt::Result {
    // Variables come first.
    f.mark(Place::Variable(f.places.len()));
    Record::open(f, Some(margin))?
        .value("name", &it.name)?
        .value("initial", &it.initial)?
        .list("fields", &it.fields, field)?
        .close(&it.extra)
}

fn actor(it: &Actor, f: &mut Written, margin: usize) -> fmt::Result {
    f.mark(Place::Actor(it.id));
    let mut record = Record::open(f, Some(margin))?;
    record
        .value("id", &it.id)?
        .value("name", &it.name)?
        .value("is_player", &it.is_player)?
        .list("fields", &it.fields, field)?
        .close(&it.extra)
}

fn conversation(it: &Conversation, f: &mut Written, margin: usize) -> fmt::Result {
    f.mark(Place::Conversation(it.id));
    f.conversation = it.id;
    let mut record = Record::open(f, Some(margin))?;
    record
        .value("id", &it.id)?
        .value("title", &it.title)?
        .value("actor", &it.actor)?
        .value("conversant", &it.conversant)?;
    record.list("entries", &it.entries, entry)?.list("fields", &it.fields, field)?.close(&it.extra)
}

fn entry(it: &Entry, f: &mut Written, margin: usize) -> fmt::Result {
    f.mark(Place::Entry(f.conversation, it.id));
    let mut record = Record::open(f, Some(margin))?;
    record.value("id", &it.id)?.value("actor", &it.actor)?.value("conversant", &it.conversant)?;
    record
        .value("menu_text", &it.menu_text)?
        .value("dialogue_text", &it.dialogue_text)?
        .value("is_root", &it.is_root)?
        .value("is_group", &it.is_group)?;
    for (key, logic) in
        [("condition", &it.condition), ("script", &it.script), ("sequence", &it.sequence)]
    {
        if !logic.is_empty() {
            record.value(key, logic)?;
        }
    }
    record.list("links", &it.links, link)?.list("fields", &it.fields, field)?.close(&it.extra)
}

fn link(it: &Link, f: &mut Written, _: usize) -> fmt::Result {
    Record::open(f, None)?
        .value("dest_conversation", &it.dest_conversation)?
        .value("dest_entry", &it.dest_entry)?
        .close(&it.extra)
}

fn field(it: &Field, f: &mut Written, _: usize) -> fmt::Result {
    Record::open(f, None)?.value("title", &it.title)?.value("value", &it.value)?.close(&it.extra)
}

struct Record<'a> {
    f: &'a mut Written,
    /// The indentation of its brackets. `None` puts it all on one line.
    margin: Option<usize>,
    is_empty: bool,
}

impl<'a> Record<'a> {
    fn open(f: &'a mut Written, margin: Option<usize>) -> Result<Self, fmt::Error> {
        f.write_char('(')?;
        Ok(Self { f, margin, is_empty: true })
    }

    fn key(&mut self, key: &str) -> fmt::Result {
        let comma = if std::mem::take(&mut self.is_empty) { "" } else { "," };
        let raw = if key.chars().all(|c| c.is_alphanumeric() || c == '_') { "" } else { "r#" };
        match self.margin {
            Some(margin) => write!(self.f, "{comma}\n{:1$}{raw}{key}: ", "", margin + INDENT),
            None => write!(self.f, "{comma}{:1$}{raw}{key}: ", "", comma.len()),
        }
    }

    fn value(&mut self, key: &str, value: &impl Serialize) -> Result<&mut Self, fmt::Error> {
        self.key(key)?;
        // RON's default escapes an apostrophe, which makes dialogue hard to read.
        let written = ron::to_string(value).map_err(|_| fmt::Error)?;
        self.f.write_str(
            &written
                .split("\\\\")
                .map(|part| part.replace("\\'", "'"))
                .collect::<Vec<_>>()
                .join("\\\\"),
        )?;
        Ok(self)
    }

    fn list<T>(
        &mut self,
        key: &str,
        items: &[T],
        write: fn(&T, &mut Written, usize) -> fmt::Result,
    ) -> Result<&mut Self, fmt::Error> {
        let margin = self.margin.unwrap_or(0) + INDENT;
        self.key(key)?;
        self.f.write_char('[')?;
        for item in items {
            write!(self.f, "\n{:1$}", "", margin + INDENT)?;
            write(item, self.f, margin + INDENT)?;
            self.f.write_char(',')?;
        }
        if items.is_empty() {
            self.f.write_char(']')
        } else {
            write!(self.f, "\n{:margin$}]", "")
        }?;
        Ok(self)
    }

    fn close(&mut self, extra: &Extra) -> fmt::Result {
        for (key, written) in &extra.unknown {
            self.key(key)?;
            self.f.write_str(written)?;
        }
        match self.margin {
            Some(margin) => write!(self.f, ",\n{:margin$})", ""),
            None => self.f.write_char(')'),
        }
    }
}

/// A text as a string in Rhai.
pub fn rhai_string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
