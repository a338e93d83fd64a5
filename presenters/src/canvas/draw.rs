//! The one place that hands a canvas to macroquad.

use macroquad::camera::{Camera2D, pop_camera_state, push_camera_state, set_camera};
use macroquad::models::draw_mesh;
use macroquad::texture::{Image, Texture2D};

use super::Canvas;
use crate::text::PAGE_SIZE;

impl Canvas {
    /// Draws what has been painted over the whole window, whatever camera the game has set.
    pub fn draw(&mut self) {
        if self.scene.len() == 0 {
            return;
        }
        let size = self.viewport.size;
        push_camera_state();
        set_camera(&Camera2D { target: size / 2.0, zoom: 2.0 / size, ..Camera2D::default() });
        self.submit();
        pop_camera_state();
    }

    /// Draws what has been painted through the game's own camera, as for a sign in the world.
    pub fn submit(&mut self) {
        self.upload();
        for batch in self.scene.batches() {
            batch.mesh.texture = self.textures.get(usize::from(batch.page.unwrap_or(0))).cloned();
            draw_mesh(&batch.mesh);
            batch.mesh.texture = None;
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
