//! The words of a row, and the hints that are taken from their end.

use pest::Parser;

use super::{Grammar, Rule};
use crate::formats::piece::Piece;
use crate::model::expr::is_in_string;

/// `#key` or `#key:value`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Hashtag<'a> {
    pub(crate) key: Piece<'a>,
    pub(crate) value: Option<Piece<'a>>,
}

/// What can follow the text of a line or an option.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Hint<'a> {
    Tag(Hashtag<'a>),
    /// `key=value`.
    Setting(Piece<'a>, Piece<'a>),
}

/// A name or a condition, and the hashtags after it.
#[derive(Debug, PartialEq)]
pub(crate) struct Tagged<'a> {
    pub(crate) text: Piece<'a>,
    pub(crate) tags: Vec<Hashtag<'a>>,
}

impl<'a> Tagged<'a> {
    /// The first word is the name's, even if it looks like a hashtag.
    pub(super) fn name(whole: Piece<'a>) -> Self {
        Self::new(whole, |words| words.words.len() > 1)
    }

    /// What follows the `if:` of a variant.
    pub(crate) fn condition(whole: Piece<'a>) -> Self {
        Self::new(whole, |words| !words.end_in_string())
    }

    fn new(whole: Piece<'a>, may_end_in_tag: impl Fn(&Words<'a>) -> bool) -> Self {
        let (mut words, mut tags) = (Words::of(whole), Vec::new());
        while may_end_in_tag(&words)
            && let Some(Hint::Tag(tag)) = words.pop_hint(|_, _| false)
        {
            tags.push(tag);
        }
        tags.reverse();
        Self { text: words.rest(), tags }
    }
}

/// What a word looks like. Whether it means that depends on where it stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum WordShape<'a> {
    Hint(Hint<'a>),
    /// `->`, and the node's name if no space parts them.
    Arrow(Option<Piece<'a>>),
    Plain,
}

/// The words of a row, from which hints are taken last first.
#[derive(Debug, PartialEq)]
pub(super) struct Words<'a> {
    whole: Piece<'a>,
    pub(super) words: Vec<(Piece<'a>, WordShape<'a>)>,
}

/// Whether any word of `text` can be a hint, which needs a `#` or a `=`.
pub(super) fn may_have_hints(text: Piece<'_>) -> bool {
    text.has_any(b"#=")
}

impl<'a> Words<'a> {
    pub(super) fn of(whole: Piece<'a>) -> Self {
        if may_have_hints(whole) { Self::by_grammar(whole) } else { Self::without_hints(whole) }
    }

    /// A shortcut: with no hint and so no quotes to find, words are what spaces part.
    fn without_hints(whole: Piece<'a>) -> Self {
        let mut start = 0;
        let ends =
            memchr::memchr2_iter(b' ', b'\t', whole.text.as_bytes()).chain([whole.text.len()]);
        let words = ends.map(|end| std::mem::replace(&mut start, end + 1)..end);
        let words = words.filter(|bytes| !bytes.is_empty()).map(|bytes| {
            let word = whole.slice(bytes);
            let node = word.strip_prefix("->").map(Piece::non_empty);
            (word, node.map_or(WordShape::Plain, WordShape::Arrow))
        });
        Self { whole, words: words.collect() }
    }

    pub(super) fn by_grammar(whole: Piece<'a>) -> Self {
        let words = Grammar::parse(Rule::words, whole.text).into_iter().flatten();
        let words = words.filter(|word| word.as_rule() != Rule::EOI).map(|word| {
            let (piece, rule) = (whole.part(&word), word.as_rule());
            let mut parts = word.into_inner().map(|part| whole.part(&part));
            let shape = match (rule, parts.next(), parts.next()) {
                (Rule::tag, Some(key), value) => WordShape::Hint(Hint::Tag(Hashtag { key, value })),
                (Rule::setting, Some(key), Some(value)) => {
                    WordShape::Hint(Hint::Setting(key, value))
                }
                (Rule::arrow, node, _) => WordShape::Arrow(node),
                _ => WordShape::Plain,
            };
            (piece, shape)
        });
        Self { whole, words: words.collect() }
    }

    /// Takes the last word if it is a hashtag, or a setting whose key and value are known.
    pub(super) fn pop_hint(&mut self, is_known: impl Fn(&str, &str) -> bool) -> Option<Hint<'a>> {
        let &(_, WordShape::Hint(hint)) = self.words.last()? else { return None };
        if matches!(hint, Hint::Setting(key, value) if !is_known(key.text, value.text)) {
            return None;
        }
        self.words.pop();
        Some(hint)
    }

    /// Takes a `-> node` from the end, and gives the node.
    pub(super) fn pop_arrow(&mut self) -> Option<Piece<'a>> {
        let (length, node) = match self.words[..] {
            [.., (_, WordShape::Arrow(None)), (node, _)] => (2, node),
            [.., (_, WordShape::Arrow(Some(node)))] => (1, node),
            _ => return None,
        };
        self.words.truncate(self.words.len() - length);
        Some(node)
    }

    /// Whether these words, read as an expression, end in a string that only looks like a hint.
    pub(super) fn end_in_string(&self) -> bool {
        let before = |last: &Piece<'_>| &self.whole.text[..last.start - self.whole.start];
        self.words.last().is_some_and(|(last, _)| is_in_string(before(last)))
    }

    /// The key of the last word, if that looks like a setting.
    pub(super) fn last_key(&self) -> Option<Piece<'a>> {
        match self.words.last()? {
            (_, WordShape::Hint(Hint::Setting(key, _))) => Some(*key),
            _ => None,
        }
    }

    /// All that has not been taken.
    pub(super) fn rest(&self) -> Piece<'a> {
        let length = self.words.last().map_or(0, |(last, _)| last.end() - self.whole.start);
        self.whole.slice(0..length).trimmed()
    }
}
