//! Draws the view's frame over a camera's picture.
//!
//! `paint` copies the frame out of the view, `upload` gives it to the GPU, and `pass` draws it.

mod paint;
mod pass;
mod pipelines;
mod upload;

use bevy::asset::embedded_asset;
use bevy::core_pipeline::upscaling::upscaling;
use bevy::core_pipeline::{Core2d, Core2dSystems, Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::render_resource::SpecializedRenderPipelines;
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderSystems};

use crate::plugin::DialogueSystems;

pub(crate) fn add_to(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    embedded_asset!(app, "quads.wgsl");
    embedded_asset!(app, "convert.wgsl");
    app.init_resource::<paint::Painted>()
        .add_systems(PostUpdate, paint::paint.in_set(DialogueSystems::Paint));

    let draw = || {
        let draw = pass::draw.before(upscaling);
        #[cfg(feature = "ui")]
        let draw = draw.before(bevy::ui_render::ui_pass);
        draw
    };
    let prepare = (upload::upload, pass::prepare).chain().in_set(RenderSystems::PrepareBindGroups);
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<pipelines::Pipelines>()
        .init_gpu_resource::<SpecializedRenderPipelines<pipelines::Pipelines>>()
        .init_gpu_resource::<upload::GpuFrame>()
        .init_gpu_resource::<pass::Prepared>()
        .add_systems(ExtractSchedule, upload::extract)
        .add_systems(Render, prepare)
        .add_systems(Core2d, draw().after(Core2dSystems::PostProcess))
        .add_systems(Core3d, draw().after(Core3dSystems::PostProcess));
}
