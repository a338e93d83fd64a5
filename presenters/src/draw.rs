//! Hands a canvas's frame to macroquad.

use std::collections::BTreeMap;

use cueline_view::{Batch, Filter, Frame, TextureChange, TextureId, UploadedTextures};
use macroquad::camera::{Camera2D, pop_camera_state, push_camera_state, set_camera};
use macroquad::math::{Vec2, Vec3, Vec4};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::texture::{FilterMode, Image, Texture2D};

use crate::Canvas;

#[expect(unsafe_code, reason = "macroquad has no safe way to read the viewport")]
fn with_gl<T>(reach: impl FnOnce(&mut macroquad::prelude::QuadGl) -> T) -> T {
    // SAFETY: macroquad checks that this is its own thread, and the reference ends before any other call into it.
    reach(unsafe { macroquad::window::get_internal_gl() }.quad_gl)
}

impl Canvas {
    /// Draws what has been painted over the whole window, whatever camera the game has set.
    pub fn draw(&mut self) {
        if self.frame().is_empty() {
            return;
        }
        let size = self.viewport().size;
        let viewport = with_gl(|gl| gl.get_viewport());
        push_camera_state();
        set_camera(&Camera2D { target: size / 2.0, zoom: 2.0 / size, ..Camera2D::default() });
        self.draw_with_camera();
        let whole = with_gl(|gl| gl.get_viewport());
        pop_camera_state();
        // Popping brings back all of a camera but its viewport.
        with_gl(|gl| gl.viewport(Some(viewport).filter(|viewport| *viewport != whole)));
    }

    /// Draws what has been painted through the game's own camera, as for a sign in the world.
    pub fn draw_with_camera(&mut self) {
        let (frame, renderer) = self.frame_and_state::<Renderer>();
        renderer.draw(frame);
    }

    /// About how many draw calls [`draw`](Self::draw) takes.
    #[doc(hidden)]
    #[inline]
    pub fn meshes(&self) -> usize {
        /// macroquad ends a draw call at 5,000 indices, unless the game configures more.
        const QUADS_IN_A_DRAW_CALL: usize = 800;
        self.frame().batches_of(QUADS_IN_A_DRAW_CALL).count()
    }
}

/// What drawing keeps with each canvas.
#[derive(Default)]
struct Renderer {
    uploaded: UploadedTextures,
    textures: BTreeMap<TextureId, Texture2D>,
    buffer: MeshBuffer,
}

impl Renderer {
    fn draw(&mut self, frame: Frame<'_>) {
        for change in frame.texture_changes(&mut self.uploaded) {
            self.apply(change);
        }
        for batch in frame.batches_of(MeshBuffer::QUADS) {
            if let Some(texture) = self.textures.get(&batch.texture()) {
                self.buffer.draw(batch, texture);
            }
        }
    }

    fn apply(&mut self, change: TextureChange<'_>) {
        match change {
            TextureChange::Set(texture) => {
                let [width, height] = texture.size.map(|side| side as u16);
                let made = Texture2D::from_rgba8(width, height, texture.pixels.as_flattened());
                made.set_filter(match texture.filter {
                    Filter::Linear => FilterMode::Linear,
                    Filter::Nearest => FilterMode::Nearest,
                });
                self.textures.insert(texture.id, made);
            }
            TextureChange::Update(texture, rows) => {
                let (top, width, height) = (rows.start, texture.size[0] as u16, rows.len() as u16);
                let image =
                    Image { bytes: texture.rows(rows).as_flattened().to_vec(), width, height };
                if let Some(made) = self.textures.get(&texture.id) {
                    made.update_part(&image, 0, top as i32, width.into(), height.into());
                }
            }
            TextureChange::Free(id) => _ = self.textures.remove(&id),
        }
    }
}

/// The one mesh that every batch is copied through. It is small, so that it stays in the processor's
/// nearest cache. macroquad joins the batches into draw calls again.
struct MeshBuffer(Mesh);

impl Default for MeshBuffer {
    fn default() -> Self {
        let vertices = Vec::with_capacity(Self::QUADS * 4);
        Self(Mesh { vertices, indices: Vec::with_capacity(Self::QUADS * 6), texture: None })
    }
}

impl MeshBuffer {
    const QUADS: usize = 100;

    fn draw(&mut self, batch: Batch<'_>, texture: &Texture2D) {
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
