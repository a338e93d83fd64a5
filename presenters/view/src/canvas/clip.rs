//! Cuts quads to the canvas's edges, or to an area that scrolls, so that no back end needs a scissor.

use super::{Canvas, StoredQuad};
use crate::math::{Rect, Vec2};

impl Canvas {
    /// Cuts off what has been painted outside the viewport.
    pub(crate) fn clip(&mut self) {
        let size = self.viewport.size;
        let whole = Rect::new(0.0, 0.0, size.x, size.y);
        self.quads.stored.iter_mut().for_each(|quad| clip(quad, whole));
    }

    /// Cuts off what has been painted outside `area` since a mark, links too.
    pub(crate) fn clip_to(&mut self, since: usize, area: Rect) {
        let area = self.snapped(area);
        let is_outside =
            |quad: &mut StoredQuad| !Rect::around(quad.corners.map(Vec2::from)).overlaps(&area);
        self.quads.stored.extract_if(since.., is_outside).for_each(drop);
        self.quads.stored[since..].iter_mut().for_each(|quad| clip(quad, area));
        self.links.retain_mut(|link| {
            let is_kept = link.mark < since || link.area.overlaps(&area);
            if link.mark >= since {
                link.area = Rect::around([
                    link.area.point().max(area.point()),
                    link.area.end().min(area.end()),
                ]);
                // The quads before it may be fewer now.
                link.mark = since;
            }
            is_kept
        });
    }
}

/// An upright quad is cropped, with its texture. The corners of any other are moved to the edge.
fn clip(quad: &mut StoredQuad, area: Rect) {
    let corners = quad.corners.map(Vec2::from);
    let inside = corners.map(|corner| corner.max(area.point()).min(area.end()));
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
