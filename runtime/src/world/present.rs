//! Turns a script's lines and options into what is shown: translated, filled in, and cast.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::World;
use crate::diagnostic::Code;
use crate::key::Key;
use crate::line::{ActorId, Line, LineId, MenuOption, Speaker};
use crate::locale::{Provenance, Wording};
use crate::markup::{Filled, Filler, Hole};
use crate::runner::Candidate;
use crate::script::{LineStep, Otherwise, Text, TextId};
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
        let (id, hints) = (LineId::of(&step.text, story.op(at).key), step.hints());
        let Filled { text, speaker: inline, .. } = self.fill(at.unit, &step.text, &id, &mut recall);
        let (inline, prefix) = inline.unzip();
        // A translation may give the speaker another name, but the game still knows them by the source's.
        let original = self.commons.chain.first().and_then(|_| step.text.template.speaker());
        let speaker_id = original
            .as_deref()
            .or(inline.as_deref())
            .or(step.speaker.as_ref().map(|id| id.name.as_str()));
        let mut someone = |id: Option<&str>| {
            Some(self.speaker(at.unit, id.filter(|id| !id.is_empty())?, cast, &mut recall))
        };
        let mut speaker = someone(speaker_id);
        let listener = someone(hints.listener.as_ref().map(|id| id.name.as_str()));
        if let (Some(speaker), Some(name)) = (&mut speaker, inline)
            && original.is_some_and(|original| original != name)
        {
            speaker.name = name;
        }
        // What this locale's text does not use may be wanted by the next.
        recall.new.append(&mut recall.old);
        memo.0 = recall.new;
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

    pub(crate) fn option(&mut self, candidate: &Candidate) -> Option<MenuOption> {
        let (story, at) = (self.story, candidate.at);
        let (op, mut recall) =
            (story.op(at), Recall { old: Vec::new(), new: Vec::new(), is_line: false });
        let (gate, unlabelled) = (op.gate()?, Text::default());
        let label = gate.label.as_deref().unwrap_or(&unlabelled);
        let id = LineId::of(label, op.key);
        let text = self.fill(at.unit, label, &id, &mut recall).text;
        let reason = match &gate.otherwise {
            Otherwise::Disable(Some(reason)) if !candidate.is_enabled => {
                Some(self.fill(at.unit, reason, &id.of_reason(reason), &mut recall).text)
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
        Some(MenuOption {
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
                let given = self.story.name_id(unit, declared);
                let name = self
                    .fill(
                        unit,
                        &declared.name,
                        &LineId { given: Some(given), key: Key::default() },
                        recall,
                    )
                    .text;
                self.unit = from;
                Speaker::declared(declared, name.as_str().into())
            }
        };
        if !cast.is_empty() {
            speaker.actor = speaker.keys().iter().find_map(|key| cast.get(*key)).copied();
        }
        speaker
    }

    fn fill(&mut self, unit: u32, text: &Text, id: &LineId, recall: &mut Recall) -> Filled {
        self.unit = unit;
        if self.commons.chain.is_empty()
            && let Some(filled) = Filled::of_words(&text.template, recall.is_line)
        {
            return filled;
        }
        let story = self.story;
        let Wording { template, locale, provenance, problems } =
            self.commons.lookup(story).wording(&story.units[unit as usize], text, id);
        let translated = (!matches!(provenance, Provenance::Source)).then(|| template.into_owned());
        let (locale, tags) = (Name::from(locale), self.commons.tags.clone());
        problems.into_iter().for_each(|(code, message)| self.warn(code, text.span, message));
        let mut filler = Filler::new(&tags, &locale);
        filler.splits_speaker = recall.is_line;
        let template = translated.as_ref().unwrap_or(&text.template);
        let mut filled = filler.fill(template, &mut |hole| recall.value(hole, self));
        for (span, problem) in filled.problems.drain(..) {
            self.warn(Code::Markup, span, problem);
        }
        filled
    }
}

impl LineId {
    /// The id of a text that belongs to the operation with this key.
    pub(crate) fn of(text: &Text, key: Key) -> Self {
        Self {
            given: text.id.as_deref().map(|(TextId::Own(id) | TextId::Shared(id))| id.clone()),
            key,
        }
    }

    /// The id of the reason why the option with this id is disabled.
    pub(crate) fn of_reason(&self, reason: &Text) -> Self {
        let given = reason.own_id().cloned().unwrap_or_else(|| ecow::eco_format!("{self}:reason"));
        Self { given: Some(given), key: self.key }
    }
}
