//! Turns glyphs into pixels with swash, once for each font, size and fraction of a pixel.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind};

use cueline::Glyph;
use parley::{FontData, Run};
use swash::FontRef;
use swash::scale::image::Content;
use swash::scale::{Render, ScaleContext, Source, StrikeWith};
use swash::zeno::{Angle, Transform, Vector};

use super::Ink;
use super::atlas::{Atlas, Bitmap, GlyphKey, PAGE_SIZE};

/// A glyph is drawn at so many places within a pixel, which keeps the spacing of letters even.
const SUBPIXELS: f32 = 3.0;

/// Where a glyph's pixels are looked for, in order.
pub(super) const SOURCES: [Source; 4] = [
    Source::ColorOutline(0),
    Source::ColorBitmap(StrikeWith::BestFit),
    Source::Outline,
    Source::Bitmap(StrikeWith::BestFit),
];

/// A font at one size and weight, with any bold or slant that it has to fake.
#[derive(Debug, Clone)]
pub(super) struct Strike {
    font: FontData,
    pixels: f32,
    /// Its place on each axis of a variable font.
    coords: Vec<i16>,
    is_emboldened: bool,
    skew_degrees: f32,
    id: u64,
}

impl Strike {
    pub(super) fn of(run: &Run<'_, ()>) -> Self {
        let (font, pixels, synthesis) = (run.font().clone(), run.font_size(), run.synthesis());
        let (is_emboldened, skew_degrees) = (synthesis.embolden(), synthesis.skew().unwrap_or(0.0));
        let coords = Vec::from_iter(run.normalized_coords().iter().map(|it| it.to_bits()));
        let mut hasher = DefaultHasher::new();
        coords.hash(&mut hasher);
        (font.data.id(), font.index, pixels.to_bits(), is_emboldened, skew_degrees.to_bits())
            .hash(&mut hasher);
        Self { font, pixels, coords, is_emboldened, skew_degrees, id: hasher.finish() }
    }
}

/// The index of a strike among those of a block, to which it is added if it is new.
pub(super) fn strike_index(strikes: &mut Vec<Strike>, strike: Strike) -> u32 {
    let index = strikes.iter().position(|known| known.id == strike.id).unwrap_or(strikes.len());
    strikes.extend((index == strikes.len()).then_some(strike));
    index as u32
}

/// A glyph of one of its block's strikes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Outline {
    pub(super) strike: u32,
    pub(super) glyph: u16,
}

#[derive(Default)]
pub(super) struct Rasterizer(ScaleContext);

impl Rasterizer {
    /// Finds or makes a glyph's pixels, and fits its quad to them.
    pub(super) fn ink(
        &mut self,
        glyph: &mut Glyph,
        ink: &mut Ink,
        strikes: &[Strike],
        scale: f32,
        atlas: &mut Atlas,
    ) {
        let Some(outline) = ink.outline else { return };
        let (strike, steps) =
            (&strikes[outline.strike as usize], (glyph.origin[0] * scale * SUBPIXELS).round());
        let key = GlyphKey {
            strike: strike.id,
            glyph: outline.glyph,
            subpixel: steps.rem_euclid(SUBPIXELS) as u8,
        };
        // swash panics on some malformed outlines, and a font is content.
        let render = AssertUnwindSafe(|| self.render(strike, key));
        let entry = atlas.get_or_insert(key, || catch_unwind(render).ok().flatten());
        ink.slot = entry.map(|entry| entry.slot);
        if let Some(entry) = entry {
            if entry.has_colours {
                ink.keep_own_colours(glyph);
            }
            let (left, top) = (
                steps.div_euclid(SUBPIXELS) + entry.offset[0],
                (glyph.origin[1] * scale).round() + entry.offset[1],
            );
            let (right, bottom) = (left + entry.size[0], top + entry.size[1]);
            glyph.corners = [[left, top], [right, top], [right, bottom], [left, bottom]]
                .map(|corner| corner.map(|pixels| pixels / scale));
        }
    }

    fn render(&mut self, strike: &Strike, key: GlyphKey) -> Option<Bitmap> {
        let font = FontRef::from_index(strike.font.data.as_ref(), strike.font.index as usize)
            .filter(|_| strike.pixels < PAGE_SIZE as f32)?;
        let mut scaler = self
            .0
            .builder_with_id(font, [strike.font.data.id(), strike.font.index.into()])
            .size(strike.pixels)
            .normalized_coords(&strike.coords)
            .build();
        let image =
            Render::new(&SOURCES)
                .offset(Vector::new(f32::from(key.subpixel) / SUBPIXELS, 0.0))
                .embolden(if strike.is_emboldened { strike.pixels / 36.0 } else { 0.0 })
                .transform((strike.skew_degrees != 0.0).then(|| {
                    Transform::skew(Angle::from_degrees(strike.skew_degrees), Angle::ZERO)
                }))
                .render(&mut scaler, key.glyph)?;
        let pixels = match image.content {
            Content::Mask => {
                image.data.iter().map(|coverage| [u8::MAX, u8::MAX, u8::MAX, *coverage]).collect()
            }
            Content::Color | Content::SubpixelMask => {
                let mut pixels = image.data.as_chunks().0.to_vec();
                crate::assets::bleed(&mut pixels, image.placement.width as usize);
                pixels
            }
        };
        let place = image.placement;
        Some(Bitmap {
            pixels,
            width: place.width as usize,
            offset: [place.left, -place.top],
            has_colours: image.content != Content::Mask,
        })
        .filter(|bitmap| !bitmap.pixels.is_empty())
    }
}
