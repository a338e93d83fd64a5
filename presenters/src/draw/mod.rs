//! Hands a canvas's frame to macroquad.

mod instances;
mod meshes;

use std::collections::BTreeMap;

use cueline_view::{Filter, Frame, TextureChange, TextureId, UploadedTextures};
use macroquad::camera::{Camera2D, pop_camera_state, push_camera_state, set_camera};
use macroquad::material::{gl_use_default_material, gl_use_material};
use macroquad::math::Vec2;
use macroquad::miniquad::RenderPass;
use macroquad::texture::{FilterMode, Image, Texture2D};
use macroquad::window::InternalGlContext;
use meshes::MeshBuffer;

use crate::{Canvas, Surface, Viewport};

/// How a [`Canvas`] hands its quads to the GPU. Both ways give the same picture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawPath {
    /// As macroquad's meshes, under whatever material, scissor and model matrix the game has set.
    #[default]
    Meshes,
    /// As one instance for each quad, with a shader of our own. It is faster for thousands of glyphs.
    ///
    /// It follows the camera, and not the game's material, scissor or model matrix. Meshes are
    /// still used under a 3D camera, and on a [`Surface`] that has a material.
    Instances,
}

/// `reach` must not call macroquad's own functions.
#[expect(unsafe_code, reason = "macroquad has no safe way to its viewport or to miniquad")]
fn with_context<T>(reach: impl FnOnce(InternalGlContext<'_>) -> T) -> T {
    // SAFETY: macroquad checks that this is its own thread, and the references end before any other call into it.
    reach(unsafe { macroquad::window::get_internal_gl() })
}

fn with_gl<T>(reach: impl FnOnce(&mut macroquad::prelude::QuadGl) -> T) -> T {
    with_context(|context| reach(context.quad_gl))
}

/// The camera's viewport in physical pixels, if it has one.
fn own_viewport() -> Option<(i32, i32, i32, i32)> {
    with_gl(|gl| {
        // macroquad gives the window's size in place of no viewport.
        let viewport = gl.get_viewport();
        gl.viewport(None);
        let own = Some(viewport).filter(|viewport| *viewport != gl.get_viewport());
        gl.viewport(own);
        own
    })
}

/// A camera that shows from `0, 0` at the top left to `size` at the bottom right.
fn camera(size: Vec2) -> Camera2D {
    Camera2D { target: size / 2.0, zoom: 2.0 / size, ..Camera2D::default() }
}

/// Runs `draw` under a camera, into a render target or else the window, and brings back the game's camera.
fn with_camera(camera: &Camera2D, target: Option<RenderPass>, draw: impl FnOnce()) {
    let viewport = own_viewport();
    push_camera_state();
    set_camera(camera);
    with_gl(|gl| gl.render_pass(target));
    draw();
    pop_camera_state();
    // Popping brings back all of a camera but its viewport.
    with_gl(|gl| gl.viewport(viewport));
}

impl Canvas {
    /// Chooses how the canvas is drawn, and returns the path that it will take. That is
    /// [`DrawPath::Meshes`] where instances cannot be drawn: with Metal, or an OpenGL that has none.
    ///
    /// Call it once the window is open.
    pub fn set_draw_path(&mut self, path: DrawPath) -> DrawPath {
        let is_possible = path == DrawPath::Meshes || instances::are_supported();
        let renderer = self.frame_and_state::<Renderer>().1;
        renderer.path = if is_possible { path } else { DrawPath::Meshes };
        renderer.path
    }

    /// Draws what has been painted over the whole window, whatever camera the game has set. A
    /// presenter's canvas is drawn on its [`Surface`], if it has one.
    pub fn draw(&mut self) {
        self.draw_from(0);
    }

    /// Draws all but the first layers, which [`draw_world`](Self::draw_world) has drawn.
    pub(crate) fn draw_from(&mut self, first_layer: usize) {
        let (frame, renderer) = self.frame_and_state::<Renderer>();
        let target = renderer.target();
        renderer.draw_on_surface(frame.layers().skip(first_layer).map(|(_, layer)| layer), target);
        // Over a render target's surface, the game is still to draw that target.
        if target.is_none() {
            self.draw_tools();
        }
    }

    /// Draws the layers from `first_layer` up to a depth into the picture that the game's camera
    /// draws to. Returns the next layer.
    pub(crate) fn draw_world(&mut self, first_layer: usize, up_to: f32) -> usize {
        let (frame, renderer) = self.frame_and_state::<Renderer>();
        let is_due = |(depth, _): &(Option<f32>, _)| depth.is_some_and(|depth| depth <= up_to);
        let due = || frame.layers().skip(first_layer).take_while(is_due).map(|(_, layer)| layer);
        if due().next().is_some() {
            let target = with_gl(|gl| gl.get_active_render_pass()).or(renderer.target());
            renderer.draw_on_surface(due(), target);
        }
        first_layer + due().count()
    }

    /// Draws the tools that [`draw`](Self::draw) has left out, because the surface is a render target.
    pub(crate) fn draw_overlay(&mut self) {
        if self.frame_and_state::<Renderer>().1.target().is_some() {
            self.draw_tools();
        }
    }

    /// Draws the error overlay and the inspector of a canvas that has a surface.
    fn draw_tools(&mut self) {
        let (frame, renderer) = self.frame_and_state::<Renderer>();
        if !frame.tools().is_empty() {
            let camera = camera(frame.tools().viewport().size);
            with_camera(&camera, None, || renderer.draw(frame.tools()));
        }
    }

    pub(crate) fn set_surface(&mut self, surface: Option<Surface>) {
        self.frame_and_state::<Renderer>().1.surface = surface;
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
    path: DrawPath,
    buffer: MeshBuffer,
    surface: Option<Surface>,
}

impl Renderer {
    fn target(&self) -> Option<RenderPass> {
        Some(self.surface.as_ref()?.target.as_ref()?.render_pass.raw_miniquad_id())
    }

    /// Draws parts of one frame over all of a render target, or else in the surface's rectangle of the window.
    fn draw_on_surface<'a>(
        &mut self,
        layers: impl Iterator<Item = Frame<'a>>,
        target: Option<RenderPass>,
    ) {
        let mut layers = layers.filter(|layer| !layer.is_empty()).peekable();
        let Some(first) = layers.peek() else { return };
        let mut camera = camera(first.viewport().size);
        match (&self.surface, target) {
            // A texture's first row is at the bottom of clip space, and a window's at the top.
            (surface, Some(_)) if !surface.as_ref().is_some_and(Surface::is_flipped) => {
                camera.zoom.y = -camera.zoom.y;
            }
            (Some(surface), None) => {
                let window = Viewport::window();
                let area = surface.to_view().area(window.into());
                let from_below = [area.x, window.size.y - area.bottom(), area.w, area.h];
                let pixels = from_below.map(|length| (length * window.scale).round() as i32);
                camera.viewport = Some(pixels.into());
            }
            _ => {}
        }
        let material = self.surface.as_ref().and_then(|surface| surface.material.clone());
        with_camera(&camera, target, || {
            material.iter().for_each(gl_use_material);
            layers.for_each(|layer| self.draw(layer));
            if material.is_some() {
                gl_use_default_material();
            }
        });
    }

    fn draw(&mut self, frame: Frame<'_>) {
        for change in frame.texture_changes(&mut self.uploaded) {
            self.apply(change);
        }
        let has_material = self.surface.as_ref().is_some_and(|it| it.material.is_some());
        if self.path == DrawPath::Instances
            && !has_material
            && !with_gl(|gl| gl.is_depth_test_enabled())
        {
            return instances::draw(frame, &self.textures);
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
