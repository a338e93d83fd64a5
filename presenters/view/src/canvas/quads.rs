//! The quads that a canvas has painted.

use super::Viewport;
use crate::math::{Rect, Vec2};
use crate::text::Slot;

/// One quad of a [`Canvas`](super::Canvas), for tests to measure. A back end draws a [`Frame`](crate::Frame).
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
    /// The smallest upright rectangle around it.
    pub fn bounds(&self) -> Rect {
        Rect::around(self.corners)
    }
}

/// A quad as it is kept. Its four vertices would take nearly three times the memory, and at
/// thousands of glyphs a frame's time goes into memory.
///
/// A shader reads it as it is, so [`Batch::instances`](crate::Batch::instances) describes this layout.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub(crate) struct StoredQuad {
    pub(crate) corners: [[f32; 2]; 4],
    pub(crate) colors: [[u8; 4]; 4],
    pub(crate) slot: Slot,
}

/// The quads of a frame, in the order in which they are drawn. The list keeps its capacity from
/// frame to frame, so a frame like the last allocates nothing.
pub(crate) struct QuadList {
    pub(crate) stored: Vec<StoredQuad>,
    /// The first of the `stored` quads are in the world, from the least depth to the greatest.
    pub(crate) layers: Vec<LayerEnd>,
    /// The quads of a writer's tools, which cover `window`, while the others are on a surface.
    pub(crate) tools: Vec<StoredQuad>,
    pub(crate) window: Viewport,
}

/// The index at which the quads of one depth end.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LayerEnd {
    pub(crate) depth: f32,
    pub(crate) end: usize,
}

impl Default for QuadList {
    fn default() -> Self {
        /// Enough for a box with a long line, so that typing it allocates nothing.
        const CAPACITY: usize = 800;
        let (layers, tools, window) = Default::default();
        Self { stored: Vec::with_capacity(CAPACITY), layers, tools, window }
    }
}

impl QuadList {
    pub(super) fn clear(&mut self) {
        self.stored.clear();
        self.layers.clear();
        self.tools.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, corners: [[f32; 2]; 4], colors: [[u8; 4]; 4], slot: Slot) {
        self.stored.push(StoredQuad { corners, colors, slot });
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Quad> {
        self.stored.iter().map(|StoredQuad { corners, colors, slot }| Quad {
            corners: corners.map(Vec2::from),
            colors: *colors,
            is_textured: slot.uv[..2] != slot.uv[2..],
        })
    }
}
