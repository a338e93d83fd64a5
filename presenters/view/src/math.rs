//! Points and rectangles. `x` runs to the right and `y` runs down.
//!
//! [`Vec2`] is glam's. It converts to and from `[f32; 2]`, for an engine with another vector type.

pub use glam::{Vec2, vec2};

/// An upright rectangle.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The width.
    pub w: f32,
    /// The height.
    pub h: f32,
}

impl Rect {
    /// The rectangle with its top left corner at `x`, `y`, that is `w` wide and `h` high.
    pub const fn new(x: f32, y: f32, w: f32, h: f32) -> Self {
        Self { x, y, w, h }
    }

    /// The smallest rectangle around some points, of which there must be at least one.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let widen = |(least, most): (Vec2, Vec2), point| (least.min(point), most.max(point));
        let (least, most) = points.into_iter().fold((Vec2::INFINITY, Vec2::NEG_INFINITY), widen);
        Self::new(least.x, least.y, most.x - least.x, most.y - least.y)
    }

    /// The top left corner.
    pub const fn point(&self) -> Vec2 {
        vec2(self.x, self.y)
    }

    /// The width and the height.
    pub const fn size(&self) -> Vec2 {
        vec2(self.w, self.h)
    }

    /// The point in the middle.
    pub fn center(&self) -> Vec2 {
        self.point() + self.size() / 2.0
    }

    /// The `x` of the left edge.
    pub const fn left(&self) -> f32 {
        self.x
    }

    /// The `y` of the top edge.
    pub const fn top(&self) -> f32 {
        self.y
    }

    /// The `x` of the right edge.
    pub const fn right(&self) -> f32 {
        self.x + self.w
    }

    /// The `y` of the bottom edge.
    pub const fn bottom(&self) -> f32 {
        self.y + self.h
    }

    /// Whether a point is inside the rectangle or on its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        self.overlaps(&Self::new(point.x, point.y, 0.0, 0.0))
    }

    /// Whether two rectangles share a point, if only on their edges.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.point().cmple(other.end()).all() && other.point().cmple(self.end()).all()
    }

    /// The smallest rectangle around both rectangles.
    #[must_use]
    pub fn combine_with(self, other: Self) -> Self {
        let corner = self.point().min(other.point());
        let size = self.end().max(other.end()) - corner;
        Self::new(corner.x, corner.y, size.x, size.y)
    }

    /// The rectangle after a move.
    #[must_use]
    pub const fn offset(self, by: Vec2) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, ..self }
    }

    /// The rectangle with each side moved outwards.
    #[must_use]
    pub fn expanded(self, by: Vec2) -> Self {
        Self::new(self.x - by.x, self.y - by.y, self.w + 2.0 * by.x, self.h + 2.0 * by.y)
    }

    /// Its reflection in the upright line at `axis`.
    pub(crate) fn mirrored(self, axis: f32) -> Self {
        Self { x: 2.0 * axis - self.right(), ..self }
    }

    /// The bottom right corner.
    pub(crate) const fn end(&self) -> Vec2 {
        vec2(self.right(), self.bottom())
    }
}
