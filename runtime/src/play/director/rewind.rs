//! Going back to where play was, for a search. Unlike a save, none of it costs anything for the
//! story's size. The search keeps the variables and counts itself.

use std::collections::BTreeMap;

use super::Director;
use crate::base::diagnostic::Errors;
use crate::base::value::{Name, Value};
use crate::host::state::State;
use crate::model::controls::Stage;
use crate::play::conversation::{Bookmark, Conversation, Progress};
use crate::play::runner::Runner;
use crate::play::wording::Cast;

/// The random generator and the main stage, in the positions of one story.
#[derive(Debug)]
pub(crate) struct Snapshot {
    pub(crate) rng: u64,
    pub(crate) conversation: Option<(Runner, Progress)>,
}

/// What plugins and foreign logic keep beside the variables.
#[derive(Debug, PartialEq)]
pub(crate) struct ForeignState {
    tables: BTreeMap<Name, Value>,
    plugins: BTreeMap<String, serde_json::Value>,
}

impl Director {
    pub(crate) fn state(&mut self) -> &mut State {
        &mut self.core.services.state
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        let bookmark = self.view(Stage::MAIN).map(|view| view.conversation.bookmark());
        Snapshot {
            rng: self.core.services.state.rng.get_seed(),
            conversation: bookmark.map(|it| (it.runner, it.progress)),
        }
    }

    /// The next step shows again what was on the main stage.
    pub(crate) fn rewind(&mut self, to: &Snapshot) {
        self.set_seed(to.rng);
        let core = &mut self.core;
        core.stages.clear();
        if let Some((runner, progress)) = to.conversation.clone() {
            let (id, bookmark) = (
                core.next_id(Stage::MAIN),
                Bookmark { runner, progress, previous: None, command: None },
            );
            core.install(Conversation::from_bookmark(id, bookmark, Cast::new()));
        }
    }

    pub(crate) fn foreign_state(&self) -> ForeignState {
        let services = &self.core.services;
        ForeignState { tables: services.state.tables.clone(), plugins: services.plugins.save().0 }
    }

    pub(crate) fn set_foreign_state(&mut self, to: &ForeignState) {
        let services = &mut self.core.services;
        services.state.tables.clone_from(&to.tables);
        services.engines = Default::default();
        services.plugins.restore(to.plugins.clone(), Some(&serde_json::Value::Null));
    }

    /// Starts a conversation in a state that has its defaults already, and checks what it needs of
    /// the game only if `is_first`. Both of those take time for the story's size.
    pub(crate) fn play_seeded(&mut self, start: &str, is_first: bool) -> Result<(), Errors> {
        let (story, id) = (self.core.project.shared_story(), self.core.next_id(Stage::MAIN));
        let start = story.start(start)?;
        if is_first {
            Errors::among(self.core.host(&mut ()).of(id).unmet_needs(start))?;
        }
        self.core.install(Conversation::new(id, Runner::new(start), Cast::new()));
        Ok(())
    }
}
