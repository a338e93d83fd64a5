//! The effects that go on for as long as their text is shown.

use std::f32::consts::TAU;

use cueline::Glyph;
use serde::Deserialize;

use super::REFERENCE_SIZE;
use super::noise::{perlin, white};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Motion {
    Wave,
    Shake,
    Pulse,
    Rainbow,
    Bounce,
    /// A smooth shake, from Perlin noise.
    Tremble,
    Orbit,
    Swing,
    Spin,
    Sway,
    Jelly,
    Blink,
    Shimmer,
}

impl Motion {
    pub(super) fn apply(self, seconds: f32, amount: f32, glyphs: &mut [Glyph]) {
        let millis = seconds * 1000.0;
        match self {
            Self::Wave => ripple(glyphs, millis / 260.0, 14.0, |glyph, scale, sine| {
                glyph.translate(0.0, 1.6 * amount * scale * sine);
            }),
            Self::Shake => each(glyphs, |glyph, scale, _| {
                let [x, y] = white(glyph.index, (millis / 33.0).abs() as u32)
                    .map(|offset| 0.65 * amount * scale * offset);
                glyph.translate(x, y);
            }),
            Self::Pulse => ripple(glyphs, millis / 220.0, 18.0, |glyph, _, sine| {
                let factor = 1.0 + 0.09 * amount * sine;
                glyph.scale(factor, factor);
            }),
            Self::Rainbow => {
                each(glyphs, |glyph, _, x| glyph.tint(pastel(millis / 18.0 + 4.0 * x)));
            }
            Self::Bounce => ripple(glyphs, millis / 200.0, -22.0, |glyph, scale, sine| {
                glyph.translate(0.0, -3.0 * amount * scale * sine.abs());
            }),
            Self::Tremble => each(glyphs, |glyph, scale, _| {
                let [x, y] = [0.0, 517.3].map(|axis| {
                    2.2 * amount * scale * perlin(seconds * 9.0 + glyph.index as f32 * 13.37 + axis)
                });
                glyph.translate(x, y);
            }),
            Self::Orbit => each(glyphs, |glyph, scale, x| {
                let (turn, radius) = (millis / 190.0 + x / 16.0, 1.3 * amount * scale);
                glyph.translate(radius * sine(turn + TAU / 4.0), radius * sine(turn));
            }),
            Self::Swing => ripple(glyphs, millis / 240.0, 20.0, |glyph, _, sine| {
                glyph.rotate(0.22 * amount * sine);
            }),
            Self::Spin => ripple(glyphs, millis / 300.0 + TAU / 4.0, -40.0, |glyph, _, sine| {
                glyph.scale(sine, 1.0);
            }),
            Self::Sway => ripple(glyphs, millis / 330.0, 40.0, |glyph, _, sine| {
                for corner in &mut glyph.corners {
                    corner[0] += 0.22 * amount * sine * (glyph.origin[1] - corner[1]);
                }
            }),
            Self::Jelly => ripple(glyphs, millis / 150.0, -24.0, |glyph, _, sine| {
                let squash = 0.16 * amount * sine;
                glyph.scale(1.0 - squash, 1.0);
                for corner in &mut glyph.corners {
                    corner[1] += squash * (corner[1] - glyph.origin[1]);
                }
            }),
            Self::Blink => each(glyphs, |glyph, _, _| {
                glyph.fade(
                    1.0 - (0.75 * amount).clamp(0.0, 1.0)
                        * (0.5 - 0.5 * sine(millis / 180.0 + TAU / 4.0)),
                );
            }),
            Self::Shimmer => each(glyphs, |glyph, scale, _| {
                for (corner, color) in glyph.corners.iter().zip(&mut glyph.colors) {
                    let shade = 1.0
                        - (0.5 * amount).clamp(0.0, 1.0)
                            * (0.5
                                + 0.5
                                    * sine(
                                        (corner[0] + corner[1]) / scale / 16.0 - millis / 200.0,
                                    ));
                    color[..3]
                        .iter_mut()
                        .for_each(|channel| *channel = (f32::from(*channel) * shade) as u8);
                }
            }),
        }
    }
}

/// Calls `change` with each glyph, its size as a multiple of the reference, and its resting x at that size.
fn each(glyphs: &mut [Glyph], change: impl Fn(&mut Glyph, f32, f32)) {
    for glyph in glyphs {
        let scale = glyph.size * REFERENCE_SIZE.recip();
        change(glyph, scale, glyph.origin[0] / scale);
    }
}

/// Calls `change` with each glyph, its size as a multiple of the reference, and its place on a sine
/// wave that turns by one radian in `length`. The sines are worked out several at a time.
fn ripple(glyphs: &mut [Glyph], phase: f32, length: f32, change: impl Fn(&mut Glyph, f32, f32)) {
    const LANES: usize = 32;
    let (mut xs, mut sizes) = ([0.0; LANES], [1.0; LANES]);
    for glyphs in glyphs.chunks_mut(LANES) {
        for ((glyph, x), size) in glyphs.iter().zip(&mut xs).zip(&mut sizes) {
            (*x, *size) = (glyph.origin[0], glyph.size);
        }
        let sines: [f32; LANES] =
            std::array::from_fn(|at| sine(phase + xs[at] / sizes[at] * (REFERENCE_SIZE / length)));
        for (glyph, sine) in glyphs.iter_mut().zip(sines) {
            change(glyph, glyph.size * REFERENCE_SIZE.recip(), sine);
        }
    }
}

/// The sine to about a thousandth, which no eye can tell from the library's, at a fraction of its cost.
pub(super) fn sine(radians: f32) -> f32 {
    /// Adding this rounds a number to a whole one, with no call into the library.
    const ROUNDER: f32 = 12_582_912.0;
    let turns = radians * TAU.recip();
    let turn = turns - ((turns + ROUNDER) - ROUNDER);
    let parabola = 16.0 * turn * (0.5 - turn.abs());
    parabola * (0.775 + 0.225 * parabola.abs())
}

/// The colour of a hue in degrees, at full brightness and a little over half saturation.
pub(super) fn pastel(hue: f32) -> [u8; 3] {
    let sector = (hue / 360.0 - (hue / 360.0).floor()) * 6.0;
    [5.0, 3.0, 1.0].map(|offset: f32| {
        let turn = if sector + offset < 6.0 { sector + offset } else { sector + offset - 6.0 };
        (255.0 * (1.0 - 0.55 * turn.min(4.0 - turn).clamp(0.0, 1.0))) as u8
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_sine_is_close_to_the_real_one() {
        let worst = (-50_000..50_000)
            .map(|step| step as f32 / 97.0)
            .map(|angle| (super::sine(angle) - angle.sin()).abs())
            .fold(0.0, f32::max);
        assert!(worst < 0.0012, "{worst}");
    }
}
