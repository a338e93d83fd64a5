//! Reads parley's rows, and gives each glyph its grapheme, its colour and its resting place.

use cueline::{Color, Glyph, RichText, Style};
use parley::{GlyphRun, Layout, PositionedLayoutItem};

use super::raster::{Picture, Strike};
use super::shape::font_size;
use super::{Ink, Row, Slot, TextBlock, TextStyle};

/// What stands in for a sprite's picture.
const PLACEHOLDER: Color = Color([0xff, 0x5a, 0xd2, 0xb0]);

struct Placer<'a> {
    text: &'a RichText,
    style: &'a TextStyle,
    /// The glyphs of one row, in the order in which they stand.
    row: Vec<(Glyph, Ink)>,
    block: TextBlock,
}

pub(super) fn place(
    layout: &Layout<()>,
    text: &RichText,
    style: &TextStyle,
    scale: f32,
) -> TextBlock {
    let (glyphs, inks) = (Vec::with_capacity(text.len()), Vec::with_capacity(text.len()));
    let block =
        TextBlock { glyphs, inks, scale, width: layout.width() / scale, ..TextBlock::default() };
    let mut placer = Placer { text, style, row: Vec::new(), block };
    let mut top = 0.0;
    for line in layout.lines().filter(|_| !text.is_empty()) {
        let mut last_run = None;
        for item in line.items() {
            match item {
                // A run comes once for each of its styles, and is read whole the first time.
                PositionedLayoutItem::GlyphRun(run)
                    if last_run.replace(run.run().index()) == Some(run.run().index()) => {}
                PositionedLayoutItem::GlyphRun(run) => placer.run(&run),
                PositionedLayoutItem::InlineBox(sprite) => {
                    let inset = sprite.width * 0.1;
                    placer.rectangle(
                        sprite.id as usize,
                        [
                            sprite.x + inset,
                            sprite.y + inset,
                            sprite.width - 2.0 * inset,
                            sprite.height - 2.0 * inset,
                        ],
                        Some(PLACEHOLDER),
                    );
                }
            }
        }
        let (bytes, bottom) = (line.text_range(), top + line.metrics().line_height / scale);
        placer.end_row(top, bottom, text.grapheme_of(bytes.end));
        (top, placer.block.end_x) =
            (bottom, (line.metrics().offset + line.metrics().advance) / scale);
    }
    placer.block
}

impl<'a> Placer<'a> {
    fn style_of(&self, grapheme: usize) -> Option<&'a Style> {
        let runs = self.text.runs();
        runs.get(runs.partition_point(|run| run.graphemes.end <= grapheme)).map(|run| &run.style)
    }

    fn run(&mut self, item: &GlyphRun<'_, ()>) {
        let (run, baseline, mut pen) = (item.run(), item.baseline(), item.offset());
        let (strike, size) = (Strike::of(run), run.font_size());
        let index = self
            .block
            .strikes
            .iter()
            .position(|known| known.id() == strike.id())
            .unwrap_or(self.block.strikes.len());
        self.block.strikes.extend((index == self.block.strikes.len()).then_some(strike));
        for cluster in run.visual_clusters() {
            let grapheme = self.text.grapheme_of(cluster.text_range().start);
            let (style, mut x) = (self.style_of(grapheme), pen);
            for glyph in cluster
                .glyphs()
                .filter(|_| !cluster.is_space_or_nbsp() && !cluster.is_hard_line_break())
            {
                let picture = Picture { strike: index as u32, glyph: glyph.id as u16 };
                self.add(
                    grapheme,
                    [x + glyph.x, baseline + glyph.y],
                    Some(picture),
                    style.and_then(|style| style.color),
                );
                x += glyph.advance;
            }
            let rules = style
                .map(|style| [(style.underline, 0.12), (style.strikethrough, -0.3)])
                .into_iter()
                .flatten();
            for (_, below) in rules.filter(|(is_on, _)| *is_on) {
                let (left, right) = (pen.round(), (pen + cluster.advance()).round());
                self.rectangle(
                    grapheme,
                    [
                        left,
                        (baseline + below * size).round(),
                        right - left,
                        (size / 15.0).round().max(1.0),
                    ],
                    style.and_then(|style| style.color),
                );
            }
            pen += cluster.advance();
        }
    }

    /// `origin` is in physical pixels. The quad is empty until the glyph is inked.
    fn add(
        &mut self,
        grapheme: usize,
        origin: [f32; 2],
        picture: Option<Picture>,
        color: Option<Color>,
    ) -> &mut (Glyph, Ink) {
        let origin = origin.map(|pixels| pixels / self.block.scale);
        let size =
            self.style_of(grapheme).map_or(self.style.size, |style| font_size(style, self.style));
        let glyph = Glyph {
            corners: [origin; 4],
            colors: [color.unwrap_or(self.style.color).0; 4],
            origin,
            size,
            age: 0.0,
            index: grapheme as u32,
        };
        self.row.push_mut((glyph, Ink { picture, is_plain: color.is_none(), slot: None }))
    }

    fn rectangle(
        &mut self,
        grapheme: usize,
        [x, y, width, height]: [f32; 4],
        color: Option<Color>,
    ) {
        let scale = self.block.scale;
        let (glyph, ink) = self.add(grapheme, [x, y], None, color);
        glyph.corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]]
            .map(|corner| corner.map(|pixels| pixels / scale));
        ink.slot = Some(Slot::SOLID);
    }

    fn end_row(&mut self, top: f32, bottom: f32, end: usize) {
        let TextBlock { glyphs, inks, rows, .. } = &mut self.block;
        let (first_glyph, start) = (glyphs.len(), rows.last().map_or(0, |row| row.graphemes.end));
        self.row.sort_by_key(|(glyph, _)| glyph.index);
        for (glyph, ink) in self.row.drain(..) {
            glyphs.push(glyph);
            inks.push(ink);
        }
        rows.push(Row {
            top,
            bottom,
            graphemes: start..end.max(start),
            glyphs: first_glyph..glyphs.len(),
            inked: None,
        });
    }
}
