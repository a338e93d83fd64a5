//! Changes a block after its rows are placed: moves them, and adds glyphs that no grapheme has.

use std::ops::Range;

use cueline::Glyph;

use super::paragraph::{Paragraph, font_size, style_at};
use super::raster::strike_index;
use super::{TextBlock, Tint};
use crate::math::Vec2;

fn shift(glyph: &mut Glyph, by: Vec2) {
    glyph.translate(by.x, by.y);
    glyph.origin = (Vec2::from(glyph.origin) + by).into();
}

impl TextBlock {
    /// The nearest length that is a whole number of physical pixels.
    pub(super) fn snap(&self, length: f32) -> f32 {
        (length * self.scale).round() / self.scale
    }

    /// Moves the glyphs of a row.
    pub(super) fn shift_row(&mut self, row: usize, by: Vec2) {
        self.glyphs[self.rows[row].glyphs.clone()].iter_mut().for_each(|glyph| shift(glyph, by));
    }

    /// The glyphs of these graphemes.
    pub(super) fn glyphs_of(&self, graphemes: Range<usize>) -> Range<usize> {
        let first_of = |index| self.glyphs.partition_point(|it| (it.index as usize) < index);
        first_of(graphemes.start)..first_of(graphemes.end)
    }

    /// Copies some glyphs of another block in, as glyphs of `owner`: they appear with that grapheme,
    /// have its colour, and move as far as it does. Call [`regroup`](Self::regroup) after the last.
    pub(super) fn adopt(
        &mut self,
        (other, glyphs): (&Self, Range<usize>),
        by: Vec2,
        owner: usize,
        &Paragraph { text, style, .. }: &Paragraph<'_>,
    ) {
        let (own, by) = (style_at(text, owner), Vec2::new(self.snap(by.x), self.snap(by.y)));
        for index in glyphs {
            let (mut glyph, mut ink) = (other.glyphs[index], other.inks[index]);
            shift(&mut glyph, by);
            glyph.index = owner as u32;
            glyph.size = own.map_or(style.size, |own| font_size(own, style));
            if let Some(color) = own.and_then(|own| own.color).filter(|_| ink.tint != Tint::Own) {
                glyph.colors = [color.0; 4];
                ink.tint = Tint::Markup;
            }
            if let Some(outline) = &mut ink.outline {
                let strike = other.strikes[outline.strike as usize].clone();
                outline.strike = strike_index(&mut self.strikes, strike);
            }
            self.glyphs.push(glyph);
            self.inks.push(ink);
        }
    }

    /// Puts the glyphs back in the order of their graphemes, and gives each row its own.
    pub(super) fn regroup(&mut self) {
        let mut all = Vec::from_iter(self.glyphs.drain(..).zip(self.inks.drain(..)));
        all.sort_by_key(|(glyph, _)| glyph.index);
        (self.glyphs, self.inks) = all.into_iter().unzip();
        for row in 0..self.rows.len() {
            self.rows[row].glyphs = self.glyphs_of(self.rows[row].graphemes.clone());
        }
    }
}
