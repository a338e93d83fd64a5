//! The one place that hands a canvas to macroquad.

use macroquad::camera::{Camera2D, pop_camera_state, push_camera_state, set_camera};
use macroquad::models::draw_mesh;
use macroquad::texture::{FilterMode, Image, Texture2D};

use super::Canvas;
use super::scene::Shuttle;
use crate::text::{PAGE_SIZE, Sheet};

#[expect(unsafe_code, reason = "macroquad has no safe way to read the viewport")]
fn with_gl<T>(reach: impl FnOnce(&mut macroquad::prelude::QuadGl) -> T) -> T {
    // SAFETY: macroquad checks that this is its own thread, and the reference ends before any other call into it.
    reach(unsafe { macroquad::window::get_internal_gl() }.quad_gl)
}

impl Canvas {
    /// Draws what has been painted over the whole window, whatever camera the game has set.
    pub fn draw(&mut self) {
        if self.scene.patches.is_empty() {
            return;
        }
        let size = self.viewport.size;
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
        self.upload();
        for (patches, sheet) in self.scene.batches(Shuttle::QUADS) {
            self.shuttle.0.texture = match sheet {
                Sheet::AnyPage => self.textures.first().cloned(),
                Sheet::Page(page) => self.textures.get(usize::from(page)).cloned(),
                Sheet::Picture(id) => self.assets.pictures.get_mut(id as usize).map(|picture| {
                    let [width, height] = picture.size.map(|side| side as u16);
                    let texture = picture.texture.get_or_insert_with(|| {
                        Texture2D::from_rgba8(width, height, picture.pixels.as_flattened())
                    });
                    texture.set_filter(if self.is_pixel_art {
                        FilterMode::Nearest
                    } else {
                        FilterMode::Linear
                    });
                    texture.clone()
                }),
            };
            self.shuttle.load(patches);
            draw_mesh(&self.shuttle.0);
            self.shuttle.0.texture = None;
        }
    }

    /// Copies the rows of the atlas that have changed to its textures.
    fn upload(&mut self) {
        const SIDE: u16 = PAGE_SIZE as u16;
        self.textures.truncate(self.atlas.pages.len());
        for (index, page) in self.atlas.pages.iter_mut().enumerate() {
            match (self.textures.get(index), page.dirty.take()) {
                (None, _) => self.textures.push(Texture2D::from_rgba8(
                    SIDE,
                    SIDE,
                    page.pixels.as_flattened(),
                )),
                (Some(texture), Some(rows)) => {
                    let bytes = page.pixels[rows.start * PAGE_SIZE..rows.end * PAGE_SIZE]
                        .as_flattened()
                        .to_vec();
                    texture.update_part(
                        &Image { bytes, width: SIDE, height: rows.len() as u16 },
                        0,
                        rows.start as i32,
                        SIDE.into(),
                        rows.len() as i32,
                    );
                }
                (Some(_), None) => {}
            }
        }
    }
}
