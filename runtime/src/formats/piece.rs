//! Slices of a source that remember where they are, for the formats that are read line by line.

use pest::RuleType;
use pest::iterators::Pair;

use crate::base::scan::has_any;
use crate::base::source::Span;
use crate::model::script::Named;

/// A piece of the source, and the byte at which it starts.
#[derive(Debug, Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl<'a> Piece<'a> {
    pub(super) fn span(self) -> Span {
        Span::from(self.start..self.start + self.text.len())
    }

    pub(super) fn named(self) -> Named {
        Named::new(self.text, self.span())
    }

    pub(super) fn slice(self, bytes: std::ops::Range<usize>) -> Self {
        Self { start: self.start + bytes.start, text: &self.text[bytes] }
    }

    pub(super) fn from(self, byte: usize) -> Self {
        self.slice(byte..self.text.len())
    }

    pub(super) fn has_any(self, signs: &[u8; 2]) -> bool {
        has_any(self.text, signs)
    }

    pub(super) fn trimmed(self) -> Self {
        let text = self.text.trim_start();
        Self { start: self.start + self.text.len() - text.len(), text: text.trim_end() }
    }

    /// The part of it that a pair, parsed from it, covers.
    pub(super) fn part(self, pair: &Pair<'_, impl RuleType>) -> Self {
        self.slice(pair.as_span().start()..pair.as_span().end())
    }

    /// Without one layer of quotes, if it has them.
    pub(super) fn unquoted(self) -> Option<Self> {
        let is_quoted = ['"', '\''].iter().any(|quote| {
            self.text.len() > 1 && self.text.starts_with(*quote) && self.text.ends_with(*quote)
        });
        is_quoted.then(|| self.slice(1..self.text.len() - 1))
    }
}
