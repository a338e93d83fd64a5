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
            Self::Wave => each(glyphs, |glyph, scale, x| {
                glyph.translate(0.0, 1.6 * amount * scale * sine(millis / 260.0 + x / 14.0));
            }),
            Self::Shake => each(glyphs, |glyph, scale, _| {
                let [x, y] = white(glyph.index, (millis / 33.0).abs() as u32)
                    .map(|offset| 0.65 * amount * scale * offset);
                glyph.translate(x, y);
            }),
            Self::Pulse => each(glyphs, |glyph, _, x| {
                let factor = 1.0 + 0.09 * amount * sine(millis / 220.0 + x / 18.0);
                glyph.scale(factor, factor);
            }),
            Self::Rainbow => {
                each(glyphs, |glyph, _, x| glyph.tint(pastel(millis / 18.0 + 4.0 * x)));
            }
            Self::Bounce => each(glyphs, |glyph, scale, x| {
                glyph.translate(0.0, -3.0 * amount * scale * sine(millis / 200.0 - x / 22.0).abs());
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
            Self::Swing => each(glyphs, |glyph, _, x| {
                glyph.rotate(0.22 * amount * sine(millis / 240.0 + x / 20.0));
            }),
            Self::Spin => each(glyphs, |glyph, _, x| {
                glyph.scale(sine(millis / 300.0 - x / 40.0 + TAU / 4.0), 1.0);
            }),
            Self::Sway => each(glyphs, |glyph, _, x| {
                let (lean, baseline) =
                    (0.22 * amount * sine(millis / 330.0 + x / 40.0), glyph.origin[1]);
                glyph
                    .corners
                    .iter_mut()
                    .for_each(|corner| corner[0] += lean * (baseline - corner[1]));
            }),
            Self::Jelly => each(glyphs, |glyph, _, x| {
                let (squash, baseline) =
                    (0.16 * amount * sine(millis / 150.0 - x / 24.0), glyph.origin[1]);
                glyph.scale(1.0 - squash, 1.0);
                glyph
                    .corners
                    .iter_mut()
                    .for_each(|corner| corner[1] += squash * (corner[1] - baseline));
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
        let scale = glyph.size / REFERENCE_SIZE;
        change(glyph, scale, glyph.origin[0] / scale);
    }
}

/// The sine to about a thousandth, which no eye can tell from the library's, at a fraction of its cost.
pub(super) fn sine(radians: f32) -> f32 {
    /// Adding this rounds a number to a whole one, with no call into the library.
    const ROUNDER: f32 = 12_582_912.0;
    let turns = radians / TAU;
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
