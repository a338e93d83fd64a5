//! Gives the painted frame's mesh and textures to the GPU.

use std::collections::BTreeMap;
use std::ops::Range;

use bevy::prelude::*;
use bevy::render::MainWorld;
use bevy::render::render_resource::{
    BindGroup, BindGroupEntries, BufferUsages, Extent3d, FilterMode, Origin3d, PipelineCache,
    RawBufferVec, SamplerDescriptor, TexelCopyBufferLayout, TexelCopyTextureInfo, Texture,
    TextureDescriptor, TextureDimension, TextureUsages,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use cueline_view::{Filter, TextureId};

use super::paint::{Change, FrameMesh, Painted, Vertex};
use super::pipelines::{Pipelines, SRGB_BYTES};

#[derive(Resource)]
pub(super) struct GpuFrame {
    /// Whether the device is new, as after an earlier one was lost, and so has no textures.
    is_new: bool,
    changes: Vec<Change>,
    pub(super) mesh: FrameMesh,
    pub(super) vertices: RawBufferVec<Vertex>,
    pub(super) indices: RawBufferVec<u32>,
    pub(super) textures: BTreeMap<TextureId, (Texture, BindGroup)>,
}

impl Default for GpuFrame {
    fn default() -> Self {
        Self {
            is_new: true,
            changes: Vec::new(),
            mesh: FrameMesh::default(),
            vertices: RawBufferVec::new(BufferUsages::VERTEX),
            indices: RawBufferVec::new(BufferUsages::INDEX),
            textures: BTreeMap::new(),
        }
    }
}

pub(super) fn extract(mut main_world: ResMut<MainWorld>, mut frame: ResMut<GpuFrame>) {
    let mut painted = main_world.resource_mut::<Painted>();
    if std::mem::take(&mut frame.is_new) {
        painted.uploaded = default();
    }
    frame.changes.append(&mut painted.changes);
    std::mem::swap(&mut frame.mesh, &mut painted.mesh);
}

pub(super) fn upload(
    mut frame: ResMut<GpuFrame>,
    pipelines: Res<Pipelines>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let GpuFrame { changes, mesh, vertices, indices, textures, .. } = &mut *frame;
    std::mem::swap(vertices.values_mut(), &mut mesh.vertices);
    std::mem::swap(indices.values_mut(), &mut mesh.indices);
    vertices.write_buffer(&device, &queue);
    indices.write_buffer(&device, &queue);
    for change in changes.drain(..) {
        match change {
            Change::Set { id, size, .. }
                if size.iter().any(|side| *side > device.limits().max_texture_dimension_2d) =>
            {
                warn!("a picture of {} by {} is too large for this GPU", size[0], size[1]);
                textures.remove(&id);
            }
            Change::Set { id, size: [width, height], filter, pixels } => {
                let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
                let texture = device.create_texture(&describe(UVec2::new(width, height), usage));
                write_rows(&texture, 0..height, &pixels, &queue);
                let mode = match filter {
                    Filter::Linear => FilterMode::Linear,
                    Filter::Nearest => FilterMode::Nearest,
                };
                let sampler = SamplerDescriptor { mag_filter: mode, min_filter: mode, ..default() };
                let sampler = device.create_sampler(&sampler);
                let view = texture.create_view(&default());
                let layout = cache.get_bind_group_layout(&pipelines.quad_layout);
                let entries = BindGroupEntries::sequential((&view, &sampler));
                let bind_group = device.create_bind_group("cueline", &layout, &entries);
                textures.insert(id, (texture, bind_group));
            }
            Change::Update { id, rows, pixels } => {
                if let Some((texture, _)) = textures.get(&id) {
                    write_rows(texture, rows, &pixels, &queue);
                }
            }
            Change::Free(id) => _ = textures.remove(&id),
        }
    }
}

pub(super) fn describe(size: UVec2, usage: TextureUsages) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: Some("cueline"),
        size: Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format: SRGB_BYTES,
        usage,
        view_formats: &[],
    }
}

fn write_rows(texture: &Texture, rows: Range<u32>, pixels: &[u8], queue: &RenderQueue) {
    let origin = Origin3d { y: rows.start, ..Origin3d::ZERO };
    let target = TexelCopyTextureInfo { origin, ..texture.as_image_copy() };
    let layout = TexelCopyBufferLayout { bytes_per_row: Some(texture.width() * 4), ..default() };
    let size = Extent3d { height: rows.end - rows.start, ..texture.size() };
    queue.write_texture(target, pixels, layout, size);
}
