//! Draws batches as macroquad's own meshes, with no shader of ours.

use cueline_view::Batch;
use macroquad::math::{Vec2, Vec3, Vec4};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::texture::Texture2D;

/// The one mesh that every batch is copied through. It is small, so that it stays in the processor's
/// nearest cache. macroquad joins the batches into draw calls again.
pub(super) struct MeshBuffer(Mesh);

impl Default for MeshBuffer {
    fn default() -> Self {
        let vertices = Vec::with_capacity(Self::QUADS * 4);
        Self(Mesh { vertices, indices: Vec::with_capacity(Self::QUADS * 6), texture: None })
    }
}

impl MeshBuffer {
    pub(super) const QUADS: usize = 100;

    pub(super) fn draw(&mut self, batch: Batch<'_>, texture: &Texture2D) {
        const BLANK: Vertex =
            Vertex { position: Vec3::ZERO, uv: Vec2::ZERO, color: [0; 4], normal: Vec4::ZERO };
        let Mesh { vertices, indices, .. } = &mut self.0;
        let count = batch.quads().len();
        vertices.resize(count * 4, BLANK);
        // The depth, the normal and the indices are the same in every batch, so they are left as they are.
        for (ours, quad) in vertices.as_chunks_mut::<4>().0.iter_mut().zip(batch.quads()) {
            for (vertex, corner) in ours.iter_mut().zip(&quad) {
                [vertex.position.x, vertex.position.y] = corner.position;
                vertex.uv = corner.uv.into();
                vertex.color = corner.color;
            }
        }
        indices.truncate(count * 6);
        for first in (indices.len() / 6 * 4..vertices.len()).step_by(4) {
            indices.extend(Batch::QUAD_INDICES.map(|corner| first as u16 + corner));
        }
        self.0.texture = Some(texture.clone());
        draw_mesh(&self.0);
        self.0.texture = None;
    }
}
