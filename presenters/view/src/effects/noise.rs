//! Numbers that look random, and depend on nothing but their arguments.

/// Two numbers from -1 to 1.
pub(super) fn white(glyph: u32, step: u32) -> [f32; 2] {
    let mut bits = glyph.wrapping_mul(0x9e37_79b1) ^ step.wrapping_add(1).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    bits ^= bits >> 13;
    [bits as i16, (bits >> 16) as i16].map(|half| f32::from(half) / 32768.0)
}

/// Perlin noise in one dimension: smooth, and from -1 to 1.
pub(super) fn perlin(at: f32) -> f32 {
    let (cell, along) = (at.floor() as i32 as u32, at - at.floor());
    let [before, after] = [(cell, along), (cell.wrapping_add(1), along - 1.0)]
        .map(|(corner, distance)| white(corner, 0)[1] * distance);
    2.0 * (before
        + (after - before) * along * along * along * (along * (along * 6.0 - 15.0) + 10.0))
}
