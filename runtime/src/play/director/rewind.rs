//! Copies of play that a search can go back to. Unlike a save, one costs nothing for the story's size.

use std::collections::BTreeMap;

use super::Director;
use crate::host::state::State;
use crate::model::controls::Stage;
use crate::play::conversation::{Bookmark, Conversation, Progress};
use crate::play::runner::Runner;
use crate::play::wording::Cast;

/// The state and the main stage, in the positions of one story.
#[derive(Debug)]
pub(crate) struct Snapshot {
    pub(crate) state: State,
    pub(crate) plugins: BTreeMap<String, serde_json::Value>,
    pub(crate) conversation: Option<(Runner, Progress)>,
}

impl<G: std::any::Any> Director<G> {
    pub(crate) fn snapshot(&self) -> Snapshot {
        let bookmark = self.core.scripted(Stage::MAIN).map(Conversation::bookmark);
        Snapshot {
            state: self.core.services.state.clone(),
            plugins: self.core.services.plugins.save().0,
            conversation: bookmark.map(|it| (it.runner, it.progress)),
        }
    }

    /// The next step shows again what was on the main stage.
    pub(crate) fn rewind(&mut self, to: &Snapshot) {
        let core = &mut self.core;
        core.stages.clear();
        (core.services.state, core.services.engines) = (to.state.clone(), Default::default());
        core.services.plugins.restore(to.plugins.clone(), Some(&serde_json::Value::Null));
        if let Some((runner, progress)) = to.conversation.clone() {
            let (id, bookmark) = (
                core.next_id(Stage::MAIN),
                Bookmark { runner, progress, previous: None, command: None },
            );
            core.install(Conversation::from_bookmark(id, bookmark, Cast::new()));
        }
    }
}
