//! The barks of a [`Dialogue`].

use std::any::Any;

use cueline::{ConversationId, Errors, Events};

use super::{Dialogue, report_problem};
use crate::barks::{self, Barks};
use crate::{Bark, BarkOutcome, BarkRules};

impl<G: Any> Dialogue<G> {
    /// Has someone say a line or play a node in passing, unless they are busy or cooling down, or
    /// too many barks are playing.
    ///
    /// # Errors
    /// The director refuses to start the node. While files are watched, that is also shown over the game.
    pub fn bark(&mut self, bark: Bark<'_>, game: &mut G) -> Result<BarkOutcome, Errors> {
        let is_in_sight = bark.by.is_none() || self.presenter.is_in_sight(None, bark.by);
        let mut mistakes = Vec::new();
        let outcome = barks::start(bark, is_in_sight, &mut self.director, game, &mut mistakes);
        mistakes.iter().for_each(|mistake| report_problem(mistake, &mut self.overlay));
        if let Some((errors, overlay)) = outcome.as_ref().err().zip(self.overlay.as_mut()) {
            errors.diagnostics().iter().for_each(|error| overlay.add(error));
        }
        outcome
    }

    /// Whether a conversation is a bark that is still playing.
    pub fn is_bark(&self, conversation: ConversationId) -> bool {
        self.director.plugin::<Barks>().is_some_and(|barks| barks.get(conversation).is_some())
    }

    /// Ends every bark, as when the scene changes. Their cooldowns start.
    pub fn stop_barks(&mut self) {
        barks::resume(&mut self.director);
        while let Some(id) = barks::of(&mut self.director).playing.last().map(|bark| bark.id) {
            barks::of(&mut self.director).end(id);
            self.director.stop(id.stage());
        }
    }

    /// The cap on barks, and how long their lines stay.
    pub fn bark_rules_mut(&mut self) -> &mut BarkRules {
        &mut barks::of(&mut self.director).rules
    }

    /// Notes which barks can be seen, and stops those that wait for an answer.
    pub(super) fn follow_barks(&mut self, events: &Events) {
        let Self { director, presenter, overlay, .. } = self;
        barks::stop_at_choices(events, director, |problem| report_problem(&problem, overlay));
        let mut playing = std::mem::take(&mut barks::of(director).playing);
        for bark in &mut playing {
            if let Some((line, _)) = director.view(bark.id.stage()).and_then(|view| view.line()) {
                bark.is_in_sight = presenter.is_in_sight(Some(line), bark.by());
            }
        }
        barks::of(director).playing = playing;
    }
}
