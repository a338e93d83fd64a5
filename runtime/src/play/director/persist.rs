//! What outlives a story or a run of the game: reloading, saving and restoring.

use std::sync::Arc;

use super::core::Core;
use crate::base::diagnostic::{Code, Diagnostic, Errors};
use crate::host::logic::Engines;
use crate::host::state::State;
use crate::model::barrier::Barrier;
use crate::model::command::Ticket;
use crate::model::event::EventKind;
use crate::play::conversation::Conversation;
use crate::play::save::reload::Reload;
use crate::play::save::{Contents, Loaded, Places, Save, Strays};
use crate::play::transcript::Transcripts;
use crate::project::Changes;
use crate::story::Story;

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
            self.note_edit(old);
            self.carry(old, &new);
            self.adopt_script_plugins(old);
            self.text.chain_locales(&new);
            self.needs_seeding = true;
        }
    }

    fn carry(&mut self, old: &Story, new: &Story) {
        let reload = Reload {
            state: &mut self.services.state,
            journal: &mut self.services.journal,
            strays: &mut self.strays,
            recent: &mut self.recent_nodes,
            transcripts: &mut self.transcripts,
            conversations: self.stages.values_mut().map(|slot| &mut slot.conversation).collect(),
        };
        let (mut notes, stopped) = reload.run(old, new);
        self.retired.extend(stopped);
        if !new.units.is_empty() && !self.waiting.is_empty() {
            self.strays = Strays::default();
            for save in std::mem::take(&mut self.waiting) {
                let loaded = save.catch_up(&mut self.services.state, &mut self.strays, new);
                notes.extend(loaded.notes);
                self.transcripts.extend(loaded.transcripts);
            }
        }
        self.news.extend(notes.into_iter().map(EventKind::Diagnostic));
    }

    /// Brings the plugins that the manifest asks for in line with the story.
    #[cfg_attr(not(feature = "rhai"), expect(unused_variables))]
    pub(super) fn adopt_script_plugins(&mut self, old: &Story) {
        self.adopt_staging();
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
        let (plugins, failures) = self.services.plugins.save();
        failures.iter().for_each(|failure| log::error!("{failure}"));
        self.news.extend(failures.into_iter().map(EventKind::Diagnostic));
        let playing = self
            .stages
            .values()
            .filter_map(|slot| Some((slot.conversation.as_ref()?, slot.controls)))
            .filter(|(it, _)| it.is_scripted());
        let (state, story) = (&self.services.state, self.project.story());
        let mut contents = Contents::of(state, &self.strays, &self.transcripts, playing, story);
        contents.plugins = plugins;
        Save(contents)
    }

    pub(super) fn restore(&mut self, save: &Contents) -> Vec<Diagnostic> {
        self.retired.extend(self.stages.values_mut().filter_map(|slot| slot.conversation.take()));
        self.restores += 1;
        // Their required cues belong to the state that is being replaced.
        self.retired.iter_mut().for_each(Conversation::forget_cues);
        self.services.state = State::default();
        self.services.engines = Engines::default();
        self.strays = Strays::default();
        self.transcripts = Transcripts::default();
        self.waiting.clear();
        let Loaded { mut notes, conversations, .. } = self.lay_over(save, Places::Resume);
        notes.extend(
            self.services.plugins.restore(save.plugins.clone(), Some(&serde_json::Value::Null)),
        );
        for (place, bookmark) in conversations {
            let id = self.next_id(place.stage);
            self.install(place.conversation(id, bookmark));
            place.set_controls(&mut self.stages.entry(place.stage).or_default().controls);
        }
        notes
    }

    pub(super) fn merge(&mut self, save: &Contents) -> Vec<Diagnostic> {
        self.forget_history(Barrier::Game);
        let mut notes = self.lay_over(save, Places::Ignore).notes;
        notes.extend(self.services.plugins.restore(save.plugins.clone(), None));
        notes
    }

    fn lay_over(&mut self, save: &Contents, places: Places) -> Loaded {
        let story = self.project.story();
        let mut loaded = save.lay_over(&mut self.services.state, &mut self.strays, story, places);
        self.transcripts.extend(std::mem::take(&mut loaded.transcripts));
        if story.units.is_empty() {
            // Nothing can be told yet of what is lost, except for the conversations.
            loaded.notes.retain(|note| note.code == Code::PlaceLost);
            self.waiting.push(save.clone());
        }
        Ticket::skip_ahead(save.hash());
        self.needs_seeding = true;
        loaded
    }
}
