//! Sets readings above their bases, as the W3C's "Requirements for Japanese Text Layout" do for
//! group ruby: the shorter of the two is spread out, with half a gap at each end.

use std::ops::Range;

use cueline::{RichText, Ruby};

use super::paragraph::{Gap, Paragraph, font_size, style_at};
use super::place::Cell;
use super::unicode::{is_ideograph, is_square, runs_from_right};
use super::{TextBlock, TextStyle, Typesetter};
use crate::assets::Assets;
use crate::math::vec2;

/// One ruby, with its reading laid out alone.
struct Reading {
    base: Range<usize>,
    block: TextBlock,
    /// Whether its letters may be spread out. Those of an alphabet stay together.
    spreads: bool,
    /// How much wider it is than its base, or 0.
    excess: f32,
    /// How far it reaches over the grapheme before its base, and the one after.
    overhang: [f32; 2],
    /// Whether it and its base fit on one row.
    fits: bool,
}

/// Lays out a text that has ruby.
pub(super) fn set(
    paragraph: &Paragraph<'_>,
    typesetter: &mut Typesetter,
    assets: &mut Assets,
) -> (TextBlock, Readings) {
    /// After so many layouts that each put a reading over the end of a row, none overhangs.
    const TRIES: usize = 3;
    let unwrapped = TextStyle { width: None, ..*paragraph.style };
    let natural = typesetter.set(&Paragraph { style: &unwrapped, ..*paragraph }, assets);
    let measure = |ruby| Reading::of(ruby, &natural.cells, paragraph, typesetter, assets);
    let mut readings = Vec::from_iter(paragraph.text.ruby().iter().map(measure));
    let unbroken = Vec::from_iter(readings.iter().filter(|it| it.fits).map(|it| it.base.clone()));
    let mut tries = 0;
    loop {
        let gaps = Vec::from_iter(readings.iter().flat_map(|it| it.gaps(paragraph.text)));
        let block =
            typesetter.set(&Paragraph { gaps: &gaps, unbroken: &unbroken, ..*paragraph }, assets);
        let mut is_settled = true;
        for reading in &mut readings {
            is_settled &= !reading.keep_inside_rows(&block);
        }
        if is_settled {
            return (block, Readings(readings));
        }
        tries += 1;
        if tries == TRIES {
            readings.iter_mut().for_each(|reading| reading.overhang = [0.0; 2]);
        }
    }
}

impl Reading {
    fn of(
        ruby: &Ruby,
        cells: &[Cell],
        paragraph: &Paragraph<'_>,
        typesetter: &mut Typesetter,
        assets: &mut Assets,
    ) -> Self {
        let (Paragraph { text, style, .. }, base) = (*paragraph, ruby.graphemes.clone());
        let own = style_at(text, base.start);
        let size = own.map_or(style.size, |own| font_size(own, style)) * typesetter.ruby_size;
        let bold = style.bold || own.is_some_and(|own| own.bold);
        let words = RichText::from(ruby.reading.trim()).with_locale(text.locale());
        let small = TextStyle { size, bold, width: None, ..*style };
        let block = typesetter.set(&paragraph.aside(&words, &small), assets);
        let base_width: f32 = cells[base.clone()].iter().map(Cell::width).sum();
        let spreads = words.as_str().chars().all(is_square);
        // Two syllables of pinyin that touched would read as one.
        let margins = if spreads { 0.0 } else { size / 4.0 };
        let excess = (block.width() + margins - base_width).max(0.0);
        // Kana that reached over a kanji would seem to belong to it. A syllable of pinyin does not.
        let is_free = |grapheme: usize| {
            let next = text.ruby().partition_point(|it| it.graphemes.end <= grapheme);
            text.slice(grapheme..grapheme + 1)
                .starts_with(|c| is_square(c) && !(spreads && is_ideograph(c)))
                && text.ruby().get(next).is_none_or(|it| !it.graphemes.contains(&grapheme))
        };
        let reach = (excess / base.len() as f32 / 2.0).min(size / 2.0);
        let overhang = [base.start.checked_sub(1), Some(base.end)]
            .map(|neighbour| if neighbour.is_some_and(is_free) { reach } else { 0.0 });
        let fits = style.width.is_none_or(|width| base_width + excess <= width);
        Self { base, block, spreads, excess, overhang, fits }
    }

    /// The room that makes the base as wide as its reading.
    fn gaps(&self, text: &RichText) -> impl Iterator<Item = Gap> {
        let (first, last) = (self.base.start, self.base.end - 1);
        let is_rtl = text.slice(self.base.clone()).chars().find_map(runs_from_right) == Some(true);
        let (left, right) = if is_rtl { (last, first) } else { (first, last) };
        let spreads = text.slice(self.base.clone()).chars().all(is_square);
        let inner = if spreads { self.excess / self.base.len() as f32 / 2.0 } else { 0.0 };
        let outer = if spreads { inner } else { self.excess / 2.0 };
        let gaps = self.base.clone().map(move |grapheme| {
            let side = |end, overhang| if grapheme == end { outer - overhang } else { inner };
            Gap { grapheme, sides: [side(left, self.overhang[0]), side(right, self.overhang[1])] }
        });
        gaps.filter(|gap| gap.sides != [0.0; 2])
    }

    /// Takes back an overhang that has come to lie outside its row. Returns whether there was one.
    fn keep_inside_rows(&mut self, block: &TextBlock) -> bool {
        let rows = &block.rows[block.rows_of(self.base.clone())];
        let at_edge = [
            rows.first().is_some_and(|row| row.graphemes.start == self.base.start),
            rows.last().is_some_and(|row| row.graphemes.end == self.base.end),
        ];
        let inside = [0, 1].map(|side| if at_edge[side] { 0.0 } else { self.overhang[side] });
        std::mem::replace(&mut self.overhang, inside) != inside
    }

    /// The grapheme of the base with which one of the reading appears.
    fn owner(&self, grapheme: usize) -> usize {
        self.base.start + grapheme * self.base.len() / self.block.cells.len()
    }

    /// The reading's baseline over the tallest grapheme in `part` of the base.
    fn baseline(&self, part: &[Cell]) -> f32 {
        let top = part.iter().map(|cell| cell.baseline - cell.ascent).fold(f32::MAX, f32::min);
        top - self.block.cells[0].descent
    }

    /// Each row that has some of the base, with those graphemes.
    fn parts(&self, block: &TextBlock) -> Vec<(usize, Range<usize>)> {
        let part = |row: usize| {
            let Range { start, end } = block.rows[row].graphemes;
            (row, start.max(self.base.start)..end.min(self.base.end))
        };
        block.rows_of(self.base.clone()).map(part).filter(|(_, part)| !part.is_empty()).collect()
    }

    /// Puts the share of the reading that belongs to `part` of the base above it.
    fn add_part(&self, part: Range<usize>, block: &mut TextBlock, paragraph: &Paragraph<'_>) {
        let first_of = |grapheme: usize| {
            ((grapheme - self.base.start) * self.block.cells.len()).div_ceil(self.base.len())
        };
        let own = first_of(part.start)..first_of(part.end);
        let Some(words) = Cell::span(&self.block.cells[own.clone()]) else { return };
        let Some(under) = Cell::span(&block.cells[part.clone()]) else { return };
        let under = under.start - self.overhang[0]..under.end + self.overhang[1];
        let spare = (under.end - under.start) - (words.end - words.start);
        let gap = if self.spreads { spare.max(0.0) / own.len() as f32 } else { 0.0 };
        let left = under.start + (spare - gap * (own.len() - 1) as f32) / 2.0;
        let y = self.baseline(&block.cells[part]) - self.block.cells[0].baseline;
        for (nth, grapheme) in own.enumerate() {
            let by = vec2(left - words.start + gap * nth as f32, y);
            let glyphs = (&self.block, self.block.glyphs_of(grapheme..grapheme + 1));
            block.adopt(glyphs, by, self.owner(grapheme), paragraph);
        }
    }
}

/// The readings of a block whose bases have been given room.
#[derive(Default)]
pub(super) struct Readings(Vec<Reading>);

impl Readings {
    pub(super) fn add_to(&self, block: &mut TextBlock, paragraph: &Paragraph<'_>) {
        if self.0.is_empty() {
            return;
        }
        let parts = Vec::from_iter(self.0.iter().flat_map(|reading| {
            reading.parts(block).into_iter().map(move |(row, part)| (reading, row, part))
        }));
        let above_row = |(reading, row, part): &(&Reading, usize, Range<usize>)| {
            let baseline = reading.baseline(&block.cells[part.clone()]);
            block.rows[*row].top - (baseline - reading.block.cells[0].ascent)
        };
        let headroom = block.snap(parts.iter().map(above_row).fold(0.0, f32::max));
        raise_rows(block, headroom);
        block.is_ruby_cut = self.0.iter().any(|reading| !reading.fits);
        for (reading, _, part) in parts {
            reading.add_part(part, block, paragraph);
        }
        block.regroup();
    }
}

/// Makes every row taller at its top, with or without ruby, so that they stay evenly spaced.
fn raise_rows(block: &mut TextBlock, headroom: f32) {
    for index in 0..block.rows.len() {
        let down = headroom * (index + 1) as f32;
        block.shift_row(index, vec2(0.0, down));
        let row = &mut block.rows[index];
        row.top += down - headroom;
        row.bottom += down;
        block.cells[row.graphemes.clone()].iter_mut().for_each(|cell| cell.baseline += down);
    }
}
