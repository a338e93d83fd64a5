//! Paints a text block: copies its resting glyphs, lets the effects move them, and writes the vertices.

use std::ops::Range;

use cueline::{Color, Glyph, Reveal, Tag};
use macroquad::math::Vec2;

use super::Canvas;
use crate::text::{TextBlock, pop_in};
use crate::theme::Effects;

/// Glyphs that are animated at a time: few enough to stay in the processor's cache until they are written.
const CHUNK: usize = 256;

/// Runs an effect of the game's on glyphs, at a time in seconds. Returns whether the game has it.
pub(crate) type Animator<'a> = dyn FnMut(&Tag, f32, &mut [Glyph]) -> bool + 'a;

/// Where, when and how much of a block is painted.
pub(crate) struct Painting<'a> {
    /// The top left corner of the first row that is painted.
    pub(crate) at: Vec2,
    pub(crate) rows: Range<usize>,
    /// Seconds since the text appeared.
    pub(crate) time: f32,
    /// Without one, all of the text has been there from the start.
    pub(crate) reveal: Option<&'a Reveal>,
    /// Replaces the block's own colour, but not one from markup.
    pub(crate) color: Option<Color>,
    pub(crate) effects: Effects,
}

impl Painting<'_> {
    pub(crate) fn new(at: Vec2, rows: Range<usize>, time: f32) -> Self {
        Self { at, rows, time, reveal: None, color: None, effects: Effects::default() }
    }
}

impl Canvas {
    pub(crate) fn paint(
        &mut self,
        block: &mut TextBlock,
        painting: &Painting<'_>,
        animator: &mut Animator<'_>,
    ) {
        let Some(rows @ [first, ..]) = block.rows.get(painting.rows.clone()) else { return };
        let offset =
            [self.viewport.snap(painting.at.x), self.viewport.snap(painting.at.y - first.top)];
        let revealed = painting.reveal.map_or(block.glyphs.len(), |reveal| {
            block.glyphs.partition_point(|glyph| (glyph.index as usize) < reveal.revealed())
        });
        let visible = first.glyphs.start..rows.last().unwrap_or(first).glyphs.end.min(revealed);
        self.typesetter.ink(block, painting.rows.clone(), &mut self.atlas);
        self.scratch.reserve(CHUNK);
        for start in visible.clone().step_by(CHUNK) {
            let chunk = start..visible.end.min(start + CHUNK);
            self.scratch.clear();
            self.scratch.extend_from_slice(&block.glyphs[chunk.clone()]);
            animate(&mut self.scratch, block, chunk.clone(), painting, animator);
            for (glyph, slot) in self
                .scratch
                .iter()
                .zip(&block.inks[chunk])
                .filter_map(|(glyph, ink)| Some((glyph, ink.slot?)))
            {
                self.scene.quad(
                    glyph.corners.map(|[x, y]| [x + offset[0], y + offset[1]]),
                    glyph.colors,
                    slot,
                );
            }
        }
        self.scratch.clear();
    }
}

/// `glyphs` are copies of those at `chunk` in the block.
fn animate(
    glyphs: &mut [Glyph],
    block: &TextBlock,
    chunk: Range<usize>,
    painting: &Painting<'_>,
    animator: &mut Animator<'_>,
) {
    for (glyph, ink) in glyphs.iter_mut().zip(&block.inks[chunk.clone()]) {
        glyph.age = painting
            .reveal
            .and_then(|reveal| reveal.age(glyph.index as usize))
            .map_or(painting.time, |age| age.as_secs_f32());
        if let Some(color) = painting.color.filter(|_| ink.is_plain) {
            glyph.colors = [color.0; 4];
        }
    }
    let first = block.animated.partition_point(|(stretch, _)| stretch.end <= chunk.start);
    for (stretch, effects) in
        block.animated[first..].iter().take_while(|(stretch, _)| stretch.start < chunk.end)
    {
        let glyphs = &mut glyphs[stretch.start.max(chunk.start) - chunk.start
            ..stretch.end.min(chunk.end) - chunk.start];
        for (tag, built_in) in effects {
            // The game's effect of the same name comes first.
            if let (false, Some(effect)) = (animator(tag, painting.time, glyphs), built_in) {
                effect.apply(painting.time, painting.effects.strength, glyphs);
            }
        }
    }
    if painting.reveal.is_some() {
        glyphs.iter_mut().for_each(|glyph| pop_in(glyph, painting.effects.pop_in));
    }
}
