//! Gives each glyph its grapheme, its colour and its resting place. Lengths come in physical pixels.

use std::ops::Range;

use cueline::{Code, Glyph, Run, Style};
use parley::{BaseDirection, GlyphRun, Layout, PositionedLayoutItem};

use super::paragraph::{Paragraph, font_size};
use super::raster::{Outline, Strike, strike_index};
use super::unicode::{is_invisible, script_name};
use super::{Ink, Slot, TextBlock, TextRow, Tint};
use crate::assets::{Assets, path_of};

/// How far a Chinese or Japanese character reaches above the baseline, and kana or pinyin below
/// it, as shares of the font's size.
const HEIGHTS: [f32; 2] = [0.88, 0.24];

/// The room that a grapheme takes, in the canvas's units.
#[derive(Debug, Clone, Default)]
pub(super) struct Cell {
    pub(super) across: Range<f32>,
    pub(super) baseline: f32,
    pub(super) ascent: f32,
    pub(super) descent: f32,
}

impl Cell {
    pub(super) fn width(&self) -> f32 {
        self.across.end - self.across.start
    }

    /// From the left of the leftmost to the right of the rightmost.
    pub(super) fn span(cells: &[Self]) -> Option<Range<f32>> {
        let all = cells.iter().map(|cell| cell.across.clone());
        all.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
    }
}

pub(super) struct Placer<'a> {
    pub(super) paragraph: Paragraph<'a>,
    assets: &'a mut Assets,
    sprite_folder: &'a str,
    /// The run that was last asked for. It is nearly always the next one too.
    run: std::cell::Cell<Option<&'a Run>>,
    block: TextBlock,
}

impl<'a> Placer<'a> {
    pub(super) fn new(
        paragraph: Paragraph<'a>,
        assets: &'a mut Assets,
        sprite_folder: &'a str,
    ) -> Self {
        let Paragraph { text, style, scale, keeps_cells, .. } = paragraph;
        let is_right_to_left = paragraph.direction() == BaseDirection::Rtl;
        let block = TextBlock {
            glyphs: Vec::with_capacity(text.len()),
            inks: Vec::with_capacity(text.len()),
            cells: vec![Cell::default(); if keeps_cells { text.len() } else { 0 }],
            scale,
            is_right_to_left,
            // An empty text ends where it would start.
            end_x: style.align.left_share(is_right_to_left) * style.width.unwrap_or(0.0),
            ..TextBlock::default()
        };
        Self { paragraph, assets, sprite_folder, run: None.into(), block }
    }

    pub(super) fn finish(self) -> TextBlock {
        self.block
    }

    pub(super) fn style_of(&self, grapheme: usize) -> Option<&'a Style> {
        if !self.run.get().is_some_and(|run| run.graphemes.contains(&grapheme)) {
            let runs = self.paragraph.text.runs();
            self.run.set(runs.get(runs.partition_point(|run| run.graphemes.end <= grapheme)));
        }
        self.run.get().map(|run| &run.style)
    }

    /// Takes in the rows that parley made.
    pub(super) fn shaped(&mut self, layout: &Layout<()>) {
        let (text, mut bottom) = (self.paragraph.text, 0.0);
        for line in layout.lines().take(if text.is_empty() { 0 } else { usize::MAX }) {
            let mut last_run = None;
            for item in line.items() {
                match item {
                    // A run comes once for each of its styles, and is read whole the first time.
                    PositionedLayoutItem::GlyphRun(run)
                        if last_run.replace(run.run().index()) == Some(run.run().index()) => {}
                    PositionedLayoutItem::GlyphRun(run) => self.run(&run),
                    PositionedLayoutItem::InlineBox(sprite) => {
                        let (grapheme, side) = (sprite.id as usize, sprite.width);
                        let [left, right] = self.paragraph.gap(grapheme);
                        self.sprite(grapheme, [sprite.x + left, sprite.y], side);
                        let across = sprite.x..sprite.x + left + side + right;
                        self.cell(grapheme, across, sprite.y + side, [side, 0.0]);
                    }
                }
            }
            let metrics = line.metrics();
            // The spaces at the end of a row hang outside it, on the side where it ends.
            let left = metrics.offset + if layout.is_rtl() { metrics.hanging_advance } else { 0.0 };
            bottom += metrics.line_height;
            self.end_row(
                text.grapheme_of(line.text_range().end),
                bottom,
                [
                    left,
                    left + metrics.advance - metrics.hanging_advance,
                    metrics.offset + if layout.is_rtl() { 0.0 } else { metrics.advance },
                ],
            );
        }
    }

    fn run(&mut self, item: &GlyphRun<'_, ()>) {
        let (run, baseline, mut pen) = (item.run(), item.baseline(), item.offset());
        let strike = strike_index(&mut self.block.strikes, Strike::of(run));
        let (text, heights) = (self.paragraph.text, HEIGHTS.map(|share| share * run.font_size()));
        // A ligature's first grapheme has its glyphs. From the right, its others stand before that one.
        let mut ligature_left = None;
        for cluster in run.visual_clusters() {
            let grapheme = text.grapheme_of(cluster.text_range().start);
            if run.is_rtl() && cluster.is_ligature_continuation() {
                ligature_left.get_or_insert(pen);
            } else if !cluster.is_space_or_nbsp() && !cluster.is_hard_line_break() {
                let mut x = ligature_left.take().unwrap_or(pen) + self.paragraph.gap(grapheme)[0];
                cluster.glyphs().for_each(|glyph| {
                    if glyph.id != 0 || self.missing(text.slice(grapheme..grapheme + 1)) {
                        self.add(grapheme, [x + glyph.x, baseline + glyph.y]).1.outline =
                            Some(Outline { strike, glyph: glyph.id as u16 });
                    }
                    x += glyph.advance;
                });
            }
            let across = pen..pen + cluster.advance();
            pen = across.end;
            self.cell(grapheme, across.clone(), baseline, heights);
            self.rules(grapheme, across, baseline, run.font_size());
        }
    }

    /// Notes the room that a grapheme takes, if that is wanted. `heights` are its ascent and descent.
    #[inline]
    pub(super) fn cell(
        &mut self,
        grapheme: usize,
        across: Range<f32>,
        baseline: f32,
        heights: [f32; 2],
    ) {
        if let Some(cell) = self.block.cells.get_mut(grapheme) {
            let [left, right, baseline, ascent, descent] =
                [across.start, across.end, baseline, heights[0], heights[1]]
                    .map(|pixels| pixels / self.block.scale);
            *cell = Cell { across: left..right, baseline, ascent, descent };
        }
    }

    /// Reports a grapheme that no font has. Returns whether it is one that would have been seen.
    pub(super) fn missing(&mut self, grapheme: &str) -> bool {
        let seen = String::from_iter(grapheme.chars().filter(|c| !is_invisible(*c)));
        if seen.trim().is_empty() {
            return false;
        }
        let codes = Vec::from_iter(seen.chars().map(|c| format!("U+{:04X}", u32::from(c))));
        let codes = codes.join(" ");
        let message =
            format!("no font has `{seen}` ({codes}); add one under `font.files` in the theme");
        self.assets.problems.add(Code::MissingGlyph, "", message);
        true
    }

    /// Reports a letter whose form a bitmap font cannot choose.
    pub(super) fn unshaped(&mut self, letter: char) {
        let message = format!(
            "a bitmap font cannot join or reorder the letters of {}; use a TrueType or OpenType font",
            script_name(letter)
        );
        self.assets.problems.add(Code::MissingGlyph, "", message);
    }

    /// Adds the underline and the strikethrough of a grapheme, if it has them.
    #[inline]
    pub(super) fn rules(&mut self, grapheme: usize, span: Range<f32>, baseline: f32, size: f32) {
        let Some(style) = self.style_of(grapheme).filter(|it| it.underline || it.strikethrough)
        else {
            return;
        };
        let rules = [(style.underline, 0.12), (style.strikethrough, -0.3)];
        for (_, below) in rules.into_iter().filter(|(is_on, _)| *is_on) {
            let (left, right) = (span.start.round(), span.end.round());
            self.quad(
                grapheme,
                [left, baseline],
                [
                    left,
                    (baseline + below * size).round(),
                    right - left,
                    (size / 15.0).round().max(1.0),
                ],
                Slot::SOLID,
                0.0,
            );
        }
    }

    /// Fits a sprite's picture into a square.
    pub(super) fn sprite(&mut self, grapheme: usize, [x, y]: [f32; 2], side: f32) {
        let name = self.style_of(grapheme).and_then(Style::sprite).unwrap_or_default();
        let id = self.assets.picture(&path_of(self.sprite_folder, name, ".png"));
        let extent = self.assets.pictures[id as usize].extent();
        let zoom = side / extent.max_element();
        let (size, id) = (extent * zoom, self.assets.shrunk(id, zoom));
        let area = [
            (x + (side - size.x) / 2.0).round(),
            (y + (side - size.y) / 2.0).round(),
            size.x,
            size.y,
        ];
        let texture = self.assets.texture(id);
        self.quad(grapheme, [x, y + side], area, Slot { texture, uv: [0.0, 0.0, 1.0, 1.0] }, 0.0);
        if let Some((glyph, ink)) = self.block.glyphs.last_mut().zip(self.block.inks.last_mut()) {
            ink.keep_own_colours(glyph);
        }
    }

    /// Adds a quad whose pixels are known. `slant` leans it about its origin's baseline.
    pub(super) fn quad(
        &mut self,
        grapheme: usize,
        origin: [f32; 2],
        [x, y, width, height]: [f32; 4],
        slot: Slot,
        slant: f32,
    ) {
        let scale = self.block.scale;
        let (glyph, ink) = self.add(grapheme, origin);
        glyph.corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]]
            .map(|[x, y]| [(x + slant * (origin[1] - y)) / scale, y / scale]);
        ink.slot = Some(slot);
    }

    /// The quad is empty until the glyph is inked.
    #[inline]
    fn add(&mut self, grapheme: usize, origin: [f32; 2]) -> (&mut Glyph, &mut Ink) {
        let (origin, own) =
            (origin.map(|pixels| pixels / self.block.scale), self.style_of(grapheme));
        let style = self.paragraph.style;
        let (size, color) =
            (own.map_or(style.size, |own| font_size(own, style)), own.and_then(|own| own.color));
        let mut glyph = Glyph::default();
        (glyph.origin, glyph.corners) = (origin, [origin; 4]);
        glyph.colors = [color.unwrap_or(style.color).0; 4];
        (glyph.size, glyph.index) = (size, grapheme as u32);
        let tint = if color.is_some() { Tint::Markup } else { Tint::Block };
        let ink = Ink { outline: None, tint, slot: None };
        (self.block.glyphs.push_mut(glyph), self.block.inks.push_mut(ink))
    }

    /// Ends a row before the grapheme `end`. Its words reach from `left` to `right`, and its last space to `pen`.
    pub(super) fn end_row(&mut self, end: usize, bottom: f32, across: [f32; 3]) {
        let TextBlock { glyphs, inks, rows, scale, extent, end_x, .. } = &mut self.block;
        let [left, right, pen] = across.map(|pixels| pixels / *scale);
        let (first_glyph, start, top) =
            rows.last().map_or((0, 0, 0.0), |row| (row.glyphs.end, row.graphemes.end, row.bottom));
        // They came in the order in which they stand, which is another where text runs from the right.
        if !glyphs[first_glyph..].is_sorted_by_key(|glyph| glyph.index) {
            let mut row =
                Vec::from_iter(glyphs.drain(first_glyph..).zip(inks.drain(first_glyph..)));
            row.sort_by_key(|(glyph, _)| glyph.index);
            glyphs.extend(row.iter().map(|(glyph, _)| *glyph));
            inks.extend(row.iter().map(|(_, ink)| *ink));
        }
        (*extent, *end_x) = (
            if rows.is_empty() {
                left..right
            } else {
                extent.start.min(left)..extent.end.max(right)
            },
            pen,
        );
        rows.push(TextRow {
            top,
            bottom: bottom / *scale,
            across: left..right,
            graphemes: start..end.max(start),
            glyphs: first_glyph..glyphs.len(),
            inked: None,
        });
    }
}
