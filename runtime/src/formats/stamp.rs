//! Where and how each format writes an id on a text.

use std::collections::HashMap;
use std::ops::Range;

use super::data::{self, Data, Shape};
use crate::base::diagnostic::Report;
use crate::base::source::{Source, Span};

/// How a format writes an id.
pub(crate) enum Stamp {
    /// As a `#line:` hashtag, at the byte of the script that this function gives.
    Hashtag(fn(script: &str, TextPlace) -> usize),
    /// As an `entry` in front of the `text` key, in a tree that `parse` reads.
    Key { parse: data::Parse, entry: fn(id: &str) -> String },
}

/// Where a text that needs an id is written.
#[derive(Clone, Copy)]
pub(crate) struct TextPlace {
    pub(crate) words: Span,
    /// The line, option or question that the words belong to.
    pub(crate) step: Span,
    /// Whether the words ask the player to type a value.
    pub(crate) is_question: bool,
}

impl Stamp {
    /// A function from a text of `source`, the id that it has and its new id to the bytes to
    /// replace, and what to put there. It gives `None` for a text that has no place for an id.
    pub(crate) fn for_source(
        &self,
        source: &Source,
    ) -> impl Fn(TextPlace, Option<&str>, &str) -> Option<(Range<usize>, String)> {
        let keys = match self {
            Self::Hashtag(_) => HashMap::new(),
            Self::Key { parse, .. } => text_keys(source, *parse),
        };
        let script = source.text();
        // The last `sign` and old id in a range has the new id.
        let replacement = move |range: Range<usize>, sign: &str, old: &str, id: &str| {
            let found = script.get(range.clone())?.rfind(&format!("{sign}{old}"))?;
            let start = range.start + found + sign.len();
            Some((start..start + old.len(), id.to_owned()))
        };
        move |text, old, id| match (self, old) {
            (Self::Hashtag(place), Some(old)) => {
                replacement(text.words.range().start..place(script, text), "line:", old, id)
            }
            (Self::Hashtag(place), None) => {
                let at = place(script, text);
                // A comment that touched the id would become part of it.
                let gap = if script[at..].starts_with('/') { " " } else { "" };
                Some((at..at, format!(" #line:{id}{gap}")))
            }
            (Self::Key { .. }, Some(old)) => {
                replacement(keys.get(&text.words)?.id?.range(), "", old, id)
            }
            (Self::Key { entry, .. }, None) => {
                let (at, addition) = keys.get(&text.words)?.insertion(script, entry(id));
                Some((at..at, addition))
            }
        }
    }
}

/// The `text` key of a step or option in a canonical script.
#[derive(Clone, Copy)]
struct TextKey {
    start: usize,
    /// Whether its map is in braces, with commas between its entries.
    is_braced: bool,
    /// The value of the `key` that is beside it or inside it.
    id: Option<Span>,
}

impl TextKey {
    /// Puts an entry in front of this key, laid out as the key is.
    fn insertion(self, text: &str, entry: String) -> (usize, String) {
        let before = text[..self.start].rsplit('\n').next().unwrap_or_default();
        let separator = match (self.is_braced, before.trim().is_empty()) {
            (true, true) => format!(",\n{before}"),
            (true, false) => ", ".to_owned(),
            (false, _) => format!("\n{}", before.replace('-', " ")),
        };
        (self.start, entry + separator.as_str())
    }
}

/// Each `text` key, by the span of its words.
fn text_keys(source: &Source, parse: data::Parse) -> HashMap<Span, TextKey> {
    fn id_of(map: &Data) -> Option<Span> {
        let Shape::Map(entries) = &map.shape else { return None };
        entries.iter().find(|(key, _)| key.name == "key").map(|(_, id)| id.span)
    }
    fn gather(data: &Data, is_inside_braces: bool, text: &str, keys: &mut HashMap<Span, TextKey>) {
        let written = &text[data.span.range().start.min(text.len())..];
        let is_braced = is_inside_braces || written.starts_with('{');
        match &data.shape {
            Shape::Scalar(_) => {}
            Shape::List(items) => items.iter().for_each(|item| gather(item, is_braced, text, keys)),
            Shape::Map(entries) => {
                for (key, value) in entries {
                    if key.name == "text" {
                        let id = id_of(data).or_else(|| id_of(value));
                        let place = TextKey { start: key.span.range().start, is_braced, id };
                        keys.extend(value.flattened().iter().map(|(_, words)| (words.span, place)));
                    }
                    gather(value, is_braced, text, keys);
                }
            }
        }
    }
    let (data, mut keys) = (parse(&mut Report::new(source)), HashMap::new());
    data.iter().for_each(|data| gather(data, false, source.text(), &mut keys));
    keys
}
