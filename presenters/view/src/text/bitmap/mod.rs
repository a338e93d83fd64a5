//! Bitmap fonts. They cannot be shaped, so they are laid out here.

mod channels;
mod read;
mod rows;

use std::collections::HashMap;

use cueline::RichText;
use parley::BaseDirection;

use super::breaks::BreakRules;
use super::paragraph::{Paragraph, font_size};
use super::place::Placer;
use super::unicode::{is_invisible, mirrored, needs_shaping};
use super::{Slot, SlotTexture};

/// How far a synthetic italic leans, for each pixel of height.
const SLANT: f32 = 0.22;

#[derive(Debug, Clone, Copy)]
struct Letter {
    /// Left, top, width and height in its page.
    area: [f32; 4],
    offset: [f32; 2],
    advance: f32,
    page: SlotTexture,
}

#[derive(Debug, Default)]
pub(super) struct BitmapFont {
    line_height: f32,
    base: f32,
    page_size: [f32; 2],
    letters: HashMap<char, Letter>,
    kerning: HashMap<(char, char), f32>,
}

/// The characters of a grapheme that are seen: a letter, and perhaps marks on it.
fn characters(text: &RichText, grapheme: usize) -> impl Iterator<Item = char> {
    text.slice(grapheme..grapheme + 1).chars().filter(|c| *c == '\t' || !is_invisible(*c))
}

impl BitmapFont {
    /// Physical pixels to one of the font's, for a grapheme. It is whole, so that they stay square and crisp.
    fn zoom(&self, grapheme: usize, placer: &Placer<'_>) -> f32 {
        let Paragraph { style, scale, .. } = placer.paragraph;
        let size = placer.style_of(grapheme).map_or(style.size, |own| font_size(own, style));
        (size * scale / self.line_height).round().max(1.0)
    }

    fn is_bold(grapheme: usize, placer: &Placer<'_>) -> bool {
        placer.paragraph.style.bold || placer.style_of(grapheme).is_some_and(|own| own.bold)
    }

    /// The width of the block that stands in for a letter that the font lacks.
    fn placeholder_width(&self) -> f32 {
        (self.line_height / 2.0).round()
    }

    /// In the font's pixels. Any kind of space that the font lacks is as wide as its plain one.
    fn own_advance(&self, c: char) -> f32 {
        let letter = self.letters.get(&c).or(self.letters.get(&' ').filter(|_| c.is_whitespace()));
        match letter {
            _ if c == RichText::SPRITE => self.base + 1.0,
            Some(letter) => letter.advance,
            None => self.placeholder_width() + 1.0,
        }
    }

    /// In physical pixels, with all the room that is added to the grapheme.
    fn advance(&self, grapheme: usize, placer: &Placer<'_>) -> f32 {
        let Paragraph { text, spacing, .. } = placer.paragraph;
        let Some(first) = characters(text, grapheme).next() else { return 0.0 };
        let pair = characters(text, grapheme + 1).next().map(|next| (first, next));
        let is_space = matches!(first, ' ' | '\u{a0}');
        let added = spacing.letter + if is_space { spacing.word } else { 0.0 };
        let own = characters(text, grapheme).map(|c| self.own_advance(c)).sum::<f32>()
            + pair.and_then(|pair| self.kerning.get(&pair)).unwrap_or(&0.0)
            + f32::from(Self::is_bold(grapheme, placer) && self.letters.contains_key(&first))
            + (added * self.line_height).ceil();
        let [left, right] = placer.paragraph.gap(grapheme);
        own * self.zoom(grapheme, placer) + (left + right).ceil()
    }

    pub(super) fn lay_out(&self, rules: &BreakRules, placer: &mut Placer<'_>) {
        let paragraph = placer.paragraph;
        let units = rows::units(&paragraph, rules, |grapheme| self.advance(grapheme, placer));
        let is_rtl = paragraph.direction() == BaseDirection::Rtl;
        let mut ends = vec![0];
        while let Some(start) = ends.last().filter(|start| **start < units.len()) {
            ends.push(rows::row_end(*start, &units, &paragraph));
        }
        let width_of = |start: usize, end: usize| -> f32 {
            units[start..end].iter().map(|unit| unit.advance).sum()
        };
        let words_end = |start: usize, end: usize| {
            (start..end).rfind(|index| !units[*index].is_blank).map_or(start, |last| last + 1)
        };
        let rows = || ends.iter().copied().zip(ends.iter().copied().skip(1));
        let widths = rows().map(|(start, end)| width_of(start, words_end(start, end)));
        let limit = paragraph.limit().unwrap_or_else(|| widths.fold(0.0, f32::max));
        let mut top = 0.0;
        for (start, end) in rows() {
            let last = words_end(start, end);
            let (words, hanging) = (width_of(start, last), width_of(last, end));
            let left =
                (paragraph.style.align.left_share(is_rtl) * (limit - words).max(0.0)).round();
            let zoom = (start..end).map(|index| self.zoom(index, placer)).fold(1.0, f32::max);
            let height = (self.line_height * paragraph.style.line_height).round();
            let baseline = top + (self.base + ((height - self.line_height) / 2.0).floor()) * zoom;
            // The spaces at the end of a row hang outside it, on the side where it ends.
            let mut order = rows::left_to_right(start..last, &units);
            let spaces_at = if is_rtl { 0 } else { order.len() };
            order.splice(spaces_at..spaces_at, last..end);
            let mut pen = if is_rtl { left - hanging } else { left };
            for grapheme in order {
                let unit = &units[grapheme];
                if !unit.is_blank {
                    let at = [pen + paragraph.gap(grapheme)[0].round(), baseline];
                    self.place(grapheme, at, unit.level % 2 == 1, placer);
                }
                let heights = [self.base, self.line_height - self.base];
                let heights = heights.map(|height| height * self.zoom(grapheme, placer));
                placer.cell(grapheme, pen..pen + unit.advance, baseline, heights);
                placer.rules(grapheme, pen..pen + unit.advance, baseline, self.line_height * zoom);
                pen += unit.advance;
            }
            top += height * zoom;
            placer.end_row(
                end,
                top,
                [left, left + words, if is_rtl { left - hanging } else { pen }],
            );
        }
    }

    fn place(&self, grapheme: usize, at: [f32; 2], is_rtl: bool, placer: &mut Placer<'_>) {
        let ([mut pen, baseline], zoom) = (at, self.zoom(grapheme, placer));
        let (own, side) = (placer.style_of(grapheme), self.base * zoom);
        if own.is_some_and(|own| own.sprite().is_some()) {
            return placer.sprite(grapheme, [pen, baseline - side], side);
        }
        let slant = if own.is_some_and(|own| own.italic) { SLANT } else { 0.0 };
        for c in characters(placer.paragraph.text, grapheme) {
            let shown = Some(mirrored(c)).filter(|it| is_rtl && self.letters.contains_key(it));
            if let Some(letter) = self.letters.get(&shown.unwrap_or(c)) {
                if needs_shaping(c) {
                    placer.unshaped(c);
                }
                let ([x, y, width, height], [across, down]) = (letter.area, self.page_size);
                let uv = [x / across, y / down, (x + width) / across, (y + height) / down];
                for copy in 0..=u8::from(Self::is_bold(grapheme, placer)) {
                    let left = pen + (letter.offset[0] + f32::from(copy)) * zoom;
                    let top = baseline - side + letter.offset[1] * zoom;
                    let area = [left, top, width * zoom, height * zoom];
                    placer.quad(grapheme, at, area, Slot { texture: letter.page, uv }, slant);
                }
            } else {
                placer.missing(c.encode_utf8(&mut [0; 4]));
                let area = [pen, baseline - side, self.placeholder_width() * zoom, side];
                placer.quad(grapheme, at, area, Slot::SOLID, 0.0);
            }
            pen += self.own_advance(c) * zoom;
        }
    }
}
