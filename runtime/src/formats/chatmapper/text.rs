//! ChatMapper's own tags. Any other brackets are text, unless the project switches markup on.

use super::clean;
use crate::base::diagnostic::{Origin, Report, Severity};
use crate::base::value::{Name, Value};
use crate::formats::Options;
use crate::model::expr::{Expr, ExprKind};
use crate::model::markup::{self, Form, Part, Syntax, TagPart, Template};

/// The most segments that one text is split into. The last keeps any further `|`.
pub(super) const SEGMENTS: usize = 100;

#[derive(Debug, Clone, Copy)]
enum Tag<'a> {
    /// `[f]` or `[a]`.
    Flag(char),
    Emphasis(Form, &'a str),
    /// `[pic=2]`, `[pica=2]` or `[picc=2]`.
    Picture(&'a str, &'a str),
    Variable(&'a str),
    /// `[?Name]`, which shows nothing, or `[var=?Name]`, which shows the answer.
    Question(&'a str, bool),
}

impl<'a> Tag<'a> {
    fn read(inside: &'a str) -> Option<Self> {
        let is_emphasis = |name: &str| matches!(name.as_bytes(), [b'e', b'm', b'1'..=b'9']);
        Some(match (inside, inside.split_once('=')) {
            ("f", _) => Self::Flag('f'),
            ("a", _) => Self::Flag('a'),
            (name, _) if is_emphasis(name) => Self::Emphasis(Form::Open, name),
            (name, _)
                if let Some(name) = name.strip_prefix('/').filter(|name| is_emphasis(name)) =>
            {
                Self::Emphasis(Form::Close, name)
            }
            (_, Some((name @ ("pic" | "pica" | "picc"), number))) => Self::Picture(name, number),
            (_, Some(("var", name))) => name
                .strip_prefix('?')
                .map_or(Self::Variable(name), |name| Self::Question(name, true)),
            _ => Self::Question(
                inside
                    .strip_prefix('?')
                    .filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'))?,
                false,
            ),
        })
    }
}

/// The text between the tags, and each tag with its bytes.
fn pieces(text: &str) -> impl Iterator<Item = (std::ops::Range<usize>, Option<Tag<'_>>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text.get(at..).filter(|rest| !rest.is_empty())?;
        let next_bracket = rest
            .match_indices('[')
            .map(|(index, _)| index)
            .find(|index| *index > 0)
            .unwrap_or(rest.len());
        let tag = rest[..next_bracket]
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'))
            .and_then(|(inside, _)| Some((Tag::read(inside)?, inside.len() + 2)));
        let start = at;
        at += tag.map_or(next_bracket, |(_, length)| length);
        Some((start..at, tag.map(|(tag, _)| tag)))
    })
}

pub(super) fn has_flag(text: &str, flag: char) -> bool {
    pieces(text).any(|(_, tag)| matches!(tag, Some(Tag::Flag(found)) if found == flag))
}

pub(super) fn without_flags(text: &str) -> String {
    pieces(text)
        .filter(|(_, tag)| !matches!(tag, Some(Tag::Flag(_))))
        .map(|(bytes, _)| &text[bytes])
        .collect::<String>()
        .trim()
        .to_owned()
}

/// A text for a format without tags, and each tag whose meaning is lost with that. Those that
/// stand for a value stay, as text.
#[cfg(feature = "talks")]
pub(super) fn without_tags(text: &str) -> (String, Vec<&str>) {
    let is_kept = |tag: &Option<Tag<'_>>| {
        matches!(tag, None | Some(Tag::Variable(_) | Tag::Question(_, true)))
    };
    let is_lost = |tag: &Option<Tag<'_>>| {
        !matches!(tag, None | Some(Tag::Flag('f') | Tag::Emphasis(Form::Close, _)))
    };
    let those = |wanted: fn(&Option<Tag<'_>>) -> bool| {
        pieces(text).filter(move |(_, tag)| wanted(tag)).map(|(bytes, _)| &text[bytes])
    };
    (those(is_kept).collect::<String>().trim().replace("\r\n", "\n"), those(is_lost).collect())
}

/// The variables that a text asks the player for.
pub(super) fn questions(text: &str) -> impl Iterator<Item = Name> {
    pieces(text).filter_map(|(_, tag)| {
        if let Some(Tag::Question(name, _)) = tag { Some(clean(name.trim())) } else { None }
    })
}

/// How the project's exports write their texts.
pub(super) fn syntax(options: &Options) -> Syntax {
    if options.graph_markup { parse_with_markup } else { parse }
}

/// The [`Syntax`] of ChatMapper's tags among Cueline's markup. They are spelt as that first.
fn parse_with_markup(
    text: &str,
    origin: Origin,
    severity: Severity,
    report: &mut Report<'_>,
) -> Template {
    let (mut spelt, mut aliases) = (String::new(), Vec::new());
    for (bytes, tag) in pieces(text) {
        match tag {
            None => spelt.push_str(&text[bytes].replace("\r\n", "\n")),
            Some(Tag::Flag(_) | Tag::Question(_, false)) => {}
            Some(Tag::Emphasis(Form::Close, name)) => spelt.extend(["[/", name, "][/b]"]),
            Some(Tag::Emphasis(_, name)) => spelt.extend(["[", name, "][b]"]),
            Some(Tag::Picture(name, number)) => spelt.extend(["[", name, "=", number, "/]"]),
            // Its name may be one that no expression can spell.
            Some(Tag::Variable(name) | Tag::Question(name, true)) => {
                let alias = ecow::eco_format!("_var{}", aliases.len());
                spelt.extend(["{", &alias, "}"]);
                let kind = ExprKind::Variable(clean(name.trim()));
                aliases.push((alias, Expr { kind, span: origin.span(bytes) }));
            }
        }
    }
    let spelt = format!("{}{}", if has_flag(text, 'a') { "[i]" } else { "" }, spelt.trim());
    let origin = if spelt == text { origin } else { Origin::Within(origin.span(0..text.len())) };
    let mut template = markup::parse(&spelt, origin, severity, report);
    template.substitute(&aliases);
    template
}

/// The [`Syntax`] of ChatMapper alone.
fn parse(text: &str, origin: Origin, _: Severity, _: &mut Report<'_>) -> Template {
    let mut parts = Vec::new();
    if has_flag(text, 'a') {
        parts.push(TagPart::new(Form::Open, "i", origin.span(0..0)).into());
    }
    // The text on both sides of a tag that shows nothing is one part, and is trimmed as one.
    let mut words = String::new();
    for (bytes, tag) in pieces(text) {
        let span = origin.span(bytes.clone());
        if !matches!(tag, None | Some(Tag::Flag(_) | Tag::Question(_, false))) {
            Part::push_text(&mut parts, std::mem::take(&mut words).into());
        }
        match tag {
            None => words.push_str(&text[bytes].replace("\r\n", "\n")),
            Some(Tag::Flag(_) | Tag::Question(_, false)) => {}
            // Bold unless the game or the theme gives the name a look of its own.
            Some(Tag::Emphasis(form, name)) => {
                parts.extend([name, "b"].map(|name| Part::from(TagPart::new(form, name, span))));
            }
            Some(Tag::Picture(name, number)) => {
                let properties = [(name, Value::from_word(number))].into_iter().collect();
                parts.push(TagPart { properties, ..TagPart::new(Form::Point, name, span) }.into());
            }
            Some(Tag::Variable(name) | Tag::Question(name, true)) => {
                parts.push(Expr { kind: ExprKind::Variable(clean(name.trim())), span }.into());
            }
        }
    }
    Part::push_text(&mut parts, words.into());
    trim(&mut parts);
    parts.into()
}

/// Drops the spaces that a tag at either end leaves behind.
fn trim(parts: &mut [Part]) {
    let is_shown = |part: &&mut Part| !matches!(part, Part::Tag(_));
    if let Some(Part::Text(first)) = parts.iter_mut().find(is_shown) {
        *first = first.trim_start().into();
    }
    if let Some(Part::Text(last)) = parts.iter_mut().rfind(is_shown) {
        *last = last.trim_end().into();
    }
}
