//! What the player's presses mean to each conversation.

use std::any::Any;
use std::time::Duration;

use cueline::{AutoAdvance, Backlog, Director, Input, Phase, Stage, View};

use super::Presenter;
use crate::backlog::BacklogView;
use crate::input::{Presses, type_into};
use crate::math::Vec2;

/// What lasts from one frame's presses to the next.
pub(super) struct InputState {
    pub(super) is_used: bool,
    pub(super) skip_hold: Duration,
    skip: Hold,
    /// Where the pointer was. A pointer that rests over a menu does not undo a selection by key.
    pointer: Option<Vec2>,
    /// The stages that the held key is fast-forwarding, and those that the backlog has paused.
    /// The game may set these controls too, so only those that were set here are reset.
    fast_forwarded: Vec<Stage>,
    paused: Vec<Stage>,
    /// The stages that take input in this frame. It is kept so that a frame allocates nothing.
    listening: Vec<Stage>,
}

/// The state of a button that acts once it has been held for a while.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Hold {
    Released,
    For(Duration),
    /// It has acted, and must be let go before it acts again.
    Spent,
}

impl Default for InputState {
    fn default() -> Self {
        let (pointer, fast_forwarded, paused, listening) = Default::default();
        Self {
            is_used: false,
            skip_hold: Duration::from_millis(400),
            skip: Hold::Released,
            pointer,
            fast_forwarded,
            paused,
            listening,
        }
    }
}

impl InputState {
    /// How much of its time the skip button has been held for, while it is.
    pub(super) fn skip_progress(&self) -> Option<f32> {
        if let Hold::For(held) = self.skip {
            Some(held.div_duration_f32(self.skip_hold))
        } else {
            None
        }
    }

    /// Returns whether the skip button has just been held for long enough.
    fn hold_skip(&mut self, is_down: bool, elapsed: Duration) -> bool {
        let held = match self.skip {
            Hold::Released => Some(Duration::ZERO),
            Hold::For(held) => Some(held.saturating_add(elapsed)),
            Hold::Spent => None,
        };
        self.skip = if is_down {
            held.filter(|held| *held < self.skip_hold).map_or(Hold::Spent, Hold::For)
        } else {
            Hold::Released
        };
        held.is_some() && self.skip == Hold::Spent
    }
}

impl Presenter {
    pub(super) fn press<G: Any>(
        &mut self,
        director: &mut Director<G>,
        elapsed: Duration,
        presses: &Presses,
    ) {
        let mut listening = std::mem::take(&mut self.input.listening);
        listening.clear();
        listening.extend(
            director
                .views()
                .filter(|view| view.controls().takes_input() && view.controls().is_visible())
                .map(|view| view.id().stage()),
        );
        let skips = self.input.hold_skip(presses.skip, elapsed);
        self.input.is_used = self.press_backlog(director, &listening, presses);
        for stage in listening.iter().copied().take(if self.input.is_used { 0 } else { usize::MAX })
        {
            let controls = director.controls_mut(stage);
            if presses.fast_forward && !std::mem::replace(&mut controls.fast_forward, true) {
                self.input.fast_forwarded.push(stage);
            }
            if presses.auto {
                controls.auto_advance = if controls.auto_advance == AutoAdvance::Off {
                    AutoAdvance::WhenFinished
                } else {
                    AutoAdvance::Off
                };
            }
            let inputs = director
                .view(stage)
                .map(|view| self.interpret(view, presses, skips))
                .unwrap_or_default();
            inputs.into_iter().flatten().for_each(|input| director.input(stage, input));
        }
        if !presses.fast_forward {
            self.input
                .fast_forwarded
                .drain(..)
                .for_each(|stage| director.controls_mut(stage).fast_forward = false);
        }
        self.input.pointer = presses.pointer;
        self.input.listening = listening;
    }

    /// Opens, scrolls or closes the backlog. Returns whether that took the presses.
    fn press_backlog<G: Any>(
        &mut self,
        director: &mut Director<G>,
        listening: &[Stage],
        presses: &Presses,
    ) -> bool {
        let has_backlog = director.plugin::<Backlog>().is_some();
        match &mut self.backlog_view {
            None if presses.backlog && has_backlog && !listening.is_empty() => {
                self.backlog_view = Some(BacklogView::default());
                listening.iter().for_each(|stage| director.controls_mut(*stage).paused = true);
                self.input.paused.extend(listening);
            }
            None => return false,
            Some(_) if presses.backlog || presses.advance || presses.click || !has_backlog => {
                self.backlog_view = None;
                self.input
                    .paused
                    .drain(..)
                    .for_each(|stage| director.controls_mut(stage).paused = false);
            }
            Some(backlog_view) => backlog_view.scroll(presses.moved),
        }
        true
    }

    /// What `presses` mean to one conversation: a move of the selection, and at most one transition.
    fn interpret(&mut self, view: View<'_>, presses: &Presses, skips: bool) -> [Option<Input>; 2] {
        let pointer = presses.pointer.map(|pointer| pointer / self.context.zoom);
        let has_moved = self.input.pointer.is_some() && presses.pointer != self.input.pointer;
        let panel = self.panels.entry(view.id().stage()).or_default();
        // A conversation that has yet to show anything was started by this very press.
        self.input.is_used |=
            presses.is_any() && (view.phase() != Phase::Busy || view.line().is_some());
        match (view.menu(), view.question()) {
            (Some((menu, _)), _) => {
                let pointed = pointer
                    .and_then(|pointer| panel.row_at(pointer))
                    .filter(|row| menu.options.get(*row).is_some_and(|it| it.enabled));
                let pointed = pointed.filter(|_| has_moved || presses.click);
                let confirms = presses.advance || (presses.click && pointed.is_some());
                [
                    (presses.moved != 0)
                        .then_some(Input::Move(presses.moved))
                        .or(pointed.map(Input::Select)),
                    confirms.then_some(Input::Advance),
                ]
            }
            (_, Some(question)) => {
                let answer = panel.typed.get_or_insert_with(|| question.current.clone());
                // A gamepad cannot type, but it can accept what is there.
                let is_submitted = type_into(answer, &presses.typed)
                    || (presses.advance && presses.typed.is_empty());
                [None, is_submitted.then(|| Input::Answer(answer.clone()))]
            }
            _ if view.phase() == Phase::Busy => [None, None],
            _ if skips => [None, Some(Input::Skip)],
            _ => [None, (presses.advance || presses.click).then_some(Input::Advance)],
        }
    }
}
