//! Which presses go back and forward: their buttons, the wheel, and a swipe.

use std::any::Any;

use cueline::{Director, Input, Stage};

use super::Presenter;
use crate::drag::SLIP;
use crate::math::Vec2;
use crate::{InputDevice, Presses};

/// How far across a finger moves in a swipe, in logical pixels.
const SWIPE: f32 = 60.0;

/// A finger that is down, and may yet swipe.
#[derive(Debug, Clone, Copy)]
pub(super) struct Swipe {
    /// Where it came down, in the window.
    start: Vec2,
    /// Whether its click is held back, to come when it lifts.
    owes_click: bool,
}

impl Presenter {
    /// The stage on which the player can go back, if that takes input now.
    pub(super) fn back_stage<G: Any>(
        &self,
        director: &Director<G>,
        listening: &[Stage],
    ) -> Option<Stage> {
        let stage = director.settings().back_stage;
        (director.allows_going_back() && listening.contains(&stage)).then_some(stage)
    }

    /// Takes the wheel out of `presses` where it means back or forward. Over a menu that scrolls, it
    /// still moves the selection.
    pub(super) fn wheel_back<G: Any>(
        &self,
        director: &Director<G>,
        stage: Stage,
        presses: &mut Presses,
    ) {
        let menu = self.panels.get(&stage).and_then(|panel| panel.menu_scroll_area());
        let pointer = presses.pointer.map(|pointer| self.context.to_units(pointer));
        if menu.zip(pointer).is_some_and(|(menu, point)| menu.area.contains(point)) {
            return;
        }
        if presses.wheel < 0 {
            presses.back = true;
            presses.wheel = 0;
        } else if presses.wheel > 0 && director.view(stage).is_some_and(|it| it.can_go_forward()) {
            presses.forward = true;
            presses.wheel = 0;
        }
    }

    /// Follows a finger. A swipe towards the end of the row goes back, as when turning a page.
    ///
    /// `raw` is the frame's presses before dragging took its share of them.
    pub(super) fn swipe_back<G: Any>(
        &mut self,
        director: &Director<G>,
        stage: Stage,
        raw: Finger,
        presses: &mut Presses,
    ) {
        let Some(at) = raw.at.filter(|_| presses.pointer_down) else {
            if let Some(swipe) = self.input.swipe.take().filter(|it| it.owes_click) {
                presses.pointer = Some(swipe.start);
                presses.click = !presses.pointer_down;
            }
            return;
        };
        if raw.is_new {
            // The on-screen keyboard must keep up with two thumbs, so its keys act as they are touched.
            let is_asking = director.view(stage).is_some_and(|view| view.question().is_some());
            let is_touch = self.input.device == Some(InputDevice::Touch);
            let owes_click = is_touch && !is_asking && std::mem::take(&mut presses.click);
            self.input.swipe = is_touch.then_some(Swipe { start: at, owes_click });
        }
        let Some(swipe) = &mut self.input.swipe else { return };
        let moved = at - swipe.start;
        swipe.owes_click &= moved.length() <= SLIP;
        if moved.x.abs() >= SWIPE && moved.x.abs() >= 2.0 * moved.y.abs() {
            let is_back = (moved.x > 0.0) != self.context.theme.look.is_mirrored();
            *(if is_back { &mut presses.back } else { &mut presses.forward }) = true;
            self.input.swipe = None;
        }
    }
}

/// Where the pointer is in one frame, and whether it has just come down.
#[derive(Debug, Clone, Copy)]
pub(super) struct Finger {
    pub(super) at: Option<Vec2>,
    pub(super) is_new: bool,
}

impl Presses {
    /// The input for going back or forward, if they ask for either.
    pub(super) fn back_or_forward(&self) -> Option<Input> {
        match (self.back, self.forward) {
            (true, false) if self.fast_forward => Some(Input::BackToChoice),
            (true, false) => Some(Input::Back),
            (false, true) => Some(Input::Forward),
            _ => None,
        }
    }
}
