//! Yarn in a text editor.

use super::Piece;
use super::rows::{self, YarnKind};
use crate::base::source::Span;
use crate::formats::Options;
use crate::formats::editing::{
    self, Blank, Call, Editing, Mark, Want, expression, last_word, markup,
};

pub(in crate::formats) const EDITING: Editing = Editing { blank, marks, variable_sigil: "$" };

const KEYWORDS: &[&str] = &[
    "jump", "detour", "set", "declare", "if", "elseif", "else", "endif", "once", "endonce", "call",
    "return", "stop", "enum", "case", "endenum",
];
const HEADERS: &[&str] = &["title:", "when:", "subtitle:", "tracking:", "tags:"];
const HASHTAGS: &[&str] = &[
    "line:",
    "shadow:",
    "expression:",
    "view:",
    "voice:",
    "speed:",
    "auto:",
    "default",
    "timeout:",
    "fixed",
];

fn blank(before: &str) -> Blank<'_> {
    let mut lines = before.rsplit('\n').map(str::trim_start);
    let row = lines.next().unwrap_or_default();
    let fence = lines.find(|line| line.starts_with("---") || line.starts_with("==="));
    if row.contains("//") {
        return Blank::default();
    } else if fence.is_none_or(|fence| fence.starts_with("===")) {
        return header(row);
    }
    match row.rsplit_once("<<") {
        Some((_, inside)) if !inside.contains(">>") => command(inside.trim_start()),
        _ => said(row),
    }
}

fn header(row: &str) -> Blank<'_> {
    match row.split_once(':').map(|(key, value)| (key.trim(), value.trim_start())) {
        None => Blank::new(row, [Want::Keywords(HEADERS)]),
        Some(("tracking", typed)) => Blank::new(typed, [Want::Keywords(&["always", "never"])]),
        Some(("when", code)) => {
            let mut blank = expression(code);
            blank
                .wants
                .extend((blank.typed == code).then_some(Want::Keywords(&["always", "once"])));
            blank
        }
        Some(_) => Blank::default(),
    }
}

fn command(inside: &str) -> Blank<'_> {
    let Some((name, rest)) = inside.split_once(' ') else {
        return Blank::new(inside, [Want::Keywords(KEYWORDS), Want::Command]);
    };
    let code = rest.trim_start();
    match name {
        "jump" | "detour" => editing::hole(code).unwrap_or_else(|| Blank::new(code, [Want::Node])),
        "set" if last_word(code) == code && !code.contains('=') => {
            Blank::new(code, [Want::Variable])
        }
        "declare" if !code.contains([' ', '=']) => Blank::default(),
        "once" if !code.contains(' ') => Blank::new(code, [Want::Keywords(&["if"])]),
        "set" | "declare" | "if" | "elseif" | "once" | "call" => expression(code),
        _ if KEYWORDS.contains(&name) => Blank::default(),
        _ => {
            let index = code[..code.len() - last_word(code).len()].split_whitespace().count();
            let call = Call::Command(name, index);
            let word = || Blank::new(last_word(code), [Want::Argument(call)]);
            editing::hole(code).unwrap_or_else(word).within(call)
        }
    }
}

fn said(row: &str) -> Blank<'_> {
    let text = ["->", "=>"].iter().find_map(|it| row.strip_prefix(it)).unwrap_or(row).trim_start();
    let speaker = text.split_once(':').map_or("", |(speaker, _)| speaker.trim());
    markup(text, speaker).unwrap_or_else(|| match last_word(text).strip_prefix('#') {
        Some(tag) => match tag.split_once(':') {
            None => Blank::new(tag, [Want::Hints(HASHTAGS), Want::Hashtag]),
            Some(("expression", typed)) => Blank::new(typed, [Want::Face(speaker)]),
            Some(("view", typed)) => Blank::new(typed, [Want::View]),
            Some(_) => Blank::default(),
        },
        None if text.contains([' ', ':', '<']) || row.starts_with(['-', '=']) => Blank::default(),
        None => Blank::new(text, [Want::Speaker]),
    })
}

fn marks(script: &str, _: &Options) -> Vec<(Span, Mark)> {
    let mut marks = Vec::new();
    let mut add = |piece: Piece<'_>, mark| marks.push((piece.span(), mark));
    for row in rows::parse(script) {
        match row.kind {
            YarnKind::Comment | YarnKind::TrailingComment => add(row.piece, Mark::Comment),
            YarnKind::FileTag(_) | YarnKind::CommandTag => add(row.piece, Mark::Hint),
            YarnKind::BodyStart | YarnKind::BodyEnd => add(row.piece, Mark::Keyword),
            YarnKind::Header(Some(header)) => add(header.key, Mark::Keyword),
            YarnKind::Statement(statement) => add(statement.keyword, Mark::Keyword),
            YarnKind::Said(said) => {
                // Besides its words and its condition, it has only an arrow, brackets and keywords.
                add(row.piece, Mark::Keyword);
                add(said.text, Mark::Plain);
                said.guard
                    .and_then(|it| it.condition)
                    .into_iter()
                    .for_each(|it| add(it, Mark::Plain));
                said.tags.iter().for_each(|tag| add(tag.whole, Mark::Hint));
                said.comment.into_iter().for_each(|comment| add(comment, Mark::Comment));
            }
            _ => {}
        }
    }
    marks
}
