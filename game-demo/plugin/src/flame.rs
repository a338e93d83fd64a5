//! The glyph effect `[flicker]`.

use cueline::Glyph;

/// The top of a letter leans and cools, as the tip of a flame does.
pub(crate) fn flicker(glyph: &mut Glyph, time: f32) {
    let phase = glyph.index as f32;
    let heat = 0.5 + 0.5 * (time * 9.0 + phase * 1.7).sin() * (time * 5.3 + phase * 0.9).cos();
    glyph.tint([255, 230, 140]);
    for corner in 0..2 {
        glyph.corners[corner][0] += (heat - 0.5) * glyph.size * 0.22;
        glyph.colors[corner] = [255, 90 + (120.0 * heat) as u8, 50, glyph.colors[corner][3]];
    }
}
