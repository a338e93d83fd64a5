//! What an effect does to the colour of a glyph over time.

use cueline::{Color, Glyph, Tag};

use super::contrast::{Background, luminance, over};
use crate::effects::BuiltIn;
use crate::theme::Look;

/// The moments that are sampled in a second, and the seconds.
const RATE: usize = 120;
const SECONDS: usize = 7;
/// The most flashes that WCAG allows in any second.
pub(super) const MOST_FLASHES: usize = 3;
/// A glyph that shrinks to less than this share of its area is as good as gone.
const LEAST_AREA: f32 = 0.02;

/// The colours that a glyph goes through under some effects. Those of the game's own are unknown,
/// and ways to appear and vanish come only once.
pub(super) fn colors(effects: &[Tag], color: Color, look: &Look) -> Vec<Color> {
    let at = |step: usize| {
        let (seconds, mut glyphs) = (step as f32 / RATE as f32, [Glyph::default()]);
        glyphs[0].colors = [color.0; 4];
        glyphs[0].size = look.text.size;
        glyphs[0].age = seconds;
        let side = look.text.size;
        glyphs[0].corners = [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]];
        for tag in effects {
            match (look.formulas.get(tag.name()), BuiltIn::of(tag)) {
                (Some(formula), _) => formula.apply(tag, seconds, &mut glyphs),
                (None, Some(effect @ BuiltIn::Loop { .. })) => {
                    effect.apply(seconds, look.effects.strength, &mut glyphs);
                }
                _ => {}
            }
        }
        let ([[x, y], next, _, last], mut shown) = (glyphs[0].corners, glyphs[0].colors[0]);
        let area = (next[0] - x) * (last[1] - y) - (next[1] - y) * (last[0] - x);
        if area.abs() < LEAST_AREA * side * side {
            shown[3] = 0;
        }
        Color(shown)
    };
    let is_still = effects.is_empty() || look.effects.strength == 0.0;
    if is_still { vec![color] } else { (0..RATE * SECONDS).map(at).collect() }
}

/// The most flashes in any one second. To WCAG, a flash is a rise and a fall of luminance by a tenth
/// or more, whose darker end is below 0.8.
pub(super) fn flashes(colors: &[Color], background: Background) -> usize {
    let on = |end: Color| {
        let mut levels = colors.iter().map(|color| luminance(over(*color, end))).enumerate();
        let (mut extreme, mut rising) = (levels.next().map_or(0.0, |(_, level)| level), None);
        let mut turns = Vec::new();
        for (step, level) in levels {
            let is_rise = level > extreme;
            if rising == Some(is_rise) {
                extreme = level;
            } else if (level - extreme).abs() >= 0.1 && level.min(extreme) < 0.8 {
                extreme = level;
                rising = Some(is_rise);
                turns.push(step);
            }
        }
        let within = |from: usize| turns[from..].partition_point(|step| *step < turns[from] + RATE);
        (0..turns.len()).map(within).max().unwrap_or(0) / 2
    };
    background.0.into_iter().map(on).max().unwrap_or(0)
}
