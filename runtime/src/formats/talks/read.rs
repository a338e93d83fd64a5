//! Reads a database one record at a time, so that each value has its place and unknown keys are kept.

use std::fmt;
use std::marker::PhantomData;

use ron::value::RawValue;
use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::document::{Actor, Conversation, Database, Entry, Extra, Field, Link, Variable};
use super::pieces::pieces;
use super::split;
use crate::base::diagnostic::{Code, Report, closest};
use crate::base::limits;
use crate::base::source::Span;

pub(crate) fn options() -> ron::Options {
    ron::Options::default().with_recursion_limit(limits::DEPTH)
}

pub(super) fn database(report: &mut Report<'_>) -> Option<Database> {
    let mut record = Record::read(report.source.text(), "DialogueDatabase", report)?;
    let (version, variables) = (
        record.value("version", report),
        record.optional_list("variables", "Variable", variable, report),
    );
    let (actors, conversations) = (
        record.list("actors", "Actor", actor, report),
        record.list("conversations", "Conversation", conversation, report),
    );
    let (attributes, extra) = (attributes(report.source.text()), record.finish(report));
    Some(Database { version, variables, actors, conversations, attributes, extra })
}

/// The attributes at the top of a file.
fn attributes(text: &str) -> Vec<String> {
    let head = pieces(text).map(|(_, piece)| piece).take_while(|piece| *piece != "(");
    head.filter(|piece| piece.starts_with('#')).map(String::from).collect()
}

fn variable(mut record: Record<'_>, report: &mut Report<'_>) -> Variable {
    Variable {
        name: record.value("name", report),
        initial: record.value("initial", report),
        fields: record.fields(report),
        extra: record.finish(report),
    }
}

fn actor(mut record: Record<'_>, report: &mut Report<'_>) -> Actor {
    let (id, name, is_player) = (
        record.value("id", report),
        record.value("name", report),
        record.value("is_player", report),
    );
    Actor { id, name, is_player, fields: record.fields(report), extra: record.finish(report) }
}

fn conversation(mut record: Record<'_>, report: &mut Report<'_>) -> Conversation {
    Conversation {
        id: record.value("id", report),
        title: record.value("title", report),
        actor: record.value("actor", report),
        conversant: record.value("conversant", report),
        entries: record.list("entries", "DialogueEntry", entry, report),
        fields: record.fields(report),
        extra: record.finish(report),
    }
}

fn entry(mut record: Record<'_>, report: &mut Report<'_>) -> Entry {
    Entry {
        id: record.value("id", report),
        actor: record.value("actor", report),
        conversant: record.value("conversant", report),
        menu_text: record.value("menu_text", report),
        dialogue_text: record.value("dialogue_text", report),
        is_root: record.value("is_root", report),
        is_group: record.value("is_group", report),
        condition: record.optional("condition", report),
        script: record.optional("script", report),
        sequence: record.optional("sequence", report),
        links: record.list("links", "Link", link, report),
        fields: record.fields(report),
        extra: record.finish(report),
    }
}

fn link(mut record: Record<'_>, report: &mut Report<'_>) -> Link {
    Link {
        dest_conversation: record.value("dest_conversation", report),
        dest_entry: record.value("dest_entry", report),
        extra: record.finish(report),
    }
}

fn field(mut record: Record<'_>, report: &mut Report<'_>) -> Field {
    Field {
        title: record.value("title", report),
        value: record.value("value", report),
        extra: record.finish(report),
    }
}

/// Where `part`, a slice of the source, stands in it.
fn span_of(part: &str, report: &Report<'_>) -> Span {
    let start = part.as_ptr().addr() - report.source.text().as_ptr().addr();
    Span::from(start..start + part.len())
}

/// Reads `text`, a slice of the source, or reports why not.
fn parse<'a, S: DeserializeSeed<'a>>(
    text: &'a str,
    seed: S,
    report: &mut Report<'_>,
) -> Option<S::Value> {
    let report_error = |error: ron::error::SpannedError| {
        let line: usize = text
            .split_inclusive('\n')
            .take(error.span.start.line.saturating_sub(1))
            .map(str::len)
            .sum();
        let column: usize = text[line..]
            .chars()
            .take(error.span.start.col.saturating_sub(1))
            .map(char::len_utf8)
            .sum();
        let span = span_of(&text[line + column..], report);
        match error.code {
            ron::Error::ExceededRecursionLimit => {
                report.error(Code::Limit, span, limits::too_deep("data is"))
            }
            code => report.error(Code::Syntax, span, code.to_string()),
        };
    };
    options().from_str_seed(text, seed).map_err(report_error).ok()
}

/// A struct whose values are still text. A value that is missing or wrong is reported, and reads as its default.
struct Record<'a> {
    name: &'static str,
    values: Vec<(String, &'a str)>,
    asked: Vec<&'static str>,
    extra: Extra,
}

type Read<T> = fn(Record<'_>, &mut Report<'_>) -> T;

impl<'a> Record<'a> {
    fn read(text: &'a str, name: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let values = split::record(text, name).or_else(|| parse(text, Struct(name), report))?;
        Some(Self {
            name,
            values,
            asked: Vec::new(),
            extra: Extra { span: span_of(text, report), ..Extra::default() },
        })
    }

    fn take(&mut self, key: &'static str, report: &Report<'_>) -> Option<&'a str> {
        self.asked.push(key);
        let (_, value) = self.values.remove(self.values.iter().position(|(name, _)| *name == key)?);
        self.extra.spans.push((key, span_of(value, report)));
        Some(value)
    }

    fn require(&self, key: &str, report: &mut Report<'_>) {
        if !self.values.iter().any(|(name, _)| *name == key) {
            report.error(
                Code::Missing,
                self.extra.span,
                format!("this `{}` needs `{key}`", self.name),
            );
        }
    }

    fn optional<T: DeserializeOwned + Default>(
        &mut self,
        key: &'static str,
        report: &mut Report<'_>,
    ) -> T {
        let text = self.take(key, report);
        if let Some(long) = text.filter(|text| text.len() > limits::STRING_BYTES) {
            report.error(Code::Limit, span_of(long, report), limits::string_too_long());
        }
        text.and_then(|text| parse(text, PhantomData, report)).unwrap_or_default()
    }

    fn value<T: DeserializeOwned + Default>(
        &mut self,
        key: &'static str,
        report: &mut Report<'_>,
    ) -> T {
        self.require(key, report);
        self.optional(key, report)
    }

    fn optional_list<T>(
        &mut self,
        key: &'static str,
        name: &'static str,
        read: Read<T>,
        report: &mut Report<'_>,
    ) -> Vec<T> {
        let by_ron = |text, report: &mut Report<'_>| {
            let items: Vec<&'a RawValue> = parse(text, PhantomData, report)?;
            Some(items.into_iter().map(|item| item.trim().get_ron()).collect())
        };
        let text = self.take(key, report);
        let items = text.and_then(|text| split::list(text).or_else(|| by_ron(text, report)));
        let record = |item| Some(read(Record::read(item, name, report)?, report));
        items.into_iter().flatten().filter_map(record).collect()
    }

    fn list<T>(
        &mut self,
        key: &'static str,
        name: &'static str,
        read: Read<T>,
        report: &mut Report<'_>,
    ) -> Vec<T> {
        self.require(key, report);
        self.optional_list(key, name, read, report)
    }

    fn fields(&mut self, report: &mut Report<'_>) -> Vec<Field> {
        self.optional_list("fields", "Field", field, report)
    }

    fn finish(self, report: &mut Report<'_>) -> Extra {
        for (key, value) in &self.values {
            // It is kept as text, but must be RON.
            parse(value, PhantomData::<&RawValue>, report);
            match closest(key, self.asked.iter().copied()) {
                Some(meant) if meant == *key => {
                    report.error(
                        Code::Duplicate,
                        span_of(value, report),
                        format!("`{key}` is given twice"),
                    );
                    report.relate_last(self.extra.span_of(meant), "the first value");
                }
                Some(meant) => {
                    let span = span_of(value, report);
                    report
                        .warn(Code::UnknownKey, span, format!("`{key}` is ignored"))
                        .help(format!("did you mean `{meant}`?"));
                    // Only values have spans. The key is what stands before this one's colon.
                    let before = report.source.text()[..span.range().start].trim_end();
                    let before = before.strip_suffix(':').unwrap_or_default().trim_end();
                    let is_free = self.extra.spans.iter().all(|(taken, _)| *taken != meant);
                    if let Some(start) = before.strip_suffix(key.as_str()).filter(|_| is_free) {
                        report.fix_last((start.len()..before.len()).into(), meant);
                    }
                }
                None => {}
            }
        }
        Extra {
            unknown: self
                .values
                .iter()
                .map(|(key, value)| (key.clone(), (*value).to_owned()))
                .collect(),
            unknown_spans: self.values.iter().map(|(_, value)| span_of(value, report)).collect(),
            ..self.extra
        }
    }
}

/// Reads the keys of a struct, which may be written with this name, and leaves each value as text.
struct Struct(&'static str);

impl<'de> DeserializeSeed<'de> for Struct {
    type Value = Vec<(String, &'de str)>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_struct(self.0, &[], self)
    }
}

impl<'de> Visitor<'de> for Struct {
    type Value = Vec<(String, &'de str)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a `{}`", self.0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut values = Vec::new();
        while let Some(key) = map.next_key_seed(Identifier)? {
            values.push((key, map.next_value::<&RawValue>()?.trim().get_ron()));
        }
        Ok(values)
    }
}

struct Identifier;

impl<'de> DeserializeSeed<'de> for Identifier {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Identifier {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<String, E> {
        Ok(key.to_owned())
    }
}
