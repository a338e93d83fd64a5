//! What all the panels of a presenter have in common, and which shape each line gets.

use cueline::{Line, Stage};

use super::Replacements;
use crate::actors::Actors;
use crate::canvas::{Canvas, Viewport};
use crate::math::vec2;
use crate::theme::{Layout, Theme};

/// What a line is shown in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// A box at an edge of the screen.
    #[default]
    Box,
    /// A bubble over its speaker.
    Bubble,
}

impl Shape {
    /// In a mixed layout a narrator goes in the box, a line's `view` comes next, and any other
    /// speaker who `is_present` in the scene has a bubble.
    pub(crate) fn of(line: &Line, stage: Stage, theme: &Theme, is_present: bool) -> Self {
        match (theme.styled(theme.style_of(line, stage)).screen.layout, line.view()) {
            (Layout::Box, _) => Self::Box,
            (Layout::Bubble, _) => Self::Bubble,
            (Layout::Mixed, view) if line.speaker().is_none() || view == Some("box") => Self::Box,
            (Layout::Mixed, view) if view == Some("bubble") || is_present => Self::Bubble,
            (Layout::Mixed, _) => Self::Box,
        }
    }
}

/// The game's own rule for the shape of a line. `None` leaves a line to the theme.
pub(crate) type Router = Box<dyn Fn(&Line) -> Option<Shape>>;

/// What all the panels of a presenter share.
#[derive(Default)]
pub(crate) struct PanelContext {
    pub(crate) theme: Theme,
    pub(crate) canvas: Canvas,
    pub(crate) actors: Actors,
    pub(crate) router: Option<Router>,
    pub(crate) replacements: Replacements,
    /// The window's logical pixels to one of the theme's units.
    pub(crate) zoom: f32,
}

impl PanelContext {
    pub(crate) fn apply_theme(&mut self, theme: Theme) {
        self.canvas.is_pixel_art = theme.look.screen.pixel_art;
        self.canvas.typesetter.sprite_folder.clone_from(&theme.look.font.sprites);
        self.theme = theme;
    }

    /// Scales the theme's design size to a window.
    pub(crate) fn fit_window(&mut self, window: Viewport) {
        let (screen, dpi) = (&self.theme.look.screen, window.scale.max(0.01));
        let fitting = (window.size / vec2(screen.design_width, screen.design_height)).min_element();
        let zoom = fitting.max(screen.least_scale).max(0.05);
        // Pixel art has a whole number of the screen's pixels to each of its own.
        self.zoom = if screen.pixel_art { (zoom * dpi).floor().max(1.0) / dpi } else { zoom };
        self.canvas.set_viewport(window.zoomed(self.zoom));
    }

    pub(super) fn route(&self, line: &Line, stage: Stage) -> Shape {
        let own = self.router.as_ref().and_then(|route| route(line));
        own.unwrap_or_else(|| {
            Shape::of(line, stage, &self.theme, self.actors.is_present(line.speaker()))
        })
    }
}
