//! What outlives a story or a run of the game: reloading, saving and restoring.

use std::sync::Arc;

use super::core::Core;
use crate::base::diagnostic::{Code, Diagnostic, Errors, Severity};
use crate::host::state::State;
use crate::model::event::EventKind;
use crate::play::conversation::Conversation;
use crate::play::save::{Contents, Place, Record, Save};
use crate::project::Changes;
use crate::story::Story;
use crate::story::anchor::{Carry, Locator};

impl Core {
    pub(super) fn apply(&mut self, changes: Changes) -> Result<(), Errors> {
        let old = self.project.shared_story();
        self.project.apply(changes)?;
        self.move_on_from(&old);
        Ok(())
    }

    pub(super) fn replace_project(
        &mut self,
        project: crate::project::Project,
    ) -> crate::project::Project {
        let old = std::mem::replace(&mut self.project, project);
        self.move_on_from(&old.shared_story());
        old
    }

    fn move_on_from(&mut self, old: &Arc<Story>) {
        let new = self.project.shared_story();
        if !Arc::ptr_eq(old, &new) {
            self.news.push(EventKind::Reloaded);
            self.carry(old, &new);
            self.adopt_script_plugins(old);
            self.text.chain_locales(&new);
            self.needs_seeding = true;
        }
    }

    fn carry(&mut self, old: &Story, new: &Story) {
        let carry = Carry::between(old, new).or_to_copies(&mut self.arrivals);
        let counts = &mut self.services.state.counts;
        let gone = Record::carry(counts, &carry, old);
        if !self.strays.is_empty() {
            // A step that carried counts over has newer ones than any stray's.
            let fresh = carry.fresh_units().into_iter().flat_map(|unit| new.positions_in(unit));
            let locator =
                Locator::over(new, fresh.filter(|at| !counts.contains_key(&new.op(*at).key)));
            self.strays = Record::settle(std::mem::take(&mut self.strays), &locator, new, counts);
        }
        self.strays.extend(gone);
        for slot in self.stages.values_mut() {
            if let Some(lost) =
                slot.conversation.take_if(|conversation| !conversation.carry(&carry, new))
            {
                let message = format!(
                    "the node `{}`, which was playing, is gone",
                    old.node_op(lost.runner.at).head.id.name
                );
                let file = old.unit(lost.runner.at).source.path();
                self.news.push(EventKind::Diagnostic(Diagnostic::new(
                    Severity::Note,
                    Code::PlaceLost,
                    file,
                    message,
                )));
                self.retired.push(lost);
            }
        }
    }

    /// Brings the plugins that are files of the project in line with the story.
    #[cfg_attr(not(feature = "rhai"), expect(unused_variables))]
    pub(super) fn adopt_script_plugins(&mut self, old: &Story) {
        #[cfg(feature = "rhai")]
        {
            let new = self.project.shared_story();
            for gone in old
                .plugins
                .iter()
                .filter(|was| !new.plugins.iter().any(|now| now.path() == was.path()))
            {
                self.services.remove_plugin(gone.path());
            }
            for fresh in new
                .plugins
                .iter()
                .filter(|now| !old.plugins.iter().any(|was| Arc::ptr_eq(was, now)))
            {
                self.services
                    .add_plugin(Box::new(crate::host::logic::RhaiPlugin::new(fresh.clone())));
            }
        }
        self.gather_tags();
    }

    pub(super) fn save(&mut self) -> Save {
        let (story, state) = (self.project.story(), &self.services.state);
        let (plugins, failures) = self.services.plugins.save();
        failures.iter().for_each(|failure| log::error!("{failure}"));
        self.news.extend(failures.into_iter().map(EventKind::Diagnostic));
        let playing = self.stages.values().filter_map(|slot| slot.conversation.as_ref());
        let playing = playing.filter(|it| it.is_scripted());
        Save(Contents {
            variables: state.variables.clone(),
            counts: Record::all(&state.counts, story)
                .into_iter()
                .chain(self.strays.iter().cloned())
                .collect(),
            tables: state.tables.clone(),
            random: Some(state.rng.get_seed()),
            plugins,
            conversations: playing.map(|conversation| Place::of(conversation, story)).collect(),
        })
    }

    pub(super) fn restore(&mut self, save: &Contents) -> Vec<Diagnostic> {
        self.retired.extend(self.stages.values_mut().filter_map(|slot| slot.conversation.take()));
        self.restores += 1;
        // Their required cues belong to the state that is being replaced.
        self.retired.iter_mut().for_each(Conversation::forget_cues);
        (self.services.state, self.services.engines, self.strays) =
            (State::default(), Default::default(), Vec::new());
        let story = self.project.shared_story();
        let locator = Locator::new(&story);
        self.lay_over(save, &locator);
        let mut notes =
            self.services.plugins.restore(save.plugins.clone(), Some(&serde_json::Value::Null));
        for place in &save.conversations {
            if let Some(bookmark) = place.find(&locator, &story, &mut notes) {
                let id = self.next_id(place.stage);
                self.install(Conversation::from_bookmark(id, bookmark, place.cast()));
            }
        }
        notes
    }

    pub(super) fn merge(&mut self, save: &Contents) -> Vec<Diagnostic> {
        self.lay_over(save, &Locator::new(&self.project.shared_story()));
        self.services.plugins.restore(save.plugins.clone(), None)
    }

    fn lay_over(&mut self, save: &Contents, locator: &Locator<'_>) {
        let state = &mut self.services.state;
        state.variables.extend(save.variables.clone());
        state.tables.extend(save.tables.clone());
        if let Some(seed) = save.random {
            state.rng.seed(seed);
        }
        let unplaced =
            Record::settle(save.counts.clone(), locator, self.project.story(), &mut state.counts);
        let replaced: std::collections::HashSet<_> =
            unplaced.iter().map(Record::subject_key).collect();
        self.strays.retain(|stray| !replaced.contains(&stray.subject_key()));
        self.strays.extend(unplaced);
        self.needs_seeding = true;
    }
}
