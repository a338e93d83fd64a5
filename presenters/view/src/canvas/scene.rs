//! The quads of a frame, and the meshes that they make: each uses one texture and fits one draw call.

use macroquad::math::{Rect, Vec2, Vec3, Vec4, vec2};
use macroquad::models::{Mesh, Vertex};

use crate::text::{Sheet, Slot};

/// macroquad cuts a mesh off at 5,000 indices, unless the game configures more.
const QUADS_IN_A_MESH: usize = 800;

/// One quad of a [`Canvas`](super::Canvas), for tests and for other renderers to look at.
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
        let (least, most) =
            self.corners.iter().fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(least, most), it| {
                (least.min(*it), most.max(*it))
            });
        Rect::new(least.x, least.y, most.x - least.x, most.y - least.y)
    }
}

/// A quad as it is kept. Its four vertices would take nearly three times the memory, and at
/// thousands of glyphs a frame's time goes into memory.
#[derive(Debug, Clone, Copy)]
pub(super) struct Patch {
    pub(super) corners: [[f32; 2]; 4],
    pub(super) colors: [[u8; 4]; 4],
    pub(super) slot: Slot,
}

const BLANK_VERTEX: Vertex =
    Vertex { position: Vec3::ZERO, uv: Vec2::ZERO, color: [0; 4], normal: Vec4::ZERO };

impl Patch {
    pub(super) fn vertices(&self) -> [Vertex; 4] {
        let mut vertices = [BLANK_VERTEX; 4];
        self.write(&mut vertices);
        vertices
    }

    /// Leaves the depth and the normal, which never change.
    #[inline]
    fn write(&self, vertices: &mut [Vertex; 4]) {
        let [left, top, right, bottom] = self.slot.uv;
        let uvs = [vec2(left, top), vec2(right, top), vec2(right, bottom), vec2(left, bottom)];
        for (index, vertex) in vertices.iter_mut().enumerate() {
            [vertex.position.x, vertex.position.y] = self.corners[index];
            (vertex.uv, vertex.color) = (uvs[index], self.colors[index]);
        }
    }
}

/// It keeps its room from frame to frame, so a frame like the last allocates nothing.
pub(super) struct Scene {
    pub(super) patches: Vec<Patch>,
}

impl Default for Scene {
    fn default() -> Self {
        Self { patches: Vec::with_capacity(QUADS_IN_A_MESH) }
    }
}

impl Scene {
    #[inline]
    pub(super) fn quad(&mut self, corners: [[f32; 2]; 4], colors: [[u8; 4]; 4], slot: Slot) {
        self.patches.push(Patch { corners, colors, slot });
    }

    pub(super) fn draw_calls(&self) -> usize {
        self.batches(QUADS_IN_A_MESH).count()
    }

    /// Runs of at most so many quads that share a texture, each with that.
    pub(super) fn batches(&self, most: usize) -> impl Iterator<Item = (&[Patch], Sheet)> {
        let mut rest = &self.patches[..];
        std::iter::from_fn(move || {
            let mut sheet = rest.first()?.slot.sheet;
            let shares = |patch: &&Patch| match (sheet, patch.slot.sheet) {
                (own, other) if own == other => true,
                (Sheet::AnyPage, page @ Sheet::Page(_))
                | (page @ Sheet::Page(_), Sheet::AnyPage) => {
                    sheet = page;
                    true
                }
                _ => false,
            };
            let length = rest.iter().take(most).take_while(shares).count();
            Some((rest.split_off(..length)?, sheet))
        })
    }

    pub(super) fn quads(&self) -> impl Iterator<Item = Quad> {
        self.patches.iter().map(|Patch { corners, colors, slot }| Quad {
            corners: corners.map(Vec2::from),
            colors: *colors,
            is_textured: slot.uv[..2] != slot.uv[2..],
        })
    }
}

/// The one small mesh that all quads go through, and that so stays in the processor's nearest cache.
/// macroquad joins its loads into draw calls again.
pub(super) struct Shuttle(pub(super) Mesh);

impl Default for Shuttle {
    fn default() -> Self {
        let vertices = Vec::with_capacity(Self::QUADS * 4);
        Self(Mesh { vertices, indices: Vec::with_capacity(Self::QUADS * 6), texture: None })
    }
}

impl Shuttle {
    pub(super) const QUADS: usize = 100;

    pub(super) fn load(&mut self, patches: &[Patch]) {
        let Mesh { vertices, indices, .. } = &mut self.0;
        vertices.resize(patches.len() * 4, BLANK_VERTEX);
        for (quad, patch) in vertices.as_chunks_mut().0.iter_mut().zip(patches) {
            patch.write(quad);
        }
        indices.truncate(patches.len() * 6);
        for first in (indices.len() / 6 * 4..vertices.len()).step_by(4) {
            indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first as u16 + corner));
        }
    }
}
