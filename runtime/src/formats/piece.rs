//! Slices of a source that remember where they are, for the formats that are read line by line.

use pest::RuleType;
use pest::iterators::Pair;

use crate::base::scan::has_any;
use crate::base::source::Span;
use crate::model::script::Named;

/// A piece of the source, and the byte at which it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Piece<'a> {
    pub(crate) text: &'a str,
    pub(crate) start: usize,
}

/// Each line of `text`, without its end.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).map(move |end| {
        let line = Piece { text: &text[start..end], start };
        start = end + 1;
        line
    })
}

impl<'a> Piece<'a> {
    /// The byte just past the piece.
    pub(crate) fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub(crate) fn span(self) -> Span {
        Span::from(self.start..self.end())
    }

    pub(crate) fn named(self) -> Named {
        Named::new(self.text, self.span())
    }

    pub(crate) fn slice(self, bytes: std::ops::Range<usize>) -> Self {
        Self { start: self.start + bytes.start, text: &self.text[bytes] }
    }

    pub(crate) fn from(self, byte: usize) -> Self {
        self.slice(byte..self.text.len())
    }

    pub(crate) fn has_any(self, signs: &[u8; 2]) -> bool {
        has_any(self.text, signs)
    }

    pub(crate) fn trimmed(self) -> Self {
        if let [b'!'..=b'~', .., b'!'..=b'~'] = self.text.as_bytes() {
            return self;
        }
        let text = self.text.trim_start();
        Self { start: self.start + self.text.len() - text.len(), text: text.trim_end() }
    }

    /// The piece, unless it has no text.
    pub(crate) fn non_empty(self) -> Option<Self> {
        (!self.text.is_empty()).then_some(self)
    }

    /// The piece without its first and last characters, which are ASCII, such as braces.
    pub(crate) fn inside(self) -> Self {
        self.slice(1..self.text.len() - 1)
    }

    pub(crate) fn strip_prefix(self, prefix: &str) -> Option<Self> {
        self.text.starts_with(prefix).then(|| self.from(prefix.len()))
    }

    pub(crate) fn strip_suffix(self, suffix: char) -> Option<Self> {
        Some(Self { text: self.text.strip_suffix(suffix)?, ..self })
    }

    pub(crate) fn split_once(self, separator: char) -> Option<(Self, Self)> {
        let (before, after) = self.text.split_once(separator)?;
        Some((self.locate(before), self.locate(after)))
    }

    /// The piece of `slice`, which must be a slice of this piece's own text.
    pub(crate) fn locate(self, slice: &'a str) -> Self {
        Self {
            text: slice,
            start: self.start + (slice.as_ptr().addr() - self.text.as_ptr().addr()),
        }
    }

    /// The part of the piece that a pair covers, which was parsed from the piece's text.
    pub(crate) fn part(self, pair: &Pair<'_, impl RuleType>) -> Self {
        self.slice(pair.as_span().start()..pair.as_span().end())
    }

    /// The piece without one layer of quotes. `None` if it has none.
    pub(crate) fn unquoted(self) -> Option<Self> {
        let is_quoted = ['"', '\''].iter().any(|quote| {
            self.text.len() > 1 && self.text.starts_with(*quote) && self.text.ends_with(*quote)
        });
        is_quoted.then(|| self.inside())
    }
}

/// What the property tests of the line formats share.
#[cfg(test)]
pub(crate) mod testing {
    use super::Piece;
    pub(crate) use crate::base::scan::testing::{config, text_of};

    pub(crate) fn whole(text: &str) -> Piece<'_> {
        Piece { text, start: 0 }
    }

    /// Panics unless each of `parts` is what `whole` has at its span, no two overlap, and only white
    /// space and `signs` are left over.
    pub(crate) fn assert_covered<'a>(whole: Piece<'a>, mut parts: Vec<Piece<'a>>, signs: &[&str]) {
        parts.push(whole.from(whole.text.len()));
        parts.sort_by_key(|part| (part.start, part.end()));
        let mut at = whole.start;
        for part in
            parts.into_iter().filter(|part| !part.text.is_empty() || part.start == whole.end())
        {
            assert!(part.start >= at, "{part:?} overlaps another part of {whole:?}");
            assert_eq!(whole.slice(part.start - whole.start..part.end() - whole.start), part);
            let gap = whole.slice(at - whole.start..part.start - whole.start).text;
            let lost = signs.iter().fold(gap.to_owned(), |gap, sign| gap.replace(sign, " "));
            assert!(lost.trim().is_empty(), "{lost:?} is in no part of {whole:?}");
            at = part.end();
        }
    }
}
