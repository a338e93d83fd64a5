//! Opening and closing the backlog, and pausing the conversations that it covers.

use std::any::Any;

use cueline::{Backlog, ConversationId, Director};

use super::Presenter;
use crate::backlog::BacklogView;
use crate::{BacklogPiece, Canvas, Presses};

pub(super) struct OpenBacklog {
    pub(super) view: BacklogView,
    /// The conversations that it has paused.
    covered: Vec<ConversationId>,
    /// The director's count of restores when it opened.
    restores: u64,
}

impl Presenter {
    /// Opens the backlog, whether or not a conversation is playing. Returns false, and does
    /// nothing, if the director has no [`Backlog`] plugin.
    pub fn open_backlog<G: Any>(&mut self, director: &mut Director<G>) -> bool {
        self.follow_backlog(director);
        if self.backlog.is_none() && director.plugin::<Backlog>().is_some() {
            let (view, covered) = Default::default();
            self.backlog = Some(OpenBacklog { view, covered, restores: director.restores() });
            self.follow_backlog(director);
        }
        self.backlog.is_some()
    }

    /// Closes the backlog. It also closes when a conversation under it stops, and when a save is restored.
    pub fn close_backlog<G: Any>(&mut self, director: &mut Director<G>) {
        for id in self.backlog.take().into_iter().flat_map(|open| open.covered) {
            director.controls_mut(id.stage()).covered = false;
        }
    }

    /// Whether the backlog is open. Conversations with the focus are [covered](cueline::Controls::covered) meanwhile.
    pub fn is_backlog_open(&self) -> bool {
        self.backlog.is_some()
    }

    /// Has the game paint the backlog. Opening, scrolling and pausing stay as they are.
    pub fn replace_backlog(
        &mut self,
        paint: impl FnMut(&mut BacklogPiece<'_>, &mut Canvas) + 'static,
    ) {
        self.backlog_painter = Some(Box::new(paint));
    }

    /// Closes the backlog if what it was opened over is gone, and otherwise covers each focused conversation.
    pub(crate) fn follow_backlog<G: Any>(&mut self, director: &mut Director<G>) {
        let Some(open) = &mut self.backlog else { return };
        let plays =
            |id: &ConversationId| director.view(id.stage()).is_some_and(|it| it.id() == *id);
        if open.restores != director.restores()
            || director.plugin::<Backlog>().is_none()
            || !open.covered.iter().all(plays)
        {
            return self.close_backlog(director);
        }
        for view in director.views().filter(|view| view.controls().focused) {
            if !open.covered.contains(&view.id()) {
                open.covered.push(view.id());
            }
        }
        open.covered.iter().for_each(|id| director.controls_mut(id.stage()).covered = true);
    }

    /// Opens, scrolls or closes the backlog. Returns whether that took the presses.
    pub(super) fn press_backlog<G: Any>(
        &mut self,
        director: &mut Director<G>,
        is_listening: bool,
        presses: &Presses,
    ) -> bool {
        match &mut self.backlog {
            None => return presses.backlog && is_listening && self.open_backlog(director),
            Some(_) if presses.backlog || presses.advance || presses.click => {
                self.close_backlog(director);
            }
            Some(open) => open.view.scroll(presses.moved),
        }
        true
    }
}
