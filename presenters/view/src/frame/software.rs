//! A back end in software, for screenshots and picture tests. It needs no window and no GPU.

use cueline::Color;
use glam::{Vec2, Vec4, dvec2, vec2};

use super::{Batch, Filter, Frame, Texture, Vertex};
use crate::assets::Picture;
use crate::text::Slot;

/// A picture of a [`Canvas`](crate::Canvas).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Screenshot {
    /// Its width and height in pixels.
    pub size: [usize; 2],
    /// RGBA, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Screenshot {
    /// Reads a PNG file's bytes. `None` if they are not a PNG.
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

    /// A frame over a plain background, at the frame's size in physical pixels.
    pub(crate) fn of(frame: Frame<'_>, background: Color) -> Self {
        let size = (frame.viewport().size * frame.viewport().scale).round().to_array();
        let size = size.map(|side| (side as usize).clamp(1, 16384));
        let mut shot = Self { size, pixels: vec![background.0; size[0] * size[1]] };
        shot.draw(frame);
        shot
    }

    pub(crate) fn draw(&mut self, frame: Frame<'_>) {
        // The fields are public, so they may disagree.
        self.pixels.resize(self.size[0] * self.size[1], [0; 4]);
        for batch in frame.batches() {
            let Some(mut texture) = frame.texture(batch.texture()) else { continue };
            let filter = texture.filter;
            for quad in batch.quads() {
                // A shape samples a patch of plain white, where one texel is as good as four.
                let is_shape = [quad[0].uv, quad[2].uv].as_flattened() == Slot::SOLID.uv;
                texture.filter = if is_shape { Filter::Nearest } else { filter };
                for corners in Batch::QUAD_INDICES.as_chunks::<3>().0 {
                    let corners = corners.map(|corner| &quad[usize::from(corner)]);
                    self.triangle(corners, frame.viewport().scale, &texture);
                }
            }
        }
    }

    fn triangle(&mut self, mut corners: [&Vertex; 3], scale: f32, texture: &Texture<'_>) {
        let place = |vertex: &Vertex| Vec2::from(vertex.position) * scale;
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
                        dvec2(x as f64 + 0.5, y as f64 + 0.5) - points[from],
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
                            (uv + Vec2::from(vertex.uv) * share, color + unit(vertex.color) * share)
                        });
                    blend(&mut self.pixels[y * self.size[0] + x], color * sample(texture, uv));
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

/// The colour of a texture at a place, from 0 to 1 each way.
fn sample(texture: &Texture<'_>, uv: Vec2) -> Vec4 {
    let Texture { pixels, size: [width, height], filter, .. } = *texture;
    let texel = |at: Vec2| {
        unit(pixels[(at.y as usize).min(height - 1) * width + (at.x as usize).min(width - 1)])
    };
    let at = uv * vec2(width as f32, height as f32);
    if filter == Filter::Nearest {
        return texel(at);
    }
    let (corner, along) = ((at - 0.5).floor(), at - 0.5 - (at - 0.5).floor());
    let [top, bottom] =
        [corner, corner + Vec2::Y].map(|left| texel(left).lerp(texel(left + Vec2::X), along.x));
    top.lerp(bottom, along.y)
}
