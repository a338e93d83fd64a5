//! Copies the view's frame into data that the render world can own.

use std::ops::Range;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use cueline_view::math::{Rect, Vec2, vec2};
use cueline_view::{Batch, Filter, Frame, TextureChange, TextureId, UploadedTextures};

use crate::camera::Screen;
use crate::dialogue::Dialogue;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    /// In the clip space of the camera's viewport.
    position: [f32; 2],
    uv: [f32; 2],
    color: [u8; 4],
}

/// A [`TextureChange`] that owns its pixels.
pub(super) enum Change {
    Set { id: TextureId, size: [u32; 2], filter: Filter, pixels: Vec<u8> },
    Update { id: TextureId, rows: Range<u32>, pixels: Vec<u8> },
    Free(TextureId),
}

#[derive(Resource, Default)]
pub(super) struct Painted {
    pub(super) uploaded: UploadedTextures,
    /// The changes that the render world has yet to take.
    pub(super) changes: Vec<Change>,
    pub(super) mesh: FrameMesh,
}

#[derive(Default)]
pub(super) struct FrameMesh {
    /// The camera's entity in the main world.
    pub(super) camera: Option<Entity>,
    pub(super) vertices: Vec<Vertex>,
    pub(super) indices: Vec<u32>,
    /// The texture and the indices of each batch, from the back to the front.
    pub(super) batches: Vec<(TextureId, Range<u32>)>,
}

pub(super) fn paint(
    mut dialogue: NonSendMut<Dialogue>,
    screen: Res<Screen>,
    mut painted: ResMut<Painted>,
) {
    let Painted { uploaded, changes, mesh } = &mut *painted;
    let (shown_in, size) = (dialogue.presenter().shown_in(), screen.window().size);
    let frame = dialogue.view.paint().frame();
    mesh.camera = screen.camera;
    mesh.vertices.clear();
    mesh.indices.clear();
    mesh.batches.clear();
    mesh.add(frame, shown_in, size);
    mesh.add(frame.tools(), Rect::new(0.0, 0.0, size.x, size.y), size);
    changes.extend(frame.texture_changes(uploaded).into_iter().map(|change| match change {
        TextureChange::Set(texture) => Change::Set {
            id: texture.id,
            size: texture.size.map(|side| side as u32),
            filter: texture.filter,
            pixels: texture.pixels.as_flattened().to_vec(),
        },
        TextureChange::Update(texture, rows) => Change::Update {
            id: texture.id,
            rows: rows.start as u32..rows.end as u32,
            pixels: texture.rows(rows).as_flattened().to_vec(),
        },
        TextureChange::Free(id) => Change::Free(id),
    }));
}

impl FrameMesh {
    /// Adds a frame that fills `area` of a viewport that is `whole` logical pixels large.
    fn add(&mut self, frame: Frame<'_>, area: Rect, whole: Vec2) {
        let to_clip = vec2(2.0, -2.0) / whole;
        let origin = area.point() * to_clip + vec2(-1.0, 1.0);
        let scale = area.size() / frame.viewport().size * to_clip;
        for batch in frame.batches() {
            let start = self.indices.len() as u32;
            for quad in batch.quads() {
                let first = self.vertices.len() as u32;
                self.indices.extend(Batch::QUAD_INDICES.map(|corner| first + u32::from(corner)));
                self.vertices.extend(quad.map(|corner| Vertex {
                    position: (origin + Vec2::from(corner.position) * scale).into(),
                    uv: corner.uv,
                    color: corner.color,
                }));
            }
            self.batches.push((batch.texture(), start..self.indices.len() as u32));
        }
    }
}
