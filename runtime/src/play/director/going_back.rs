//! Which conversation the player can go back in, and making its past final.

use std::any::Any;

use super::Director;
use super::core::Core;
use crate::model::barrier::Barrier;
use crate::play::conversation::History;

/// Going back.
impl<G: Any> Director<G> {
    /// Whether the [settings](crate::Settings::back_limit) or the manifest let the player go back.
    pub fn allows_going_back(&self) -> bool {
        self.core.back_limit() > 0
    }

    /// Makes all that has been played final: the player can go neither back nor forward from here.
    ///
    /// Call it when the game does something lasting because of what dialogue said or set.
    pub fn forget_history(&mut self) {
        self.core.forget_history(Barrier::Game);
    }
}

impl Core {
    fn back_limit(&self) -> usize {
        self.settings.back_limit.unwrap_or(self.project.story().going_back.limit)
    }

    pub(super) fn forget_history(&mut self, barrier: Barrier) {
        self.services.journal.cut(barrier);
        self.transcripts.prune(&self.services.journal);
        self.conversations().for_each(|it| it.history = History::default());
    }

    /// Has the journal keep what the conversation on the player's stage does in this update.
    pub(super) fn open_journal(&mut self) {
        let limit = self.back_limit();
        let playing = (limit > 0).then(|| self.scripted(self.settings.back_stage));
        let playing = playing.flatten().map(|it| it.id);
        if self.services.journal.follow(playing, limit) {
            self.forget_history(Barrier::Start);
        }
    }

    pub(super) fn close_journal(&mut self) {
        let journal = &mut self.services.journal;
        if std::mem::take(&mut journal.is_open) {
            let playing = self.stages.values_mut().filter_map(|slot| slot.conversation.as_mut());
            playing.for_each(|it| it.history.prune(journal));
            self.transcripts.prune(journal);
        }
    }
}
