//! Rounded rectangles and triangles, with edges that fade over one pixel instead of needing multisampling.

use std::f32::consts::FRAC_PI_2;

use cueline::Color;

use super::Canvas;
use crate::math::{Rect, Vec2, vec2};
use crate::text::Slot;

/// Points on each corner of a rounded rectangle.
const ARC: usize = 7;

fn clear(Color([red, green, blue, _]): Color) -> Color {
    Color([red, green, blue, 0])
}

/// The outline of a rounded rectangle, moved outwards by `by`.
fn outline(rect: Rect, radius: f32, by: f32) -> [Vec2; 4 * ARC] {
    let half = (rect.size() / 2.0 + by).max(Vec2::ZERO);
    let radius = (radius + by).min(half.min_element()).max(0.0);
    std::array::from_fn(|index| {
        let (corner, step) = (index / ARC, index % ARC);
        let side = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)][corner];
        rect.center()
            + side * (half - radius)
            + radius
                * Vec2::from_angle((corner as f32 + step as f32 / (ARC - 1) as f32) * FRAC_PI_2)
    })
}

impl Canvas {
    /// Paints a rectangle with rounded corners.
    pub fn fill(&mut self, rect: Rect, radius: f32, color: Color) {
        let (rect, feather) = (self.snapped(rect), 0.5 / self.viewport.scale);
        self.convex(&outline(rect, radius, -feather), &outline(rect, radius, feather), color);
    }

    /// Paints a line along the inside of a rounded rectangle's edge.
    pub fn stroke(&mut self, rect: Rect, radius: f32, width: f32, color: Color) {
        let (rect, pixel) = (self.snapped(rect), 1.0 / self.viewport.scale);
        let thick = if width > 0.0 { self.viewport.snap(width).max(pixel) } else { return };
        if self.is_pixel_art {
            let hole = outline(rect, radius, -width.round().max(1.0));
            return self.cells(&outline(rect, radius, 0.0), &hole, color);
        }
        let [outside, outer, inner, inside] =
            [pixel / 2.0, -pixel / 2.0, pixel / 2.0 - thick, -pixel / 2.0 - thick]
                .map(|by| outline(rect, radius, by));
        self.band(&outside, clear(color), &outer, color);
        self.band(&outer, color, &inner, color);
        self.band(&inner, color, &inside, clear(color));
    }

    /// Paints a soft shadow around a rounded rectangle, and nothing under it.
    pub(crate) fn shadow(&mut self, rect: Rect, radius: f32, size: f32, color: Color) {
        let (rect, Color([red, green, blue, alpha])) = (self.snapped(rect), color);
        let middle = Color([red, green, blue, alpha / 4]);
        let [edge, near, far] = [0.0, size * 0.45, size].map(|by| outline(rect, radius, by));
        self.band(&edge, color, &near, middle);
        self.band(&near, middle, &far, clear(color));
    }

    /// Paints a triangle of about this `size`, which points along `towards`.
    pub(crate) fn arrow(&mut self, middle: Vec2, towards: Vec2, size: f32, color: Color) {
        let middle = if self.is_pixel_art { middle.floor() + 0.5 } else { middle };
        let corners = |size: f32| {
            [vec2(0.5, 0.0), vec2(-0.3, 0.55), vec2(-0.3, -0.55)]
                .map(|corner| middle + towards.rotate(corner) * size.max(0.0))
        };
        let feather = 2.0 / self.viewport.scale;
        self.convex(&corners(size - feather), &corners(size + feather), color);
    }

    /// Paints a triangle with an edge that fades.
    pub(crate) fn triangle(&mut self, corners: [Vec2; 3], color: Color) {
        let (middle, feather) = (corners.iter().sum::<Vec2>() / 3.0, 0.8 / self.viewport.scale);
        let moved =
            |by: f32| corners.map(|corner| corner + (corner - middle).normalize_or_zero() * by);
        self.convex(&moved(-feather), &moved(feather), color);
    }

    /// Paints a straight line.
    pub(crate) fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let (across, pixel) = ((to - from).normalize_or_zero().perp(), 1.0 / self.viewport.scale);
        let sides = |half: f32| {
            [from + across * half, to + across * half, to - across * half, from - across * half]
        };
        self.convex(&sides((width - pixel).max(0.0) / 2.0), &sides((width + pixel) / 2.0), color);
    }

    pub(super) fn snapped(&self, rect: Rect) -> Rect {
        let [left, top, right, bottom] =
            [rect.left(), rect.top(), rect.right(), rect.bottom()].map(|edge| self.snap(edge));
        Rect::new(left, top, right - left, bottom - top)
    }

    /// Fills `inner`, and fades from there to `outer`. Pixel art has a hard edge half way.
    fn convex<const N: usize>(&mut self, inner: &[Vec2; N], outer: &[Vec2; N], color: Color) {
        if self.is_pixel_art {
            let edge: [_; N] = std::array::from_fn(|index| inner[index].midpoint(outer[index]));
            return self.cells(&edge, &[], color);
        }
        for index in (1..inner.len() - 1).step_by(2) {
            let corners = [0, index, index + 1, (index + 2).min(inner.len() - 1)]
                .map(|corner| inner[corner].to_array());
            self.quads.push(corners, [color.0; 4], Slot::SOLID);
        }
        self.band(inner, color, outer, clear(color));
    }

    /// Fills the space between two outlines, blending from the colour of one to that of the other.
    fn band(&mut self, one: &[Vec2], Color(from): Color, other: &[Vec2], Color(to): Color) {
        for (index, next) in (0..one.len()).map(|index| (index, (index + 1) % one.len())) {
            self.quads.push(
                [one[index], one[next], other[next], other[index]].map(|corner| corner.to_array()),
                [from, from, to, to],
                Slot::SOLID,
            );
        }
    }
}
