//! Writes a database with one value to a line, so that one changed word is a small diff.

use std::fmt::{self, Formatter, Write};

use serde::Serialize;

use super::document::{Actor, Conversation, Database, Entry, Extra, Field, Link, Variable};

const INDENT: usize = 4;

impl fmt::Display for Database {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.attributes.iter().try_for_each(|attribute| writeln!(f, "{attribute}"))?;
        let mut record = Record::open(f, Some(0))?;
        record.value("version", &self.version)?.list("variables", &self.variables, variable)?;
        record.list("actors", &self.actors, actor)?.list(
            "conversations",
            &self.conversations,
            conversation,
        )?;
        record.close(&self.extra)?;
        f.write_char('\n')
    }
}

fn variable(it: &Variable, f: &mut Formatter<'_>, margin: usize) -> fmt::Result {
    Record::open(f, Some(margin))?
        .value("name", &it.name)?
        .value("initial", &it.initial)?
        .list("fields", &it.fields, field)?
        .close(&it.extra)
}

fn actor(it: &Actor, f: &mut Formatter<'_>, margin: usize) -> fmt::Result {
    let mut record = Record::open(f, Some(margin))?;
    record
        .value("id", &it.id)?
        .value("name", &it.name)?
        .value("is_player", &it.is_player)?
        .list("fields", &it.fields, field)?
        .close(&it.extra)
}

fn conversation(it: &Conversation, f: &mut Formatter<'_>, margin: usize) -> fmt::Result {
    let mut record = Record::open(f, Some(margin))?;
    record
        .value("id", &it.id)?
        .value("title", &it.title)?
        .value("actor", &it.actor)?
        .value("conversant", &it.conversant)?;
    record.list("entries", &it.entries, entry)?.list("fields", &it.fields, field)?.close(&it.extra)
}

fn entry(it: &Entry, f: &mut Formatter<'_>, margin: usize) -> fmt::Result {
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

fn link(it: &Link, f: &mut Formatter<'_>, _: usize) -> fmt::Result {
    Record::open(f, None)?
        .value("dest_conversation", &it.dest_conversation)?
        .value("dest_entry", &it.dest_entry)?
        .close(&it.extra)
}

fn field(it: &Field, f: &mut Formatter<'_>, _: usize) -> fmt::Result {
    Record::open(f, None)?.value("title", &it.title)?.value("value", &it.value)?.close(&it.extra)
}

struct Record<'a, 'f> {
    f: &'a mut Formatter<'f>,
    /// The indentation of its brackets. `None` puts it all on one line.
    margin: Option<usize>,
    is_empty: bool,
}

impl<'a, 'f> Record<'a, 'f> {
    fn open(f: &'a mut Formatter<'f>, margin: Option<usize>) -> Result<Self, fmt::Error> {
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
        write: fn(&T, &mut Formatter<'_>, usize) -> fmt::Result,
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
