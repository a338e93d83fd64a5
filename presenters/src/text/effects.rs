//! The built-in glyph effects. Each moves a copy of the resting quads, so nothing adds up over time.

use std::ops::Range;

use cueline::{Glyph, RichText, Tag};

/// The font size at which the lengths below apply. Effects scale with the font.
const REFERENCE_SIZE: f32 = 18.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Effect {
    motion: Motion,
    /// A multiple of the usual distance.
    amount: f32,
    /// A multiple of the usual speed.
    speed: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Motion {
    Wave,
    Shake,
    Pulse,
    Rainbow,
    Bounce,
}

/// Each stretch of glyphs that has effects. A tag that is no built-in effect is left to the plugins.
pub(super) fn stretches(
    text: &RichText,
    glyphs: &[Glyph],
) -> Vec<(Range<usize>, Vec<(Tag, Option<Effect>)>)> {
    let first_of =
        |grapheme: usize| glyphs.partition_point(|glyph| (glyph.index as usize) < grapheme);
    let animated = text.runs().iter().filter(|run| !run.style.effects().is_empty());
    let effects = |tags: &[Tag]| tags.iter().map(|tag| (tag.clone(), Effect::of(tag))).collect();
    animated
        .map(|run| {
            (
                first_of(run.graphemes.start)..first_of(run.graphemes.end),
                effects(run.style.effects()),
            )
        })
        .collect()
}

impl Effect {
    fn of(tag: &Tag) -> Option<Self> {
        const NAMES: [(&str, Motion); 5] = [
            ("wave", Motion::Wave),
            ("shake", Motion::Shake),
            ("pulse", Motion::Pulse),
            ("rainbow", Motion::Rainbow),
            ("bounce", Motion::Bounce),
        ];
        let (_, motion) =
            NAMES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(tag.name()))?;
        let factor =
            |key| tag.properties().number(key).map(|factor| factor.clamp(-16.0, 16.0) as f32);
        Some(Self {
            motion,
            amount: factor("amount").or_else(|| factor(tag.name())).unwrap_or(1.0),
            speed: factor("speed").unwrap_or(1.0),
        })
    }

    /// Moves `glyphs` to where they are `seconds` after their text appeared.
    pub(crate) fn apply(self, seconds: f32, strength: f32, glyphs: &mut [Glyph]) {
        let (millis, amount) = (seconds * 1000.0 * self.speed, self.amount * strength);
        match self.motion {
            Motion::Wave => each(glyphs, |glyph, scale, x| {
                glyph.translate(0.0, 1.6 * amount * scale * (millis / 260.0 + x / 14.0).sin())
            }),
            Motion::Shake => each(glyphs, |glyph, scale, _| {
                let [x, y] = noise(glyph.index, (millis / 33.0).abs() as u32)
                    .map(|offset| 0.65 * amount * scale * offset);
                glyph.translate(x, y);
            }),
            Motion::Pulse => each(glyphs, |glyph, _, x| {
                let factor = 1.0 + 0.09 * amount * (millis / 220.0 + x / 18.0).sin();
                glyph.scale(factor, factor);
            }),
            Motion::Rainbow => {
                each(glyphs, |glyph, _, x| glyph.tint(pastel(millis / 18.0 + 4.0 * x)))
            }
            Motion::Bounce => each(glyphs, |glyph, scale, x| {
                glyph
                    .translate(0.0, -3.0 * amount * scale * (millis / 200.0 - x / 22.0).sin().abs())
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

/// Grows a glyph from its middle over the first `duration` seconds of its life.
pub(crate) fn pop_in(glyph: &mut Glyph, duration: f32) {
    if glyph.age < duration {
        let left = 1.0 - glyph.age / duration;
        let grown = 1.0 - left * left;
        glyph.scale(grown, grown);
    }
}

/// Two numbers from -1 to 1 that depend on nothing but the arguments.
fn noise(glyph: u32, step: u32) -> [f32; 2] {
    let mut bits = glyph.wrapping_mul(0x9e37_79b1) ^ step.wrapping_add(1).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    bits ^= bits >> 13;
    [bits as i16, (bits >> 16) as i16].map(|half| f32::from(half) / 32768.0)
}

/// The colour of a hue in degrees, at full brightness and a little over half saturation.
fn pastel(hue: f32) -> [u8; 3] {
    let sector = (hue / 360.0 - (hue / 360.0).floor()) * 6.0;
    [5.0, 3.0, 1.0].map(|offset: f32| {
        let turn = if sector + offset < 6.0 { sector + offset } else { sector + offset - 6.0 };
        (255.0 * (1.0 - 0.55 * turn.min(4.0 - turn).clamp(0.0, 1.0))) as u8
    })
}
