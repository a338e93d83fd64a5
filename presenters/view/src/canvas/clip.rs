//! Cuts quads to the canvas's edges, so that no back end needs a scissor.

use super::{Canvas, StoredQuad};
use crate::math::Vec2;

impl Canvas {
    /// Cuts off what has been painted outside the viewport.
    pub(crate) fn clip(&mut self) {
        let size = self.viewport.size;
        self.quads.stored.iter_mut().for_each(|quad| clip(quad, size));
    }
}

/// An upright quad is cropped, with its texture. The corners of any other are moved to the edge.
fn clip(quad: &mut StoredQuad, size: Vec2) {
    let corners = quad.corners.map(Vec2::from);
    let inside = corners.map(|corner| corner.max(Vec2::ZERO).min(size));
    if inside == corners {
        return;
    }
    let [first, right, far, below] = corners;
    let is_upright = (right, below) == (first.with_x(far.x), first.with_y(far.y));
    if is_upright && first.cmpne(far).all() {
        let [left, top, right, bottom] = quad.slot.uv;
        let (from, to) = (Vec2::new(left, top), Vec2::new(right, bottom));
        let share =
            |corner: Vec2| ((corner - first) / (far - first)).max(Vec2::ZERO).min(Vec2::ONE);
        let [near, far] = [inside[0], inside[2]].map(|corner| from + (to - from) * share(corner));
        quad.slot.uv = [near.x, near.y, far.x, far.y];
    }
    quad.corners = inside.map(Vec2::into);
}
