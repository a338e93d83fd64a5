//! The text of a Yarn line: its speaker, holes, escapes and tags, by Yarn's own rules.

use std::ops::Range;

use pest::Parser;
use pest::iterators::{Pair, Pairs};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Grammar, Rule};
use crate::base::diagnostic::{Code, Origin, Report, Severity};
use crate::base::scan::split_at_markup;
use crate::base::source::Span;
use crate::base::value::{Name, Value};
use crate::model::expr::{self, Binary, Dialect, Expr, ExprKind, Precision, Unary};
use crate::model::markup::simple::{self, SimplePiece, SimplePieces};
use crate::model::markup::{Form, Hole, Part, Selector, TagPart, Template, angle_tag, is_built_in};

/// A whole number this large in a `[pause]` is milliseconds, as Yarn Spinner for Unity reads it.
const MILLISECONDS_FROM: f64 = 20.0;

/// The [`Syntax`](crate::markup::Syntax) of Yarn.
pub(super) fn parse(
    text: &str,
    origin: Origin,
    severity: Severity,
    report: &mut Report<'_>,
) -> Template {
    let (words, text) = split_at_markup(text);
    let simple = if text.is_empty() { None } else { simple::split(text, is_simple_name) };
    parse_halves((words, text), simple, origin, severity, report)
}

fn is_simple_name(name: &str) -> bool {
    !matches!(name, "" | "nomarkup" | "character")
        && name.bytes().all(|it| it.is_ascii_alphanumeric())
}

/// Parses a text whose first half has no markup. As a shortcut, the grammar sees only the second,
/// and not even that where its `simple` pieces are given.
fn parse_halves(
    (words, text): (&str, &str),
    simple: Option<SimplePieces<'_>>,
    origin: Origin,
    severity: Severity,
    report: &mut Report<'_>,
) -> Template {
    let mut reader = Reader {
        text: words,
        origin,
        report,
        parts: Vec::with_capacity(3),
        has_speaker: false,
        skip_to: 0,
    };

    reader.plain(0..words.len());
    if text.is_empty() {
        return reader.parts.into();
    }
    let origin = origin.skip(words.len());
    (reader.text, reader.origin, reader.skip_to) = (text, origin, 0);
    match simple {
        Some(pieces) => reader.read_simple(&pieces),
        None => reader.read_by_grammar(severity),
    }
    let template = Template::from(reader.parts);
    template.check_tags(severity, report);
    template
}

/// The first square bracket that is no tag or has no partner.
fn unpaired(pieces: Pairs<'_, Rule>, origin: Origin) -> Option<(Span, &'static str)> {
    let mut open: Vec<(&str, Span)> = Vec::new();
    for piece in
        pieces.filter(|piece| piece.as_str().starts_with('[') && piece.as_rule() != Rule::verbatim)
    {
        let (span, parts) = (origin.of(&piece), piece.into_inner());
        let (has, name) = (
            |rule| parts.clone().any(|part| part.as_rule() == rule),
            parts.clone().find(|part| part.as_rule() == Rule::name),
        );
        match (has(Rule::closes), name.map(|name| name.as_str())) {
            (false, None) => return Some((span, "this `[` starts no tag")),
            (false, Some(_)) if has(Rule::point) => {}
            // Nesting past the limit is reported as that.
            (false, Some(_)) if open.len() > crate::base::limits::DEPTH => return None,
            (false, Some(name)) => open.push((name, span)),
            (true, None) => open.clear(),
            (true, Some(name)) => match open.iter().rposition(|(opened, _)| *opened == name) {
                Some(index) => drop(open.remove(index)),
                None => return Some((span, "this closes a tag that is not open")),
            },
        }
    }
    open.first().map(|(_, span)| (*span, "this tag is never closed"))
}

/// Turns a leading `[character name="…"]` into the speaker.
fn name_character(parts: &mut Vec<Part>) {
    let is_character = |part: &Part, form| matches!(part, Part::Tag(tag) if tag.name == "character" && tag.form == form);
    let Some(Part::Tag(tag)) = parts
        .first()
        .filter(|first| is_character(first, Form::Open) || is_character(first, Form::Point))
    else {
        return;
    };
    let computed = tag.computed.iter().find(|(key, _)| key == "name").map(|(_, hole)| hole.clone());
    let name = computed
        .or_else(|| Some(Hole::new(Expr::literal(tag.properties.get("name")?.clone(), tag.span))));
    // What the tag encloses is the prefix, unless that is all of the line.
    let end = parts
        .iter()
        .position(|part| is_character(part, Form::Close))
        .filter(|end| end + 1 < parts.len())
        .unwrap_or(0);
    parts[end] = Part::Speaker(Default::default(), name.map(Box::new));
    parts.retain(|part| !is_character(part, Form::Open) && !is_character(part, Form::Close));
}

struct Reader<'a, 'r, 's> {
    text: &'a str,
    origin: Origin,
    report: &'r mut Report<'s>,
    parts: Vec<Part>,
    has_speaker: bool,
    /// The text before this byte has been taken already.
    skip_to: usize,
}

impl Reader<'_, '_, '_> {
    fn read_by_grammar(&mut self, severity: Severity) {
        let (text, origin) = (self.text, self.origin);
        let mut pieces = Grammar::parse(Rule::markup, text).ok();
        if let Some((span, problem)) = pieces
            .clone()
            .filter(|_| text.contains('['))
            .and_then(|pieces| unpaired(pieces, origin))
        {
            let message = format!("{problem}, so the line is shown with its brackets");
            self.report
                .add(severity, Code::Markup, span, message)
                .help("write `\\[` and `\\]` for brackets that are text");
            pieces = Grammar::parse(Rule::unparsed, text).ok();
        }
        pieces.into_iter().flatten().for_each(|piece| self.piece(piece));
        name_character(&mut self.parts);
    }

    fn read_simple(&mut self, pieces: &SimplePieces<'_>) {
        self.parts.reserve_exact(pieces.len());
        for (piece, bytes) in pieces.iter().cloned() {
            match piece {
                SimplePiece::Words => self.plain(bytes),
                SimplePiece::Hole => self.shown_hole(bytes),
                SimplePiece::Tag(form, name) => {
                    self.parts.push(TagPart::new(form, name, self.origin.span(bytes)).into());
                }
            }
        }
    }

    fn write(&mut self, text: &str) {
        if text.is_ascii() || is_nfc(text) {
            Part::push_text(&mut self.parts, self.report.source.keep(text));
        } else {
            Part::push_text(&mut self.parts, text.nfc().collect::<String>().into());
        }
    }

    /// Text in which only a colon can mean anything.
    fn plain(&mut self, Range { start, end }: Range<usize>) {
        let text = self.text;
        match text[start..end].bytes().position(|byte| byte == b':') {
            Some(colon) if !self.has_speaker => {
                self.write(&text[start..start + colon]);
                self.colon(start + colon);
                self.write(&text[self.skip_to.min(end)..end]);
            }
            _ => self.write(&text[start..end]),
        }
    }

    /// The first colon ends the speaker, together with the spaces after it.
    fn colon(&mut self, at: usize) {
        (self.has_speaker, self.skip_to) = (true, at);
        if !self.parts.is_empty() {
            self.skip_to = self.text.len() - self.text[at + 1..].trim_start().len();
            let separator = match &self.text[at..self.skip_to] {
                ": " => arcstr::literal!(": "),
                other => other.into(),
            };
            self.parts.push(Part::Speaker(separator, None));
        }
    }

    fn piece(&mut self, piece: Pair<'_, Rule>) {
        let (start, end) = (piece.as_span().start(), piece.as_span().end());
        if end <= self.skip_to {
            return;
        }
        let text = &self.text[start.max(self.skip_to)..end];
        match (piece.as_rule(), text) {
            (Rule::prose | Rule::colon, _) => self.plain(start.max(self.skip_to)..end),
            _ if start < self.skip_to => self.write(text),
            (Rule::escape, _) => self.escape(&piece),
            (Rule::hole, _) => self.shown_hole(start..end),
            (Rule::verbatim, _) => piece.into_inner().for_each(|part| self.piece(part)),
            (Rule::bracket, _) => self.bracket(piece),
            (Rule::stray, "<") => self.angle(start),
            (Rule::stray, "{") => self
                .report
                .error(Code::Syntax, self.origin.of(&piece), "this `{` is never closed")
                .help("write `\\{` for the brace itself"),
            _ => self.write(text),
        }
    }

    fn escape(&mut self, escape: &Pair<'_, Rule>) {
        match &escape.as_str()[1..] {
            escaped @ ("[" | "]" | ":" | "\\" | "<" | ">" | "{" | "}" | "#" | "/") => {
                self.write(escaped);
            }
            _ => {
                let error = self.report.error(
                    Code::Syntax,
                    self.origin.of(escape),
                    "Yarn has no such escape",
                );
                error.help("a backslash escapes only [ ] : \\ < > { } # and /");
            }
        }
    }

    /// The expression between the braces at each end of these bytes.
    fn expression(&mut self, Range { start, end }: Range<usize>) -> Option<Expr> {
        let origin = self.origin.skip(start + 1);
        expr::parse(&self.text[start + 1..end - 1], origin, Dialect::Yarn, self.report)
    }

    fn hole(&mut self, hole: &Pair<'_, Rule>) -> Option<Expr> {
        self.expression(hole.as_span().start()..hole.as_span().end())
    }

    fn shown_hole(&mut self, bytes: Range<usize>) {
        if let Some(value) = self.expression(bytes) {
            self.parts.push(Expr::unary(Unary::DotNetText, value).into());
        }
    }

    fn angle(&mut self, at: usize) {
        /// No tag is longer, and so a line of nothing but `<` stays linear.
        const LONGEST: usize = 200;
        let rest = &self.text[at..self.text.floor_char_boundary(at + LONGEST)];
        let written = rest.find('>').map_or("", |end| &rest[..=end]);
        let unescaped = written.replace("\\#", "#").replace("\\:", ":").replace("\\/", "/");
        let tag = angle_tag(
            &unescaped,
            Origin::Within(self.origin.span(at..at + written.len())),
            self.report,
        );
        // In an unknown tag a colon or bracket keeps the meaning that it has anywhere else.
        match tag
            .filter(|tag| is_built_in(&tag.name) || self.has_speaker || !written.contains(':'))
            .filter(|_| !unescaped.contains(['[', '\\']))
        {
            Some(tag) => {
                self.parts.push(tag.into());
                self.skip_to = at + written.len();
            }
            None => self.write("<"),
        }
    }

    fn bracket(&mut self, pair: Pair<'_, Rule>) {
        let (mut tag, end) =
            (TagPart::new(Form::Open, "", self.origin.of(&pair)), pair.as_span().end());
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::closes => tag.form = Form::Close,
                Rule::point => tag.form = Form::Point,
                Rule::name => tag.name = part.as_str().into(),
                Rule::property => {
                    let mut halves = part.into_inner();
                    if let Some((name, value)) = halves.next().zip(halves.next()) {
                        self.property(&mut tag, name.as_str().into(), value);
                    }
                }
                _ => {
                    let name = tag.name.clone();
                    self.property(&mut tag, name, part);
                }
            }
        }
        self.has_speaker |= self.parts.is_empty() && tag.name == "character";
        if let Some(selector) = Selector::named(&tag.name).filter(|_| tag.form == Form::Point) {
            return self.parts.push(Part::Select(selector, Box::new(tag)));
        }
        if tag.form == Form::Point
            && tag.properties.get("trimwhitespace") != Some(&Value::Bool(false))
        {
            self.skip_to = end
                + self.text[end..]
                    .chars()
                    .next()
                    .filter(|c| c.is_whitespace())
                    .map_or(0, char::len_utf8);
        }
        if tag.form == Form::Point && tag.name == "pause" && tag.computed.is_empty() {
            match tag.properties.get("pause") {
                None => tag.properties.push("pause", 1),
                Some(&Value::Number(time)) if time >= MILLISECONDS_FROM && time.fract() == 0.0 => {
                    tag.properties.push("pause", time / 1000.0);
                }
                Some(_) => {}
            }
        }
        self.parts.push(if tag.name.is_empty() { Part::CloseAll } else { tag.into() });
    }

    fn property(&mut self, tag: &mut TagPart, name: Name, value: Pair<'_, Rule>) {
        let span = self.origin.of(&value);
        let unescaped = |text: &str| {
            ["\"", ":", "#", "[", "]", "{", "}", "<", ">", "/", "\\"]
                .iter()
                .fold(text.to_owned(), |text, c| text.replace(&format!("\\{c}"), c))
        };
        let value = match value.as_rule() {
            Rule::hole => self.hole(&value),
            Rule::quoted => {
                let piece = |piece: Pair<'_, Rule>| match piece.as_rule() {
                    Rule::hole => {
                        self.hole(&piece).map(|value| Expr::unary(Unary::DotNetText, value))
                    }
                    _ => Some(Expr::literal(unescaped(piece.as_str()), span)),
                };
                let mut pieces = value.into_inner().filter_map(piece);
                let first = pieces.next().unwrap_or_else(|| Expr::literal("", span));
                let rest: Box<[_]> = pieces.map(|piece| (Binary::Add, piece)).collect();
                Some(if rest.is_empty() {
                    first
                } else {
                    Expr { kind: ExprKind::Chain(Precision::Single, Box::new(first), rest), span }
                })
            }
            _ => {
                let typed = Some(Value::from_word(&value.as_str().to_ascii_lowercase()))
                    .filter(|typed| matches!(typed, Value::Bool(_) | Value::Number(_)));
                Some(Expr::literal(typed.unwrap_or_else(|| unescaped(value.as_str()).into()), span))
            }
        };
        match value {
            Some(Expr { kind: ExprKind::Literal(value), .. }) => tag.properties.push(name, value),
            Some(computed) => tag.computed.push((name, Hole::new(computed))),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::scan::testing::{MARKUP, config, text_of};
    use crate::base::source::Source;

    const SIMPLE: &[&str] = &[
        " ",
        "Ida",
        "é",
        ":",
        ": ",
        "]",
        "}",
        "\"",
        "[b]",
        "[/b]",
        "[b]so[/b]",
        "[c]:[/c]",
        "[wave]",
        "[/wave]",
        "{$gold}",
        "{1 + 2}",
        "{}",
        "{\"}\"}",
        "[select][/select]",
    ];

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn simple_pieces_are_what_the_grammar_says(text in prop_oneof![text_of(SIMPLE, 6), text_of(MARKUP, 4)]) {
            let source = Source::new("", text + ".");
            let parsed = |simple| {
                let (halves, mut report) = (split_at_markup(source.text()), Report::new(&source));
                let template = parse_halves(halves, simple, Origin::At(0), Severity::Warning, &mut report);
                (format!("{template:?}"), report.found)
            };
            prop_assert_eq!(parsed(simple::split(split_at_markup(source.text()).1, is_simple_name)), parsed(None));
        }

        #[test]
        fn leading_words_are_what_the_grammar_says(text in text_of(MARKUP, 8)) {
            let source = Source::new("", text + ".");
            let parsed = |halves| {
                let mut report = Report::new(&source);
                let template = parse_halves(halves, None, Origin::At(0), Severity::Warning, &mut report);
                (format!("{template:?}"), report.found)
            };
            prop_assert_eq!(parsed(split_at_markup(source.text())), parsed(("", source.text())));
        }
    }
}
