//! Bitmap fonts in BMFont's text format. They need no shaping, so they are laid out here.

use std::collections::HashMap;

use cueline::{Code, RichText, Source};

use super::place::Placer;
use super::shape::font_size;
use super::{Align, Slot, SlotTexture, TextStyle};
use crate::assets::Assets;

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

impl BitmapFont {
    /// Reads a `.fnt` file and its pages. `None` if it is unusable, which has been reported.
    pub(super) fn load(path: &str, assets: &mut Assets) -> Option<Self> {
        let source = Source::decode(path, &assets.bytes(path)?).ok();
        let (mut font, mut pages) = (Self::default(), HashMap::new());
        for line in source.as_ref().map_or("", Source::text).lines() {
            let text = |key: &str| {
                line.split_once(&format!(" {key}=")).map_or("", |(_, rest)| {
                    rest.strip_prefix('"')
                        .map_or(rest.split(' ').next(), |rest| rest.split('"').next())
                        .unwrap_or("")
                })
            };
            let number = |key| f32::from(text(key).parse::<i16>().unwrap_or(0));
            let letter = |key| text(key).parse().ok().and_then(char::from_u32);
            match line.split(' ').next() {
                Some("common") => {
                    font.line_height = number("lineHeight");
                    font.base = number("base");
                    font.page_size = ["scaleW", "scaleH"].map(number);
                }
                Some("page") => {
                    _ = pages.insert(
                        text("id"),
                        assets.picture(&format!(
                            "{}{}",
                            &path[..path.rfind('/').map_or(0, |slash| slash + 1)],
                            text("file")
                        )),
                    );
                }
                Some("char") => font.letters.extend(letter("id").map(|id| {
                    let page = pages.get(text("page")).copied().unwrap_or(Assets::PLACEHOLDER);
                    (
                        id,
                        Letter {
                            area: ["x", "y", "width", "height"].map(number),
                            offset: ["xoffset", "yoffset"].map(number),
                            advance: number("xadvance"),
                            page: assets.texture(page),
                        },
                    )
                })),
                Some("kerning") => font.kerning.extend(
                    letter("first").zip(letter("second")).map(|pair| (pair, number("amount"))),
                ),
                _ => {}
            }
        }
        if font.letters.is_empty()
            || font.line_height < 1.0
            || font.page_size.iter().any(|side| *side < 1.0)
        {
            assets.problems.add(
                Code::Unreadable,
                path,
                "this is no font in BMFont's text format, so the built-in one stands in".into(),
            );
            return None;
        }
        Some(font)
    }

    /// Physical pixels to one of the font's, for a grapheme. It is whole, so that they stay square and crisp.
    fn zoom(&self, grapheme: usize, style: &TextStyle, placer: &Placer<'_>) -> f32 {
        (placer.style_of(grapheme).map_or(style.size, |own| font_size(own, style)) * placer.scale()
            / self.line_height)
            .round()
            .max(1.0)
    }

    fn advance(
        &self,
        grapheme: usize,
        text: &RichText,
        style: &TextStyle,
        placer: &Placer<'_>,
    ) -> f32 {
        let [this, next] = [grapheme, grapheme + 1]
            .map(|index| text.slice(index..index + 1).chars().next().unwrap_or('\n'));
        let is_bold = style.bold || placer.style_of(grapheme).is_some_and(|own| own.bold);
        let own = match (this, self.letters.get(&this)) {
            ('\n', _) => return 0.0,
            (RichText::SPRITE, _) => self.base + 1.0,
            (_, Some(letter)) => {
                letter.advance
                    + self.kerning.get(&(this, next)).unwrap_or(&0.0)
                    + f32::from(is_bold)
            }
            (_, None) => (self.line_height / 2.0).round() + 1.0,
        };
        own * self.zoom(grapheme, style, placer)
    }

    pub(super) fn lay_out(&self, text: &RichText, style: &TextStyle, placer: &mut Placer<'_>) {
        let advances: Vec<_> =
            (0..text.len()).map(|grapheme| self.advance(grapheme, text, style, placer)).collect();
        let (limit, is_blank) =
            (style.width.map_or(f32::INFINITY, |width| width * placer.scale()), |index: usize| {
                text.slice(index..index + 1).trim().is_empty()
            });
        let (mut start, mut top) = (0, 0.0);
        while start < text.len() {
            // A row ends at a line break, after its last space that fits, or else at its last grapheme that does.
            let (mut end, mut width, mut after_space) = (start, 0.0, None);
            while end < text.len()
                && (end == start || is_blank(end) || width + advances[end] <= limit)
                && (end == start || !text.slice(end - 1..end).contains('\n'))
            {
                (width, end, after_space) = (
                    width + advances[end],
                    end + 1,
                    is_blank(end).then_some(end + 1).or(after_space),
                );
            }
            let end = after_space.filter(|_| end < text.len()).unwrap_or(end);
            let inked: f32 = advances[start
                ..(start..end).rfind(|index| !is_blank(*index)).map_or(start, |last| last + 1)]
                .iter()
                .sum();
            let slack = if limit.is_finite() { (limit - inked).max(0.0) } else { 0.0 };
            let left = match style.align {
                Align::Start => 0.0,
                Align::Center => (slack / 2.0).round(),
                Align::End => slack.round(),
            };
            let zoom =
                (start..end).map(|grapheme| self.zoom(grapheme, style, placer)).fold(1.0, f32::max);
            let height = (self.line_height * style.line_height).round();
            let (baseline, mut pen) =
                (top + (self.base + ((height - self.line_height) / 2.0).floor()) * zoom, left);
            for (grapheme, advance) in (start..end).zip(&advances[start..end]) {
                if !is_blank(grapheme) {
                    self.place(grapheme, [pen, baseline], text, style, placer);
                }
                placer.rules(grapheme, pen..pen + advance, baseline, self.line_height * zoom);
                pen += advance;
            }
            top += height * zoom;
            placer.end_row(end, top, [left, left + inked, pen]);
            start = end;
        }
    }

    fn place(
        &self,
        grapheme: usize,
        [pen, baseline]: [f32; 2],
        text: &RichText,
        style: &TextStyle,
        placer: &mut Placer<'_>,
    ) {
        let (zoom, own, character) = (
            self.zoom(grapheme, style, placer),
            placer.style_of(grapheme),
            text.slice(grapheme..grapheme + 1).chars().next().unwrap_or(' '),
        );
        let side = self.base * zoom;
        let Some(letter) = self.letters.get(&character).filter(|_| character != RichText::SPRITE)
        else {
            if own.is_some_and(|own| own.sprite().is_some()) {
                return placer.sprite(grapheme, [pen, baseline - side], side);
            }
            placer.missing(grapheme);
            return placer.quad(
                grapheme,
                [pen, baseline],
                [pen, baseline - side, (self.line_height / 2.0).round() * zoom, side],
                Slot::SOLID,
                0.0,
            );
        };
        let [x, y, width, height] = letter.area;
        let slot = Slot {
            texture: letter.page,
            uv: [
                x / self.page_size[0],
                y / self.page_size[1],
                (x + width) / self.page_size[0],
                (y + height) / self.page_size[1],
            ],
        };
        let slant = if own.is_some_and(|own| own.italic) { SLANT } else { 0.0 };
        for copy in 0..=u8::from(style.bold || own.is_some_and(|own| own.bold)) {
            let area = [
                pen + (letter.offset[0] + f32::from(copy)) * zoom,
                baseline - side + letter.offset[1] * zoom,
                width * zoom,
                height * zoom,
            ];
            placer.quad(grapheme, [pen, baseline], area, slot, slant);
        }
    }
}
