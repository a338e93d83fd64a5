//! Quads, gathered into meshes that each use one texture and fit one draw call.

use macroquad::math::{Rect, Vec2, Vec4, vec2, vec3};
use macroquad::models::{Mesh, Vertex};

use crate::text::Slot;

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
    /// Whether it shows a glyph, rather than a piece of a shape.
    pub is_glyph: bool,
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

pub(super) struct Batch {
    /// The page of the atlas. `None` while any would do.
    pub(super) page: Option<u8>,
    pub(super) mesh: Mesh,
}

/// It keeps its meshes from frame to frame, so a frame like the last allocates nothing.
#[derive(Default)]
pub(super) struct Scene {
    batches: Vec<Batch>,
    used: usize,
}

impl Scene {
    pub(super) fn clear(&mut self) {
        self.used = 0;
    }

    pub(super) fn len(&self) -> usize {
        self.used
    }

    #[inline]
    pub(super) fn quad(&mut self, corners: [[f32; 2]; 4], colors: [[u8; 4]; 4], slot: Slot) {
        let [left, top, right, bottom] = slot.uv;
        let uvs = [vec2(left, top), vec2(right, top), vec2(right, bottom), vec2(left, bottom)];
        let vertex = |index: usize| Vertex {
            position: vec3(corners[index][0], corners[index][1], 0.0),
            uv: uvs[index],
            color: colors[index],
            normal: Vec4::ZERO,
        };
        self.batch(slot.page).mesh.vertices.extend([vertex(0), vertex(1), vertex(2), vertex(3)]);
    }

    #[inline]
    fn batch(&mut self, page: Option<u8>) -> &mut Batch {
        let fits = |last: &Batch| {
            last.mesh.vertices.len() < QUADS_IN_A_MESH * 4
                && (last.page == page || page.is_none() || last.page.is_none())
        };
        if !self.batches[..self.used].last().is_some_and(fits) {
            self.open();
        }
        let batch = &mut self.batches[self.used - 1];
        batch.page = page.or(batch.page);
        batch
    }

    #[cold]
    fn open(&mut self) {
        if self.used == self.batches.len() {
            let mesh = Mesh {
                vertices: Vec::with_capacity(QUADS_IN_A_MESH * 4),
                indices: Vec::with_capacity(QUADS_IN_A_MESH * 6),
                texture: None,
            };
            self.batches.push(Batch { page: None, mesh });
        }
        self.batches[self.used].page = None;
        self.batches[self.used].mesh.vertices.clear();
        self.used += 1;
    }

    /// The meshes, each with as many indices as its vertices need.
    pub(super) fn batches(&mut self) -> impl Iterator<Item = &mut Batch> {
        self.batches[..self.used].iter_mut().map(|batch| {
            let Mesh { vertices, indices, .. } = &mut batch.mesh;
            indices.truncate(vertices.len() / 4 * 6);
            for first in (indices.len() / 6 * 4..vertices.len()).step_by(4) {
                indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first as u16 + corner));
            }
            batch
        })
    }

    pub(super) fn quads(&self) -> impl Iterator<Item = Quad> {
        self.batches[..self.used]
            .iter()
            .flat_map(|batch| batch.mesh.vertices.as_chunks::<4>().0)
            .map(|vertices| Quad {
                corners: vertices.map(|vertex| vertex.position.truncate()),
                colors: vertices.map(|vertex| vertex.color),
                is_glyph: vertices[0].uv != vertices[2].uv,
            })
    }
}
