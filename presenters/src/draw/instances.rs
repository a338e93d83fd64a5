//! Draws batches with one instance for each quad. The canvas's own quads are uploaded as they are.

use std::cell::{LazyCell, RefCell};
use std::collections::BTreeMap;

use cueline_view::{Batch, Frame, TextureId};
use macroquad::miniquad::{
    Backend, Bindings, BlendFactor, BlendState, BlendValue, BufferId, BufferLayout, BufferSource,
    BufferType, BufferUsage, Equation, PassAction, Pipeline, PipelineParams, RenderingBackend,
    ShaderMeta, ShaderSource, UniformBlockLayout, UniformDesc, UniformType, UniformsSource,
    VertexAttribute, VertexFormat, VertexStep, window,
};
use macroquad::texture::Texture2D;

use super::{own_viewport, with_context, with_gl};

/// `corner` is 1 in the place of the vertex's own corner, and 0 in the other three.
const VERTEX: &str = "#version 100
attribute vec4 corner, near_corners, far_corners, color0, color1, color2, color3, area;
uniform mat4 Projection;
varying vec2 uv;
varying vec4 color;

void main() {
    vec2 position = corner.x * near_corners.xy + corner.y * near_corners.zw
        + corner.z * far_corners.xy + corner.w * far_corners.zw;
    gl_Position = Projection * vec4(position, 0.0, 1.0);
    color = mat4(color0, color1, color2, color3) * corner / 255.0;
    vec2 is_far = vec2(corner.y + corner.z, corner.z + corner.w);
    uv = area.xy * (1.0 - is_far) + area.zw * is_far;
}";

const FRAGMENT: &str = "#version 100
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif
uniform sampler2D Texture;
varying vec2 uv;
varying vec4 color;

void main() {
    gl_FragColor = color * texture2D(Texture, uv);
}";

thread_local! {
    /// A process has one window, so every canvas shares these for as long as that is open.
    static PROGRAM: LazyCell<Option<RefCell<Program>>> =
        const { LazyCell::new(|| with_context(|it| Program::new(it.quad_context)).map(RefCell::new)) };
}

struct Program {
    pipeline: Pipeline,
    bindings: Bindings,
    /// One for each batch of a frame, so that no upload waits for the draw before it.
    buffers: Vec<BufferId>,
}

pub(super) fn are_supported() -> bool {
    PROGRAM.with(|program| program.is_some())
}

/// Draws a frame over all that macroquad has been given so far, through its camera.
pub(super) fn draw(frame: Frame<'_>, textures: &BTreeMap<TextureId, Texture2D>) {
    with_context(|mut context| context.flush());
    let (projection, pass) =
        with_gl(|gl| (gl.get_projection_matrix(), gl.get_active_render_pass()));
    let viewport = own_viewport();
    PROGRAM.with(|program| {
        let Some(mut program) = program.as_ref().map(RefCell::borrow_mut) else { return };
        for (index, batch) in frame.batches().enumerate() {
            let texture = textures.get(&batch.texture()).map(Texture2D::raw_miniquad_id);
            let Some(texture) = texture else { continue };
            with_context(|context| {
                let gpu = context.quad_context;
                program.upload(index, batch, gpu);
                program.bindings.images.splice(.., [texture]);
                let (width, height) = match pass {
                    Some(pass) => gpu.texture_size(gpu.render_pass_texture(pass)),
                    None => (window::screen_size().0 as u32, window::screen_size().1 as u32),
                };
                let (x, y, width, height) = viewport.unwrap_or((0, 0, width as i32, height as i32));
                gpu.begin_pass(pass, PassAction::Nothing);
                gpu.apply_pipeline(&program.pipeline);
                gpu.apply_viewport(x, y, width, height);
                gpu.apply_bindings(&program.bindings);
                gpu.apply_uniforms(UniformsSource::table(&projection.to_cols_array()));
                gpu.draw(0, Batch::QUAD_INDICES.len() as i32, batch.instances().len() as i32);
                gpu.end_render_pass();
            });
        }
    });
}

impl Program {
    fn new(gpu: &mut dyn RenderingBackend) -> Option<Self> {
        let info = gpu.info();
        if info.backend != Backend::OpenGl || !info.features.instancing {
            return None;
        }
        let uniforms = vec![UniformDesc::new("Projection", UniformType::Mat4)];
        let meta = ShaderMeta {
            images: vec!["Texture".into()],
            uniforms: UniformBlockLayout { uniforms },
        };
        let shader =
            gpu.new_shader(ShaderSource::Glsl { vertex: VERTEX, fragment: FRAGMENT }, meta).ok()?;
        let each_quad = BufferLayout {
            stride: Batch::INSTANCE_BYTES as i32,
            step_func: VertexStep::PerInstance,
            ..BufferLayout::default()
        };
        let of_quad = |name, format| VertexAttribute::with_buffer(name, format, 1);
        let attributes = [
            VertexAttribute::new("corner", VertexFormat::Float4),
            of_quad("near_corners", VertexFormat::Float4),
            of_quad("far_corners", VertexFormat::Float4),
            of_quad("color0", VertexFormat::Byte4),
            of_quad("color1", VertexFormat::Byte4),
            of_quad("color2", VertexFormat::Byte4),
            of_quad("color3", VertexFormat::Byte4),
            of_quad("area", VertexFormat::Float4),
        ];
        let blend = BlendState::new(
            Equation::Add,
            BlendFactor::Value(BlendValue::SourceAlpha),
            BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        );
        let params = PipelineParams { color_blend: Some(blend), ..PipelineParams::default() };
        let pipeline =
            gpu.new_pipeline(&[BufferLayout::default(), each_quad], &attributes, shader, params);
        let corners = macroquad::math::Mat4::IDENTITY.to_cols_array();
        let corners = gpu.new_buffer(
            BufferType::VertexBuffer,
            BufferUsage::Immutable,
            BufferSource::slice(&corners),
        );
        let indices = BufferSource::slice(&Batch::QUAD_INDICES);
        let index_buffer = gpu.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, indices);
        let bindings =
            Bindings { vertex_buffers: vec![corners; 2], index_buffer, images: Vec::new() };
        Some(Self { pipeline, bindings, buffers: Vec::new() })
    }

    /// Puts the batch with this index in its buffer, and binds that.
    fn upload(&mut self, index: usize, batch: Batch<'_>, gpu: &mut dyn RenderingBackend) {
        let (index, bytes) = (index.min(self.buffers.len()), size_of_val(batch.instances()));
        if self.buffers.get(index).is_none_or(|buffer| gpu.buffer_size(*buffer) < bytes) {
            let room = BufferSource::empty::<u8>(bytes.next_power_of_two());
            let larger = gpu.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, room);
            match self.buffers.get_mut(index) {
                Some(buffer) => gpu.delete_buffer(std::mem::replace(buffer, larger)),
                None => self.buffers.push(larger),
            }
        }
        gpu.buffer_update(self.buffers[index], BufferSource::slice(batch.instances()));
        self.bindings.vertex_buffers[1] = self.buffers[index];
    }
}
