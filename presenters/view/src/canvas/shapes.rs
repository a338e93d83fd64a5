//! Rounded rectangles and triangles, with edges that fade over one pixel instead of needing multisampling.

use std::f32::consts::FRAC_PI_2;
use std::sync::LazyLock;

use cueline::Color;

use super::{Canvas, StoredQuad};
use crate::math::{Rect, Vec2, vec2};
use crate::text::Slot;

/// Points on each corner of a rounded rectangle.
const ARC: usize = 7;

/// The direction of each point of an outline from the centre of its corner.
static DIRECTIONS: LazyLock<[Vec2; 4 * ARC]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let (corner, step) = (index / ARC, index % ARC);
        Vec2::from_angle((corner as f32 + step as f32 / (ARC - 1) as f32) * FRAC_PI_2)
    })
});

fn clear(Color([red, green, blue, _]): Color) -> Color {
    Color([red, green, blue, 0])
}

/// The outline of a rounded rectangle, moved outwards by `by`.
fn outline(rect: Rect, radius: f32, by: f32) -> [Vec2; 4 * ARC] {
    let half = (rect.size() / 2.0 + by).max(Vec2::ZERO);
    let radius = (radius + by).min(half.min_element()).max(0.0);
    let sides = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)];
    let mut points = *DIRECTIONS;
    for (arc, side) in points.as_chunks_mut::<ARC>().0.iter_mut().zip(sides) {
        let centre = rect.center() + side * (half - radius);
        arc.iter_mut().for_each(|point| *point = centre + radius * *point);
    }
    points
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
        self.quads.stored.extend((0..(N - 1) / 2).map(|pair| {
            let index = 1 + 2 * pair;
            let corners = [inner[0], inner[index], inner[index + 1], inner[(index + 2).min(N - 1)]];
            solid(corners, [color.0; 4])
        }));
        self.band(inner, color, outer, clear(color));
    }

    /// Fills the space between two outlines, blending from the colour of one to that of the other.
    fn band<const N: usize>(
        &mut self,
        one: &[Vec2; N],
        Color(from): Color,
        other: &[Vec2; N],
        Color(to): Color,
    ) {
        self.quads.stored.extend((0..N).map(|index| {
            let next = if index + 1 == N { 0 } else { index + 1 };
            solid([one[index], one[next], other[next], other[index]], [from, from, to, to])
        }));
    }
}

#[inline]
fn solid([first, second, third, fourth]: [Vec2; 4], colors: [[u8; 4]; 4]) -> StoredQuad {
    let corners = [first.into(), second.into(), third.into(), fourth.into()];
    StoredQuad { corners, colors, slot: Slot::SOLID }
}
