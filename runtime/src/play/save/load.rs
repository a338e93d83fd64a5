//! Making a save of the state, and laying one over it.

use std::collections::BTreeMap;

use super::memory::{Memory, Outliner};
use super::notes::{self, Audience};
use super::variables::Standing;
use super::version1::{Finder, Record, Subject};
use super::{Contents, Place, Remembered, Strays};
use crate::base::diagnostic::Diagnostic;
use crate::base::key::Key;
use crate::base::value::{Name, Value};
use crate::host::state::State;
use crate::model::controls::Controls;
use crate::play::conversation::{Bookmark, Conversation};
use crate::play::transcript::Transcripts;
use crate::story::Story;
use crate::story::identity::{Carry, Knowledge};

/// What came of laying a save over the state.
#[derive(Default)]
pub(crate) struct Loaded {
    pub(crate) notes: Vec<Diagnostic>,
    pub(crate) conversations: Vec<(Place, Bookmark)>,
    pub(crate) transcripts: Transcripts,
}

/// What becomes of a save's conversations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Places {
    Resume,
    Ignore,
}

impl Contents {
    /// All of a save but the plugins' state.
    pub(crate) fn of<'a>(
        state: &State,
        strays: &Strays,
        transcripts: &Transcripts,
        playing: impl Iterator<Item = (&'a Conversation, Controls)>,
        story: &Story,
    ) -> Self {
        let (mut outliner, mut left) = (Outliner::new(story), state.counts.clone());
        story.entrances().for_each(|node| outliner.take_counts(node, &mut left));
        let place = |(conversation, controls): (&Conversation, _)| {
            Place::of(conversation, controls, conversation.spot(story), &mut outliner)
        };
        let places = playing.map(place).collect();
        let transcripts = transcripts.moved(|at| Some(outliner.refer(at)));
        let mut counts = Vec::from_iter(
            left.into_iter().map(|(key, counts)| Record { counts, of: Subject::Key(key) }),
        );
        counts.sort_unstable_by_key(Record::subject_key);
        let standing = Standing::of(&state.variables, story);
        Self {
            variables: state.variables.clone(),
            counts,
            tables: state.tables.clone(),
            random: Some(state.rng.get_seed()),
            story: Some(Remembered {
                memory: outliner.for_save(),
                places,
                strays: strays.clone(),
                variables: standing,
                transcripts,
            }),
            ..Self::default()
        }
    }

    /// A hash that differs between saves that are any way apart.
    pub(crate) fn hash(&self) -> Key {
        let counts = self.story.iter().flat_map(|story| &story.memory.counts);
        let steps =
            counts.fold(self.counts.len() as u32, |sum, it| sum.wrapping_add(it.1.displayed));
        Key::of(steps.to_le_bytes()).and(self.random.unwrap_or(0).to_le_bytes())
    }

    /// Overwrites in `state` what the save holds.
    pub(crate) fn lay_over(
        &self,
        state: &mut State,
        strays: &mut Strays,
        story: &Story,
        places: Places,
    ) -> Loaded {
        let mut variables = self.variables.clone();
        let notes = self.migrate(&mut variables, story);
        state.variables.extend(variables);
        state.tables.extend(self.tables.clone());
        if let Some(seed) = self.random {
            state.rng.seed(seed);
        }
        let mut loaded = self.find_steps(state, strays, story, places);
        loaded.notes.extend(notes);
        loaded
    }

    /// Does what [`lay_over`](Self::lay_over) could not do without a story, now that there is one.
    pub(crate) fn catch_up(&self, state: &mut State, strays: &mut Strays, story: &Story) -> Loaded {
        let own = state.variables.extract_if(.., |name, _| self.variables.contains_key(name));
        let mut variables = own.collect();
        let mut notes = self.migrate(&mut variables, story);
        state.variables.extend(variables);
        let loaded = self.find_steps(state, strays, story, Places::Ignore);
        notes.extend(loaded.notes);
        Loaded { notes, ..loaded }
    }

    fn migrate(&self, variables: &mut BTreeMap<Name, Value>, story: &Story) -> Vec<Diagnostic> {
        let standing = self
            .story
            .as_ref()
            .map_or_else(|| Standing::guessed(variables, story), |it| it.variables.clone());
        let mut notes = standing.migrate(variables, story);
        // Another program's save holds the game's own variables too.
        if self.random.is_some() {
            notes.extend(standing.unused(variables, story));
        }
        if self.story.is_some() {
            notes.extend(standing.misused(variables, story));
        }
        notes
    }

    fn find_steps(
        &self,
        state: &mut State,
        strays: &mut Strays,
        story: &Story,
        places: Places,
    ) -> Loaded {
        let (mut loaded, with_places) = (Loaded::default(), places == Places::Resume);
        let nodes = Vec::from_iter(story.entrances());
        let finder = Finder::new(story, &nodes);
        strays.absorb(Memory::default(), finder.settle(&self.counts, state, &mut loaded.notes));
        for saved in self.conversations.iter().filter(|_| with_places) {
            loaded.conversations.extend(finder.place(saved, state, &mut loaded.notes));
        }
        let Some(Remembered { memory, places, strays: saved_strays, transcripts, .. }) =
            &self.story
        else {
            return loaded;
        };
        let places = if with_places { &places[..] } else { &[] };
        let carry = Carry::from_release(
            &memory.nodes,
            memory.release,
            story,
            nodes.iter().copied(),
            Knowledge::Partial,
        );
        let lost = memory.settle(&carry, state);
        loaded.transcripts = transcripts.moved(|step| Some(carry.partner(step)?.at));
        for place in places {
            let bookmark = place.find(&carry, state, &mut loaded.notes);
            loaded.conversations.extend(bookmark.map(|bookmark| (place.clone(), bookmark)));
        }
        let spent = Vec::from_iter(places.iter().flat_map(|place| place.spent.iter().copied()));
        loaded.notes.extend(notes::of_counts(memory, &spent, &carry, Audience::Game));
        let mut saved_strays = saved_strays.clone();
        if memory.release != Some(story.release()) {
            saved_strays.settle(&nodes, &carry, &mut state.counts);
        }
        strays.absorb(saved_strays.outlined, saved_strays.records);
        strays.absorb(lost, Vec::new());
        loaded
    }
}
