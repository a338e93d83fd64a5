//! Text: shaped once into a block of resting glyphs, from which each frame starts.

mod atlas;
mod effects;
mod fonts;
mod place;
mod raster;
mod shape;

use std::ops::Range;

pub(crate) use atlas::{Atlas, PAGE_SIZE, Slot};
use cueline::{Color, Glyph, RichText, Tag};
pub(crate) use effects::{Effect, pop_in};
use parley::{FontContext, Layout, LayoutContext};
use raster::{Picture, Rasterizer, Strike};
use serde::Deserialize;

/// How a [`TextBlock`] looks where its markup does not say.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TextStyle {
    /// The font size, in the canvas's units.
    pub size: f32,
    /// The distance between rows, as a multiple of the size.
    pub line_height: f32,
    /// The colour.
    pub color: Color,
    /// The typeface.
    pub face: Face,
    /// The width at which rows wrap. `None` wraps only at line breaks.
    pub width: Option<f32>,
    /// Where rows sit within that width.
    pub align: Align,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self {
            size: 18.0,
            line_height: 4.0 / 3.0,
            color: Color::rgb(0xffffff),
            face: Face::Regular,
            width: None,
            align: Align::Start,
        }
    }
}

/// One of the built-in typefaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Face {
    /// DejaVu Sans.
    Regular,
    /// DejaVu Sans Bold.
    Bold,
    /// DejaVu Sans Mono.
    Monospace,
}

/// Where rows of text sit. The start is the right for text that runs from right to left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Align {
    /// Where the text begins.
    Start,
    /// In the middle.
    #[serde(alias = "centre")]
    Center,
    /// Where the text ends.
    End,
}

/// Text that is laid out. Every glyph has its resting place, whatever has been revealed.
#[derive(Debug, Default)]
pub struct TextBlock {
    /// In the order of their graphemes, so that a row, a run and what is revealed are each a range.
    pub(crate) glyphs: Vec<Glyph>,
    /// For each glyph, what it shows and where that is in the atlas.
    pub(crate) inks: Vec<Ink>,
    pub(crate) rows: Vec<Row>,
    /// The stretches of glyphs that have effects.
    pub(crate) animated: Vec<(Range<usize>, Vec<(Tag, Option<Effect>)>)>,
    /// The fonts and sizes that `inks` refer to.
    strikes: Vec<Strike>,
    /// Physical pixels to the unit, as it was laid out.
    scale: f32,
    width: f32,
    /// Where its last row ends, spaces included.
    pub(crate) end_x: f32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Ink {
    /// `None` for a plain rectangle, such as an underline.
    picture: Option<Picture>,
    /// Whether it has the block's own colour, which a highlight replaces.
    pub(crate) is_plain: bool,
    /// `None` while it has no pixels.
    pub(crate) slot: Option<Slot>,
}

#[derive(Debug, Clone)]
pub(crate) struct Row {
    pub(crate) top: f32,
    pub(crate) bottom: f32,
    pub(crate) graphemes: Range<usize>,
    pub(crate) glyphs: Range<usize>,
    /// The atlas generation that its slots are from.
    inked: Option<u64>,
}

impl TextBlock {
    /// The width of its widest row.
    pub fn width(&self) -> f32 {
        self.width
    }

    /// The height of all its rows.
    pub fn height(&self) -> f32 {
        self.height_of(0..self.rows.len())
    }

    pub(crate) fn height_of(&self, rows: Range<usize>) -> f32 {
        let rows = self.rows.get(rows).unwrap_or_default();
        rows.last().zip(rows.first()).map_or(0.0, |(last, first)| last.bottom - first.top)
    }

    /// As many of `rows` as fit in `height`, and never none.
    pub(crate) fn fit(&self, rows: Range<usize>, height: f32) -> Range<usize> {
        /// Rounding to pixels must not cost a row that was meant to fit.
        const SLACK: f32 = 0.75;
        let more = (rows.start + 2..=rows.end)
            .take_while(|end| self.height_of(rows.start..*end) <= height + SLACK);
        rows.start..more.last().unwrap_or(rows.start + 1).min(rows.end)
    }

    /// The grapheme at which each page after the first starts.
    pub(crate) fn page_breaks(&self, height: f32) -> Vec<usize> {
        let starts = std::iter::successors(Some(0), |row| {
            Some(self.fit(*row..self.rows.len(), height).end).filter(|next| *next < self.rows.len())
        });
        starts.skip(1).map(|row| self.rows[row].graphemes.start).collect()
    }

    /// The rows that hold any of these graphemes.
    pub(crate) fn rows_of(&self, graphemes: Range<usize>) -> Range<usize> {
        let first = self.rows.partition_point(|row| row.graphemes.end <= graphemes.start);
        first..self.rows.partition_point(|row| row.graphemes.start < graphemes.end).max(first)
    }
}

/// The fonts, and the working memory for shaping and rasterising.
pub(crate) struct Typesetter {
    fonts: FontContext,
    shaper: LayoutContext<()>,
    layout: Layout<()>,
    rasterizer: Rasterizer,
}

impl Typesetter {
    pub(crate) fn new() -> Self {
        Self {
            fonts: fonts::built_in(),
            shaper: LayoutContext::new(),
            layout: Layout::new(),
            rasterizer: Rasterizer::default(),
        }
    }

    /// Lays text out for a screen with `scale` physical pixels to the unit.
    pub(crate) fn lay_out(&mut self, text: &RichText, style: &TextStyle, scale: f32) -> TextBlock {
        // Choose fonts and glyphs, break rows, and order them for the direction of the text.
        shape::shape(self, text, style, scale);
        // Give each glyph its grapheme, its colour and its resting place.
        let mut block = place::place(&self.layout, text, style, scale);
        // Note which glyphs move. Their pixels wait until a row is first painted.
        block.animated = effects::stretches(text, &block.glyphs);
        block
    }

    /// Makes sure that the glyphs of `rows` have pixels in the atlas, and quads of that size.
    pub(crate) fn ink(&mut self, block: &mut TextBlock, rows: Range<usize>, atlas: &mut Atlas) {
        for row in &mut block.rows[rows] {
            if row.inked.replace(atlas.generation()) != Some(atlas.generation()) {
                for (glyph, ink) in block.glyphs[row.glyphs.clone()]
                    .iter_mut()
                    .zip(&mut block.inks[row.glyphs.clone()])
                {
                    self.rasterizer.ink(glyph, ink, &block.strikes, block.scale, atlas);
                }
            }
        }
    }
}
