//! Quads, gathered into meshes that each use one texture and fit one draw call.

use macroquad::math::{Rect, Vec2, Vec4, vec2, vec3};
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

pub(super) struct Batch {
    pub(super) sheet: Sheet,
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
        self.batch(slot.sheet).mesh.vertices.extend([vertex(0), vertex(1), vertex(2), vertex(3)]);
    }

    #[inline]
    fn batch(&mut self, sheet: Sheet) -> &mut Batch {
        let shared = |last: &Batch| match (last.sheet, sheet) {
            _ if last.mesh.vertices.len() == QUADS_IN_A_MESH * 4 => None,
            (Sheet::AnyPage, page @ Sheet::Page(_)) | (page @ Sheet::Page(_), Sheet::AnyPage) => {
                Some(page)
            }
            (own, _) => Some(own).filter(|own| *own == sheet),
        };
        let sheet = self.batches[..self.used].last().and_then(shared).unwrap_or_else(|| {
            self.open();
            sheet
        });
        let batch = &mut self.batches[self.used - 1];
        batch.sheet = sheet;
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
            self.batches.push(Batch { sheet: Sheet::AnyPage, mesh });
        }
        self.batches[self.used].mesh.vertices.clear();
        self.used += 1;
    }

    /// The meshes, each with as many indices as its vertices need.
    pub(super) fn batches(&mut self) -> impl Iterator<Item = &mut Batch> {
        for batch in &mut self.batches[..self.used] {
            let Mesh { vertices, indices, .. } = &mut batch.mesh;
            indices.truncate(vertices.len() / 4 * 6);
            for first in (indices.len() / 6 * 4..vertices.len()).step_by(4) {
                indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first as u16 + corner));
            }
        }
        self.batches[..self.used].iter_mut()
    }

    /// The number of quads so far.
    pub(super) fn mark(&self) -> usize {
        self.batches[..self.used].iter().map(|batch| batch.mesh.vertices.len() / 4).sum()
    }

    /// Every quad's vertices, with its sheet.
    pub(super) fn all(&self) -> impl Iterator<Item = (&[Vertex; 4], Sheet)> {
        self.batches[..self.used].iter().flat_map(|batch| {
            batch.mesh.vertices.as_chunks().0.iter().map(|quad| (quad, batch.sheet))
        })
    }

    pub(super) fn vertices_since(&mut self, mark: usize) -> impl Iterator<Item = &mut Vertex> {
        self.batches[..self.used]
            .iter_mut()
            .flat_map(|batch| &mut batch.mesh.vertices)
            .skip(mark * 4)
    }

    pub(super) fn repeat(&mut self, quad: &[Vertex; 4], sheet: Sheet) {
        self.batch(sheet).mesh.vertices.extend(quad);
    }

    pub(super) fn quads(&self) -> impl Iterator<Item = Quad> {
        self.batches[..self.used]
            .iter()
            .flat_map(|batch| batch.mesh.vertices.as_chunks::<4>().0)
            .map(|vertices| Quad {
                corners: vertices.map(|vertex| vertex.position.truncate()),
                colors: vertices.map(|vertex| vertex.color),
                is_textured: vertices[0].uv != vertices[2].uv,
            })
    }
}
