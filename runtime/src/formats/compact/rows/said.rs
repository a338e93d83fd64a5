//! The parts of the rows that a player reads: lines, prompts, options and speakers.

use pest::Parser;

use super::words::{Hashtag, Hint, WordShape, Words, may_have_hints};
use super::{Cast, Grammar, Rule};
use crate::base::color::Color;
use crate::formats::piece::Piece;

/// A line, a prompt or a question.
#[derive(Debug, PartialEq)]
pub(crate) struct Said<'a> {
    pub(crate) whole: Piece<'a>,
    /// What stands before the first colon. It is part of `text`, unless it names the speaker.
    pub(crate) prefix: Option<Prefix<'a>>,
    pub(crate) speaker: Option<Piece<'a>>,
    pub(crate) text: Piece<'a>,
    /// The key of a setting that ends `text`, and that is no hint of a line.
    pub(crate) unknown_key: Option<Piece<'a>>,
    pub(crate) hints: Vec<Hint<'a>>,
}

/// The words before a row's first colon.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Prefix<'a> {
    /// From the row's start up to the colon.
    pub(crate) whole: Piece<'a>,
    pub(crate) id: Option<Piece<'a>>,
    pub(crate) face: Option<Piece<'a>>,
    /// Whether there are more than two words, so that they name no speaker.
    pub(crate) has_surplus: bool,
}

impl<'a> Prefix<'a> {
    pub(super) fn of(row: Piece<'a>) -> Option<Self> {
        let whole = row.slice(0..row.text.find(':')?);
        // A shortcut, for the ASCII that most prefixes are in.
        if !whole.text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
            return Self::by_grammar(row);
        }
        let mut words = whole.text.split_ascii_whitespace().map(|word| whole.locate(word));
        Some(Self {
            whole,
            id: words.next(),
            face: words.next(),
            has_surplus: words.next().is_some(),
        })
    }

    pub(super) fn by_grammar(row: Piece<'a>) -> Option<Self> {
        let prefix = Grammar::parse(Rule::prefix, row.text).ok()?.next()?;
        let whole = row.part(&prefix).strip_suffix(':')?;
        let mut words = prefix.into_inner().map(|word| row.part(&word));
        Some(Self {
            whole,
            id: words.next(),
            face: words.next(),
            has_surplus: words.next().is_some(),
        })
    }
}

/// Whether a `{` is still open where `text` ends.
fn is_in_braces(text: &str) -> bool {
    text.bytes().rfind(|byte| matches!(byte, b'{' | b'}')) == Some(b'{')
}

impl<'a> Said<'a> {
    /// A row that may start with its speaker.
    pub(super) fn line(whole: Piece<'a>, cast: &Cast<'_>) -> Self {
        Self::new(whole, Prefix::of(whole), &[], cast)
    }

    /// A menu's prompt, which alone has a `timeout`.
    pub(super) fn prompt(whole: Piece<'a>, cast: &Cast<'_>) -> Self {
        Self::new(whole, Prefix::of(whole), &["timeout"], cast)
    }

    /// A row that is narration, whatever it starts with.
    pub(crate) fn narration(whole: Piece<'a>, cast: &Cast<'_>) -> Self {
        Self::new(whole, None, &[], cast)
    }

    fn new(
        whole: Piece<'a>,
        prefix: Option<Prefix<'a>>,
        more_keys: &[&str],
        cast: &Cast<'_>,
    ) -> Self {
        let is_spoken = prefix
            .is_some_and(|it| !it.has_surplus && it.id.is_some_and(|id| cast.contains(id.text)));
        // The colon of `{a ? b : c}` or `{cycle: a | b}` ends no prefix. A lone id has no braces.
        let prefix =
            prefix.filter(|it| (is_spoken && it.face.is_none()) || !is_in_braces(it.whole.text));
        let spoken = prefix.filter(|_| is_spoken);
        let text = spoken.map_or(whole, |it| whole.from(it.whole.text.len() + 1).trimmed());
        let speaker = spoken.and_then(|it| it.id);
        let mut said = Self { whole, prefix, speaker, text, unknown_key: None, hints: Vec::new() };
        if may_have_hints(text) {
            let is_known = |key: &str, value: &str| {
                matches!(key, "view" | "voice" | "auto")
                    // The `speed` of `[wave speed=2]Hi[/wave]` is the tag's.
                    || (key == "speed" && !value.contains(']'))
                    || (key == "to" && cast.contains(value))
                    || more_keys.contains(&key)
            };
            let mut words = Words::by_grammar(text);
            said.hints.extend(std::iter::from_fn(|| words.pop_hint(is_known)));
            said.hints.reverse();
            said.text = words.rest();
            said.unknown_key = words.last_key();
        }
        said
    }
}

/// What follows the `?` of an option. Its attributes may come in any order.
#[derive(Debug, PartialEq)]
pub(crate) struct OptionRow<'a> {
    pub(crate) whole: Piece<'a>,
    pub(crate) label: Piece<'a>,
    /// The key of a setting that ends `label`, and that is no attribute of an option.
    pub(crate) unknown_key: Option<Piece<'a>>,
    pub(crate) condition: Option<Piece<'a>>,
    /// The node after `->`.
    pub(crate) target: Option<Piece<'a>>,
    pub(crate) hints: Vec<Hint<'a>>,
}

impl<'a> OptionRow<'a> {
    pub(super) fn new(whole: Piece<'a>) -> Self {
        let (before, after) = Self::halves(whole);
        let (mut hints, mut target) = (Vec::new(), None);
        let mut take_attributes = |half: Piece<'a>, is_code: bool| {
            let mut words = Words::of(half);
            while !(is_code && words.end_in_string()) {
                match words.pop_hint(|key, _| matches!(key, "target" | "reason")) {
                    Some(hint) => hints.push(hint),
                    None if target.is_none()
                        && let Some(node) = words.pop_arrow() =>
                    {
                        target = Some(node);
                    }
                    None => break,
                }
            }
            words
        };
        let condition = after.map(|after| take_attributes(after, true).rest());
        let label = take_attributes(before, false);
        hints.reverse();
        Self { whole, label: label.rest(), unknown_key: label.last_key(), condition, target, hints }
    }

    /// What stands before an option's `if:`, and what stands after it.
    pub(super) fn halves(whole: Piece<'a>) -> (Piece<'a>, Option<Piece<'a>>) {
        // A shortcut: most options have no condition.
        if whole.text.contains("if:") { Self::halves_by_grammar(whole) } else { (whole, None) }
    }

    pub(super) fn halves_by_grammar(whole: Piece<'a>) -> (Piece<'a>, Option<Piece<'a>>) {
        let halves = Grammar::parse(Rule::option_halves, whole.text).into_iter().flatten();
        let mut halves = halves.map(|half| whole.part(&half));
        (halves.next().unwrap_or(whole), halves.next())
    }
}

/// `@ id Display Name #color hints`.
#[derive(Debug, PartialEq)]
pub(crate) struct SpeakerRow<'a> {
    pub(crate) id: Piece<'a>,
    /// Empty if the row gives none.
    pub(crate) name: Piece<'a>,
    /// The last word of `name`, which may be meant as a hint.
    pub(crate) last_word: Option<Piece<'a>>,
    /// The key of that word, if it looks like a setting.
    pub(crate) unknown_key: Option<Piece<'a>>,
    pub(crate) hints: Vec<SpeakerHint<'a>>,
}

/// What can follow a speaker's name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum SpeakerHint<'a> {
    /// `#key:value`.
    Tag(Piece<'a>, Piece<'a>),
    Color(Piece<'a>),
    /// `avatar=`, `figure=` or `side=`, and its value.
    Setting(Piece<'a>, Piece<'a>),
    /// The name and the picture of `face.name=picture`.
    Face(Piece<'a>, Piece<'a>),
}

impl<'a> SpeakerRow<'a> {
    pub(super) fn new(id: Piece<'a>, rest: Piece<'a>) -> Self {
        let hint = |&(word, shape): &(Piece<'a>, WordShape<'a>)| match shape {
            WordShape::Hint(Hint::Tag(Hashtag { key, value: Some(value) })) => {
                Some(SpeakerHint::Tag(key, value))
            }
            WordShape::Hint(Hint::Setting(key, value)) => match key.text {
                "avatar" | "figure" | "side" => Some(SpeakerHint::Setting(key, value)),
                _ => Some(SpeakerHint::Face(key.strip_prefix("face.")?, value)),
            },
            _ => (word.text.starts_with('#') && Color::parse(word.text).is_some())
                .then_some(SpeakerHint::Color(word)),
        };
        let mut words = Words::of(rest);
        let mut hints: Vec<_> = words.words.iter().rev().map_while(hint).collect();
        hints.reverse();
        words.words.truncate(words.words.len() - hints.len());
        let last_word = words.words.last().map(|(word, _)| *word);
        Self { id, name: words.rest(), last_word, unknown_key: words.last_key(), hints }
    }
}
