//! Draws the frame, after the camera's post-processing.
//!
//! A theme's colours are made to be blended as sRGB, and Bevy blends linear light, in which text
//! has another weight and a box another opacity. So the camera's picture is copied to sRGB, drawn
//! on, and copied back. A frame with no dialogue does none of this.

use bevy::camera::CompositingSpace;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::{
    BindGroupEntries, CachedRenderPipelineId, IndexFormat, LoadOp, Operations, PipelineCache,
    RenderPassColorAttachment, RenderPassDescriptor, SpecializedRenderPipelines, StoreOp,
    TextureUsages, TextureView,
};
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::sync_world::MainEntity;
use bevy::render::texture::TextureCache;
use bevy::render::view::ViewTarget;

use super::pipelines::{Pass, Pipelines};
use super::upload::{GpuFrame, describe};

/// What this frame's passes need. `None` while there is nothing to draw.
#[derive(Resource, Default)]
pub(super) struct Prepared(Option<Passes>);

pub(super) struct Passes {
    view: Entity,
    srgb_picture: TextureView,
    pipelines: [CachedRenderPipelineId; 3],
}

pub(super) fn prepare(
    mut prepared: ResMut<Prepared>,
    frame: Res<GpuFrame>,
    views: Query<(Entity, &MainEntity, &ViewTarget), With<ExtractedCamera>>,
    (pipelines, cache): (Res<Pipelines>, Res<PipelineCache>),
    mut specialized: ResMut<SpecializedRenderPipelines<Pipelines>>,
    mut textures: ResMut<TextureCache>,
    device: Res<RenderDevice>,
) {
    let view = views.iter().find(|(_, camera, _)| Some(camera.id()) == frame.mesh.camera);
    prepared.0 = view.and_then(|(view, _, target)| {
        // The pipelines compile from the first frame on, to be ready for the first line.
        let space = target.compositing_space.unwrap_or(CompositingSpace::Linear);
        let back = Pass::FromSrgb(space, target.main_texture_format());
        let pipelines = [Pass::ToSrgb(space), Pass::Quads, back]
            .map(|pass| specialized.specialize(&cache, &pipelines, pass));
        if frame.mesh.batches.is_empty() {
            return None;
        }
        let size = UVec2::new(target.main_texture().width(), target.main_texture().height());
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let srgb_picture = textures.get(&device, describe(size, usage)).default_view;
        Some(Passes { view, srgb_picture, pipelines })
    });
}

pub(super) fn draw(
    view: ViewQuery<(&ViewTarget, &ExtractedCamera)>,
    prepared: Res<Prepared>,
    frame: Res<GpuFrame>,
    pipelines: Res<Pipelines>,
    cache: Res<PipelineCache>,
    mut context: RenderContext,
) {
    let Some(passes) = prepared.0.as_ref().filter(|it| it.view == view.entity()) else { return };
    let ready = passes.pipelines.map(|id| cache.get_render_pipeline(id));
    let [Some(to_srgb), Some(quads), Some(from_srgb)] = ready else { return };
    let Some((vertices, indices)) = frame.vertices.buffer().zip(frame.indices.buffer()) else {
        return;
    };
    let (target, camera) = view.into_inner();
    let layout = cache.get_bind_group_layout(&pipelines.convert_layout);
    let [picture, srgb_picture] = [target.main_texture_view(), &passes.srgb_picture].map(|it| {
        context.render_device().create_bind_group("cueline", &layout, &BindGroupEntries::single(it))
    });

    let mut pass = begin(&mut context, &passes.srgb_picture, camera);
    pass.set_render_pipeline(to_srgb);
    pass.set_bind_group(0, &picture, &[]);
    pass.draw(0..3, 0..1);
    pass.set_render_pipeline(quads);
    pass.set_vertex_buffer(0, vertices.slice(..));
    pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
    for (texture, indices) in &frame.mesh.batches {
        if let Some((_, bind_group)) = frame.textures.get(texture) {
            pass.set_bind_group(0, bind_group, &[]);
            pass.draw_indexed(indices.clone(), 0, 0..1);
        }
    }
    drop(pass);

    let mut pass = begin(&mut context, target.main_texture_view(), camera);
    pass.set_render_pipeline(from_srgb);
    pass.set_bind_group(0, &srgb_picture, &[]);
    pass.draw(0..3, 0..1);
}

/// Begins to draw on the camera's viewport of a texture.
fn begin<'a>(
    context: &'a mut RenderContext,
    view: &TextureView,
    camera: &ExtractedCamera,
) -> TrackedRenderPass<'a> {
    let ops = Operations { load: LoadOp::Load, store: StoreOp::Store };
    let attachment =
        RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("cueline"),
        color_attachments: &[Some(attachment)],
        ..default()
    });
    if let Some(viewport) = &camera.viewport {
        pass.set_camera_viewport(viewport);
    }
    pass
}
