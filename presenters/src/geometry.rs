//! The view's geometry, with macroquad's `Rect` and window.

use cueline_view::math;
use macroquad::math::{Rect, Vec2};
use macroquad::window::{screen_dpi_scale, screen_height, screen_width};

pub(crate) const fn to_view(Rect { x, y, w, h }: Rect) -> math::Rect {
    math::Rect { x, y, w, h }
}

pub(crate) const fn from_view(math::Rect { x, y, w, h }: math::Rect) -> Rect {
    Rect { x, y, w, h }
}

/// The area that a [`Canvas`](crate::Canvas) covers.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Viewport {
    /// The width and height, in the units that are drawn in.
    pub size: Vec2,
    /// Physical pixels to the unit.
    pub scale: f32,
}

impl Viewport {
    /// An area of this size, with so many physical pixels to the unit.
    pub const fn new(size: Vec2, scale: f32) -> Self {
        Self { size, scale }
    }

    /// The window, in its logical pixels.
    pub fn window() -> Self {
        Self::new(Vec2::new(screen_width(), screen_height()), screen_dpi_scale())
    }

    /// This area, measured in units that are `zoom` times as large.
    #[must_use]
    pub fn zoomed(self, zoom: f32) -> Self {
        cueline_view::Viewport::from(self).zoomed(zoom).into()
    }
}

impl Default for Viewport {
    fn default() -> Self {
        cueline_view::Viewport::default().into()
    }
}

impl From<cueline_view::Viewport> for Viewport {
    fn from(viewport: cueline_view::Viewport) -> Self {
        Self::new(viewport.size, viewport.scale)
    }
}

impl From<Viewport> for cueline_view::Viewport {
    fn from(viewport: Viewport) -> Self {
        Self::new(viewport.size, viewport.scale)
    }
}

/// One quad of a [`Canvas`](crate::Canvas), for tests to measure.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// Its corners in order round it, in the canvas's units.
    pub corners: [Vec2; 4],
    /// The RGBA of each corner.
    pub colors: [[u8; 4]; 4],
    /// Whether it shows a glyph or a picture, rather than a piece of a shape.
    pub is_textured: bool,
}

impl Quad {
    pub(crate) fn from_view(quad: cueline_view::Quad) -> Self {
        Self { corners: quad.corners, colors: quad.colors, is_textured: quad.is_textured }
    }

    /// The smallest upright rectangle around the quad.
    pub fn bounds(&self) -> Rect {
        from_view(math::Rect::around(self.corners))
    }
}
