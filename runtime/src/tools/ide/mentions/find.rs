//! Finds names in a file's own characters, which may have escapes that the model does not.

use std::ops::Range;

use crate::base::path;
use crate::formats::editing::{is_in_name, starts_alternatives};
use crate::model::expr::is_name;

/// How a file writes a quote inside text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quotes {
    /// Alone, or after a backslash.
    Single,
    /// Twice, as a sheet does.
    Doubled,
}

impl Quotes {
    pub(super) fn of(table: &str) -> Self {
        if path::ends_with(table, ".po") { Self::Single } else { Self::Doubled }
    }
}

/// Each place within these bytes of `text` where `word` is not part of a longer one.
pub(in crate::tools::ide) fn whole_words<'a>(
    text: &'a str,
    within: Range<usize>,
    word: &'a str,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let piece = text.get(within.clone()).filter(|_| !word.is_empty());
    let places = piece.into_iter().flat_map(move |piece| {
        piece.match_indices(word).map(|(at, _)| at).filter(move |at| {
            !piece[..*at].ends_with(is_letter) && !piece[at + word.len()..].starts_with(is_letter)
        })
    });
    places.map(move |at| within.start + at..within.start + at + word.len())
}

/// The code of each `{hole}` within these bytes.
pub(in crate::tools::ide) fn holes(
    text: &str,
    within: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let piece = text.get(within.clone()).unwrap_or_default();
    piece.match_indices('{').filter_map(move |(at, _)| {
        let rest = &piece[at + 1..];
        let length = rest.find(['{', '}', '\n']).filter(|end| rest[*end..].starts_with('}'))?;
        let is_code = !piece[..at].ends_with('\\') && !starts_alternatives(&rest[..length]);
        is_code.then(|| within.start + at + 1..within.start + at + 1 + length)
    })
}

/// The variables in each `{hole}` within these bytes.
pub(super) fn in_holes(text: &str, within: Range<usize>, quotes: Quotes) -> Vec<Range<usize>> {
    holes(text, within).flat_map(|hole| in_code(text, hole, quotes)).collect()
}

/// The variables in ChatMapper's `[var=name]` and `[?name]`, which a translation of its lines has too.
pub(super) fn in_tags(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('[').filter_map(|(at, _)| {
        let rest = ["[var=?", "[var=", "[?"].iter().find_map(|tag| text[at..].strip_prefix(tag))?;
        let (start, after) = (text.len() - rest.len(), rest.trim_start_matches(is_in_name));
        after.starts_with(']').then(|| start..text.len() - after.len())
    })
}

/// The variables in the expression at these bytes, each without its `$`.
pub(super) fn in_code(text: &str, within: Range<usize>, quotes: Quotes) -> Vec<Range<usize>> {
    let (mut rest, mut open, mut names) =
        (text.get(within.clone()).unwrap_or_default(), None, Vec::new());
    while let Some(first) = rest.chars().next() {
        let word = &rest[..rest.len() - rest.trim_start_matches(is_in_name).len()];
        let is_pair = quotes == Quotes::Doubled && rest.starts_with("\"\"");
        rest = &rest[word.len().max(first.len_utf8()) + usize::from(is_pair)..];
        match open {
            Some(quote) => open = open.filter(|_| first != quote),
            None if matches!(first, '"' | '\'') => open = Some(first),
            None if !word.is_empty() && is_name(word) && !rest.trim_start().starts_with('(') => {
                let end = within.end - rest.len();
                names.push(end - word.trim_start_matches('$').len()..end);
            }
            None => {}
        }
    }
    names
}

/// Where the `word` that comes first from this byte of `decoded` stands within these bytes of
/// `text`, which are what `decoded` was read from.
pub(super) fn same_occurrence(
    text: &str,
    within: Range<usize>,
    decoded: &str,
    from: usize,
    word: &str,
) -> Option<Range<usize>> {
    let written = Vec::from_iter(text.get(within.clone())?.match_indices(word));
    let (at, _) = written.get(decoded[..from].matches(word).count())?;
    let start = within.start + at;
    (written.len() == decoded.matches(word).count()).then(|| start..start + word.len())
}
