//! Who a speaker's id or name means: a script's own speaker, one of the project's cast, or one that
//! another script declares.

use std::sync::Arc;

use super::{Story, Unit};
use crate::base::value::Name;
use crate::model::script::{SpeakerDef, Speakers};

impl Story {
    /// Puts the manifest's cast after the scripts. It comes before any of their speakers.
    pub(super) fn add_cast(&mut self, cast: Option<&Arc<Unit>>) {
        let Some(cast) = cast else { return };
        let index = self.units.len() as u32;
        self.cast = Some(index);
        self.units.push(cast.clone());
        let keys: [fn(&SpeakerDef) -> Name; 3] = [
            |speaker| speaker.id.name.clone(),
            |speaker| speaker.name.source.as_str().into(),
            // Yarn scripts and graphs write `Ines` for `ines`.
            |speaker| {
                let mut letters = speaker.id.name.chars();
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
            },
        ];
        for key in keys {
            for (nth, speaker) in cast.head.speakers.iter().enumerate() {
                self.speakers.entry(key(speaker)).or_insert((index, nth));
            }
        }
    }

    pub(super) fn add_speakers(&mut self, unit: &Unit, index: u32) {
        if unit.head.rules.speakers != Speakers::Shared {
            return;
        }
        for (nth, speaker) in unit.head.speakers.iter().enumerate() {
            for name in [speaker.id.name.as_str(), &speaker.name.source] {
                self.speakers.entry(name.into()).or_insert((index, nth));
            }
        }
    }

    fn speaker_at(&self, (unit, nth): (u32, usize)) -> (u32, &SpeakerDef) {
        (unit, &self.units[unit as usize].head.speakers[nth])
    }

    /// The speaker that `id` means in a script, and the unit that declares them. That is the
    /// script's own, or else the cast's, or else that of the first script that has one.
    pub(crate) fn speaker(&self, from: u32, id: &str) -> Option<(u32, &SpeakerDef)> {
        let Some(nth) = self.units[from as usize].speakers.get(id) else {
            return Some(self.speaker_at(*self.speakers.get(id)?));
        };
        let own = self.speaker_at((from, *nth));
        Some(self.cast_as(from, own.1).unwrap_or(own))
    }

    /// The member of the cast whom a graph's actor is named after.
    pub(crate) fn cast_as(&self, unit: u32, actor: &SpeakerDef) -> Option<(u32, &SpeakerDef)> {
        let cast = self.cast?;
        if self.units[unit as usize].head.rules.speakers != Speakers::Numbered {
            return None;
        }
        let member = self.speakers.get(actor.name.source.as_str())?;
        (member.0 == cast).then(|| self.speaker_at(*member))
    }

    /// The actor with this id in a graph, if a member of the cast stands in for it.
    pub(crate) fn recast_actor(&self, unit: u32, id: &str) -> Option<&SpeakerDef> {
        self.cast?;
        let (_, actor) = self.speaker_at((unit, *self.units[unit as usize].speakers.get(id)?));
        self.cast_as(unit, actor).map(|_| actor)
    }

    /// The id under which a speaker's name is translated. Speakers who share an id and a name share it.
    pub(crate) fn name_id(&self, unit: u32, speaker: &SpeakerDef) -> Name {
        let id = &speaker.id.name;
        let first =
            self.speakers.get(id).map(|(unit, at)| &self.units[*unit as usize].head.speakers[*at]);
        match speaker.name.own_id() {
            Some(given) => given.clone(),
            None if first.is_some_and(|first| first.name.source == speaker.name.source) => {
                ecow::eco_format!("speaker:{id}")
            }
            None => ecow::eco_format!("speaker:{}/{id}", self.units[unit as usize].id()),
        }
    }
}
