//! Lowers the rows that a player reads: lines, prompts, options and speakers, with their hints.

use std::sync::Arc;

use super::rows::{Hashtag, Hint, OptionRow, Prefix, Said, SpeakerHint, SpeakerRow, Tagged};
use super::statement::literal;
use super::{Lowering, Piece};
use crate::base::color::Color;
use crate::base::diagnostic::Code;
use crate::base::time::Micros;
use crate::base::value::{Fields, Value};
use crate::model::line::{Avatar, AvatarKind, Side};
use crate::model::script::{Gate, LineStep, Logic, Once, Otherwise, SpeakerDef, Step, Text};

/// The least of a number that must be above 0.
const POSITIVE: f64 = f64::MIN_POSITIVE;

fn without_quotes(piece: Piece<'_>) -> Piece<'_> {
    piece.unquoted().unwrap_or(piece)
}

fn tag_value(value: Option<Piece<'_>>) -> Value {
    value.map_or(Value::Bool(true), literal)
}

/// Hashtags as metadata.
pub(super) fn fields(tags: &[Hashtag<'_>]) -> Fields {
    tags.iter().map(|tag| (tag.key.text, tag_value(tag.value))).collect()
}

impl<'a> Lowering<'a, '_> {
    /// A row that has no other shape: someone's line, or narration.
    pub(super) fn prose(&mut self, said: &Said<'a>) -> Step {
        if said.speaker.is_none() && self.check_lookalike(said.whole) {
            // Whatever else looks odd in the row has the same cause.
            let (known, step) = (self.report.found.len(), self.narration(said));
            self.report.found.extract_if(known.., |problem| !problem.is_error()).for_each(drop);
            return step;
        }
        let line = self.line(said);
        self.check_prose(said.whole, said.speaker.is_some());
        line.at(said.whole.span())
    }

    /// A row that is narration whatever it starts with.
    pub(super) fn narration(&mut self, said: &Said<'a>) -> Step {
        self.text_and_hints(said).at(said.whole.span())
    }

    /// A line, a prompt or a question, any of which may name its speaker.
    pub(super) fn line(&mut self, said: &Said<'a>) -> LineStep {
        self.check_comment(said.whole);
        match (said.prefix, said.speaker) {
            (Some(prefix), None) => self.unspoken_prefix(prefix, said.whole),
            (Some(prefix), _) if prefix.face.is_some() => _ = self.check_direction(prefix),
            _ => {}
        }
        let mut line = self.text_and_hints(said);
        line.speaker = said.speaker.map(Piece::named);
        if let Some(face) = said.speaker.and(said.prefix).and_then(|prefix| prefix.face) {
            line.hints_mut().expression = Some(face.text.into());
        }
        line
    }

    /// Reports words before a colon that name no speaker, but seem meant to.
    fn unspoken_prefix(&mut self, prefix: Prefix<'a>, row: Piece<'a>) {
        match prefix.id {
            Some(id) if self.cast.contains(id.text) => {
                let message = "only a speaker and an expression can come before the colon";
                self.report
                    .error(Code::Syntax, prefix.whole.span(), message)
                    .help("for narration, start the line with `\\`");
            }
            _ if self.check_direction(prefix) => {}
            Some(id) if !prefix.has_surplus => {
                let words = row.text[prefix.whole.text.len() + 1..].trim_start();
                let is_face = |face: Piece<'_>| {
                    face.text.starts_with(char::is_lowercase)
                        && words.starts_with(char::is_uppercase)
                };
                self.check_speaker(id, prefix.face.is_none_or(is_face));
            }
            _ => self.check_display_name(prefix.whole),
        }
    }

    fn text_and_hints(&mut self, said: &Said<'a>) -> LineStep {
        if let Some(key) = said.unknown_key {
            self.check_word(key, &["view", "voice", "speed", "auto", "timeout"]);
        }
        let mut line =
            LineStep::new(None, Text::spoken(said.text.text, said.text.span(), self.report));
        for hint in &said.hints {
            match *hint {
                Hint::Tag(Hashtag { key, value: Some(id) }) if key.text == "line" => {
                    line.text = line.text.with_id(Some(without_quotes(id).text.into()));
                }
                Hint::Tag(tag) => {
                    self.check_line_tag(tag, said);
                    line.hints_mut().meta.push(tag.key.text, tag_value(tag.value));
                }
                Hint::Setting(key, value) => match key.text {
                    "view" => line.hints_mut().view = Some(without_quotes(value).text.into()),
                    "voice" => line.hints_mut().voice = Some(without_quotes(value).text.into()),
                    "to" => line.hints_mut().listener = Some(value.named()),
                    "speed" => {
                        line.hints_mut().speed =
                            self.number(key, value, POSITIVE).map(|speed| speed as f32);
                    }
                    "auto" => {
                        line.hints_mut().auto_advance =
                            self.number(key, value, 0.0).map(Micros::from_seconds);
                    }
                    // A `timeout` is the menu's.
                    _ => {}
                },
            }
        }
        line
    }

    /// The time that a prompt gives its menu.
    pub(super) fn timeout(&mut self, prompt: &Said<'a>) -> Option<Micros> {
        let mut seconds = None;
        for hint in &prompt.hints {
            if let Hint::Setting(key, value) = *hint
                && key.text == "timeout"
            {
                seconds = self.number(key, value, POSITIVE);
            }
        }
        seconds.map(Micros::from_seconds)
    }

    fn number(&mut self, key: Piece<'_>, value: Piece<'_>, least: f64) -> Option<f64> {
        let number = Value::from(value.text).as_number().filter(|number| *number >= least);
        if number.is_none() {
            let range = if least > 0.0 { "above 0" } else { "from 0 up" };
            let message = format!("`{}` takes a number {range}, not `{}`", key.text, value.text);
            let error = self.report.error(Code::BadValue, value.span(), message);
            let pointed = value.text.replace(',', ".");
            if pointed != value.text && pointed.parse::<f64>().is_ok() {
                error.help(format!("write {pointed}"));
                self.report.fix_last(value.span(), &pointed);
            }
        }
        number
    }

    /// An option's gate, and the node that it leads to.
    pub(super) fn option(&mut self, row: &OptionRow<'a>) -> (Gate, Option<Piece<'a>>) {
        if row.label.text.is_empty() {
            self.report.error(Code::Missing, row.whole.span(), "this option has no text");
        }
        if let Some(key) = row.unknown_key {
            self.check_word(key, &["target", "reason"]);
        }
        self.check_label(row.label);
        let mut label = Text::label(row.label.text, row.label.span(), self.report);
        let condition = row.condition.and_then(|code| self.expression(code)).map(Logic::Expr);
        let (mut gate, mut target) = (Gate { condition, ..Gate::default() }, row.target);
        for hint in &row.hints {
            match *hint {
                Hint::Setting(key, node) if key.text == "target" => {
                    target = Some(without_quotes(node));
                }
                Hint::Setting(_, reason) => {
                    let reason =
                        Text::spoken(without_quotes(reason).text, reason.span(), self.report);
                    gate.otherwise = Otherwise::Disable(Some(Box::new(reason)));
                }
                Hint::Tag(Hashtag { key, value: Some(id) }) if key.text == "line" => {
                    label = label.with_id(Some(without_quotes(id).text.into()));
                }
                Hint::Tag(tag) => self.option_tag(tag, &mut gate),
            }
        }
        (Gate { label: Some(Box::new(label)), ..gate }, target)
    }

    fn option_tag(&mut self, Hashtag { key, value }: Hashtag<'a>, gate: &mut Gate) {
        match (key.text, value.map(|value| without_quotes(value).text)) {
            ("once", None | Some("true")) => gate.once = Some(Once::PerConversation),
            ("once", Some("ever")) => gate.once = Some(Once::Ever),
            ("once", Some(other)) => self
                .report
                .warn(Code::NearMiss, key.span(), format!("`#once:{other}` is only metadata"))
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
        }
    }

    /// The gate of a variant, from what follows its `if:`. Of two tags that clash, the first counts.
    pub(super) fn variant_gate(&mut self, guard: Piece<'a>) -> Gate {
        let (Tagged { text, tags }, mut gate) = (Tagged::condition(guard), Gate::default());
        for Hashtag { key, value } in tags.into_iter().rev() {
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
        let condition = text.non_empty().and_then(|code| self.expression(code));
        Gate { condition: condition.map(Logic::Expr), ..gate }
    }

    /// Declares a speaker. Of two hints that clash, the first counts.
    pub(super) fn speaker(&mut self, whole: Piece<'a>, row: &SpeakerRow<'a>) {
        if row.id.text.is_empty() || row.id.text.contains(':') {
            return self
                .report
                .error(Code::Syntax, whole.span(), "a speaker needs an id without a colon")
                .help("write it like `@ oda Oda of the Locks #3af`");
        }
        let mut speaker = SpeakerDef { id: row.id.named(), ..SpeakerDef::default() };
        let (mut avatar, mut name_id) = (Avatar::default(), None);
        for hint in row.hints.iter().rev() {
            match *hint {
                SpeakerHint::Tag(key, id) if key.text == "line" => {
                    name_id = Some(without_quotes(id).text.into());
                }
                SpeakerHint::Tag(key, value) => speaker.fields.push(key.text, literal(value)),
                SpeakerHint::Color(color) => speaker.color = Color::parse(color.text),
                SpeakerHint::Setting(key, value) => {
                    self.avatar_setting(&mut avatar, key, without_quotes(value));
                }
                SpeakerHint::Face(face, picture) => {
                    avatar.expressions.push(face.text, without_quotes(picture).text);
                }
            }
        }
        if let Some(key) = row.unknown_key {
            self.check_word(key, &["avatar", "figure", "side"]);
        }
        if let Some(word) = row.last_word {
            self.check_name_ending(word);
        }
        let name = row.name.non_empty().unwrap_or(row.id);
        speaker.name = Text::spoken(name.text, name.span(), self.report).with_id(name_id);
        speaker.avatar = (avatar != Avatar::default()).then(|| Arc::new(avatar));
        self.cast.insert(row.id.text);
        self.head.speakers.push(speaker);
    }

    fn avatar_setting(&mut self, avatar: &mut Avatar, key: Piece<'_>, value: Piece<'_>) {
        match key.text {
            "side" => match Side::NAMES.iter().find(|(name, _)| *name == value.text) {
                Some((_, side)) => avatar.side = Some(*side),
                None => {
                    _ = self.report.error(
                        Code::BadValue,
                        value.span(),
                        "a side is `left` or `right`",
                    );
                }
            },
            "figure" => {
                avatar.kind = AvatarKind::Figure;
                avatar.reference = value.text.into();
            }
            _ => avatar.reference = value.text.into(),
        }
    }
}
