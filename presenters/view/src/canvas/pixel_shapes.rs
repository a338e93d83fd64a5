//! Shapes for pixel art: whole cells of the canvas's grid, where others have smooth edges.

use cueline::Color;

use super::Canvas;
use crate::math::Vec2;
use crate::text::Slot;

/// From which cell to which a convex outline covers the row of cells that starts at `y`.
fn span(outline: &[Vec2], y: f32) -> Option<[f32; 2]> {
    let (middle, next) = (y + 0.5, outline.iter().cycle().skip(1));
    let crossing = outline.iter().zip(next).filter(|(a, b)| (a.y <= middle) != (b.y <= middle));
    crossing
        .map(|(a, b)| (a.x + (b.x - a.x) * (middle - a.y) / (b.y - a.y)).round())
        .fold(None, |span, x| {
            Some(span.map_or([x, x], |[from, to]: [f32; 2]| [from.min(x), to.max(x)]))
        })
}

impl Canvas {
    /// Fills the cells that are inside one convex outline and outside `hole`.
    pub(super) fn cells(&mut self, outline: &[Vec2], hole: &[Vec2], Color(color): Color) {
        // A bubble in the world may be scaled down from beyond the screen's edge.
        let reach = self.viewport.size.y * 8.0;
        let heights = || outline.iter().map(|point| point.y.clamp(-reach, reach));
        let [top, bottom] = [heights().fold(reach, f32::min), heights().fold(-reach, f32::max)];
        let row = |y: i32| {
            let [left, right] = span(outline, y as f32)?;
            let [from, to] = span(hole, y as f32).unwrap_or([right; 2]);
            Some([[left, from], [to, right]])
        };
        let (mut y, end) = (top.floor() as i32, bottom.ceil() as i32);
        while y < end {
            // Rows that are alike are one quad.
            let (start, parts) = (y as f32, row(y));
            y = (y + 1..end).find(|later| row(*later) != parts).unwrap_or(end);
            for [left, right] in parts.into_iter().flatten().filter(|[left, right]| left < right) {
                let corners = [[left, start], [right, start], [right, y as f32], [left, y as f32]];
                self.quads.push(corners, [color; 4], Slot::SOLID);
            }
        }
    }
}
