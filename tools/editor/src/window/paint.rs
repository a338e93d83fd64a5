//! Draws egui's meshes with macroquad.

use std::collections::HashMap;

use cueline_presenters::Canvas;
use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, ImageData, TextureId, TexturesDelta};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation, PipelineParams, window};
use macroquad::prelude::*;

/// How many indices go into one of macroquad's draw calls, which cut off whatever does not fit.
const INDICES: usize = 4800;

const VERTEX: &str = "#version 100
attribute vec3 position; attribute vec2 texcoord; attribute vec4 color0;
uniform mat4 Model; uniform mat4 Projection;
varying highp vec2 uv; varying lowp vec4 color;
void main() { gl_Position = Projection * Model * vec4(position, 1); uv = texcoord; color = color0 / 255.0; }";

const FRAGMENT: &str = "#version 100
varying highp vec2 uv; varying lowp vec4 color;
uniform sampler2D Texture;
void main() { gl_FragColor = color * texture2D(Texture, uv); }";

pub(super) struct Painter {
    /// Blends egui's premultiplied colours. Without it, edges are only a little darker.
    material: Option<Material>,
    textures: HashMap<TextureId, Texture2D>,
    scratch: Mesh,
}

impl Painter {
    pub(super) fn new() -> Self {
        let blend = BlendState::new(
            Equation::Add,
            BlendFactor::One,
            BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        );
        let pipeline_params = PipelineParams { color_blend: Some(blend), ..Default::default() };
        let source = ShaderSource::Glsl { vertex: VERTEX, fragment: FRAGMENT };
        Self {
            material: load_material(
                source,
                MaterialParams { pipeline_params, ..Default::default() },
            )
            .ok(),
            textures: HashMap::new(),
            scratch: Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None },
        }
    }

    /// `preview` is drawn where the interface has left a callback.
    pub(super) fn paint(
        &mut self,
        primitives: &[ClippedPrimitive],
        textures: &TexturesDelta,
        scale: f32,
        preview: &mut Canvas,
    ) {
        clear_background(BLACK);
        textures.set.iter().for_each(|(id, delta)| self.upload(*id, delta));
        let window = egui::Rect::from_min_size(egui::Pos2::ZERO, window::screen_size().into());
        let pixels = |rect: egui::Rect| {
            egui::Rect::from_min_max((rect.min * scale).round(), (rect.max * scale).round())
        };
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let clip = pixels(*clip_rect).intersect(window);
            match primitive {
                Primitive::Mesh(mesh) if clip.is_positive() => {
                    look_at(clip / scale, clip);
                    self.material.iter().for_each(gl_use_material);
                    self.draw(mesh);
                    gl_use_default_material();
                }
                Primitive::Callback(place) if place.rect.is_positive() => {
                    let size = preview.viewport().size.to_array();
                    look_at(
                        egui::Rect::from_min_size(egui::Pos2::ZERO, size.into()),
                        pixels(place.rect),
                    );
                    preview.draw_with_camera();
                }
                _ => {}
            }
        }
        set_default_camera();
        textures.free.iter().for_each(|id| _ = self.textures.remove(id));
    }

    fn draw(&mut self, mesh: &egui::Mesh) {
        let scratch = &mut self.scratch;
        scratch.texture = self.textures.get(&mesh.texture_id).cloned();
        let vertex = |it: &egui::epaint::Vertex| Vertex {
            position: vec3(it.pos.x, it.pos.y, 0.0),
            uv: vec2(it.uv.x, it.uv.y),
            color: it.color.to_array(),
            normal: Vec4::ZERO,
        };
        for indices in mesh.indices.chunks(INDICES) {
            let (low, high) =
                indices.iter().fold((u32::MAX, 0), |(low, high), it| (low.min(*it), high.max(*it)));
            scratch.vertices.clear();
            scratch.indices.clear();
            // Neighbouring triangles share their vertices, unless one shape is very large.
            if (high - low) as usize <= INDICES {
                scratch
                    .vertices
                    .extend(mesh.vertices[low as usize..=high as usize].iter().map(vertex));
                scratch.indices.extend(indices.iter().map(|index| (index - low) as u16));
            } else {
                scratch
                    .vertices
                    .extend(indices.iter().map(|index| vertex(&mesh.vertices[*index as usize])));
                scratch.indices.extend(0..indices.len() as u16);
            }
            draw_mesh(scratch);
        }
    }

    fn upload(&mut self, id: TextureId, delta: &ImageDelta) {
        let bytes = match &delta.image {
            ImageData::Color(image) => image.pixels.iter().flat_map(|it| it.to_array()).collect(),
            ImageData::Font(image) => {
                image.srgba_pixels(None).flat_map(|it| it.to_array()).collect()
            }
        };
        let [width, height] = delta.image.size().map(|side| side as u16);
        let image = Image { bytes, width, height };
        match (delta.pos, self.textures.get(&id)) {
            (Some([x, y]), Some(texture)) => {
                texture.update_part(&image, x as i32, y as i32, width.into(), height.into());
            }
            _ => _ = self.textures.insert(id, Texture2D::from_image(&image)),
        }
    }
}

/// Maps `area` onto these pixels of the window, and clips to them.
fn look_at(area: egui::Rect, pixels: egui::Rect) {
    let from_bottom = window::screen_size().1 - pixels.bottom();
    set_camera(&Camera2D {
        target: vec2(area.center().x, area.center().y),
        zoom: 2.0 / vec2(area.width(), area.height()),
        viewport: Some((
            pixels.left() as i32,
            from_bottom as i32,
            pixels.width() as i32,
            pixels.height() as i32,
        )),
        ..Camera2D::default()
    });
}
