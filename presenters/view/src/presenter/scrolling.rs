//! Which presses scroll a log, a chat, a long menu or the backlog, and so do nothing else.

use std::any::Any;
use std::time::Duration;

use cueline::{Director, Input, Stage, View};

use super::Presenter;
use crate::Presses;
use crate::drag::{Drag, Gesture, ScrollArea};
use crate::math::{Rect, Vec2};

/// A press that scrolls something, or may come to.
#[derive(Debug, Clone, Copy)]
pub(super) struct Dragging {
    target: Target,
    drag: Drag,
    /// The length that has been dragged and not scrolled, where scrolling goes by whole rows.
    owed: f32,
}

#[derive(Debug, Clone, Copy)]
enum Target {
    Messages(Stage),
    Options(Stage),
    Backlog,
}

impl Presenter {
    /// Where a target is, while it has something to scroll and takes input.
    fn scroll_area(&self, target: Target, listening: &[Stage]) -> Option<ScrollArea> {
        let panel = |stage| self.panels.get(&stage).filter(|_| listening.contains(&stage));
        match target {
            Target::Messages(stage) => panel(stage)?.scroll_area(),
            Target::Options(stage) => panel(stage)?.menu_scroll_area(),
            Target::Backlog => self.backlog.as_ref().map(|_| {
                let size = self.context.canvas.viewport().size;
                ScrollArea { area: Rect::new(0.0, 0.0, size.x, size.y), bar: None }
            }),
        }
    }

    /// Follows a press on something that scrolls. Its click is held back until it is let go, and
    /// dropped if it has moved.
    pub(super) fn drag<G: Any>(
        &mut self,
        director: &mut Director<G>,
        listening: &[Stage],
        elapsed: Duration,
        presses: &mut Presses,
    ) {
        let pointer = presses.pointer.map(|pointer| self.context.to_units(pointer));
        let pixel = self.context.to_units(Vec2::ONE).y - self.context.to_units(Vec2::ZERO).y;
        let mut dragging = self.input.dragging.take();
        let was_coasting = dragging.is_some_and(|it| matches!(it.drag, Drag::Coasting(_)));
        dragging.take_if(|it| {
            presses.click || presses.advance || self.scroll_area(it.target, listening).is_none()
        });
        if let Some(point) = pointer.filter(|_| presses.click && presses.pointer_down) {
            let own = listening.iter().flat_map(|it| [Target::Options(*it), Target::Messages(*it)]);
            dragging = [Target::Backlog].into_iter().chain(own).find_map(|target| {
                let drag = match Drag::begin(point, self.scroll_area(target, listening)?, pixel)? {
                    // A touch that stops the coasting is no tap.
                    Drag::Pressed(_) if was_coasting => Drag::Moving { y: point.y, speed: 0.0 },
                    drag => drag,
                };
                Some(Dragging { target, drag, owed: 0.0 })
            });
            presses.click = dragging.is_none();
        }
        let Some(Dragging { target, drag, mut owed }) = dragging else { return };
        let held = pointer.filter(|_| presses.pointer_down);
        let (next, gesture) = drag.step(held, elapsed.as_secs_f32(), pixel);
        match (gesture, target) {
            // A finger that leaves the surface has not tapped.
            (Some(Gesture::Tap(at)), _) if !presses.pointer_down => {
                presses.pointer = Some(self.context.to_window(at));
                presses.click = true;
            }
            (Some(Gesture::Scroll(length)), _) => {
                owed = self.scroll_target(target, owed + length, director);
                // Whatever passes under the finger is not pointed at.
                presses.pointer.take_if(|_| held.is_some());
            }
            (Some(Gesture::Seek(share)), Target::Messages(stage)) => {
                self.panels.entry(stage).or_default().scroll_to(share);
            }
            _ => {}
        }
        self.input.dragging = next.map(|drag| Dragging { target, drag, owed });
    }

    /// Scrolls by as much of `length` as the target can, and returns the rest.
    fn scroll_target<G: Any>(
        &mut self,
        target: Target,
        length: f32,
        director: &mut Director<G>,
    ) -> f32 {
        let look = &self.context.theme.look;
        let row = look.menu.size * look.text.line_height;
        match target {
            Target::Messages(stage) => {
                self.panels.entry(stage).or_default().scroll_by(length);
                0.0
            }
            Target::Backlog => {
                self.backlog.as_mut().map_or(0.0, |open| open.view.scroll_by(length, row))
            }
            Target::Options(_) if length.abs() < row => length,
            // A list shows its selection, so it is scrolled by selecting what is out of view.
            Target::Options(stage) => {
                let in_view = self.panels.get(&stage).and_then(|panel| panel.options_in_view());
                let menu = director.view(stage).and_then(View::menu);
                let next = menu.zip(in_view).and_then(|((menu, _), in_view)| {
                    let rows = menu.options.iter().enumerate().filter(|(_, it)| it.enabled);
                    let mut rows = rows.map(|(row, _)| row);
                    if length > 0.0 {
                        rows.find(|row| *row >= in_view.end)
                    } else {
                        rows.rfind(|row| *row < in_view.start)
                    }
                });
                next.into_iter().for_each(|row| director.input(stage, Input::Select(row)));
                0.0
            }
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
