//! The part of the window, or the render target, that dialogue is shown on.

use crate::Viewport;
use crate::math::{Rect, Vec2};

/// Where dialogue is shown, when that is not the whole window. Layout, clipping, the pointer and
/// bubbles all follow it. The error overlay and the inspector keep the whole window.
///
/// ```
/// use cueline_view::Surface;
/// use cueline_view::math::{Rect, vec2};
///
/// let left_half = Surface::rect(Rect::new(0.0, 0.0, 480.0, 540.0));
/// let pixel_art = Surface::target(vec2(320.0, 180.0), Rect::new(0.0, 0.0, 960.0, 540.0));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Surface {
    area: Rect,
    /// The size of a render target, in its pixels.
    pixels: Option<Vec2>,
}

impl Surface {
    /// A rectangle of the window, in its logical pixels. Text has the window's resolution.
    pub const fn rect(area: Rect) -> Self {
        Self { area, pixels: None }
    }

    /// A render target of so many `pixels`, which the game shows in a rectangle of the window at any scale.
    pub const fn target(pixels: Vec2, shown_in: Rect) -> Self {
        Self { area: shown_in, pixels: Some(pixels) }
    }

    /// The rectangle of `window` that the surface fills, in logical pixels. Unless it shows a render
    /// target, its edges lie between physical pixels, so that text stays sharp.
    pub fn area(self, window: Viewport) -> Rect {
        let corners = [self.area.point(), self.area.point() + self.area.size()];
        let snap = |corner: Vec2| match self.pixels {
            None if window.scale > 0.0 => (corner * window.scale).round() / window.scale,
            _ => corner,
        };
        Rect::around(corners.map(snap))
    }

    /// The size and the resolution that dialogue is laid out for.
    pub(crate) fn viewport(self, window: Viewport) -> Viewport {
        match self.pixels {
            Some(pixels) => Viewport::new(pixels, 1.0),
            None => Viewport::new(self.area(window).size(), window.scale),
        }
    }
}
