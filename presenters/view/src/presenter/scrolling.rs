//! Which presses scroll a log or a chat, and so do nothing else.

use std::time::Duration;

use cueline::{Stage, View};

use super::Presenter;
use crate::Presses;
use crate::drag::{Drag, Gesture};
use crate::math::Vec2;

impl Presenter {
    /// Follows a press on the messages of a `listening` stage that has more of them than fit. Its
    /// click is held back until it is let go, and dropped if it has moved.
    pub(super) fn drag(&mut self, listening: &[Stage], elapsed: Duration, presses: &mut Presses) {
        let Self { input, panels, context, .. } = self;
        let pointer = presses.pointer.map(|pointer| context.to_units(pointer));
        let pixel = context.to_units(Vec2::ONE).y - context.to_units(Vec2::ZERO).y;
        let was_coasting = matches!(input.drag, Some((_, Drag::Coasting(_))));
        input
            .drag
            .take_if(|(stage, _)| presses.click || presses.advance || !listening.contains(stage));
        if let Some(point) = pointer.filter(|_| presses.click && presses.pointer_down) {
            input.drag = listening.iter().find_map(|stage| {
                let drag = Drag::begin(point, panels.get(stage)?.scroll_area()?, pixel)?;
                // A touch that stops the coasting is no tap.
                let stops = was_coasting && matches!(drag, Drag::Pressed(_));
                Some((*stage, if stops { Drag::Moving { y: point.y, speed: 0.0 } } else { drag }))
            });
            presses.click = input.drag.is_none();
        }
        let Some((stage, drag)) = input.drag else { return };
        let held = pointer.filter(|_| presses.pointer_down);
        let (next, gesture) = drag.step(held, elapsed.as_secs_f32(), pixel);
        input.drag = next.map(|drag| (stage, drag));
        match (gesture, panels.get_mut(&stage)) {
            // A finger that leaves the surface has not tapped.
            (Some(Gesture::Tap(at)), _) if !presses.pointer_down => {
                presses.pointer = Some(context.to_window(at));
                presses.click = true;
            }
            (Some(Gesture::Scroll(length)), Some(panel)) => panel.scroll_by(length),
            (Some(Gesture::Seek(share)), Some(panel)) => panel.scroll_to(share),
            _ => {}
        }
    }

    /// Has the wheel scroll the messages that the pointer is over. Returns whether it did.
    pub(super) fn scroll_by_wheel(&mut self, listening: &[Stage], presses: &Presses) -> bool {
        let Some(pointer) = presses.pointer.filter(|_| presses.wheel != 0) else { return false };
        let point = self.context.to_units(pointer);
        let mut panels = self.panels.iter_mut().filter(|(stage, _)| listening.contains(stage));
        let Some((_, panel)) = panels.find(|(_, panel)| panel.is_over_messages(point)) else {
            return false;
        };
        panel.scroll_steps(presses.wheel, &self.context);
        true
    }

    /// Has the keys scroll a log or a chat, or bring it back to its newest line. Returns whether
    /// that took the presses.
    pub(super) fn scroll_by_keys(&mut self, view: View<'_>, presses: &Presses) -> bool {
        let Some(panel) = self.panels.get_mut(&view.id().stage()) else { return false };
        if panel.scroll_area().is_none() || view.question().is_some() {
            return false;
        }
        // Above a menu's first option come the messages.
        let leaves_menu = view.menu().is_none_or(|(menu, selected)| {
            presses.moved < 0 && menu.options.iter().take(selected).all(|option| !option.enabled)
        });
        if presses.moved != 0 && (leaves_menu || panel.is_scrolled_back()) {
            panel.scroll_steps(presses.moved, &self.context);
            return true;
        }
        // A menu is in view however far the messages are scrolled, and a line may not be.
        let returns = (presses.advance || presses.click) && view.menu().is_none();
        if returns && panel.is_scrolled_back() {
            panel.scroll_to_newest();
            return true;
        }
        false
    }
}
