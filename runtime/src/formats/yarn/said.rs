//! Lowers lines, options and the items of line groups, with their conditions and hashtags.

use super::rows::{Guard, Hashtag, Said, YarnKind};
use super::{Lowering, Piece, markup};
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

/// The value of a hashtag, which is `true` if it gives none.
pub(super) fn tag_value(tag: Hashtag<'_>) -> Value {
    tag.value.map_or(Value::Bool(true), |value| Value::from_word(value.text))
}

impl<'a> Lowering<'a, '_> {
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
        let mut first_id: Option<Piece<'a>> = None;
        for tag in &said.tags {
            match (tag.key.text, tag.value) {
                ("line" | "shadow", Some(_)) if let Some(first) = first_id => {
                    self.report.error(
                        Code::Duplicate,
                        tag.whole.span(),
                        "this line already has an id",
                    );
                    self.report.relate_last(first.span(), "the first id");
                }
                ("line", Some(id)) => {
                    first_id = Some(id);
                    text.id = Some(Box::new(TextId::Own(id.text.into())));
                    self.head.claims.push(Claim::Id(id.named(), text.source.clone()));
                }
                ("shadow", Some(_)) if has_holes => {
                    let message = "a shadow line cannot hold `{expressions}`";
                    self.report.error(Code::BadValue, tag.whole.span(), message);
                }
                ("shadow", Some(id)) => {
                    first_id = Some(id);
                    text.id = Some(Box::new(TextId::Shared(id.text.into())));
                    self.head.claims.push(Claim::Shadow(id.named(), text.source.clone()));
                }
                (key, _) => meta.push(key, tag_value(*tag)),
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
            .body
            .ahead
            .as_ref()
            .filter(|row| matches!(row.kind, YarnKind::Comment))
            .map(|row| row.piece);
        if let Some(rhai) = said.comment.into_iter().chain(below).find_map(sequence_in) {
            line.hints_mut().sequence = Some(rhai_sequence(rhai.text, rhai.span(), self.report));
        }
        line
    }

    /// The gate of a guard, in which `once` lasts for as long as is given.
    pub(super) fn gate(&mut self, guard: Guard<'a>, once: Once) -> Gate {
        if let Some(surplus) = guard.surplus {
            self.report.error(Code::Syntax, surplus.span(), "this cannot follow `once`").help =
                None;
        }
        let condition = guard.condition.and_then(|code| self.condition(code));
        Gate { condition, once: guard.is_once.then_some(once), ..Gate::default() }
    }

    pub(super) fn conditional_line(&mut self, said: &Said<'a>) -> Step {
        let (gate, span) =
            (self.gate(said.guard.unwrap_or_default(), Once::Ever), said.text.span());
        self.check_prose(said.text);
        let line = self.line(said).at(span);
        if said.guard.is_none() {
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
            ..self.gate(said.guard.unwrap_or_default(), Once::AsCondition)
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
        let (mut gate, line) =
            (self.gate(said.guard.unwrap_or_default(), Once::Ever), self.line(said));
        gate.meta = line.hints().meta.clone();
        gate.score();
        (gate, Some(line.at(said.text.span())))
    }
}
