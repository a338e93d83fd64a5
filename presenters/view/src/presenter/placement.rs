//! Where a presenter is in the window, and what the pointer is over there.

use cueline::Line;

use super::{Outdated, Presenter};
use crate::math::{Rect, Vec2};
use crate::{Surface, Viewport, Who};

impl Presenter {
    /// Says how large the window is. What is on screen is laid out again, and keeps its place.
    pub fn set_window(&mut self, window: Viewport) {
        self.move_to(window, self.surface);
    }

    /// Shows dialogue on a surface, or with `None` over the whole window. Call it whenever the
    /// surface moves; the same surface again costs nothing.
    pub fn set_surface(&mut self, surface: Option<Surface>) {
        self.move_to(self.window, surface);
    }

    fn move_to(&mut self, window: Viewport, surface: Option<Surface>) {
        if (self.window, self.surface) != (window, surface) {
            let before = self.context.canvas.viewport();
            self.window = window;
            self.surface = surface;
            self.fit();
            if self.context.canvas.viewport() != before {
                self.invalidate(Outdated::Layout);
            }
        }
    }

    /// Scales the theme to the surface.
    pub(super) fn fit(&mut self) {
        let Self { window, surface, context, .. } = self;
        let whole = Rect::new(0.0, 0.0, window.size.x, window.size.y);
        context.fit_window(surface.map_or(*window, |surface| surface.viewport(*window)));
        context.shown_in = surface.map_or(whole, |surface| surface.area(*window));
        context.canvas.has_surface = surface.is_some();
    }

    pub(crate) fn window(&self) -> Viewport {
        self.window
    }

    /// The rectangle of the window that the canvas covers, in logical pixels.
    pub fn shown_in(&self) -> Rect {
        self.context.shown_in
    }

    /// Where the pointer was at the last update, in the theme's units. `None` if it was off the surface.
    pub fn pointer(&self) -> Option<Vec2> {
        self.input.pointer.map(|pointer| self.context.to_units(pointer))
    }

    /// The id of the `[link=ID]` span that the pointer is over, in a line, an option, a label or a part.
    pub fn hovered_link(&self) -> Option<&str> {
        self.context.canvas.hovered_link.as_deref()
    }

    /// The id of the `[link=ID]` span that was clicked or tapped in the last update. That click does nothing else.
    pub fn clicked_link(&self) -> Option<&str> {
        self.input.clicked_link.as_deref()
    }

    /// Whether a line's speaker, or else `otherwise`, is in the scene and on the surface.
    pub(crate) fn is_in_sight(&self, line: Option<&Line>, otherwise: Option<Who<'_>>) -> bool {
        let anchor = self.context.anchor_of(line.and_then(Line::speaker), otherwise);
        anchor.is_some_and(|anchor| self.context.is_in_sight(anchor))
    }
}
