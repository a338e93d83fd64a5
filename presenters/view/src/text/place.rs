//! Gives each glyph its grapheme, its colour and its resting place. Lengths come in physical pixels.

use std::cell::Cell;
use std::ops::Range;

use cueline::{Code, Glyph, RichText, Run, Style};
use parley::{GlyphRun, Layout, PositionedLayoutItem};

use super::raster::{Outline, Strike};
use super::shape::font_size;
use super::{Ink, Slot, TextBlock, TextRow, TextStyle, Tint};
use crate::assets::{Assets, path_of};

pub(super) struct Placer<'a> {
    text: &'a RichText,
    style: &'a TextStyle,
    assets: &'a mut Assets,
    sprite_folder: &'a str,
    /// The run that was last asked for. It is nearly always the next one too.
    run: Cell<Option<&'a Run>>,
    block: TextBlock,
}

impl<'a> Placer<'a> {
    pub(super) fn new(
        text: &'a RichText,
        style: &'a TextStyle,
        scale: f32,
        assets: &'a mut Assets,
        sprite_folder: &'a str,
    ) -> Self {
        let (glyphs, inks) = (Vec::with_capacity(text.len()), Vec::with_capacity(text.len()));
        Self {
            text,
            style,
            assets,
            sprite_folder,
            run: Cell::new(None),
            block: TextBlock { glyphs, inks, scale, ..TextBlock::default() },
        }
    }

    pub(super) fn finish(self) -> TextBlock {
        self.block
    }

    pub(super) fn scale(&self) -> f32 {
        self.block.scale
    }

    pub(super) fn style_of(&self, grapheme: usize) -> Option<&'a Style> {
        if !self.run.get().is_some_and(|run| run.graphemes.contains(&grapheme)) {
            let runs = self.text.runs();
            self.run.set(runs.get(runs.partition_point(|run| run.graphemes.end <= grapheme)));
        }
        self.run.get().map(|run| &run.style)
    }

    /// Takes in the rows that parley made.
    pub(super) fn shaped(&mut self, layout: &Layout<()>) {
        let mut bottom = 0.0;
        self.block.is_right_to_left = layout.is_rtl();
        for line in layout.lines().take(if self.text.is_empty() { 0 } else { usize::MAX }) {
            let mut last_run = None;
            for item in line.items() {
                match item {
                    // A run comes once for each of its styles, and is read whole the first time.
                    PositionedLayoutItem::GlyphRun(run)
                        if last_run.replace(run.run().index()) == Some(run.run().index()) => {}
                    PositionedLayoutItem::GlyphRun(run) => self.run(&run),
                    PositionedLayoutItem::InlineBox(sprite) => {
                        self.sprite(sprite.id as usize, [sprite.x, sprite.y], sprite.width);
                    }
                }
            }
            let metrics = line.metrics();
            // The spaces at the end of a row hang outside it, on the side where it ends.
            let left = metrics.offset + if layout.is_rtl() { metrics.hanging_advance } else { 0.0 };
            bottom += metrics.line_height;
            self.end_row(
                self.text.grapheme_of(line.text_range().end),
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
        let strike = Strike::of(run);
        let index = self
            .block
            .strikes
            .iter()
            .position(|known| known.id() == strike.id())
            .unwrap_or(self.block.strikes.len());
        self.block.strikes.extend((index == self.block.strikes.len()).then_some(strike));
        for cluster in run.visual_clusters() {
            let (grapheme, mut x) = (self.text.grapheme_of(cluster.text_range().start), pen);
            if !cluster.is_space_or_nbsp() && !cluster.is_hard_line_break() {
                cluster.glyphs().for_each(|glyph| {
                    if glyph.id != 0 || self.missing(grapheme) {
                        self.add(grapheme, [x + glyph.x, baseline + glyph.y]).1.outline =
                            Some(Outline { strike: index as u32, glyph: glyph.id as u16 });
                    }
                    x += glyph.advance;
                });
            }
            let across = pen..pen + cluster.advance();
            pen = across.end;
            self.rules(grapheme, across, baseline, run.font_size());
        }
    }

    /// Reports a grapheme that no font has. Returns whether it is one that would have been seen.
    pub(super) fn missing(&mut self, grapheme: usize) -> bool {
        let visible = self
            .text
            .slice(grapheme..grapheme + 1)
            .chars()
            .next()
            .filter(|c| !c.is_whitespace() && !c.is_control());
        visible
            .inspect(|c| {
                self.assets.problems.add(
                    Code::MissingGlyph,
                    "",
                    format!(
                        "no font has `{c}` (U+{:04X}); add one under `font.files` in the theme",
                        u32::from(*c)
                    ),
                );
            })
            .is_some()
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
        let (size, color) = (
            own.map_or(self.style.size, |own| font_size(own, self.style)),
            own.and_then(|own| own.color),
        );
        let mut glyph = Glyph::default();
        (glyph.origin, glyph.corners) = (origin, [origin; 4]);
        glyph.colors = [color.unwrap_or(self.style.color).0; 4];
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
