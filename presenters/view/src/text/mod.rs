//! Text: shaped once into a block of resting glyphs, from which each frame starts.

mod atlas;
mod bitmap;
mod breaks;
mod cache;
mod fonts;
mod hyphens;
mod paragraph;
mod place;
mod raster;
mod ruby;
mod shape;
mod splice;
mod unicode;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use atlas::{Atlas, PAGE_SIZE, Slot, SlotTexture};
use breaks::BreakRules;
#[cfg(feature = "check")]
pub(crate) use breaks::needs_dictionaries;
use cache::{Conditions, LayoutCache};
use cueline::{Code, Color, Glyph, Locale, RichText, Tag};
pub use fonts::Font;
use fonts::Fonts;
pub(crate) use fonts::{is_bitmap, split_family};
use hyphens::Hyphens;
use paragraph::Paragraph;
pub(crate) use paragraph::Spacing;
use parley::{Layout, LayoutContext};
use place::{Cell, Placer};
use raster::{Outline, Rasterizer, Strike};
use serde::Deserialize;
#[cfg(feature = "check")]
pub(crate) use unicode::unspaced_script;

use crate::assets::Assets;
use crate::effects::BuiltIn;
use crate::frame::Generation;
use crate::math::Vec2;
use crate::theme::Look;

/// How a [`TextBlock`] looks where its markup does not say.
///
/// Later releases may add fields, so end a literal with `..Default::default()`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TextStyle {
    /// The font size, in the canvas's units.
    pub size: f32,
    /// The distance between rows, as a multiple of the size.
    pub line_height: f32,
    /// The colour.
    pub color: Color,
    /// The typefaces.
    pub font: Font,
    /// Whether all of it is bold.
    pub bold: bool,
    /// The width at which rows wrap. `None` wraps only at line breaks.
    pub width: Option<f32>,
    /// Where rows sit within [`width`](Self::width).
    pub align: Align,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for TextStyle {
    fn default() -> Self {
        Self {
            size: 18.0,
            line_height: 4.0 / 3.0,
            color: Color::rgb(0xffffff),
            font: Font::SANS,
            bold: false,
            width: None,
            align: Align::Start,
            _more: (),
        }
    }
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
    pub(crate) rows: Vec<TextRow>,
    /// The spans of glyphs that have effects.
    pub(crate) animated: Vec<EffectSpan>,
    pub(crate) links: Vec<Link>,
    /// The fonts and sizes that `inks` refer to.
    strikes: Vec<Strike>,
    /// Physical pixels to the unit, as it was laid out.
    scale: f32,
    /// From where its leftmost row starts to where its rightmost ends.
    pub(crate) extent: Range<f32>,
    /// Where its last row ends, spaces included: on the left, if it runs from the right.
    pub(crate) end_x: f32,
    pub(crate) is_right_to_left: bool,
    /// Whether some ruby is wider than a row, so that it breaks or sticks out.
    #[cfg_attr(not(feature = "check"), allow(dead_code))]
    pub(crate) is_ruby_cut: bool,
    /// The room of each grapheme, while ruby and hyphens are placed by it.
    cells: Vec<Cell>,
}

/// Glyphs with the same effects, each of which has its built-in meaning if it has one.
#[derive(Debug, Clone)]
pub(crate) struct EffectSpan {
    pub(crate) glyphs: Range<usize>,
    pub(crate) effects: Vec<(Tag, Option<BuiltIn>)>,
}

/// The glyphs of one `[link=ID]` span.
#[derive(Debug, Clone)]
pub(crate) struct Link {
    pub(crate) glyphs: Range<usize>,
    pub(crate) id: Arc<str>,
}

/// The id of a `[link=ID]` tag.
pub(crate) fn link_id(tag: &Tag) -> Option<String> {
    tag.name().eq_ignore_ascii_case("link").then(|| tag.value())?
}

/// The glyphs of each run of `text` that has effects.
fn effect_spans(text: &RichText, block: &TextBlock) -> Vec<EffectSpan> {
    let animated = text.runs().iter().filter(|run| !run.style.effects().is_empty());
    let span = |run: &cueline::Run| EffectSpan {
        glyphs: block.glyphs_of(run.graphemes.clone()),
        effects: run.style.effects().iter().map(|tag| (tag.clone(), BuiltIn::of(tag))).collect(),
    };
    animated.map(span).collect()
}

/// The links among `spans`. A link with several styles inside is still one.
fn links(spans: &[EffectSpan]) -> Vec<Link> {
    let mut links: Vec<Link> = Vec::new();
    for EffectSpan { glyphs, effects } in spans {
        let Some(id) = effects.iter().rev().find_map(|(tag, _)| link_id(tag)) else { continue };
        match links.last_mut().filter(|last| *last.id == id && last.glyphs.end == glyphs.start) {
            Some(last) => last.glyphs.end = glyphs.end,
            None => links.push(Link { glyphs: glyphs.clone(), id: id.into() }),
        }
    }
    links
}

/// The pixels that a glyph shows, and how they are coloured.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ink {
    /// `None` where the slot is known from the start: a rule, a sprite, or a letter of a bitmap font.
    outline: Option<Outline>,
    pub(crate) tint: Tint,
    /// `None` while it has no pixels.
    pub(crate) slot: Option<Slot>,
}

impl Ink {
    fn keep_own_colours(&mut self, glyph: &mut Glyph) {
        self.tint = Tint::Own;
        glyph.colors = [[u8::MAX; 4]; 4];
    }
}

/// Where a glyph's colour comes from, from the first that a highlight replaces to the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tint {
    Block,
    Markup,
    /// Its pixels have colours, as a sprite's or an emoji's do.
    Own,
}

/// One row of a [`TextBlock`].
#[derive(Debug, Clone)]
pub(crate) struct TextRow {
    pub(crate) top: f32,
    pub(crate) bottom: f32,
    /// From where its words start to where they end.
    across: Range<f32>,
    pub(crate) graphemes: Range<usize>,
    pub(crate) glyphs: Range<usize>,
    /// The atlas generation that its slots are from.
    inked: Option<Generation>,
}

impl TextBlock {
    /// The width of its widest row.
    pub fn width(&self) -> f32 {
        self.extent.end - self.extent.start
    }

    /// The height of all its rows.
    pub fn height(&self) -> f32 {
        self.height_of(0..self.rows.len())
    }

    /// The index of the grapheme at a point, which is measured from the block's top left corner.
    /// A space counts as the letter on its left.
    pub fn grapheme_at(&self, point: Vec2) -> Option<usize> {
        let is_hit = |row: &&TextRow| {
            (row.top..row.bottom).contains(&point.y) && row.across.contains(&point.x)
        };
        let glyphs = self.glyphs[self.rows.iter().find(is_hit)?.glyphs.clone()].iter();
        let before = glyphs.filter(|glyph| glyph.origin[0] <= point.x);
        let nearest = before.max_by(|a, b| a.origin[0].total_cmp(&b.origin[0]))?;
        Some(nearest.index as usize)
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
    pub(crate) fonts: Fonts,
    /// Where the pictures of `[sprite]` are.
    sprite_folder: String,
    /// The locale that is playing, for text that names none.
    pub(crate) locale: Option<Locale>,
    pub(crate) spacing: Spacing,
    /// The size of ruby, as a share of its base's.
    ruby_size: f32,
    /// Whether the manifest names `ruby` as an effect of the game's own.
    pub(crate) is_ruby_an_effect: bool,
    shaper: LayoutContext<()>,
    layout: Layout<()>,
    rasterizer: Rasterizer,
    cache: LayoutCache,
}

impl Typesetter {
    pub(crate) fn new() -> Self {
        Self {
            fonts: Fonts::new(),
            sprite_folder: "sprites".into(),
            locale: None,
            spacing: Spacing::default(),
            ruby_size: 0.5,
            is_ruby_an_effect: false,
            shaper: LayoutContext::new(),
            layout: Layout::new(),
            rasterizer: Rasterizer::default(),
            cache: LayoutCache::default(),
        }
    }

    /// Takes the keys of a theme that apply to all its text.
    pub(crate) fn apply_theme(&mut self, Look { font, formulas, .. }: &Look) {
        self.sprite_folder.clone_from(&font.sprites);
        self.spacing = Spacing { letter: font.letter_spacing, word: font.word_spacing };
        self.ruby_size = if formulas.contains_key("ruby") { 0.0 } else { font.ruby_size };
    }

    /// Lays text out for a screen with `scale` physical pixels to the unit.
    pub(crate) fn lay_out(
        &mut self,
        text: &RichText,
        style: &TextStyle,
        scale: f32,
        assets: &mut Assets,
    ) -> TextBlock {
        let conditions = Conditions {
            style: *style,
            scale,
            locales: [text.locale(), self.locale],
            spacing: self.spacing,
            ruby_size: (!self.is_ruby_an_effect).then_some(self.ruby_size),
            fonts_revision: self.fonts.revision,
        };
        self.cache.get(text, &conditions).unwrap_or_else(|| {
            let before = assets.problems.raised;
            let block = self.lay_out_anew(text, style, scale, assets);
            // A text with a problem must raise it again, once the problems have been forgotten.
            if assets.problems.raised == before {
                self.cache.keep(text, conditions, &block);
            }
            block
        })
    }

    fn lay_out_anew(
        &mut self,
        text: &RichText,
        style: &TextStyle,
        scale: f32,
        assets: &mut Assets,
    ) -> TextBlock {
        let mut paragraph = Paragraph::new(text, style, scale, self.locale);
        let has_ruby = !text.ruby().is_empty() && self.ruby_size > 0.0 && !self.is_ruby_an_effect;
        // Measure the hyphens, since a row that ends at a soft one needs room for it.
        let hyphens = Hyphens::of(&paragraph, self, assets);
        paragraph.hyphen_width = hyphens.width();
        paragraph.keeps_cells = has_ruby || !hyphens.is_empty();
        paragraph.spacing = self.spacing;
        // Place the text's own glyphs, with each base of ruby as wide as its reading.
        let (mut block, readings) = if has_ruby {
            ruby::set(&paragraph, self, assets)
        } else {
            (self.set(&paragraph, assets), ruby::Readings::default())
        };
        // Add the glyphs that have no grapheme of their own.
        hyphens.add_to(&mut block, &paragraph);
        readings.add_to(&mut block, &paragraph);
        block.cells = Vec::new();
        // Note which glyphs move. Their pixels wait until a row is first painted.
        block.animated = effect_spans(text, &block);
        block.links = links(&block.animated);
        block
    }

    /// Places the glyphs of a paragraph's own graphemes.
    fn set(&mut self, paragraph: &Paragraph<'_>, assets: &mut Assets) -> TextBlock {
        let rules = BreakRules::of(paragraph.text.as_str(), paragraph.locale);
        if let Some(script) = rules.lacks_dictionary {
            assets.problems.add(Code::LineBreaking, "", breaks::needs_dictionaries(script));
        }
        let stack = self.fonts.stack(paragraph.style.font);
        let mut placer = Placer::new(*paragraph, assets, &self.sprite_folder);
        if let Some(bitmap) = &stack.bitmap {
            bitmap.lay_out(&rules, &mut placer);
        } else {
            // Choose fonts and glyphs, break rows, and order them for the direction of the text.
            shape::shape(paragraph, &rules, stack, &mut self.shaper, &mut self.layout);
            // Give each glyph its grapheme, its colour and its resting place.
            placer.shaped(&self.layout);
        }
        placer.finish()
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
