//! Writes a database with one value to a line, so that one changed word is a small diff.

use std::fmt::{self, Write};

use serde::Serialize;

use super::comments::{Commented, Slot};
use super::document::{Actor, Conversation, Database, Entry, Extra, Field, Link, Variable};

const INDENT: usize = 4;

/// A record of a [`Database`], by its ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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

    /// Starts a new line for each comment.
    fn below<'c>(&mut self, mut all: impl Iterator<Item = &'c str>, margin: usize) -> fmt::Result {
        all.try_for_each(|comment| write!(self, "\n{:margin$}{comment}", ""))
    }

    /// Ends the line with a comment, if there is one.
    fn beside<'c>(&mut self, mut all: impl Iterator<Item = &'c str>) -> fmt::Result {
        all.try_for_each(|comment| write!(self, " {comment}"))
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
    it.extra.comments.at(Slot::Above, "").try_for_each(|comment| writeln!(f, "{comment}"))?;
    it.attributes.iter().try_for_each(|attribute| writeln!(f, "{attribute}"))?;
    let mut record = Record::open(f, &it.extra, Some(0))?;
    record.value("version", &it.version)?.list("variables", &it.variables, variable)?;
    record.list("actors", &it.actors, actor)?;
    record.list("conversations", &it.conversations, conversation)?.close()?;
    f.below(it.extra.comments.at(Slot::Below, ""), 0)?;
    f.write_char('\n')
}

fn variable(it: &Variable, f: &mut Written, margin: usize) -> fmt::Result {
    // Variables come first.
    f.mark(Place::Variable(f.places.len()));
    Record::open(f, &it.extra, Some(margin))?
        .value("name", &it.name)?
        .value("initial", &it.initial)?
        .list("fields", &it.fields, field)?
        .close()
}

fn actor(it: &Actor, f: &mut Written, margin: usize) -> fmt::Result {
    f.mark(Place::Actor(it.id));
    let mut record = Record::open(f, &it.extra, Some(margin))?;
    record
        .value("id", &it.id)?
        .value("name", &it.name)?
        .value("is_player", &it.is_player)?
        .list("fields", &it.fields, field)?
        .close()
}

fn conversation(it: &Conversation, f: &mut Written, margin: usize) -> fmt::Result {
    f.mark(Place::Conversation(it.id));
    f.conversation = it.id;
    let mut record = Record::open(f, &it.extra, Some(margin))?;
    record
        .value("id", &it.id)?
        .value("title", &it.title)?
        .value("actor", &it.actor)?
        .value("conversant", &it.conversant)?;
    record.list("entries", &it.entries, entry)?.list("fields", &it.fields, field)?.close()
}

fn entry(it: &Entry, f: &mut Written, margin: usize) -> fmt::Result {
    f.mark(Place::Entry(f.conversation, it.id));
    let mut record = Record::open(f, &it.extra, Some(margin))?;
    record.value("id", &it.id)?.value("actor", &it.actor)?.value("conversant", &it.conversant)?;
    record
        .value("menu_text", &it.menu_text)?
        .value("dialogue_text", &it.dialogue_text)?
        .value("is_root", &it.is_root)?
        .value("is_group", &it.is_group)?;
    for (key, logic) in
        [("condition", &it.condition), ("script", &it.script), ("sequence", &it.sequence)]
    {
        if !logic.is_empty() || it.extra.comments.are_about(key) {
            record.value(key, logic)?;
        }
    }
    record.list("links", &it.links, link)?.list("fields", &it.fields, field)?.close()
}

fn link(it: &Link, f: &mut Written, _: usize) -> fmt::Result {
    Record::open(f, &it.extra, None)?
        .value("dest_conversation", &it.dest_conversation)?
        .value("dest_entry", &it.dest_entry)?
        .close()
}

fn field(it: &Field, f: &mut Written, _: usize) -> fmt::Result {
    Record::open(f, &it.extra, None)?.value("title", &it.title)?.value("value", &it.value)?.close()
}

struct Record<'a> {
    f: &'a mut Written,
    extra: &'a Extra,
    /// The indentation of its brackets. `None` puts it all on one line.
    margin: Option<usize>,
    /// The key that was written last.
    last: Option<&'a str>,
}

impl<'a> Record<'a> {
    fn open(
        f: &'a mut Written,
        extra: &'a Extra,
        margin: Option<usize>,
    ) -> Result<Self, fmt::Error> {
        f.write_char('(')?;
        Ok(Self { f, extra, margin, last: None })
    }

    /// Writes the comma after the last value, and the comment on its line.
    fn end_value(&mut self) -> fmt::Result {
        let Some(last) = self.last else { return Ok(()) };
        self.f.write_char(',')?;
        self.f.beside(self.extra.comments.at(Slot::BesideValue, last))
    }

    fn key(&mut self, key: &'a str) -> fmt::Result {
        self.end_value()?;
        let is_first = self.last.replace(key).is_none();
        let raw = if key.chars().all(|c| c.is_alphanumeric() || c == '_') { "" } else { "r#" };
        match self.margin {
            Some(margin) => {
                self.f.below(self.extra.comments.at(Slot::AboveKey, key), margin + INDENT)?;
                write!(self.f, "\n{:1$}{raw}{key}: ", "", margin + INDENT)
            }
            None => write!(self.f, "{}{raw}{key}: ", if is_first { "" } else { " " }),
        }
    }

    fn value(&mut self, key: &'a str, value: &impl Serialize) -> Result<&mut Self, fmt::Error> {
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

    fn list<T: Commented>(
        &mut self,
        key: &'a str,
        items: &[T],
        write: fn(&T, &mut Written, usize) -> fmt::Result,
    ) -> Result<&mut Self, fmt::Error> {
        let margin = self.margin.unwrap_or(0) + INDENT;
        self.key(key)?;
        self.f.write_char('[')?;
        for item in items {
            let comments = &item.extra().comments;
            self.f.below(comments.at(Slot::Above, ""), margin + INDENT)?;
            write!(self.f, "\n{:1$}", "", margin + INDENT)?;
            write(item, self.f, margin + INDENT)?;
            self.f.write_char(',')?;
            self.f.beside(comments.at(Slot::Beside, ""))?;
        }
        let last = || self.extra.comments.at(Slot::EndOfList, key);
        self.f.below(last(), margin + INDENT)?;
        if items.is_empty() && last().next().is_none() {
            self.f.write_char(']')
        } else {
            write!(self.f, "\n{:margin$}]", "")
        }?;
        Ok(self)
    }

    fn close(&mut self) -> fmt::Result {
        for (key, written) in &self.extra.unknown {
            self.key(key)?;
            self.f.write_str(written)?;
        }
        match self.margin {
            Some(margin) => {
                self.end_value()?;
                self.f.below(self.extra.comments.at(Slot::End, ""), margin + INDENT)?;
                write!(self.f, "\n{:margin$})", "")
            }
            None => self.f.write_char(')'),
        }
    }
}

/// A text as a string in Rhai.
pub fn rhai_string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
