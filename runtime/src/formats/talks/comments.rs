//! Gives each comment of a file to the record that it is about, so that it is written there again.

use std::ops::Range;

use super::document::{Actor, Conversation, Database, Entry, Extra, Field, Link, Variable};
use super::pieces::pieces;

/// Where in or around its record a comment stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Above,
    AboveKey,
    /// At the end of the line of a key's value. It holds one comment at most.
    BesideValue,
    /// After the last item of a key's list.
    EndOfList,
    /// After the last value.
    End,
    /// At the end of the record's last line. It holds one comment at most.
    Beside,
    /// After the whole database.
    Below,
}

/// The comments of one record, each with its slot and the key that the slot is at, if any.
///
/// They are sorted, so that the order of a file's keys makes no difference.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Comments(Vec<(Slot, String, String)>);

impl Comments {
    pub(super) fn at<'a>(&'a self, slot: Slot, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |it| it.0 == slot && it.1 == key).map(|it| it.2.as_str())
    }

    pub(super) fn are_about(&self, key: &str) -> bool {
        self.0.iter().any(|it| it.1 == key)
    }

    fn add(&mut self, slot: Slot, key: &str, comment: &Found<'_>) {
        let index = self.0.partition_point(|it| (it.0, it.1.as_str()) <= (slot, key));
        let text = comment.file[comment.range.clone()].trim_end();
        self.0.insert(index, (slot, key.to_owned(), text.to_owned()));
    }
}

/// A comment in its file.
pub(super) struct Found<'a> {
    file: &'a str,
    range: Range<usize>,
    /// Where the code before it ends, if it is the first comment after code on a line that it ends.
    beside: Option<usize>,
}

impl Found<'_> {
    /// Whether it ends the line of the value or record that ends at this offset.
    fn is_beside(&self, end: usize) -> bool {
        self.beside
            .is_some_and(|code| matches!(self.file[end..code].trim_start_matches(' '), "" | ","))
    }
}

/// A record of a database.
pub(super) trait Commented {
    /// Whether it is written on one line, which has no room for comments.
    const IS_ONE_LINE: bool;

    fn extra(&self) -> &Extra;

    fn comments(&mut self) -> &mut Comments;

    /// Offers a comment to the items of a list. Returns where it goes if none of them takes it.
    fn offer(&mut self, key: &str, comment: &Found<'_>) -> Option<Slot>;
}

macro_rules! commented {
    ($($record:ty: $($list:ident),*;)*) => {$(
        impl Commented for $record {
            const IS_ONE_LINE: bool = stringify!($($list)*).is_empty();

            fn extra(&self) -> &Extra {
                &self.extra
            }

            fn comments(&mut self) -> &mut Comments {
                &mut self.extra.comments
            }

            fn offer(&mut self, key: &str, comment: &Found<'_>) -> Option<Slot> {
                match (key, comment) {
                    $((stringify!($list), _) => place_among(&mut self.$list, comment),)*
                    _ => Some(Slot::AboveKey),
                }
            }
        }
    )*};
}

commented! {
    Database: variables, actors, conversations;
    Variable: fields;
    Actor: fields;
    Conversation: entries, fields;
    Entry: links, fields;
    Link: ;
    Field: ;
}

/// Adds the comments of `file` to the database that was read from it.
pub(super) fn attach(database: &mut Database, file: &str) {
    if !file.contains("//") && !file.contains("/*") {
        return;
    }
    let (mut depth, mut outside, mut code_end) = (0, Slot::Above, None);
    for (start, piece) in pieces(file) {
        let end = start + piece.len();
        match piece {
            _ if piece.starts_with('/') => {
                let rest = file[end..].trim_start_matches([' ', '\t']);
                let beside = code_end.take().filter(|_| rest.starts_with('\n'));
                let comment = Found { file, range: start..end, beside };
                if depth == 0 {
                    database.comments().add(outside, "", &comment);
                } else {
                    place_in(database, &comment);
                }
                continue;
            }
            "(" => (depth, outside) = (depth + 1, Slot::Below),
            ")" => depth -= 1,
            "\n" => code_end = None,
            _ => {}
        }
        if !piece.trim().is_empty() {
            code_end = Some(end);
        }
    }
}

/// Places a comment that stands between the brackets of a record.
fn place_in<T: Commented>(record: &mut T, comment: &Found<'_>) {
    let (extra, at) = (record.extra(), comment.range.start);
    // The value of an unknown key is kept as it is written, comments and all.
    if extra.unknown_spans.iter().any(|span| span.range().contains(&at)) {
        return;
    }
    if T::IS_ONE_LINE {
        return record.comments().add(Slot::Above, "", comment);
    }
    let unknown = extra.unknown.iter().zip(&extra.unknown_spans);
    let known = extra.spans.iter().map(|(key, span)| (*key, span.range()));
    let values = known.chain(unknown.map(|((key, _), span)| (key.as_str(), span.range())));
    let before = values.clone().filter(|(_, it)| it.start < at).max_by_key(|(_, it)| it.start);
    let after = values.filter(|(_, it)| it.start > at).min_by_key(|(_, it)| it.start);
    let (slot, key) = match (before, after) {
        (Some((key, value)), _) if value.contains(&at) => (None, key),
        (Some((key, value)), _) if comment.is_beside(value.end) => (Some(Slot::BesideValue), key),
        (_, Some((key, _))) => (Some(Slot::AboveKey), key),
        (_, None) => (Some(Slot::End), ""),
    };
    let key = key.to_owned();
    if let Some(slot) = slot.or_else(|| record.offer(&key, comment)) {
        record.comments().add(slot, &key, comment);
    }
}

/// Places a comment that stands between the brackets of a list, unless it is after the last item.
fn place_among<T: Commented>(items: &mut [T], comment: &Found<'_>) -> Option<Slot> {
    let (range, at) = (|item: &T| item.extra().span.range(), comment.range.start);
    let (before, after) = items.split_at_mut(items.partition_point(|it| range(it).start < at));
    match (before.last_mut(), after.first_mut()) {
        (Some(item), _) if range(item).contains(&at) => place_in(item, comment),
        (Some(item), _) if comment.is_beside(range(item).end) => {
            item.comments().add(Slot::Beside, "", comment);
        }
        (_, Some(item)) => item.comments().add(Slot::Above, "", comment),
        (_, None) => return Some(Slot::EndOfList),
    }
    None
}
