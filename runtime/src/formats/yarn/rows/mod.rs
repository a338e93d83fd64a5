//! Parses a Yarn script into rows. This cannot fail, and loses nothing: every character but white
//! space and the brackets of commands is in a row, and every name is a [`Piece`] that knows where it
//! stands.
//!
//! A line is one row, unless more follows a command or a `===` on it.

mod body;
mod statement;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

pub(super) use body::Arrow;
pub(super) use body::Said;
pub(super) use statement::{
    Assignment, Case, CommandPart, Destination, Guard, Statement, StatementKind,
};

use crate::base::limits;
use crate::formats::piece::{self, Piece};

/// One row of a Yarn script, taken apart.
#[derive(Debug, PartialEq)]
pub(super) struct YarnRow<'a> {
    /// Of the row's line, in a node's body. Spaces count 1, and tabs 8.
    pub(super) indent: usize,
    /// For a command, what is inside its brackets. For a blank line, all of that line.
    pub(super) piece: Piece<'a>,
    pub(super) kind: YarnKind<'a>,
}

/// What a row of a Yarn script is, with its parts.
#[derive(Debug, PartialEq)]
pub(super) enum YarnKind<'a> {
    Blank,
    /// A comment that has its line to itself.
    Comment,
    /// A comment after another row. One after dialogue is part of [that](Said) instead.
    TrailingComment,
    /// A line past the limit on length.
    TooLong,
    /// A hashtag above the first node's headers.
    FileTag(Hashtag<'a>),
    /// `key: value` above a node's body. `None` without the colon.
    Header(Option<Header<'a>>),
    /// `---`.
    BodyStart,
    /// `===`, with any words after it.
    BodyEnd,
    /// A command of the language.
    Statement(Statement<'a>),
    /// A command for the game.
    Command(Vec<CommandPart<'a>>),
    /// A hashtag after a command, which means nothing.
    CommandTag,
    Said(Said<'a>),
    /// What looks like dialogue, but is a `[[link]]` of Yarn 1.
    OldLink(Said<'a>),
    /// The end of a line that has no shape.
    Junk,
}

/// `#key` or `#key:value`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Hashtag<'a> {
    /// All that follows the `#`.
    pub(super) whole: Piece<'a>,
    pub(super) key: Piece<'a>,
    pub(super) value: Option<Piece<'a>>,
}

impl<'a> Hashtag<'a> {
    fn new(whole: Piece<'a>) -> Self {
        let halves = whole.split_once(':');
        Self {
            whole,
            key: halves.map_or(whole, |(key, _)| key),
            value: halves.map(|(_, value)| value),
        }
    }
}

/// `key: value`. For a `when:`, [`Guard::of_header`] takes the value apart.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Header<'a> {
    pub(super) key: Piece<'a>,
    pub(super) value: Piece<'a>,
}

/// Where in a script a line stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    /// Above the first header.
    Top,
    Headers,
    Body,
}

/// The rows of `text`, in order.
pub(super) fn parse(text: &str) -> impl Iterator<Item = YarnRow<'_>> {
    let (mut lines, mut section) = (piece::lines(text), Section::Top);
    let mut queue = VecDeque::new();
    std::iter::from_fn(move || {
        while queue.is_empty() {
            section = parse_line(lines.next()?, section, &mut |row| queue.push_back(row));
        }
        queue.pop_front()
    })
}

/// Gives each row of a line to `emit`. Returns the section of the next line.
fn parse_line<'a>(
    line: Piece<'a>,
    section: Section,
    emit: &mut impl FnMut(YarnRow<'a>),
) -> Section {
    let row = |piece, kind| YarnRow { indent: 0, piece, kind };
    let is_end = section == Section::Body && line.text.trim_start().starts_with("===");
    if !is_end && line.text.len() > limits::LINE_BYTES {
        emit(row(line, YarnKind::TooLong));
        return section;
    }
    if !is_end && section == Section::Body {
        body::parse_line(line, emit);
        return section;
    }
    let (piece, comment) = split_comment(line);
    let (kind, next) = match piece.strip_prefix("#") {
        _ if is_end => (YarnKind::BodyEnd, Section::Headers),
        _ if piece.text.is_empty() => {
            emit(comment.map_or(row(line, YarnKind::Blank), |it| row(it, YarnKind::Comment)));
            return section;
        }
        Some(tag) if section == Section::Top => (YarnKind::FileTag(Hashtag::new(tag)), section),
        _ if piece.text == "---" => (YarnKind::BodyStart, Section::Body),
        _ => {
            let header = piece
                .split_once(':')
                .map(|(key, value)| Header { key: key.trimmed(), value: value.trimmed() });
            (YarnKind::Header(header), Section::Headers)
        }
    };
    emit(row(piece, kind));
    if let Some(comment) = comment {
        emit(row(comment, YarnKind::TrailingComment));
    }
    next
}

/// A line outside a node's body, trimmed, and its comment. Only a `when:` has strings, in which
/// `//` is text.
fn split_comment(line: Piece<'_>) -> (Piece<'_>, Option<Piece<'_>>) {
    if !line.text.contains('/') {
        return (line.trimmed(), None);
    }
    let has_strings = line.text.split_once(':').is_some_and(|(key, _)| key.trim() == "when");
    let (mut is_quoted, mut is_escaped) = (false, false);
    let comment = line.text.char_indices().find(|&(at, c)| {
        is_quoted ^= has_strings && c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        !is_quoted && line.text[at..].starts_with("//")
    });
    let at = comment.map_or(line.text.len(), |(at, _)| at);
    (line.slice(0..at).trimmed(), line.from(at).trimmed().non_empty())
}

/// Whether `text` can be a node's title, or the name of an enum or a case.
pub(super) fn is_title(text: &str) -> bool {
    let is_allowed =
        |c: char| c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace());
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_allowed)
}
