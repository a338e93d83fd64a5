//! What all the panels of a presenter have in common, and which shape each line gets.

use cueline::{Line, Speaker, Stage};

use super::{BlockCache, Measurers, Replacements};
use crate::actors::{Actors, Anchor, Who};
use crate::canvas::{Canvas, Viewport};
use crate::math::{Rect, Vec2, vec2};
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
    /// A column or a page in which lines gather.
    Log,
    /// Messages that gather on two sides, as on a phone.
    Chat,
}

impl Shape {
    /// Any line may ask for the log or the chat, and one that would be there for a box or a bubble.
    /// In a mixed layout a narrator goes in the box, a line's `view` comes next, and any other
    /// speaker who `is_present` in the scene has a bubble.
    pub(crate) fn of(line: &Line, stage: Stage, theme: &Theme, is_present: bool) -> Self {
        match (theme.styled(theme.style_of(line, stage)).screen.layout, asked_view(line)) {
            (_, Some("log")) => Self::Log,
            (_, Some("chat")) => Self::Chat,
            (Layout::Log | Layout::Chat, Some("box")) => Self::Box,
            (Layout::Log | Layout::Chat, Some("bubble")) => Self::Bubble,
            (Layout::Log, _) => Self::Log,
            (Layout::Chat, _) => Self::Chat,
            (Layout::Box, _) => Self::Box,
            (Layout::Bubble, _) => Self::Bubble,
            (Layout::Mixed, view) if line.speaker().is_none() || view == Some("box") => Self::Box,
            (Layout::Mixed, view) if view == Some("bubble") || is_present => Self::Bubble,
            (Layout::Mixed, _) => Self::Box,
        }
    }

    /// Whether lines gather in it.
    pub(crate) fn is_column(self) -> bool {
        matches!(self, Self::Log | Self::Chat)
    }

    /// The name of the transcript that keeps a line of this shape: its `#thread:`, or else the theme's.
    pub(crate) fn thread<'a>(
        self,
        line: &'a Line,
        stage: Stage,
        theme: &'a Theme,
    ) -> Option<&'a str> {
        let by_theme = || theme.styled(theme.style_of(line, stage)).column(self).thread;
        self.is_column().then(|| line.meta().text("thread").unwrap_or_else(by_theme))
    }
}

/// A line's `view`. A graph has no such hint, and asks for the log or the chat in a custom field.
fn asked_view(line: &Line) -> Option<&str> {
    line.view().or_else(|| line.meta().text("view").filter(|view| ["log", "chat"].contains(view)))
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
    pub(crate) measurers: Measurers,
    pub(crate) blocks: BlockCache,
    /// The part of the window that the canvas covers, in logical pixels.
    pub(crate) shown_in: Rect,
    /// The height at the top of the screen that a log or a chat leaves clear, in the theme's units.
    pub(crate) top_bar: f32,
}

impl PanelContext {
    pub(crate) fn apply_theme(&mut self, theme: Theme) {
        self.canvas.is_pixel_art = theme.look.screen.pixel_art;
        self.canvas.typesetter.apply_theme(&theme.look);
        self.theme = theme;
    }

    /// Scales the theme's design size to a window, or to a surface.
    pub(crate) fn fit_window(&mut self, window: Viewport) {
        let (screen, dpi) = (&self.theme.look.screen, window.scale.max(0.01));
        let fitting = (window.size / vec2(screen.design_width, screen.design_height)).min_element();
        let zoom = fitting.max(screen.least_scale).max(0.05);
        // Pixel art has a whole number of the screen's pixels to each of its own.
        let zoom = if screen.pixel_art { (zoom * dpi).floor().max(1.0) / dpi } else { zoom };
        self.canvas.set_viewport(window.zoomed(zoom));
    }

    /// The window's logical pixels to one of the theme's units.
    fn zoom(&self) -> Vec2 {
        self.shown_in.size().max(Vec2::ONE) / self.canvas.viewport().size
    }

    /// A point of the window, in the theme's units.
    pub(crate) fn to_units(&self, point: Vec2) -> Vec2 {
        (point - self.shown_in.point()) / self.zoom()
    }

    /// A point in the theme's units, in the window's.
    pub(crate) fn to_window(&self, point: Vec2) -> Vec2 {
        point * self.zoom() + self.shown_in.point()
    }

    /// Where a speaker is or last was, in the theme's units. For one who was never placed, it is where `otherwise` is.
    pub(crate) fn anchor_of(
        &self,
        speaker: Option<&Speaker>,
        otherwise: Option<Who<'_>>,
    ) -> Option<Anchor> {
        let anchor = self.actors.of(speaker).or_else(|| self.actors.find(otherwise?))?;
        // Rounding keeps a scale that is meant to be whole from blurring text.
        let scale = ((anchor.scale / self.zoom().x * 1024.0).round() / 1024.0).clamp(0.01, 64.0);
        Some(Anchor {
            at: self.to_units(anchor.at),
            scale: anchor.depth.map_or(1.0, |_| scale),
            ..anchor
        })
    }

    pub(crate) fn is_in_sight(&self, anchor: Anchor) -> bool {
        let size = self.canvas.viewport().size;
        anchor.is_present && Rect::new(0.0, 0.0, size.x, size.y).contains(anchor.at)
    }

    pub(crate) fn route(&self, line: &Line, stage: Stage) -> Shape {
        let own = self.router.as_ref().and_then(|route| route(line));
        own.unwrap_or_else(|| {
            Shape::of(line, stage, &self.theme, self.actors.is_present(line.speaker()))
        })
    }
}
