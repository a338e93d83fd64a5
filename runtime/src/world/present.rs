//! Turns a script's lines and options into what is shown: translated, filled in, and cast.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::World;
use crate::diagnostic::{Code, Origin, Report, Severity};
use crate::key::Key;
use crate::line::{ActorId, Choice, Id, Line, Speaker};
use crate::markup::{Filled, Filler, Hole, Template};
use crate::runner::Candidate;
use crate::script::{LineStep, Otherwise, Text, TextId};
use crate::source::Source;
use crate::story::{OpKind, Position};
use crate::value::{Name, Value};

/// The game's own id for each speaker, by the speaker's id or name.
pub(crate) type Cast = HashMap<String, ActorId>;

/// The values that a line's holes had when it appeared. It keeps them for as long as it is shown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memo(Vec<(Key, Value)>);

/// A memo in use: the values of last time that are still to be found, and those of this time.
struct Recall {
    old: Vec<(Key, Value)>,
    new: Vec<(Key, Value)>,
    /// Whether it is a line's, whose text may name a speaker.
    is_line: bool,
}

impl Recall {
    fn value(&mut self, hole: &Hole, world: &mut World<'_>) -> Value {
        let value = match self.old.iter().position(|(print, _)| *print == hole.print) {
            Some(index) => self.old.remove(index).1,
            None => world.value(&hole.expr),
        };
        self.new.push((hole.print, value.clone()));
        value
    }
}

impl World<'_> {
    /// The line at `at`. Holes that `memo` has a value for are not evaluated again.
    pub(crate) fn line(
        &mut self,
        at: Position,
        step: &LineStep,
        cast: &Cast,
        memo: &mut Memo,
    ) -> Line {
        let story = self.story;
        let mut recall =
            Recall { old: std::mem::take(&mut memo.0), new: Vec::new(), is_line: true };
        let (id, hints) = (id_of(&step.text, story.op(at).key), step.hints());
        let Filled { text, speaker: inline, .. } = self.fill(at.unit, &step.text, &id, &mut recall);
        let (inline, prefix) = inline.unzip();
        let speaker_id = inline.as_deref().or(step.speaker.as_ref().map(|id| id.name.as_str()));
        let [speaker, listener] = [speaker_id, hints.listener.as_ref().map(|id| id.name.as_str())]
            .map(|id| {
                id.filter(|id| !id.is_empty())
                    .map(|id| self.speaker(at.unit, id, cast, &mut recall))
            });
        // What this locale's text does not use may be wanted by the next.
        memo.0 = recall.new.into_iter().chain(recall.old).collect();
        let node = &story.node_op(at).head;
        Line {
            node: (
                story.unit(at).id().clone(),
                node.group.as_ref().unwrap_or(&node.id.name).clone(),
            ),
            was_seen: self.commons.state.counts(id.key).displayed > 0,
            id,
            speaker,
            listener,
            prefix,
            text,
            expression: hints.expression.clone(),
            view: hints.view.clone(),
            voice: hints.voice.clone(),
            meta: hints.meta.clone(),
        }
    }

    pub(crate) fn choice(&mut self, candidate: &Candidate) -> Option<Choice> {
        let (story, at) = (self.story, candidate.at);
        let (op, mut recall) =
            (story.op(at), Recall { old: Vec::new(), new: Vec::new(), is_line: false });
        let (gate, unlabelled) = (op.gate()?, Text::default());
        let label = gate.label.as_deref().unwrap_or(&unlabelled);
        let id = id_of(label, op.key);
        let text = self.fill(at.unit, label, &id, &mut recall).text;
        let reason = match &gate.otherwise {
            Otherwise::Disable(Some(reason)) if !candidate.is_enabled => {
                let id = Id { given: Some(ecow::eco_format!("{id}:reason")), key: op.key };
                Some(self.fill(at.unit, reason, &id, &mut recall).text)
            }
            _ => None,
        };
        let entry = if let OpKind::Enter(node) = &op.kind {
            Some(node.head.id.name.to_string())
        } else {
            None
        };
        let was_chosen = self.commons.state.counts(op.key).displayed > 0;
        let (enabled, index) = (candidate.is_enabled, candidate.index);
        Some(Choice {
            id,
            text,
            enabled,
            reason,
            index,
            is_default: gate.is_default,
            was_chosen,
            entry,
            meta: gate.meta.clone(),
        })
    }

    fn speaker(&mut self, from: u32, id: &str, cast: &Cast, recall: &mut Recall) -> Speaker {
        let mut speaker = match self.story.speaker(from, id) {
            None => Speaker::named(id),
            Some((unit, declared)) => {
                let given = declared
                    .name
                    .own_id()
                    .cloned()
                    .unwrap_or_else(|| ecow::eco_format!("speaker:{}", declared.id.name));
                let name = self
                    .fill(
                        unit,
                        &declared.name,
                        &Id { given: Some(given), key: Key::default() },
                        recall,
                    )
                    .text;
                self.unit = from;
                Speaker::declared(declared, name.as_str().into())
            }
        };
        speaker.actor = cast.get(speaker.id()).or_else(|| cast.get(speaker.name())).copied();
        speaker
    }

    fn fill(&mut self, unit: u32, text: &Text, id: &Id, recall: &mut Recall) -> Filled {
        self.unit = unit;
        let translated = self.translate(text, id);
        let locale = self.commons.locale.clone().unwrap_or_else(|| self.story.locale.clone());
        let beside = || {
            text.locales
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(&locale))
                .map(|(_, template)| template)
        };
        let template = translated.as_ref().or_else(beside).unwrap_or(&text.template);
        let tags = self.commons.tags.clone();
        let mut filler = Filler::new(&tags, &locale);
        filler.splits_speaker = recall.is_line;
        let mut filled = filler.fill(template, &mut |hole| recall.value(hole, self));
        for (span, problem) in filled.problems.drain(..) {
            self.warn(Code::Markup, span, problem);
        }
        filled
    }

    /// The translator's text, parsed. One with an error is reported, and not used.
    fn translate(&mut self, text: &Text, id: &Id) -> Option<Template> {
        let locale: &Name = self.commons.locale.as_ref().filter(|_| !text.source.is_empty())?;
        let translation = self.commons.settings.translator.as_ref()?.translate(
            locale,
            &id.to_string(),
            &text.source,
        )?;
        let about = format!("the `{locale}` translation of `{id}`");
        let source = Source::new("", translation);
        let mut report = Report::new(&source);
        let syntax = self.story.units[self.unit as usize].head.rules.syntax;
        let mut template =
            syntax(source.text(), Origin::Within(text.span), Severity::Error, &mut report);
        template.substitute(&text.aliases);
        let is_usable = !report.found.iter().any(|problem| problem.is_error());
        for problem in report.found {
            self.warn(problem.code, text.span, format!("in {about}: {}", problem.message));
        }
        is_usable.then_some(template)
    }
}

fn id_of(text: &Text, key: Key) -> Id {
    Id { given: text.id.as_ref().map(|(TextId::Own(id) | TextId::Shared(id))| id.clone()), key }
}
