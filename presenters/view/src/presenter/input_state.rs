//! What the player's presses mean to each conversation.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use cueline::{AutoAdvance, Director, Input, Phase, Stage, View};

use super::Presenter;
use super::going_back::{Finger, Swipe};
use super::scrolling::Dragging;
use crate::input::{InputDevice, Presses, Scrolling};
use crate::math::Vec2;

/// What lasts from one frame's presses to the next.
pub(super) struct InputState {
    pub(super) is_used: bool,
    pub(super) skip_hold: Duration,
    skip: Hold,
    /// What the player last used.
    pub(super) device: Option<InputDevice>,
    pub(super) scrolling: Scrolling,
    /// Where the pointer was. A pointer that rests over a menu does not undo a selection by key.
    pub(super) pointer: Option<Vec2>,
    pub(super) clicked_link: Option<Arc<str>>,
    pub(super) dragging: Option<Dragging>,
    pub(super) swipe: Option<Swipe>,
    /// The stages that the held key is fast-forwarding. The game may set that control too, so only
    /// those that were set here are reset.
    fast_forwarded: Vec<Stage>,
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
        let (pointer, clicked_link, fast_forwarded, listening) = Default::default();
        Self {
            is_used: false,
            skip_hold: Duration::from_millis(400),
            skip: Hold::Released,
            device: None,
            scrolling: Scrolling::default(),
            pointer,
            clicked_link,
            dragging: None,
            swipe: None,
            fast_forwarded,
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
    /// `presses`, with the distance that was scrolled as whole rows of the wheel.
    pub(crate) fn count_scrolling(&mut self, presses: &Presses) -> Presses {
        let mut presses = presses.clone();
        self.input.scrolling.count(&mut presses);
        presses
    }

    pub(super) fn press<G: Any>(
        &mut self,
        director: &mut Director<G>,
        elapsed: Duration,
        presses: &Presses,
    ) {
        let presses = self.count_scrolling(presses);
        self.input.scrolling.elapse(elapsed);
        self.input.device = presses.device.or(self.input.device);
        let pointer = presses.pointer.filter(|pointer| self.is_on_surface(*pointer));
        let is_outside = presses.pointer != pointer;
        let mut presses = Presses {
            pointer,
            click: presses.click && !is_outside,
            wheel: if is_outside { 0 } else { presses.wheel },
            ..presses
        };
        let mut listening = std::mem::take(&mut self.input.listening);
        listening.clear();
        listening.extend(
            director
                .views()
                .filter(|view| view.controls().takes_input() && view.controls().is_visible())
                .map(|view| view.id().stage()),
        );
        let has_scrolled = self.scroll_by_wheel(&listening, &presses);
        let back_stage = self.back_stage(director, &listening);
        if let Some(stage) = back_stage.filter(|_| !has_scrolled) {
            self.wheel_back(director, stage, &mut presses);
        }
        let wheel = std::mem::take(&mut presses.wheel);
        presses.moved = presses.moved.saturating_add(if has_scrolled { 0 } else { wheel });
        let finger = Finger { at: presses.pointer, is_new: presses.click };
        self.drag(director, &listening, elapsed, &mut presses);
        match back_stage {
            Some(stage) => self.swipe_back(director, stage, finger, &mut presses),
            None => self.input.swipe = None,
        }
        self.point_at_links(&mut presses);
        let presses = &presses;
        let skips = self.input.hold_skip(presses.skip, elapsed);
        self.input.is_used = self.press_backlog(director, !listening.is_empty(), presses);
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
            if let Some(input) = presses.back_or_forward().filter(|_| back_stage == Some(stage)) {
                director.input(stage, input);
                self.input.is_used = true;
                continue;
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
        let is_dragging =
            presses.pointer_down && (self.input.dragging.is_some() || self.input.swipe.is_some());
        self.input.is_used |= self.input.clicked_link.is_some() || has_scrolled || is_dragging;
        self.input.pointer = presses.pointer;
        self.input.listening = listening;
    }

    fn is_on_surface(&self, point: Vec2) -> bool {
        self.surface.is_none() || self.context.shown_in.contains(point)
    }

    /// Finds the link under the pointer, and takes a click on it out of `presses`. A click on an
    /// option chooses that, whatever links are in it.
    fn point_at_links(&mut self, presses: &mut Presses) {
        let pointer = presses.pointer.map(|pointer| self.context.to_units(pointer));
        let hovered = pointer.and_then(|pointer| self.context.canvas.find_link(pointer)).cloned();
        let is_on_option = || {
            let is_hit = |pointer| self.panels.values().any(|it| it.row_at(pointer).is_some());
            self.backlog.is_none() && pointer.is_some_and(is_hit)
        };
        self.input.clicked_link = hovered.clone().filter(|_| presses.click && !is_on_option());
        presses.click &= self.input.clicked_link.is_none();
        self.context.canvas.hovered_link = hovered;
    }

    /// What `presses` mean to one conversation: a move of the selection, and at most one transition.
    fn interpret(&mut self, view: View<'_>, presses: &Presses, skips: bool) -> [Option<Input>; 2] {
        let pointer = presses.pointer.map(|pointer| self.context.to_units(pointer));
        let has_moved = self.input.pointer.is_some() && presses.pointer != self.input.pointer;
        // A conversation that has yet to show anything was started by this very press.
        self.input.is_used |=
            presses.is_any() && (view.phase() != Phase::Busy || view.line().is_some());
        // Scrolling says nothing, so to a player who listens these keys would seem dead.
        if !self.preferences.self_voicing && self.scroll_by_keys(view, presses) {
            return [None, None];
        }
        let panel = self.panels.entry(view.id().stage()).or_default();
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
            (_, Some(question)) => [None, self.answer(view, question, presses).map(Input::Answer)],
            _ if skips && view.blocking_command().is_some() => [None, Some(Input::Skip)],
            _ if view.phase() == Phase::Busy => [None, None],
            _ if skips => [None, Some(Input::Skip)],
            _ => [None, (presses.advance || presses.click).then_some(Input::Advance)],
        }
    }
}
