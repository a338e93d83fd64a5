//! What a text editor needs of a format's syntax: what may be typed at the cursor, and the colours
//! of the parts that the model does not keep. This file has what the formats share.

use super::Options;
use crate::base::source::Span;
use crate::model::expr::is_in_string;

pub(crate) struct Editing {
    /// Takes a script up to the cursor, which may be in the middle of anything.
    pub(crate) blank: fn(before: &str) -> Blank<'_>,
    /// The keywords, hints and comments of a script. A later mark lies over an earlier one.
    pub(crate) marks: fn(script: &str, &Options) -> Vec<(Span, Mark)>,
    /// What stands before a variable's name.
    pub(crate) variable_sigil: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Plain,
    Comment,
    Keyword,
    Hint,
    Face,
}

/// What is being typed at the cursor.
#[derive(Debug, Default)]
pub(crate) struct Blank<'a> {
    /// As much of the word as stands before the cursor.
    pub(crate) typed: &'a str,
    pub(crate) wants: Vec<Want<'a>>,
    /// The call that the cursor is in.
    pub(crate) call: Option<Call<'a>>,
}

/// A kind of word that may fill a [`Blank`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Want<'a> {
    Node,
    /// A speaker at the start of a line, where a colon follows.
    Speaker,
    Listener,
    /// An expression of this speaker.
    Face(&'a str),
    Variable,
    /// A variable, a function or an enum's case.
    Value,
    Command,
    /// A key of this command.
    Key(&'a str),
    /// The value of the argument that the [call](Blank::call) is at.
    Argument(Call<'a>),
    /// The name of a tag or an effect.
    Tag,
    Effect,
    /// The name of a tag that is open.
    OpenTag(&'a str),
    Color,
    Pause,
    View,
    /// A hashtag that the project uses already.
    Hashtag,
    Keywords(&'static [&'static str]),
    Hints(&'static [&'static str]),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Call<'a> {
    /// A function, and the index of the argument.
    Function(&'a str, usize),
    /// A command whose arguments go by position.
    Command(&'a str, usize),
    /// A command whose arguments go by name, and the key that is being typed or given a value.
    KeyedCommand(&'a str, &'a str),
}

impl<'a> Blank<'a> {
    pub(super) fn new(typed: &'a str, wants: impl Into<Vec<Want<'a>>>) -> Self {
        Self { typed, wants: wants.into(), call: None }
    }

    pub(super) fn within(self, call: Call<'a>) -> Self {
        Self { call: self.call.or(Some(call)), ..self }
    }
}

/// The end of `text` that has only such characters.
fn tail(text: &str, is_inside: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(is_inside).len()..]
}

/// What follows the last space.
pub(super) fn last_word(text: &str) -> &str {
    tail(text, |c| !c.is_whitespace())
}

pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '$')
}

/// The blank at the end of an unfinished expression.
pub(super) fn expression(code: &str) -> Blank<'_> {
    let (mut open, mut quote) = (Vec::new(), None);
    for (at, c) in code.char_indices() {
        match (c, quote) {
            (_, Some((opening, _))) if c == opening && !code[..at].ends_with('\\') => quote = None,
            (_, Some(_)) => {}
            ('"' | '\'', _) => quote = Some((c, at + 1)),
            ('(', _) => open.push((tail(&code[..at], is_in_name), 0)),
            (')', _) => _ = open.pop(),
            (',', _) if let Some((_, index)) = open.last_mut() => *index += 1,
            _ => {}
        }
    }
    let call = open.into_iter().rfind(|(name, _)| !name.is_empty());
    let blank = match (quote, call) {
        (Some((_, start)), Some(("visited" | "visited_count" | "has_any_content", _))) => {
            Blank::new(&code[start..], [Want::Node])
        }
        (Some(_), _) => Blank::default(),
        (None, _) => match tail(code, is_in_name) {
            number if number.starts_with(|c: char| c.is_ascii_digit()) => Blank::default(),
            name => Blank::new(name, [Want::Value, Want::Keywords(&["true", "false", "not"])]),
        },
    };
    Blank { call: call.map(|(name, index)| Call::Function(name, index)), ..blank }
}

/// What follows the last `open` of `text`, unless that is escaped or a `close` comes after it.
fn unclosed(text: &str, open: char, close: char) -> Option<&str> {
    let (before, inside) = text.rsplit_once(open)?;
    (!before.ends_with('\\') && !inside.contains(close)).then_some(inside)
}

/// Whether what follows a `{` is words that take turns, and no expression.
pub(crate) fn starts_alternatives(inside: &str) -> bool {
    let head = inside.split_once(':').map(|(head, _)| head.trim());
    matches!(head, Some("cycle" | "shuffle" | "once"))
}

/// The blank in a hole that is open at the end of `text`.
pub(super) fn hole(text: &str) -> Option<Blank<'_>> {
    unclosed(text, '{', '}').filter(|inside| !starts_alternatives(inside)).map(expression)
}

/// The blank in a hole or a tag that is open at the end of a line's `text`.
pub(super) fn markup<'a>(text: &'a str, speaker: &'a str) -> Option<Blank<'a>> {
    let angle = || unclosed(text, '<', '>').filter(|it| !it.is_empty() && !it.contains([' ', '-']));
    let tag = || {
        let inside = unclosed(text, '[', ']').or_else(angle)?;
        if let Some(typed) = inside.strip_prefix('/') {
            let open = open_tags(&text[..text.len() - inside.len() - 1]);
            return Some(Blank::new(
                typed,
                Vec::from_iter(open.into_iter().rev().map(Want::OpenTag)),
            ));
        }
        let (want, typed) = match inside.split_once(['=', ':']) {
            _ if inside.contains(' ') || is_in_string(inside) => return Some(Blank::default()),
            None => (Want::Tag, inside),
            Some(("color" | "c", typed)) => (Want::Color, typed),
            Some(("pause" | "p", typed)) => (Want::Pause, typed),
            Some(("anim", typed)) => (Want::Effect, typed),
            Some(("expression", typed)) => (Want::Face(speaker), typed),
            Some(_) => return Some(Blank::default()),
        };
        Some(Blank::new(typed, [want]))
    };
    hole(text).or_else(tag)
}

/// The names of the square tags that are open at the end of `text`, outermost first.
fn open_tags(text: &str) -> Vec<&str> {
    let mut open = Vec::new();
    for inside in text.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0)) {
        match inside.strip_prefix('/') {
            Some("") => open.clear(),
            Some(name) => open.retain(|it| *it != name),
            None if inside.ends_with('/') => {}
            None => open.extend(inside.split(['=', ' ']).next()),
        }
    }
    open
}
