//! Draws a canvas without a window or a GPU, for screenshots and picture tests.

use cueline::Color;
use macroquad::math::{Vec2, Vec4, vec2};
use macroquad::models::Vertex;

use super::Canvas;
use crate::assets::Picture;
use crate::text::{PAGE_SIZE, Sheet};

/// A picture of a [`Canvas`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Screenshot {
    /// Its width and height in pixels.
    pub size: [usize; 2],
    /// RGBA, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Screenshot {
    /// Reads a PNG file's bytes. `None` if they are none.
    pub fn from_png(bytes: &[u8]) -> Option<Self> {
        Picture::decode(bytes).ok().map(|Picture { size, pixels, .. }| Self { size, pixels })
    }

    /// Writes it as a PNG.
    ///
    /// # Errors
    /// `out` refuses the bytes.
    pub fn write_png(&self, out: impl std::io::Write) -> std::io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Best);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }

    fn triangle(&mut self, mut corners: [&Vertex; 3], scale: f32, texture: &Texture<'_>) {
        let place = |vertex: &Vertex| vertex.position.truncate() * scale;
        if (place(corners[1]) - place(corners[0])).perp_dot(place(corners[2]) - place(corners[0]))
            < 0.0
        {
            corners.swap(1, 2);
        }
        // A GPU snaps corners too, which lets two triangles agree exactly on the edge that they share.
        let points = corners.map(|vertex| (place(vertex).as_dvec2() * 256.0).round() / 256.0);
        let area = (points[1] - points[0]).perp_dot(points[2] - points[0]);
        let (least, most) =
            (points[0].min(points[1]).min(points[2]), points[0].max(points[1]).max(points[2]));
        for y in
            (least.y as usize..(most.y.ceil() as usize).min(self.size[1])).filter(|_| area > 0.0)
        {
            for x in least.x as usize..(most.x.ceil() as usize).min(self.size[0]) {
                let edges = [1, 2, 0].map(|from| {
                    (
                        points[(from + 1) % 3] - points[from],
                        macroquad::math::dvec2(x as f64 + 0.5, y as f64 + 0.5) - points[from],
                    )
                });
                let weights = edges.map(|(edge, to_pixel)| edge.perp_dot(to_pixel));
                // A pixel on an edge belongs to the triangle whose top or left edge that is.
                if edges.iter().zip(weights).all(|((edge, _), weight)| {
                    weight > 0.0
                        || (weight == 0.0 && (edge.y < 0.0 || (edge.y == 0.0 && edge.x > 0.0)))
                }) {
                    let shares = corners.iter().zip(weights.map(|weight| (weight / area) as f32));
                    let (uv, color) =
                        shares.fold((Vec2::ZERO, Vec4::ZERO), |(uv, color), (vertex, share)| {
                            (uv + vertex.uv * share, color + unit(vertex.color) * share)
                        });
                    blend(&mut self.pixels[y * self.size[0] + x], color * texture.sample(uv));
                }
            }
        }
    }
}

fn unit(color: [u8; 4]) -> Vec4 {
    Vec4::from_array(color.map(f32::from)) / 255.0
}

fn blend(pixel: &mut [u8; 4], over: Vec4) {
    let under = unit(*pixel);
    let alpha = over.w + under.w * (1.0 - over.w);
    let color =
        (over.truncate() * over.w + under.truncate() * under.w * (1.0 - over.w)) / alpha.max(1e-6);
    *pixel = (color.extend(alpha) * 255.0 + 0.5).to_array().map(|channel| channel as u8);
}

struct Texture<'a> {
    pixels: &'a [[u8; 4]],
    size: [usize; 2],
    is_nearest: bool,
}

impl Texture<'_> {
    fn sample(&self, uv: Vec2) -> Vec4 {
        let texel = |at: Vec2| {
            unit(
                self.pixels[(at.y as usize).min(self.size[1] - 1) * self.size[0]
                    + (at.x as usize).min(self.size[0] - 1)],
            )
        };
        let at = uv * vec2(self.size[0] as f32, self.size[1] as f32);
        if self.is_nearest {
            return texel(at);
        }
        let (corner, along) = ((at - 0.5).floor(), at - 0.5 - (at - 0.5).floor());
        let [top, bottom] =
            [corner, corner + Vec2::Y].map(|left| texel(left).lerp(texel(left + Vec2::X), along.x));
        top.lerp(bottom, along.y)
    }
}

impl Canvas {
    /// What [`draw`](Self::draw) would show over a plain background. It needs no window.
    pub fn screenshot(&self, background: Color) -> Screenshot {
        let size = (self.viewport.size * self.viewport.scale)
            .round()
            .to_array()
            .map(|side| (side as usize).clamp(1, 16384));
        let mut shot = Screenshot { size, pixels: vec![background.0; size[0] * size[1]] };
        self.draw_over(&mut shot);
        shot
    }

    /// The same over a picture, such as another canvas's.
    pub fn draw_over(&self, shot: &mut Screenshot) {
        // Its fields are public, so they may disagree.
        shot.pixels.resize(shot.size[0] * shot.size[1], [0; 4]);
        for (quad, sheet) in self.scene.patches.iter().map(|it| (it.vertices(), it.slot.sheet)) {
            let page = |index: u8| Texture {
                pixels: &self.atlas.pages[usize::from(index)].pixels,
                size: [PAGE_SIZE; 2],
                is_nearest: quad[0].uv == quad[2].uv,
            };
            let texture = match sheet {
                Sheet::AnyPage => page(0),
                Sheet::Page(index) => page(index),
                Sheet::Picture(id) => {
                    let Some(picture) = self.assets.pictures.get(id as usize) else { continue };
                    Texture {
                        pixels: &picture.pixels,
                        size: picture.size,
                        is_nearest: self.is_pixel_art,
                    }
                }
            };
            [[0, 1, 2], [0, 2, 3]].into_iter().for_each(|corners| {
                shot.triangle(corners.map(|corner| &quad[corner]), self.viewport.scale, &texture);
            });
        }
    }
}
