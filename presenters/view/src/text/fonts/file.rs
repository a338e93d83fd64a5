//! One TrueType or OpenType file: its families, what it is for, and whether it can be drawn.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cueline::{Code, Locale};
use parley::fontique::{Blob, Collection, CollectionOptions};
use swash::scale::image::Content;
use swash::scale::{Render, ScaleContext};
use swash::{FontRef, tag_from_bytes};

use crate::assets::Assets;
use crate::text::raster::SOURCES;
use crate::text::unicode::is_pictograph;

/// What a font's glyphs are for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Text,
    /// Letters in colours of their own, and perhaps emoji too.
    ColorText,
    /// Its spaces and digits are parts of emoji, and look wrong among words.
    Emoji,
}

pub(super) struct OutlineFile {
    pub(super) data: Blob<u8>,
    /// In the order of the file. Only a collection has several.
    pub(super) families: Vec<String>,
    pub(super) purpose: Purpose,
}

/// The path in an entry of `font.files`, and the family that it names, as in `cjk.ttc#Noto Sans CJK KR`.
pub(crate) fn split_family(entry: &str) -> (&str, Option<&str>) {
    let named = entry.rsplit_once('#').filter(|(path, _)| cueline::Asset::has_ending(path));
    named.map_or((entry, None), |(path, family)| (path, Some(family.trim())))
}

pub(super) fn empty_collection() -> Collection {
    Collection::new(CollectionOptions { shared: false, system_fonts: false })
}

impl OutlineFile {
    /// `None` if the file is unusable, which has been reported.
    pub(super) fn load(path: &str, assets: &mut Assets) -> Option<Self> {
        let data = Blob::new(Arc::new(assets.font_bytes(path)?));
        let mut collection = empty_collection();
        let mut families = collection.register_fonts(data.clone(), None);
        // They come in the order of a hash table, which differs from launch to launch.
        families.sort_by_key(|(_, faces)| faces.iter().map(|face| face.index()).min());
        let name = |(id, _): &(_, _)| collection.family_name(*id).map(str::to_owned);
        let families = Vec::from_iter(families.iter().filter_map(name));
        let first = FontRef::from_index(data.as_ref(), 0).filter(|_| !families.is_empty());
        // swash panics on some malformed tables, and a font is content.
        let survey = first.and_then(|font| {
            catch_unwind(AssertUnwindSafe(|| (purpose(font), lost_colors(font)))).ok()
        });
        let Some((purpose, lost)) = survey else {
            let message = "this is no TrueType or OpenType font, so the built-in one stands in";
            assets.problems.add(Code::Unreadable, path, message.into());
            return None;
        };
        if let Some(LostColors { format, has_outlines }) = lost {
            let result = if has_outlines { "it has only one colour" } else { "it is left out" };
            let message = format!(
                "this font's colours are in {format}, which cannot be drawn, so {result}; \
                 use a build of it in COLR version 0, CBDT or sbix"
            );
            assets.problems.add(Code::Unsupported, path, message);
            has_outlines.then_some(())?;
        }
        Some(Self { data, families, purpose })
    }

    /// The family of this name, in any letter case. If there is none, that has been reported.
    pub(super) fn find_family(&self, name: &str, path: &str, assets: &mut Assets) -> Option<&str> {
        let found = self.families.iter().find(|it| it.to_lowercase() == name.to_lowercase());
        if found.is_none() {
            let known = self.families.join("`, `");
            let message = format!("this font has no family `{name}`; it has `{known}`");
            assets.problems.add(Code::Missing, path, message);
        }
        found.map(String::as_str)
    }
}

/// Which of a collection's families has the glyph forms of a locale. Only their names tell.
pub(super) fn regional_family(families: &[String], locale: Locale) -> Option<usize> {
    let marks: &[&str] = match (locale.script()?, locale.region()) {
        ("Jpan", _) => &["JP", "J"],
        ("Kore", _) => &["KR", "K"],
        ("Hans", _) => &["SC", "CN"],
        ("Hant", Some("HK" | "MO")) => &["HK", "HC", "TC", "TW"],
        ("Hant", _) => &["TC", "TW", "HK", "HC"],
        _ => return None,
    };
    let marked = |mark| families.iter().position(|name| name.split(' ').any(|word| word == mark));
    marks.iter().copied().find_map(marked)
}

fn has_table(font: FontRef<'_>, tag: &[u8; 4]) -> bool {
    font.table(tag_from_bytes(tag)).is_some()
}

/// The letters and pictographs of a font, with their glyphs.
fn characters(font: FontRef<'_>) -> Vec<(char, u16)> {
    let mut all = Vec::new();
    font.charmap().enumerate(|code, glyph| {
        let is_seen = |c: &char| glyph != 0 && (c.is_alphabetic() || is_pictograph(*c));
        all.extend(char::from_u32(code).filter(is_seen).map(|c| (c, glyph)));
    });
    all
}

fn purpose(font: FontRef<'_>) -> Purpose {
    let has_colors = [b"CBDT", b"COLR", b"sbix"].iter().any(|tag| has_table(font, tag));
    let is_mostly_pictographs = || {
        let all = characters(font);
        2 * all.iter().filter(|(c, _)| is_pictograph(*c)).count() > all.len()
    };
    if (has_colors || font.charmap().map('😀') != 0) && is_mostly_pictographs() {
        Purpose::Emoji
    } else if has_colors {
        Purpose::ColorText
    } else {
        Purpose::Text
    }
}

/// Colours in a format that swash does not read.
struct LostColors {
    format: &'static str,
    /// Whether the glyphs have plain outlines to fall back on.
    has_outlines: bool,
}

/// A font may have its colours in several formats, so this goes by what its glyphs look like.
fn lost_colors(font: FontRef<'_>) -> Option<LostColors> {
    /// So many glyphs are tried, spread over the font.
    const SAMPLES: usize = 64;
    let format = match font.table(tag_from_bytes(b"COLR")) {
        Some([0, 1, ..]) => "COLR version 1",
        _ if has_table(font, b"SVG ") => "SVG",
        _ => return None,
    };
    let (all, mut context) = (characters(font), ScaleContext::new());
    let mut scaler = context.builder(font).size(16.0).build();
    let (mut blank, mut plain, mut colored) = (0, 0, 0);
    for (_, glyph) in all.iter().step_by(all.len() / SAMPLES + 1) {
        let image = Render::new(&SOURCES).render(&mut scaler, *glyph);
        match image.filter(|image| image.data.iter().any(|byte| *byte > 0)) {
            None => blank += 1,
            Some(image) if image.content == Content::Mask => plain += 1,
            Some(_) => colored += 1,
        }
    }
    (blank > 0 || colored == 0).then_some(LostColors { format, has_outlines: plain > blank })
}
