//! The view's surface, with macroquad's render targets and materials.

use macroquad::material::Material;
use macroquad::math::{Rect, Vec2};
use macroquad::texture::RenderTarget;

use crate::Viewport;
use crate::geometry::to_view;

/// Where dialogue is drawn, when that is not the whole window. Layout, clipping, the pointer, the
/// wheel, touches and bubbles all follow it. Give it to [`Dialogue::set_surface`](crate::Dialogue::set_surface).
///
/// ```
/// use cueline_presenters::Surface;
///
/// # fn frame(dialogue: &mut cueline_presenters::Dialogue) {
/// // Keep dialogue inside the picture of a letterboxed 320 by 180 game.
/// dialogue.set_surface(Surface::rect(Surface::letterbox(macroquad::math::vec2(320.0, 180.0))));
/// # }
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Surface {
    shown_in: Rect,
    pub(crate) target: Option<RenderTarget>,
    pub(crate) material: Option<Material>,
}

impl Surface {
    /// A rectangle of the window, in its logical pixels. Text has the window's resolution.
    pub fn rect(area: Rect) -> Self {
        Self { shown_in: area, target: None, material: None }
    }

    /// A render target, which the game shows in a rectangle of the window at any scale. Give
    /// `shown_in` a negative height, from its bottom edge, if the target is drawn with `flip_y`.
    pub fn target(target: &RenderTarget, shown_in: Rect) -> Self {
        Self { target: Some(target.clone()), ..Self::rect(shown_in) }
    }

    /// Draws dialogue through a material of the game's, and leaves the default material set. The
    /// error overlay and the inspector do not go through it.
    pub fn with_material(self, material: &Material) -> Self {
        Self { material: Some(material.clone()), ..self }
    }

    /// The rectangle in the middle of the window in which a picture of `size` pixels is as large as
    /// it can be at a whole scale. In a window that is too small for that, the picture just fits.
    pub fn letterbox(size: Vec2) -> Rect {
        let window = Viewport::window();
        let pixels = window.size * window.scale;
        let fitting = (pixels / size).min_element();
        let shown = size * if fitting >= 1.0 { fitting.floor() } else { fitting };
        let (corner, shown) =
            (((pixels - shown) / 2.0).floor() / window.scale, shown / window.scale);
        Rect::new(corner.x, corner.y, shown.x, shown.y)
    }

    pub(crate) fn is_flipped(&self) -> bool {
        self.shown_in.h < 0.0
    }

    pub(crate) fn to_view(&self) -> cueline_view::Surface {
        let area = to_view(self.shown_in);
        match &self.target {
            Some(target) => cueline_view::Surface::target(target.texture.size(), area),
            None => cueline_view::Surface::rect(area),
        }
    }
}
