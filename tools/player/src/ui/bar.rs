//! The buttons over the story, and a passing message.

use cueline_presenters::cueline_view::math::{Rect, Vec2, vec2};
use cueline_presenters::cueline_view::{Align, TextStyle};

use super::{FINGER, Painter, faded};
use crate::screens::Action;

#[derive(Debug)]
pub(crate) struct BarButton {
    pub(crate) text: String,
    /// `None` while it would do nothing.
    pub(crate) action: Option<Action>,
    /// Whether what it switches is on.
    pub(crate) is_on: bool,
}

impl Painter<'_, '_> {
    /// Paints buttons along the top edge, from the far corner, and on further rows if they need them.
    /// Returns the height that they take, in the theme's units.
    pub(crate) fn bar(&mut self, buttons: &[BarButton], pointer: Option<Vec2>) -> f32 {
        // Pixel fonts are sharp at one size only, and those are small already.
        let size = if self.style.size > 13.0 { self.style.size * 0.8 } else { self.style.size };
        let (style, screen) = (TextStyle { size, ..self.style }, self.screen());
        let (gap, height) = (size * 0.3, (size * 1.8).max(FINGER / self.zoom * 0.85));
        let mut corner = vec2(screen.w - gap, gap);
        for button in buttons.iter().rev() {
            let width = self.measure(&button.text, &style).x + size * 1.5;
            if corner.x - width < 0.0 && corner.x < screen.w - gap {
                corner = vec2(screen.w - gap, corner.y + height + gap);
            }
            let area = self.mirrored(Rect::new(corner.x - width, corner.y, width, height), screen);
            corner.x -= width + gap;
            let is_pointed = pointer.is_some_and(|it| area.contains(it / self.zoom));
            let (plate, color) = match button.action {
                None => (faded(self.palette.background, 0.6), self.palette.disabled),
                _ if button.is_on => (self.palette.highlight, self.palette.selected),
                _ => (faded(self.palette.background, 0.85), style.color),
            };
            self.canvas.fill(area, self.radius(), plate);
            if is_pointed && button.action.is_some() {
                self.canvas.stroke(area, self.radius(), size / 12.0, self.palette.accent);
            }
            self.text(&button.text, TextStyle { color, ..style }, area, Align::Center);
            // A press between two buttons, or on one that is off, must not advance the story.
            self.target(&button.text, area.expanded(Vec2::splat(gap)), None, button.action.clone());
        }
        corner.y + height + gap
    }

    pub(crate) fn toast(&mut self, text: &str) {
        let (screen, em) = (self.screen(), self.style.size);
        let style = TextStyle { color: self.palette.selected, ..self.style };
        let width = (self.measure(text, &style).x + em).min(screen.w - 3.0 * em);
        let height = self.height(text, style, width);
        let area =
            Rect::new((screen.w - width) / 2.0, (3.5 * em).min(screen.h / 4.0), width, height);
        self.canvas.fill(area.expanded(em * vec2(0.7, 0.4)), self.radius(), self.palette.highlight);
        self.text(text, style, area, Align::Center);
    }
}
