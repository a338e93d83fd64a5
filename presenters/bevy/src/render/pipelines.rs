//! The pipelines of the three passes.

use bevy::asset::load_embedded_asset;
use bevy::camera::CompositingSpace;
use bevy::core_pipeline::FullscreenShader;
use bevy::mesh::VertexBufferLayout;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{sampler, texture_2d};
use bevy::render::render_resource::{
    BindGroupLayoutDescriptor, BindGroupLayoutEntries, BlendState, ColorTargetState, FragmentState,
    RenderPipelineDescriptor, SamplerBindingType, ShaderStages, SpecializedRenderPipeline,
    TextureFormat, TextureSampleType, VertexFormat, VertexState, VertexStepMode,
};

/// It holds sRGB colours as they are, so that the GPU filters and blends them with no conversion.
pub(super) const SRGB_BYTES: TextureFormat = TextureFormat::Rgba8Unorm;

#[derive(Resource)]
pub(super) struct Pipelines {
    pub(super) quad_layout: BindGroupLayoutDescriptor,
    pub(super) convert_layout: BindGroupLayoutDescriptor,
    quads: Handle<Shader>,
    convert: Handle<Shader>,
    fullscreen: VertexState,
}

impl FromWorld for Pipelines {
    fn from_world(world: &mut World) -> Self {
        let texture = |filterable| texture_2d(TextureSampleType::Float { filterable });
        let sampled = (texture(true), sampler(SamplerBindingType::Filtering));
        let sampled = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, sampled);
        let loaded = BindGroupLayoutEntries::single(ShaderStages::FRAGMENT, texture(false));
        Self {
            quad_layout: BindGroupLayoutDescriptor::new("cueline_quads", &sampled),
            convert_layout: BindGroupLayoutDescriptor::new("cueline_convert", &loaded),
            quads: load_embedded_asset!(world, "quads.wgsl"),
            convert: load_embedded_asset!(world, "convert.wgsl"),
            fullscreen: world.resource::<FullscreenShader>().to_vertex_state(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    /// Copies the camera's picture, which is in this space, to sRGB.
    ToSrgb(CompositingSpace),
    Quads,
    /// Copies it back to a picture of this space and format.
    FromSrgb(CompositingSpace, TextureFormat),
}

impl Pipelines {
    fn conversion(
        &self,
        entry_point: &'static str,
        space: CompositingSpace,
        format: TextureFormat,
    ) -> RenderPipelineDescriptor {
        let space = match space {
            CompositingSpace::Srgb => "SRGB",
            CompositingSpace::Linear => "LINEAR",
            CompositingSpace::Oklab => "OKLAB",
        };
        let fragment = FragmentState {
            shader: self.convert.clone(),
            shader_defs: vec![space.into()],
            entry_point: Some(entry_point.into()),
            targets: vec![Some(format.into())],
        };
        RenderPipelineDescriptor {
            label: Some("cueline_convert".into()),
            layout: vec![self.convert_layout.clone()],
            vertex: self.fullscreen.clone(),
            fragment: Some(fragment),
            ..default()
        }
    }

    fn quads(&self) -> RenderPipelineDescriptor {
        let formats = [VertexFormat::Float32x2, VertexFormat::Float32x2, VertexFormat::Unorm8x4];
        let buffers =
            vec![VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, formats)];
        let target =
            ColorTargetState { blend: Some(BlendState::ALPHA_BLENDING), ..SRGB_BYTES.into() };
        let targets = vec![Some(target)];
        RenderPipelineDescriptor {
            label: Some("cueline_quads".into()),
            layout: vec![self.quad_layout.clone()],
            vertex: VertexState { shader: self.quads.clone(), buffers, ..default() },
            fragment: Some(FragmentState { shader: self.quads.clone(), targets, ..default() }),
            ..default()
        }
    }
}

impl SpecializedRenderPipeline for Pipelines {
    type Key = Pass;

    fn specialize(&self, pass: Pass) -> RenderPipelineDescriptor {
        match pass {
            Pass::ToSrgb(space) => self.conversion("to_srgb", space, SRGB_BYTES),
            Pass::Quads => self.quads(),
            Pass::FromSrgb(space, format) => self.conversion("from_srgb", space, format),
        }
    }
}
