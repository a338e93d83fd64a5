//! Lines, options and the items of line groups, with their conditions and hashtags.

use super::row::Said;
use super::{Piece, Reader, RowKind, markup};
use crate::base::diagnostic::{Code, Severity};
use crate::base::time::Micros;
use crate::base::value::{Fields, Value};
use crate::formats::logic::rhai_sequence;
use crate::model::script::claim::Claim;
use crate::model::script::{
    Body, Branch, Fork, Gate, LineStep, MenuHints, Once, Otherwise, Rule, Step, Text, TextId,
};

/// The Rhai in a comment of the shape `// sequence { … }`, which other tools ignore.
fn sequence_in(comment: Piece<'_>) -> Option<Piece<'_>> {
    let braces = comment.from("//".len()).trimmed();
    let braces =
        braces.text.starts_with("sequence").then(|| braces.from("sequence".len()).trimmed())?;
    (braces.text.starts_with('{') && braces.text.ends_with('}'))
        .then(|| braces.slice(1..braces.text.len() - 1))
}

impl<'a> Reader<'a, '_> {
    /// The text with its id, and the other hashtags.
    fn text(&mut self, said: &Said<'a>) -> (Text, Fields) {
        let mut text = Text::parse(
            said.text.text,
            said.text.span(),
            markup::parse,
            Severity::Warning,
            self.report,
        );
        let (mut meta, mut has_holes) = (Fields::default(), false);
        text.template.expressions(&mut |expr| {
            has_holes = true;
            self.use_value(expr);
        });
        for tag in &said.tags {
            let id = |key: &str| tag.from(key.len() + 1).named();
            match tag.text.split_once(':') {
                Some(("line" | "shadow", _)) if text.id.is_some() => {
                    _ = self.report.error(
                        Code::Duplicate,
                        tag.span(),
                        "this line already has an id",
                    );
                }
                Some((key @ "line", _)) => {
                    text.id = Some(Box::new(TextId::Own(id(key).name)));
                    self.head.claims.push(Claim::Id(id(key), text.source.clone()));
                }
                Some(("shadow", _)) if has_holes => {
                    _ = self.report.error(
                        Code::BadValue,
                        tag.span(),
                        "a shadow line cannot hold `{expressions}`",
                    );
                }
                Some((key @ "shadow", _)) => {
                    text.id = Some(Box::new(TextId::Shared(id(key).name)));
                    self.head.claims.push(Claim::Shadow(id(key), text.source.clone()));
                }
                Some((key, value)) => meta.push(key, Value::from_word(value)),
                None => meta.push(tag.text, true),
            }
        }
        (text, meta)
    }

    fn line(&mut self, said: &Said<'a>) -> LineStep {
        let (text, meta) = self.text(said);
        let mut line = LineStep::new(None, text);
        if !meta.is_empty() {
            line.hints_mut().meta = meta;
            line.hints_mut().take_from_meta();
        }
        let below = self
            .rows
            .get(self.next)
            .filter(|row| matches!(row.kind, RowKind::Comment))
            .map(|row| row.piece);
        if let Some(rhai) = said.comment.into_iter().chain(below).find_map(sequence_in) {
            line.hints_mut().sequence = Some(rhai_sequence(rhai.text, rhai.span(), self.report));
        }
        line
    }

    fn gate(&mut self, said: &Said<'a>, once: Once) -> Gate {
        match said.condition {
            Some(("once", code)) => self.once_gate(code, once),
            Some((_, code)) => Gate { condition: self.condition(code), ..Gate::default() },
            None => Gate::default(),
        }
    }

    /// `code` is what follows `once`: nothing, or `if` and a condition.
    pub(super) fn once_gate(&mut self, code: Piece<'a>, once: Once) -> Gate {
        let condition = match code.text.strip_prefix("if") {
            Some(_) => self.condition(code.from("if".len()).trimmed()),
            None => {
                self.expect_nothing("once", code);
                None
            }
        };
        Gate { condition, once: Some(once), ..Gate::default() }
    }

    pub(super) fn conditional_line(&mut self, said: &Said<'a>) -> Step {
        let (gate, span) = (self.gate(said, Once::Ever), said.text.span());
        let line = self.line(said).at(span);
        if said.condition.is_none() {
            return line;
        }
        Fork::new(Rule::First, vec![Branch { gate, body: Body::Steps(vec![line]), span }]).at(span)
    }

    pub(super) fn option(&mut self, said: &Said<'a>) -> Gate {
        let (label, meta) = self.text(said);
        let is_default = meta.get("default").is_some();
        Gate {
            label: Some(Box::new(label)),
            otherwise: Otherwise::Disable(None),
            is_default,
            meta,
            ..self.gate(said, Once::AsCondition)
        }
    }

    pub(super) fn menu(&self, options: Vec<Branch>) -> Fork {
        let timeout = options
            .iter()
            .find_map(|option| option.gate.meta.number("timeout"))
            .filter(|seconds| *seconds > 0.0);
        Fork::menu(
            options,
            MenuHints {
                timeout: timeout.map(Micros::from_seconds),
                is_shown_empty: true,
                ..MenuHints::default()
            },
        )
    }

    /// An item of a line group: its gate, and its line.
    pub(super) fn variant(&mut self, said: &Said<'a>) -> (Gate, Option<Step>) {
        let (mut gate, line) = (self.gate(said, Once::Ever), self.line(said));
        gate.meta = line.hints().meta.clone();
        gate.score();
        (gate, Some(line.at(said.text.span())))
    }
}
