//! Turns a script's lines and options into what is shown: translated, filled in, and cast.

use std::cell::Cell;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::base::diagnostic::Code;
use crate::base::key::Key;
use crate::base::value::{Name, Value};
use crate::host::Host;
use crate::model::line::{ActorId, Line, LineId, MenuOption, Speaker};
use crate::model::locale::Locale;
use crate::model::markup::{Filled, Filler, Hole, Tags, Turn};
use crate::model::script::{LineStep, Otherwise, SpeakerDef, Text, TextId};
use crate::play::runner::Candidate;
use crate::story::locale::{FoundText, Lookup};
use crate::story::{FileSpan, OpKind, Position, Story};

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
    /// The step that is being worded.
    at: Position,
}

impl Memo {
    /// The keys under which the two numbers of a line's [`Turn`] are kept.
    fn turn_keys() -> [Key; 2] {
        ["times", "seed"].map(|part| Key::of("turn").and(part))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Keeps only which alternatives were shown, so that the holes are evaluated again.
    pub(crate) fn only_turn(mut self) -> Self {
        self.0.retain(|(key, _)| Self::turn_keys().contains(key));
        self
    }
}

impl Recall {
    /// What this locale's text has not used is kept too, since the next may want it.
    #[inline]
    fn into_memo(mut self) -> Memo {
        if !self.old.is_empty() {
            self.new.append(&mut self.old);
        }
        Memo(self.new)
    }

    /// The turn that the text had last time, or else the one that it has now.
    fn turn(&mut self, host: &mut Host<'_>) -> Turn {
        let (now, [times, seed]) = (super::turn::of(self.at, host), Memo::turn_keys());
        let mut keep = |key, now: u32| {
            let kept = self.old.iter().chain(&self.new).find(|(known, _)| *known == key);
            let kept = kept.map(|(_, value)| value.coerce() as u32);
            self.new.extend(kept.is_none().then(|| (key, now.into())));
            kept.unwrap_or(now)
        };
        Turn { times: keep(times, now.times), seed: keep(seed, now.seed) }
    }

    fn value(&mut self, unit: u32, hole: &Hole, host: &mut Host<'_>) -> Value {
        let value =
            match self.old.iter().position(|(fingerprint, _)| *fingerprint == hole.fingerprint) {
                Some(index) => self.old.remove(index).1,
                None => host.value(unit, &hole.expr),
            };
        self.new.push((hole.fingerprint, value.clone()));
        value
    }
}

/// The locale that is playing, and the tags that its texts may use.
#[derive(Default)]
pub(crate) struct TextSetup {
    /// `None` is the locale that the scripts are written in.
    pub(crate) locale: Option<Name>,
    /// The locale and those that it falls back to, without the one that the scripts are written in.
    pub(crate) chain: Vec<String>,
    /// Those of them in which texts are looked for.
    text_chain: Vec<String>,
    /// What CLDR knows of the locale.
    pub(crate) described: Option<Locale>,
    pub(crate) tags: Tags,
}

impl TextSetup {
    /// Works out the chain of locales, after the locale or the story has changed.
    pub(crate) fn chain_locales(&mut self, story: &Story) {
        let locale = self.locale.as_ref().unwrap_or(&story.locale);
        self.chain = story.locale_chain(locale);
        self.text_chain = story.text_chain(locale);
        self.described = story.describe_locale(&self.chain[0]);
        self.chain.pop();
    }

    pub(crate) fn lookup<'a>(&'a self, story: &'a Story, settings: &'a Settings) -> Lookup<'a> {
        Lookup { story, chain: &self.text_chain, translator: settings.translator.as_deref() }
    }
}

/// Lets a check go through the wordings of a step's texts: their alternatives, and their plural forms.
#[cfg_attr(not(feature = "tools"), allow(dead_code))]
pub(crate) struct Wordings {
    /// The one that is wanted. With `None`, values and turns pick as they do in play.
    pub(crate) wanted: Option<u32>,
    /// The most that any text so far has had.
    pub(crate) count: Cell<u32>,
}

/// Puts steps into words. It finds each text in the locale, and asks the host for the holes' values.
pub(crate) struct Wording<'a> {
    lookup: Lookup<'a>,
    setup: &'a TextSetup,
    host: Host<'a>,
    wordings: Option<&'a Wordings>,
}

impl<'a> Wording<'a> {
    pub(super) fn new(setup: &'a TextSetup, settings: &'a Settings, host: Host<'a>) -> Self {
        Self { lookup: setup.lookup(host.story, settings), setup, host, wordings: None }
    }

    /// Has each text take the wanted one of `wordings`, and count its own there.
    #[cfg(feature = "tools")]
    pub(crate) fn among(self, wordings: &'a Wordings) -> Self {
        Self { wordings: Some(wordings), ..self }
    }

    /// The line at `at`. Holes that `memo` has a value for are not evaluated again.
    #[inline]
    pub(crate) fn line(
        &mut self,
        at: Position,
        step: &LineStep,
        cast: &Cast,
        memo: &mut Memo,
    ) -> Line {
        let story = self.host.story;
        let mut recall =
            Recall { old: std::mem::take(&mut memo.0), new: Vec::new(), is_line: true, at };
        let (id, hints) = (LineId::of(&step.text, story.op(at).key), step.hints());
        let Filled { text, speaker: inline, .. } = self.fill(at.unit, &step.text, &id, &mut recall);
        let (inline, prefix) = inline.unzip();
        // A translation may give the speaker another name, but the game still knows them by the source's.
        let original = self.lookup.chain.first().and_then(|_| step.text.template.speaker());
        let speaker_id = original
            .as_deref()
            .or(inline.as_deref())
            .or(step.speaker.as_ref().map(|id| id.name.as_str()));
        let mut someone = |id: Option<&str>| {
            Some(self.speaker(at.unit, id.filter(|id| !id.is_empty())?, cast, &mut recall))
        };
        let mut speaker = someone(speaker_id);
        let listener = hints.listener.as_ref().and_then(|id| someone(Some(&id.name)).map(Box::new));
        if let (Some(speaker), Some(name)) = (&mut speaker, inline)
            && original.is_some_and(|original| original != name)
        {
            speaker.name = name;
        }
        *memo = recall.into_memo();
        let node = &story.node_op(at).head;
        let voice = hints.voice.as_ref().or_else(|| story.clip_of(&id, &self.setup.chain)).cloned();
        Line {
            node: (
                story.unit(at).id().clone(),
                node.group.as_ref().unwrap_or(&node.id.name).clone(),
            ),
            was_seen: self.host.services.state.counts(id.key).displayed > 0,
            id,
            speaker,
            listener,
            prefix,
            text,
            expression: hints.expression.clone(),
            view: hints.view.clone(),
            voice,
            meta: hints.meta.clone(),
        }
    }

    /// The option at `at`, as a line that the player said.
    pub(crate) fn reply(&mut self, at: Position, memo: &mut Memo) -> Line {
        let candidate = Candidate { at, is_enabled: true, index: 0, carried: Default::default() };
        self.option(&candidate, memo).map_or_else(Line::default, |option| {
            let MenuOption { id, text, meta, .. } = option;
            Line { id, text, meta, ..Line::default() }
        })
    }

    /// An option. Holes that `memo` has a value for are not evaluated again.
    pub(crate) fn option(&mut self, candidate: &Candidate, memo: &mut Memo) -> Option<MenuOption> {
        let (story, at) = (self.host.story, candidate.at);
        let old = std::mem::take(&mut memo.0);
        let (op, mut recall) = (story.op(at), Recall { old, new: Vec::new(), is_line: false, at });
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
        *memo = recall.into_memo();
        let entry = if let OpKind::Enter(node) = &op.kind {
            Some(node.head.id.name.to_string())
        } else {
            None
        };
        let was_chosen = self.host.services.state.counts(op.key).displayed > 0;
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

    #[inline(always)]
    fn speaker(&mut self, from: u32, id: &str, cast: &Cast, recall: &mut Recall) -> Speaker {
        let story = self.host.story;
        let mut speaker = match story.speaker(from, id) {
            None => Speaker::named(id),
            Some((unit, declared)) => {
                let actor = story.recast_actor(from, id);
                // An actor keeps the translations of its name that its graph holds.
                let is_translated = |actor: &&SpeakerDef| {
                    self.lookup.chain.iter().any(|locale| actor.name.beside(locale).is_some())
                };
                let (unit, named) =
                    actor.filter(is_translated).map_or((unit, declared), |actor| (from, actor));
                let id = LineId { given: Some(story.name_id(unit, named)), key: Key::default() };
                let name = self.fill(unit, &named.name, &id, recall).text;
                let mut speaker = Speaker::declared(declared, name.as_str().into());
                if let Some(actor) = actor {
                    speaker.is_player = actor.is_player;
                    let fields = actor.fields.iter().chain(declared.fields.iter());
                    speaker.fields = fields.map(|(key, value)| (key, value.clone())).collect();
                }
                speaker
            }
        };
        if !cast.is_empty() {
            speaker.actor = speaker
                .keys()
                .iter()
                .find_map(|key| cast.get(*key))
                .or_else(|| cast.get(id))
                .copied();
        }
        speaker
    }

    #[inline(always)]
    fn fill(&mut self, unit: u32, text: &Text, id: &LineId, recall: &mut Recall) -> Filled {
        if self.lookup.chain.is_empty()
            && let Some(mut filled) = Filled::of_words(&text.template, recall.is_line)
        {
            filled.text.locale = self.host.story.stated_locale;
            return filled;
        }
        self.find_and_fill(unit, text, id, recall)
    }

    fn find_and_fill(
        &mut self,
        unit: u32,
        text: &Text,
        id: &LineId,
        recall: &mut Recall,
    ) -> Filled {
        let FoundText { template, locale, problems, .. } =
            self.lookup.find(&self.host.story.units[unit as usize], text, id);
        for (code, message) in problems {
            self.host.warn(code, FileSpan { unit, span: text.span }, message);
        }
        let mut filler = Filler::new(&self.setup.tags, locale);
        filler.values = &self.lookup.story.values;
        filler.splits_speaker = recall.is_line;
        if template.takes_turns() {
            filler.turn = recall.turn(&mut self.host);
        }
        if let Some(Wordings { wanted, count }) = self.wordings {
            count.set(count.get().max(template.wordings()));
            filler.is_forced = wanted.is_some();
            filler.turn.times = wanted.unwrap_or(filler.turn.times);
        }
        let mut filled =
            filler.fill(&template, &mut |hole| recall.value(unit, hole, &mut self.host));
        let story = self.host.story;
        filled.text.locale = if self.lookup.chain.is_empty() {
            story.stated_locale
        } else {
            story.describe_locale(locale)
        };
        for (span, problem) in filled.problems.drain(..) {
            self.host.warn(Code::Markup, FileSpan { unit, span }, problem);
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
