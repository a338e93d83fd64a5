//! Rows that a player reads: lines, prompts, options and speakers, with the hints at their ends.

use std::sync::Arc;

use pest::Parser;

use super::statement::literal;
use super::{Grammar, Piece, Reader, Rule};
use crate::base::color::Color;
use crate::base::diagnostic::Code;
use crate::base::time::Micros;
use crate::base::value::{Fields, Value};
use crate::model::line::{Avatar, AvatarKind, Side};
use crate::model::script::{Gate, LineStep, Logic, Once, Otherwise, SpeakerDef, Step, Text};

const LINE_HINTS: [&str; 4] = ["view", "voice", "speed", "auto"];

#[derive(Debug, Clone, Copy)]
enum Hint<'a> {
    /// `#key` or `#key:value`.
    Tag(Piece<'a>, Option<Piece<'a>>),
    /// `key=value`.
    Setting(Piece<'a>, Piece<'a>),
    Word,
}

/// The words of a row, from which hints are taken last first.
struct Words<'a> {
    whole: Piece<'a>,
    words: Vec<(Piece<'a>, Hint<'a>)>,
}

impl<'a> Words<'a> {
    fn of(whole: Piece<'a>) -> Self {
        // Without these signs no word is a hint, and the parser has nothing to find.
        if !whole.has_any(b"#=") {
            let words = whole.text.split([' ', '\t']).filter(|word| !word.is_empty());
            let at = |word: &str| word.as_ptr().addr() - whole.text.as_ptr().addr();
            let piece = |word| whole.slice(at(word)..at(word) + word.len());
            return Self { whole, words: words.map(|word| (piece(word), Hint::Word)).collect() };
        }
        let words = Grammar::parse(Rule::words, whole.text)
            .into_iter()
            .flatten()
            .filter(|word| word.as_rule() != Rule::EOI)
            .map(|word| {
                let (piece, rule) = (whole.part(&word), word.as_rule());
                let mut parts = word.into_inner().map(|part| whole.part(&part));
                let hint = match (rule, parts.next(), parts.next()) {
                    (Rule::tag, Some(key), value) => Hint::Tag(key, value),
                    (Rule::setting, Some(key), Some(value)) => Hint::Setting(key, value),
                    _ => Hint::Word,
                };
                (piece, hint)
            });
        Self { whole, words: words.collect() }
    }

    /// Takes the last word if it is a tag, or a setting that `is_known`.
    fn peel(&mut self, is_known: impl Fn(&str, &str) -> bool) -> Option<Hint<'a>> {
        let is_hint = |(_, hint): &mut (_, Hint<'_>)| match hint {
            Hint::Tag(..) => true,
            Hint::Setting(key, value) => is_known(key.text, value.text),
            Hint::Word => false,
        };
        self.words.pop_if(is_hint).map(|(_, hint)| hint)
    }

    /// Takes a `-> target` from the end.
    fn peel_arrow(&mut self) -> Option<Piece<'a>> {
        let (length, target) = match self.words[..] {
            [.., (arrow, _), (target, _)] if arrow.text == "->" => (2, target),
            [.., (joined, _)] if joined.text.len() > 2 && joined.text.starts_with("->") => {
                (1, joined.from(2))
            }
            _ => return None,
        };
        self.words.truncate(self.words.len() - length);
        Some(target)
    }

    /// Whether these words, read as an expression, end in a string that only looks like a hint.
    fn end_in_string(&self) -> bool {
        let before = |last: &Piece<'_>| &self.whole.text[..last.start - self.whole.start];
        self.words.last().is_some_and(|(last, _)| crate::model::expr::is_in_string(before(last)))
    }

    fn last_setting(&self) -> Option<Piece<'a>> {
        if let (_, Hint::Setting(key, _)) = self.words.last()? { Some(*key) } else { None }
    }

    /// All that has not been taken.
    fn rest(&self) -> Piece<'a> {
        self.whole
            .slice(
                0..self
                    .words
                    .last()
                    .map_or(0, |(last, _)| last.start + last.text.len() - self.whole.start),
            )
            .trimmed()
    }
}

fn plain<'a>(piece: Piece<'a>) -> Piece<'a> {
    piece.unquoted().unwrap_or(piece)
}

fn tag_value(value: Option<Piece<'_>>) -> Value {
    value.map_or(Value::Bool(true), literal)
}

/// What stands before the hashtags at the end of a row, and those.
pub(super) fn split_meta(row: Piece<'_>) -> (Piece<'_>, Fields) {
    let (mut words, mut tags) = (Words::of(row), Vec::new());
    while words.words.len() > 1
        && let Some(Hint::Tag(key, value)) = words.peel(|_, _| false)
    {
        tags.push((key.text, tag_value(value)));
    }
    (words.rest(), tags.into_iter().rev().collect())
}

impl<'a> Reader<'a, '_> {
    /// A row that has no other shape: someone's line, or narration.
    pub(super) fn prose(&mut self, row: Piece<'a>) -> Step {
        let line = self.line(row, None);
        self.check_prose(row, line.speaker.is_some());
        line.at(row.span())
    }

    /// A row that is narration whatever it starts with.
    pub(super) fn narration(&mut self, row: Piece<'a>) -> Step {
        self.words_of(LineStep::default(), row, None).at(row.span())
    }

    /// A line or a prompt. Only a menu's prompt has a `timeout` to fill.
    pub(super) fn line(
        &mut self,
        mut row: Piece<'a>,
        timeout: Option<&mut Option<Micros>>,
    ) -> LineStep {
        let mut line = LineStep::default();
        self.check_comment(row);
        if let Some(colon) = row.text.find(':') {
            let header = row.slice(0..colon);
            let mut words = header.text.split_whitespace();
            match (words.next(), words.next(), words.next()) {
                (Some(id), face, None) if self.speakers.contains(id) => {
                    line.speaker = Some(header.slice(0..id.len()).named());
                    face.into_iter()
                        .for_each(|face| line.hints_mut().expression = Some(face.into()));
                    row = row.from(colon + 1).trimmed();
                }
                (Some(id), ..) if self.speakers.contains(id) => {
                    let error = self.report.error(
                        Code::Syntax,
                        header.span(),
                        "only a speaker and an expression can come before the colon",
                    );
                    error.help("for narration, start the line with `\\`");
                }
                (Some(id), face, None) => {
                    self.check_speaker(header.slice(0..id.len()), face.is_none());
                }
                _ => self.check_display_name(header),
            }
        }
        self.words_of(line, row, timeout)
    }

    fn words_of(
        &mut self,
        mut line: LineStep,
        row: Piece<'a>,
        mut timeout: Option<&mut Option<Micros>>,
    ) -> LineStep {
        if !row.has_any(b"#=") {
            line.text = Text::spoken(row.text, row.span(), self.report);
            return line;
        }
        let (mut words, is_prompt) = (Words::of(row), timeout.is_some());
        let is_known = |key: &str, value: &str| {
            LINE_HINTS.contains(&key)
                || (key == "to" && self.speakers.contains(value))
                || (key == "timeout" && is_prompt)
        };
        let hints: Vec<_> = std::iter::from_fn(|| words.peel(is_known)).collect();
        words
            .last_setting()
            .into_iter()
            .for_each(|key| self.check_word(key, &["view", "voice", "speed", "auto", "timeout"]));
        line.text = Text::spoken(words.rest().text, words.rest().span(), self.report);
        for hint in hints.into_iter().rev() {
            match hint {
                Hint::Tag(key, Some(id)) if key.text == "line" => {
                    line.text = std::mem::take(&mut line.text).with_id(Some(plain(id).text.into()));
                }
                Hint::Tag(key, value) => line.hints_mut().meta.push(key.text, tag_value(value)),
                Hint::Setting(key, value) => match key.text {
                    "view" => line.hints_mut().view = Some(plain(value).text.into()),
                    "voice" => line.hints_mut().voice = Some(plain(value).text.into()),
                    "to" => line.hints_mut().listener = Some(value.named()),
                    "speed" => {
                        line.hints_mut().speed =
                            self.number(key, value, f64::MIN_POSITIVE).map(|speed| speed as f32);
                    }
                    "auto" => {
                        line.hints_mut().auto_advance =
                            self.number(key, value, 0.0).map(Micros::from_seconds);
                    }
                    _ => timeout.iter_mut().for_each(|timeout| {
                        **timeout =
                            self.number(key, value, f64::MIN_POSITIVE).map(Micros::from_seconds);
                    }),
                },
                Hint::Word => {}
            }
        }
        line
    }

    fn number(&mut self, key: Piece<'_>, value: Piece<'_>, least: f64) -> Option<f64> {
        let number = Value::from(value.text).as_number().filter(|number| *number >= least);
        if number.is_none() {
            let range = if least > 0.0 { "above 0" } else { "from 0 up" };
            let pointed = Some(value.text.replace(',', "."))
                .filter(|pointed| pointed != value.text && pointed.parse::<f64>().is_ok());
            let error = self.report.error(
                Code::BadValue,
                value.span(),
                format!("`{}` takes a number {range}, not `{}`", key.text, value.text),
            );
            error.help = pointed.map(|pointed| format!("write {pointed}"));
        }
        number
    }

    /// What follows the `?` of an option: its gate and its target. Attributes may come in any order.
    pub(super) fn option(&mut self, row: Piece<'a>) -> (Gate, Option<Piece<'a>>) {
        let guard = row
            .text
            .match_indices("if:")
            .map(|(at, _)| at)
            .find(|at| *at == 0 || row.text[..*at].ends_with([' ', '\t']));
        let (mut hints, mut target) = (Vec::new(), None);
        let mut peel = |piece: Piece<'a>, is_code: bool| {
            let mut words = Words::of(piece);
            while !(is_code && words.end_in_string()) {
                match words.peel(|key, _| matches!(key, "target" | "reason")) {
                    Some(hint) => hints.push(hint),
                    None if target.is_none()
                        && let Some(node) = words.peel_arrow() =>
                    {
                        target = Some(node);
                    }
                    None => break,
                }
            }
            words
        };
        let condition = guard.map(|at| peel(row.from(at + "if:".len()), true).rest());
        let words = peel(row.slice(0..guard.unwrap_or(row.text.len())), false);
        let label = words.rest();
        if label.text.is_empty() {
            self.report.error(Code::Missing, row.span(), "this option has no text");
        }
        words
            .last_setting()
            .into_iter()
            .for_each(|key| self.check_word(key, &["target", "reason"]));
        self.check_label(label);
        let mut label = Text::label(label.text, label.span(), self.report);
        let mut gate = Gate {
            condition: condition.and_then(|it| self.expression(it)).map(Logic::Expr),
            ..Gate::default()
        };
        for hint in hints.into_iter().rev() {
            match hint {
                Hint::Setting(key, node) if key.text == "target" => target = Some(plain(node)),
                Hint::Setting(_, reason) => {
                    gate.otherwise = Otherwise::Disable(Some(Box::new(Text::spoken(
                        plain(reason).text,
                        reason.span(),
                        self.report,
                    ))));
                }
                Hint::Tag(key, value) => match (key.text, value.map(|value| plain(value).text)) {
                    ("line", Some(id)) => label = label.with_id(Some(id.into())),
                    ("once", None | Some("true")) => gate.once = Some(Once::PerConversation),
                    ("once", Some("ever")) => gate.once = Some(Once::Ever),
                    ("once", Some(other)) => self
                        .report
                        .warn(
                            Code::NearMiss,
                            key.span(),
                            format!("`#once:{other}` is only metadata"),
                        )
                        .help("write `#once` or `#once:ever`"),
                    ("disabled", None) if matches!(gate.otherwise, Otherwise::Hide) => {
                        gate.otherwise = Otherwise::Disable(None);
                    }
                    ("disabled", None) => {}
                    ("default", None) => gate.is_default = true,
                    _ => {
                        self.check_word(key, &["once", "disabled", "default", "line"]);
                        gate.meta.push(key.text, tag_value(value));
                    }
                },
                Hint::Word => {}
            }
        }
        (Gate { label: Some(Box::new(label)), ..gate }, target)
    }

    /// What follows the `if:` of a variant: its condition, and then its tags.
    pub(super) fn variant_gate(&mut self, row: Piece<'a>) -> Gate {
        let (mut words, mut gate) = (Words::of(row), Gate::default());
        while !words.end_in_string()
            && let Some(Hint::Tag(key, value)) = words.peel(|_, _| false)
        {
            match (key.text, value.map(|value| value.text)) {
                ("once", None) => gate.once = Some(Once::PerConversation),
                ("once", Some("ever")) => gate.once = Some(Once::Ever),
                ("priority", Some(number)) if let Ok(priority) = number.parse() => {
                    gate.priority = Some(priority);
                }
                _ => self
                    .report
                    .error(Code::BadValue, key.span(), "a variant has no such tag")
                    .help("write `#once`, `#once:ever`, or `#priority:2` with a whole number"),
            }
        }
        let written = Some(words.rest()).filter(|condition| !condition.text.is_empty());
        Gate { condition: written.and_then(|it| self.expression(it)).map(Logic::Expr), ..gate }
    }

    /// `@ id Display Name #color hints`.
    pub(super) fn speaker(&mut self, row: Piece<'a>) {
        let rest = row.after_sigil();
        let id = rest.slice(0..rest.text.find(char::is_whitespace).unwrap_or(rest.text.len()));
        if id.text.is_empty() || id.text.contains(':') {
            return self
                .report
                .error(Code::Syntax, row.span(), "a speaker needs an id without a colon")
                .help("write it like `@ oda Oda of the Locks #3af`");
        }
        let mut words = Words::of(rest.from(id.text.len()));
        let (mut speaker, mut avatar, mut key) =
            (SpeakerDef { id: id.named(), ..SpeakerDef::default() }, Avatar::default(), None);
        while let Some(&(word, hint)) = words.words.last() {
            match hint {
                Hint::Tag(name, Some(value)) if name.text == "line" => {
                    key = Some(plain(value).text.into());
                }
                Hint::Tag(name, Some(value)) => speaker.fields.push(name.text, literal(value)),
                _ if word.text.starts_with('#')
                    && let Some(color) = Color::parse(word.text) =>
                {
                    speaker.color = Some(color);
                }
                Hint::Setting(name, value) if self.avatar_hint(&mut avatar, name, plain(value)) => {
                }
                _ => {
                    self.check_name_ending(word);
                    break;
                }
            }
            words.words.pop();
        }
        let name = Some(words.rest()).filter(|name| !name.text.is_empty()).unwrap_or(id);
        speaker.name = Text::spoken(name.text, name.span(), self.report).with_id(key);
        speaker.avatar = (avatar != Avatar::default()).then(|| Arc::new(avatar));
        self.speakers.insert(id.text);
        self.head.speakers.push(speaker);
    }

    /// Returns whether `key` is a hint about avatars.
    fn avatar_hint(&mut self, avatar: &mut Avatar, key: Piece<'_>, value: Piece<'_>) -> bool {
        match (key.text, key.text.strip_prefix("face.")) {
            ("avatar", _) => avatar.reference = value.text.into(),
            ("figure", _) => {
                (avatar.kind, avatar.reference) = (AvatarKind::Figure, value.text.into());
            }
            ("side", _) => match Side::NAMES.iter().find(|(name, _)| *name == value.text) {
                Some((_, side)) => avatar.side = Some(*side),
                None => {
                    _ = self.report.error(
                        Code::BadValue,
                        value.span(),
                        "a side is `left` or `right`",
                    );
                }
            },
            (_, Some(expression)) => avatar.expressions.push(expression, value.text),
            _ => {
                self.check_word(key, &["avatar", "figure", "side"]);
                return false;
            }
        }
        true
    }
}
