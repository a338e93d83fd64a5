//! The files of one [`Font`](super::Font), in their order of fallback.

use std::sync::{Arc, LazyLock};

use cueline::Locale;
use parley::fontique::{Blob, FontInfoOverride, SourceCache};
use parley::{FontContext, FontFamilyName};

use super::file::{OutlineFile, Purpose, empty_collection, regional_family};
use crate::text::bitmap::BitmapFont;

/// No file has these names, so a project's own DejaVu does not mix with the one that is compiled in.
const SANS: &str = "Cueline's sans";
const MONO: &str = "Cueline's monospace";

/// Shared by every canvas, since a font's identity is that of its blob.
static BUILT_IN: LazyLock<Vec<(&str, Blob<u8>)>> = LazyLock::new(|| {
    use dejavu::{sans, sans_mono};
    let face = |(family, bytes): (_, &'static [u8])| (family, Blob::new(Arc::new(bytes)));
    if cfg!(all(feature = "one-web-font", target_arch = "wasm32")) {
        return vec![face((SANS, sans::regular()))];
    }
    [
        (SANS, sans::regular()),
        (SANS, sans::bold()),
        (SANS, sans::oblique()),
        (SANS, sans::bold_oblique()),
        (MONO, sans_mono::regular()),
    ]
    .map(face)
    .into()
});

/// The families that one entry of `font.files` offers.
struct Entry {
    families: Vec<String>,
    purpose: Purpose,
}

/// Families in the order in which they are asked for a character.
#[derive(Default)]
pub(in crate::text) struct Fallbacks {
    pub(in crate::text) for_text: Vec<FontFamilyName<'static>>,
    /// `None` where emoji have the same order as text.
    pub(in crate::text) for_emoji: Option<Vec<FontFamilyName<'static>>>,
}

pub(in crate::text) struct Stack {
    /// It knows only this stack's files. Files of one family are its weights and slants only if
    /// they are listed together.
    context: FontContext,
    entries: Vec<Entry>,
    /// The built-in families that come before the entries, and those that come after.
    built_in: [&'static [&'static str]; 2],
    /// The fallbacks of the locale that was last asked for.
    ordered: Option<(Option<Locale>, Fallbacks)>,
    /// A bitmap font, which takes the place of all the families.
    pub(in crate::text) bitmap: Option<BitmapFont>,
}

impl Stack {
    pub(super) fn sans() -> Self {
        Self::new([&[], &[SANS, MONO]])
    }

    pub(super) fn monospace() -> Self {
        Self::new([&[MONO, SANS], &[]])
    }

    fn new(built_in: [&'static [&'static str]; 2]) -> Self {
        let mut collection = empty_collection();
        for (family, data) in &*BUILT_IN {
            let renamed = FontInfoOverride { family_name: Some(family), ..Default::default() };
            collection.register_fonts(data.clone(), Some(renamed));
        }
        let context = FontContext { collection, source_cache: SourceCache::default() };
        Self { context, entries: Vec::new(), built_in, ordered: None, bitmap: None }
    }

    /// Adds one family of a file, or with `None` all of them.
    pub(super) fn add(&mut self, file: &OutlineFile, family: Option<&str>) {
        self.context.collection.register_fonts(file.data.clone(), None);
        let families = family.map_or_else(|| file.families.clone(), |name| vec![name.to_owned()]);
        self.entries.push(Entry { families, purpose: file.purpose });
        self.ordered = None;
    }

    /// What parley needs to choose fonts for text in a locale.
    pub(in crate::text) fn for_locale(
        &mut self,
        locale: Option<Locale>,
    ) -> (&mut FontContext, &Fallbacks) {
        let known = self.ordered.take().filter(|(known, _)| *known == locale);
        let ordered = known.unwrap_or_else(|| (locale, self.fallbacks(locale)));
        (&mut self.context, &self.ordered.insert(ordered).1)
    }

    fn fallbacks(&self, locale: Option<Locale>) -> Fallbacks {
        let own = |purposes: [Purpose; 2]| {
            let entries = self.entries.iter().filter(|entry| purposes.contains(&entry.purpose));
            Vec::from_iter(entries.flat_map(|Entry { families, .. }| {
                let first = locale.and_then(|locale| regional_family(families, locale));
                let names = first.map(|index| &families[index]).into_iter().chain(families);
                names.map(|name| FontFamilyName::Named(name.clone().into()))
            }))
        };
        let [before, after] = self
            .built_in
            .map(|names| Vec::from_iter(names.iter().copied().map(FontFamilyName::named)));
        let text = own([Purpose::Text, Purpose::ColorText]);
        let for_text = [before, text, after, own([Purpose::Emoji; 2])].concat();
        // A text font that has its own plain emoji would otherwise come before the colour font.
        let pictures = Some(own([Purpose::Emoji, Purpose::ColorText])).filter(|it| !it.is_empty());
        let for_emoji = pictures.map(|first| [first, for_text.clone()].concat());
        Fallbacks { for_text, for_emoji }
    }
}
