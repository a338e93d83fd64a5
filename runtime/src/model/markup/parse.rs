//! Parses the markup of compact and canonical scripts, and the angle tags of any format.

use std::collections::HashMap;
use std::ops::Range;

use pest::Parser;
use pest::iterators::Pair;

use super::meaning::{BUILT_IN, EFFECTS, stands_alone};
use super::simple::{self, SimplePiece, SimplePieces};
use super::template::Spelling;
use super::{Form, Hole, Meaning, Order, Part, Picker, Selector, TagPart, Template, ruby};
use crate::base::diagnostic::{Code, Origin, Report, Severity, closest};
use crate::base::limits;
use crate::base::scan::split_at_markup;
use crate::base::source::{Source, Span};
use crate::base::value::{Name, Value};
use crate::model::expr::{self, Dialect, Expr};

#[derive(pest_derive::Parser)]
#[grammar = "model/markup/markup.pest"]
struct Grammar;

/// The [`Syntax`](super::Syntax) of compact and canonical scripts.
pub(crate) fn parse(
    text: &str,
    origin: Origin,
    severity: Severity,
    report: &mut Report<'_>,
) -> Template {
    let halves @ (_, rest) = split_at_markup(text);
    match simple::split(rest, is_simple_name).filter(|_| !rest.is_empty()) {
        Some(pieces) => of_simple_pieces(halves, &pieces, origin, report),
        None => parse_halves(halves, origin, severity, report),
    }
}

fn is_simple_name(name: &str) -> bool {
    matches!(name, "b" | "i" | "u" | "s") || EFFECTS.contains(&name)
}

/// The template of a text whose first half has no markup, and whose second has these pieces.
fn of_simple_pieces(
    (words, rest): (&str, &str),
    pieces: &SimplePieces<'_>,
    origin: Origin,
    report: &mut Report<'_>,
) -> Template {
    let (source, origin) = (report.source, origin.skip(words.len()));
    let mut reader = Reader { origin, report, closed: HashMap::new() };
    let mut parts = Vec::with_capacity(1 + pieces.len());
    Part::push_text(&mut parts, source.keep(words));
    for (piece, bytes) in pieces.iter().cloned() {
        match piece {
            SimplePiece::Tag(form, name) => {
                parts.push(TagPart::new(form, name, origin.span(bytes)).into());
            }
            SimplePiece::Hole if let Some(expr) = reader.expression_in(rest, bytes.clone()) => {
                Part::push_hole(&mut parts, expr);
            }
            SimplePiece::Hole | SimplePiece::Words => {
                Part::push_text(&mut parts, source.keep(&rest[bytes]));
            }
        }
    }
    parts.into()
}

/// Parses a text whose first half has no markup. As a shortcut, the grammar sees only the second.
fn parse_halves(
    (words, rest): (&str, &str),
    origin: Origin,
    severity: Severity,
    report: &mut Report<'_>,
) -> Template {
    if rest.is_empty() {
        return Template::verbatim(words, origin, severity, report);
    }
    let Ok(pieces) = Grammar::parse(Rule::text, rest) else {
        return Template::verbatim(&[words, rest].concat(), origin, severity, report);
    };
    let origin = origin.skip(words.len());
    let mut closed = HashMap::<_, Vec<_>>::new();
    for tag in pieces.clone().filter(|piece| piece.as_rule() == Rule::bracket) {
        if let Some(name) = tag.as_str().strip_prefix("[/").and_then(|it| it.strip_suffix(']')) {
            let start = tag.as_span().start() + "[/".len();
            closed
                .entry(name.to_ascii_lowercase())
                .or_default()
                .push(origin.span(start..start + name.len()));
        }
    }
    let source = report.source;
    let mut reader = Reader { origin, report, closed };
    let mut parts = Vec::new();
    Part::push_text(&mut parts, source.keep(words));
    // The start of each group of alternatives that is open.
    let mut open = Vec::new();
    for piece in pieces {
        match piece.as_rule() {
            Rule::turns if open.len() == limits::DEPTH => {
                reader.report.error(Code::Limit, origin.of(&piece), limits::too_deep("markup is"));
                return Template::default();
            }
            Rule::turns => {
                let order = piece.clone().into_inner().find_map(|it| Order::named(it.as_str()));
                parts.extend(order.map(|order| Part::Pick(Box::new(Picker::Turns(order)))));
                open.push(origin.of(&piece));
            }
            Rule::words if !open.is_empty() => {
                push_alternatives(&mut parts, piece.as_str(), &mut open, source);
            }
            Rule::hole if let Some(expr) = reader.expression(&piece) => {
                Part::push_hole(&mut parts, expr);
            }
            Rule::escape => Part::push_text(&mut parts, source.keep(&piece.as_str()[1..])),
            _ => match reader.part(piece.clone()) {
                Some(part) => parts.push(part),
                None => Part::push_text(&mut parts, source.keep(piece.as_str())),
            },
        }
    }
    for start in open {
        let message =
            "these alternatives are never closed, so the last runs to the end of the line";
        report.warn(Code::Markup, start, message).help("close them with `}`");
        parts.push(Part::EndPick);
    }
    let template = Template::from(parts);
    template.check_tags(severity, report);
    template
}

/// Adds words in which `|` parts alternatives and `}` closes them, for as long as any are `open`.
/// The spaces at either end of an alternative are dropped.
fn push_alternatives(
    parts: &mut Vec<Part>,
    mut words: &str,
    open: &mut Vec<Span>,
    source: &Source,
) {
    loop {
        if let Some(Part::Pick(_) | Part::Or) = parts.last() {
            words = words.trim_start_matches(' ');
        }
        let Some(at) = words.find(['|', '}']).filter(|_| !open.is_empty()) else {
            return Part::push_text(parts, source.keep(words));
        };
        Part::push_text(parts, source.keep(words[..at].trim_end_matches(' ')));
        if words[at..].starts_with('|') {
            parts.push(Part::Or);
        } else {
            parts.push(Part::EndPick);
            open.pop();
        }
        words = &words[at + 1..];
    }
}

/// The tag in angle brackets with which `text` starts, if it is one without holes.
pub(crate) fn angle_tag(text: &str, origin: Origin, report: &mut Report<'_>) -> Option<TagPart> {
    let pair =
        Grammar::parse(Rule::angle, text).ok()?.next().filter(|tag| !tag.as_str().contains('{'))?;
    let written = pair.as_str();
    let tag = Reader { origin, report, closed: HashMap::new() }.tag(pair)?;
    Some(TagPart { spelling: Spelling::KeptAngle(written.into()), ..tag })
}

/// The [subject](crate::Diagnostic::subject) of the warning for an effect that nothing defines.
pub(crate) fn effect_subject(name: &str) -> String {
    format!("[{name}]")
}

/// How to mend a tag that is probably a slip.
enum Mend {
    /// End it with `/]`.
    AddSlash,
    /// Give it this name.
    Rename(&'static str),
}

struct Reader<'a, 'b> {
    origin: Origin,
    report: &'a mut Report<'b>,
    /// Each name that a square tag closes in the text, with the name's span in each such tag.
    closed: HashMap<String, Vec<Span>>,
}

impl Reader<'_, '_> {
    /// `None` for a piece that is text.
    fn part(&mut self, piece: Pair<'_, Rule>) -> Option<Part> {
        match (piece.as_rule(), piece.as_str()) {
            (Rule::bracket, "[/]") => Some(Part::CloseAll),
            (Rule::bracket, _) => self.square(piece).map(|tag| self.selector(tag)),
            (Rule::angle, _) => self.tag(piece).map(Part::from),
            (Rule::stray, "{") => {
                let warning = self.report.warn(
                    Code::NearMiss,
                    self.origin.of(&piece),
                    "this `{` is never closed, so it is shown as text",
                );
                warning.help("close it with `}`, or write `\\{` for the brace itself");
                None
            }
            _ => None,
        }
    }

    fn expression(&mut self, hole: &Pair<'_, Rule>) -> Option<Expr> {
        self.expression_in(hole.get_input(), hole.as_span().start()..hole.as_span().end())
    }

    /// The expression between the braces at each end of some bytes of `text`.
    fn expression_in(&mut self, text: &str, Range { start, end }: Range<usize>) -> Option<Expr> {
        let (origin, known) = (self.origin.skip(start + 1), self.report.found.len());
        let parsed = expr::parse(&text[start + 1..end - 1], origin, Dialect::Cueline, self.report);
        for problem in
            self.report.found[known..].iter_mut().filter(|problem| problem.code == Code::Syntax)
        {
            (problem.severity, problem.code) = (Severity::Warning, Code::NearMiss);
            problem.message = format!("these braces are shown as text: {}", problem.message);
            problem.help("fix the expression, or write `\\{` for the brace itself");
        }
        parsed
    }

    /// Beyond `[letters]` and `[letters=value]`, only what is closed or self-closing is a tag.
    fn square(&mut self, pair: Pair<'_, Rule>) -> Option<TagPart> {
        let has_properties = pair.clone().into_inner().any(|part| part.as_rule() == Rule::property);
        let tag = self.tag(pair)?;
        let is_plain = !has_properties && tag.name.bytes().all(|byte| byte.is_ascii_alphabetic());
        if tag.form == Form::Open && !self.closed.contains_key(tag.name.as_str()) && !is_plain {
            if has_properties {
                let help = format!(
                    "end it with `/]` for a marker, or close it with `[/{}]` for an effect",
                    tag.name
                );
                self.report
                    .warn(Code::NearMiss, tag.span, "this is shown as text, not read as a tag")
                    .help(help);
            }
            return None;
        }
        if let Some((help, mend)) = self.near_miss(&tag) {
            // One file alone cannot explain the tag. A project drops this if its manifest can.
            let name = &tag.name;
            let message =
                format!("this opens an effect named `{name}`, which nothing is known to define");
            self.report
                .warn(Code::NearMiss, tag.span, message)
                .about(&effect_subject(name))
                .help(help);
            if let Some(mend) = mend {
                self.mend(&tag, mend);
            }
        }
        Some(tag)
    }

    /// `[plural value={n} …/]` or `[plural={n} …/]`, and the same for `ordinal` and `select`.
    /// With no value they are markers, like any other name. So is `[select=door/]`, which has no cases.
    fn selector(&mut self, mut tag: TagPart) -> Part {
        if tag.form == Form::Point
            && let Some(selector) = Selector::named(&tag.name)
            && let Some(value) = tag.properties.get(&tag.name)
            && selector.has_case(value, &tag)
        {
            let rename = |(key, value): (&str, &Value)| {
                (Name::from(if key == tag.name { "value" } else { key }), value.clone())
            };
            tag.properties = tag.properties.iter().map(rename).collect();
        }
        let own = tag.computed.iter_mut().find(|(key, _)| *key == tag.name || key == "value");
        let selector = Selector::named(&tag.name).filter(|_| tag.form == Form::Point);
        let Some(selector) =
            selector.filter(|_| own.is_some() || tag.properties.get("value").is_some())
        else {
            return tag.into();
        };
        if let Some((key, _)) = own {
            *key = "value".into();
        }
        if selector != Selector::Select && !cfg!(feature = "plurals") {
            let message = crate::base::diagnostic::needs_feature("this tag", "plurals");
            self.report.error(Code::Unsupported, tag.span, message);
        }
        Part::Select(selector, Box::new(tag))
    }

    /// The help for a tag that is probably a slip, and how to mend it if that is certain.
    fn near_miss(&self, tag: &TagPart) -> Option<(String, Option<Mend>)> {
        let (name, value) = (tag.name.as_str(), tag.properties.get(&tag.name));
        if tag.form != Form::Open || (tag.is_ruby() && value.is_some()) {
            return None;
        }
        if stands_alone(name) {
            let value = value.map_or(String::new(), |value| format!("={value}"));
            return Some((
                format!("end the tag with a slash: `[{name}{value}/]`"),
                Some(Mend::AddSlash),
            ));
        }
        let known = || BUILT_IN.into_iter().chain(EFFECTS);
        if known().any(|known| known == name) {
            return None;
        }
        Some(match closest(name, known()) {
            Some(known) => (format!("did you mean `{known}`?"), Some(Mend::Rename(known))),
            None if self.closed.contains_key(name) => return None,
            None if value.is_some() => {
                ("for a marker, end the tag with `/]`".to_owned(), Some(Mend::AddSlash))
            }
            None => {
                let help = format!(
                    "to show the brackets, write `\\[{name}\\]`; for an effect, close it with `[/{name}]`"
                );
                (help, None)
            }
        })
    }

    /// Gives the last warning, which is about `tag`, its fix.
    fn mend(&mut self, tag: &TagPart, mend: Mend) {
        // Text that was unescaped from its file has no exact places to change.
        let Origin::At(_) = self.origin else { return };
        let (source, range) = (self.report.source, tag.span.range());
        let Some(inside) = source.text().get(range.start + 1..range.end - 1) else { return };
        match mend {
            Mend::AddSlash => self.report.fix_last(tag.span, &format!("[{inside}/]")),
            Mend::Rename(name) => {
                self.report
                    .fix_last((range.start + 1..range.start + 1 + tag.name.len()).into(), name);
                let closers = self.closed.get(tag.name.as_str()).map_or(&[][..], Vec::as_slice);
                let closer =
                    closers.get(closers.partition_point(|it| it.range().start < range.end));
                if let Some((closer, warning)) = closer.zip(self.report.found.last_mut()) {
                    warning.extend_fix(source.location(closer.range()), name);
                }
            }
        }
    }

    fn tag(&mut self, pair: Pair<'_, Rule>) -> Option<TagPart> {
        let mut tag = TagPart::new(Form::Open, "", self.origin.of(&pair));
        if pair.as_rule() == Rule::angle {
            tag.spelling = Spelling::Angle(pair.as_str().into());
        }
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::closes => tag.form = Form::Close,
                Rule::point => tag.form = Form::Point,
                Rule::name => tag.name = part.as_str().to_ascii_lowercase().into(),
                Rule::property => {
                    let mut halves = part.into_inner();
                    let name = halves.next()?.as_str().to_ascii_lowercase().into();
                    self.property(&mut tag, name, &halves.next()?)?;
                }
                _ => {
                    let name = tag.name.clone();
                    self.property(&mut tag, name, &part)?;
                }
            }
        }
        if tag.angle().is_some() && tag.form == Form::Open && stands_alone(&tag.name) {
            tag.form = Form::Point;
        }
        Some(tag)
    }

    fn property(&mut self, tag: &mut TagPart, name: Name, value: &Pair<'_, Rule>) -> Option<()> {
        let written = value.as_str();
        match value.as_rule() {
            Rule::hole => tag.computed.push((name, Hole::new(self.expression(value)?))),
            Rule::quoted => {
                tag.properties.push(name, written[1..written.len() - 1].replace("\\\"", "\""));
            }
            _ => tag.properties.push(name, written),
        }
        Some(())
    }
}

impl Template {
    /// Reports the tags that cannot be acted on, at `severity`, and warns of unmatched ones.
    pub(crate) fn check_tags(&self, severity: Severity, report: &mut Report<'_>) {
        let mut open: Vec<&TagPart> = Vec::new();
        for part in &self.parts {
            let tag = match part {
                Part::Tag(tag)
                    if tag.angle().is_none() || BUILT_IN.contains(&tag.name.as_str()) =>
                {
                    tag
                }
                Part::CloseAll => {
                    open.clear();
                    continue;
                }
                _ => continue,
            };
            if tag.form != Form::Close
                && tag.computed.is_empty()
                && let Err(message) = Meaning::of(tag.form, &tag.name, tag.properties.clone())
            {
                let problem = report.add(severity, Code::Markup, tag.span, message);
                if let Some((written, meant)) = Meaning::misspelling(tag) {
                    problem.fix_word(written, meant);
                }
            }
            match (tag.form, open.iter().rposition(|opened| opened.name == tag.name)) {
                (Form::Open, _) if open.len() == limits::DEPTH => {
                    report.error(Code::Limit, tag.span, limits::too_deep("markup is"));
                    return;
                }
                (Form::Open, _) => {
                    ruby::check_nesting(tag, &open, report);
                    open.push(tag);
                }
                (Form::Close, Some(index)) => drop(open.remove(index)),
                (Form::Close, None) => {
                    let warning = report.warn(
                        Code::Markup,
                        tag.span,
                        format!("this closes `{}`, which is not open", tag.name),
                    );
                    warning.help = open
                        .last()
                        .map(|last| format!("the tag that is open here is `{}`", last.name));
                }
                (Form::Point, _) => {}
            }
        }
        ruby::check_closed(&open, report);
        for tag in open.iter().filter(|tag| tag.angle().is_some()) {
            let warning = report.warn(
                Code::Markup,
                tag.span,
                "this tag is never closed, so it runs to the end of the line",
            );
            warning.help(format!("close it with `</{}>`", tag.name));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::scan::testing::{MARKUP, config, text_of};

    const SIMPLE: &[&str] = &[
        " ",
        "Ida",
        "é",
        ":",
        "|",
        "]",
        "}",
        "'",
        "[b]",
        "[/b]",
        "[b]so[/b]",
        "[wave]",
        "[/wave]",
        "[s][/s]",
        "{gold}",
        "{1 + 2}",
        "{}",
        "{'}'}",
        "{once: a}",
        "{a ? 1 : 2}",
    ];

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn simple_pieces_are_what_the_grammar_says(text in prop_oneof![text_of(SIMPLE, 6), text_of(MARKUP, 4)]) {
            let source = Source::new("", text + ".");
            let (mut quick, mut full) = (Report::new(&source), Report::new(&source));
            let templates = [
                parse(source.text(), Origin::At(0), Severity::Warning, &mut quick),
                parse_halves(("", source.text()), Origin::At(0), Severity::Warning, &mut full),
            ];
            prop_assert_eq!(format!("{:?}", templates[0]), format!("{:?}", templates[1]));
            prop_assert_eq!(quick.found, full.found);
        }

        #[test]
        fn leading_words_are_what_the_grammar_says(text in text_of(MARKUP, 8)) {
            let source = Source::new("", text + ".");
            let parsed = |halves| {
                let mut report = Report::new(&source);
                let template = parse_halves(halves, Origin::At(0), Severity::Warning, &mut report);
                (format!("{template:?}"), report.found)
            };
            prop_assert_eq!(parsed(split_at_markup(source.text())), parsed(("", source.text())));
        }
    }
}
