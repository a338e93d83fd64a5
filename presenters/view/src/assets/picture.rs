//! Pictures: decoding them, and their smaller copies.

use super::jpeg;
use crate::frame::Generation;
use crate::math::{Vec2, vec2};

/// The complaint about a picture that is past the limit.
pub(super) fn oversize([width, height]: [usize; 2]) -> Option<String> {
    const LARGEST_SIDE: usize = 8192;
    (width.max(height) > LARGEST_SIDE)
        .then(|| format!("the picture is larger than the limit of {LARGEST_SIDE} pixels a side"))
}

/// Gives each clear pixel the colour of the visible ones around it. Scaling blends neighbours, so
/// a clear pixel's own colour would show as a fringe.
pub(crate) fn bleed(pixels: &mut [[u8; 4]], width: usize) {
    let height = pixels.len().checked_div(width).unwrap_or(0);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        if pixels[y * width + x][3] > 0 {
            continue;
        }
        let mut sums = [0_u32; 4];
        for row in y.saturating_sub(1)..(y + 2).min(height) {
            for pixel in &pixels[row * width..][x.saturating_sub(1)..(x + 2).min(width)] {
                let [red, green, blue, alpha] = pixel.map(u32::from);
                let weighted = [red * alpha, green * alpha, blue * alpha, alpha];
                sums = std::array::from_fn(|channel| sums[channel] + weighted[channel]);
            }
        }
        if sums[3] > 0 {
            let [red, green, blue, _] = sums.map(|sum| (sum / sums[3]) as u8);
            pixels[y * width + x] = [red, green, blue, 0];
        }
    }
}

pub(crate) struct Picture {
    pub(crate) size: [usize; 2],
    pub(crate) pixels: Vec<[u8; 4]>,
    pub(crate) generation: Generation,
    /// Whether a quad may show it. A picture that is only ever shown halved is not uploaded.
    pub(crate) is_texture: bool,
}

impl Picture {
    fn new(size: [usize; 2], pixels: Vec<[u8; 4]>) -> Self {
        Self { size, pixels, generation: Generation::new(), is_texture: false }
    }

    /// Takes the pixels of another picture, for the quads that show this one.
    pub(super) fn replace(&mut self, other: Self) {
        *self = Self { is_texture: self.is_texture, ..other };
    }

    /// The picture with no [fringe](bleed) when it is scaled.
    pub(crate) fn bled(mut self) -> Self {
        bleed(&mut self.pixels, self.size[0]);
        self
    }

    pub(crate) fn extent(&self) -> Vec2 {
        vec2(self.size[0] as f32, self.size[1] as f32)
    }

    /// A pink and black chequer, which nobody takes for art.
    pub(super) fn placeholder() -> Self {
        let pixel = |index: usize| {
            if (index % 32 / 8 + index / 32 / 8).is_multiple_of(2) {
                [0xff, 0x3c, 0xd2, 0xff]
            } else {
                [0x20, 0x08, 0x20, 0xff]
            }
        };
        Self::new([32; 2], (0..32 * 32).map(pixel).collect())
    }

    /// Half as wide and high, each pixel the mean of four. A clear one adds no colour.
    pub(super) fn halved(&self) -> Self {
        let ([width, height], size) = (self.size, self.size.map(|side| side.div_ceil(2)));
        let mean = |index: usize| {
            let (x, y) = (index % size[0] * 2, index / size[0] * 2);
            let four = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|(x, y)| {
                self.pixels[y.min(height - 1) * width + x.min(width - 1)].map(u32::from)
            });
            let weight: u32 = four.iter().map(|pixel| pixel[3] + 1).sum();
            std::array::from_fn(|channel| match channel {
                3 => (weight / 4 - 1) as u8,
                _ => (four.iter().map(|it| it[channel] * (it[3] + 1)).sum::<u32>() / weight) as u8,
            })
        };
        Self::new(size, (0..size[0] * size[1]).map(mean).collect()).bled()
    }

    /// A picture of one clear pixel.
    pub(super) fn empty() -> Self {
        Self::new([1, 1], vec![[0; 4]])
    }

    /// This picture with `top` laid over it. Their top left corners meet, and it keeps its size.
    pub(crate) fn under(mut self, top: Self) -> Self {
        let rows = self.pixels.chunks_mut(self.size[0]).zip(top.pixels.chunks(top.size[0]));
        for (under, over) in rows.flat_map(|(own, other)| own.iter_mut().zip(other)) {
            if over[3] > 0 {
                let near = u32::from(over[3]) * 255;
                let far = u32::from(under[3]) * u32::from(255 - over[3]);
                *under = std::array::from_fn(|at| match at {
                    3 => ((near + far) / 255) as u8,
                    _ => {
                        ((u32::from(over[at]) * near + u32::from(under[at]) * far) / (near + far))
                            as u8
                    }
                });
            }
        }
        self
    }

    /// Decodes a PNG or a JPEG.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, String> {
        if bytes.starts_with(jpeg::SIGNATURE) {
            return jpeg::decode(bytes).map(|(size, pixels)| Self::new(size, pixels));
        }
        let mut decoder = png::Decoder::new_with_limits(bytes, png::Limits { bytes: 1 << 28 });
        decoder.set_transformations(
            png::Transformations::normalize_to_color8() | png::Transformations::ALPHA,
        );
        let damaged = |error: png::DecodingError| format!("this is no PNG picture: {error}");
        let mut reader = decoder.read_info().map_err(damaged)?;
        oversize([reader.info().width, reader.info().height].map(|side| side as usize))
            .map_or(Ok(()), Err)?;
        let mut data = vec![0; reader.output_buffer_size()];
        let frame = reader.next_frame(&mut data).map_err(damaged)?;
        let pixel = |samples: &[u8]| match *samples {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [red, green, blue] => [red, green, blue, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [samples[0], samples[0], samples[0], u8::MAX],
        };
        let pixels =
            data[..frame.buffer_size()].chunks(frame.color_type.samples()).map(pixel).collect();
        Ok(Self::new([frame.width as usize, frame.height as usize], pixels))
    }
}
