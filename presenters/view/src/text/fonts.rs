//! Fonts: those that are compiled in, and a project's. The system's are never scanned, so text looks the same everywhere.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use cueline::Code;
use parley::fontique::{Blob, Collection, CollectionOptions, SourceCache};
use parley::{FontContext, FontFamilyName};
use swash::{FontRef, tag_from_bytes};

use super::bitmap::BitmapFont;
use crate::assets::Assets;

const SANS: FontFamilyName<'static> = FontFamilyName::named("DejaVu Sans");
const MONO: FontFamilyName<'static> = FontFamilyName::named("DejaVu Sans Mono");

/// Shared by every canvas, since a font's identity is that of its blob.
static FILES: LazyLock<[Blob<u8>; 5]> = LazyLock::new(|| {
    use dejavu::{sans, sans_mono};
    [sans::regular(), sans::bold(), sans::oblique(), sans::bold_oblique(), sans_mono::regular()]
        .map(|bytes| Blob::new(Arc::new(bytes)))
});

/// Typefaces in their order of fallback. [`Canvas::font`](crate::Canvas::font) gives one of a project's files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Font(usize);

impl Font {
    /// DejaVu Sans, which is compiled in, and is the last fallback of every font.
    pub const SANS: Self = Self(0);
    /// DejaVu Sans Mono.
    pub const MONOSPACE: Self = Self(1);
}

/// Whether the file at a path is a bitmap font.
pub(crate) fn is_bitmap(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("fnt"))
}

#[derive(Default)]
pub(super) struct Stack {
    paths: Vec<String>,
    pub(super) families: Vec<FontFamilyName<'static>>,
    /// The families with those that have colour glyphs first, if any has them.
    pub(super) for_emoji: Option<Vec<FontFamilyName<'static>>>,
    /// A bitmap font, which takes the place of all the families.
    pub(super) bitmap: Option<BitmapFont>,
}

pub(crate) struct Fonts {
    pub(super) context: FontContext,
    pub(super) stacks: Vec<Stack>,
    /// The families of each file that has been read, and whether it has colour glyphs.
    files: HashMap<String, (Vec<FontFamilyName<'static>>, bool)>,
}

impl Fonts {
    pub(super) fn new() -> Self {
        let mut collection =
            Collection::new(CollectionOptions { shared: false, system_fonts: false });
        FILES.iter().for_each(|file| _ = collection.register_fonts(file.clone(), None));
        let stacks = [[SANS, MONO], [MONO, SANS]]
            .map(|families| Stack { families: families.into(), ..Stack::default() })
            .into();
        Self {
            context: FontContext { collection, source_cache: SourceCache::default() },
            stacks,
            files: HashMap::new(),
        }
    }

    pub(super) fn index(&self, Font(index): Font) -> usize {
        if index < self.stacks.len() { index } else { 0 }
    }

    /// The font of these files. Each file is read once, however often it is asked for.
    pub(crate) fn of(&mut self, paths: &[String], assets: &mut Assets) -> Font {
        Font(self.stacks.iter().position(|stack| stack.paths == paths).unwrap_or_else(|| {
            let stack = self.stack(paths, assets);
            self.stacks.push(stack);
            self.stacks.len() - 1
        }))
    }

    /// Reads every font again if one of `changed` is among their files. Each [`Font`] stays valid.
    pub(crate) fn reload(&mut self, changed: &[String], assets: &mut Assets) {
        if self.stacks.iter().flat_map(|stack| &stack.paths).any(|path| changed.contains(path)) {
            let old = std::mem::replace(self, Self::new());
            old.stacks[self.stacks.len()..]
                .iter()
                .for_each(|stack| _ = self.of(&stack.paths, assets));
        }
    }

    fn stack(&mut self, paths: &[String], assets: &mut Assets) -> Stack {
        let (bitmaps, outlines): (Vec<_>, Vec<_>) = paths.iter().partition(|path| is_bitmap(path));
        outlines.iter().for_each(|path| self.register(path, assets));
        let families = |colour_only: bool| {
            outlines
                .iter()
                .map(|path| &self.files[*path])
                .filter(move |(_, colour)| *colour || !colour_only)
                .flat_map(|(names, _)| names.clone())
        };
        let all: Vec<_> = families(false).chain([SANS, MONO]).collect();
        let for_emoji = families(true).next().map(|_| families(true).chain(all.clone()).collect());
        Stack {
            paths: paths.to_vec(),
            families: all,
            for_emoji,
            bitmap: bitmaps.first().and_then(|path| BitmapFont::load(path, assets)),
        }
    }

    fn register(&mut self, path: &str, assets: &mut Assets) {
        if self.files.contains_key(path) {
            return;
        }
        let (collection, mut file) = (&mut self.context.collection, (Vec::new(), false));
        if let Some(bytes) = assets.bytes(path) {
            let has_table = |font: FontRef<'_>| {
                [b"CBDT", b"COLR", b"sbix"]
                    .iter()
                    .any(|table| font.table(tag_from_bytes(table)).is_some())
            };
            file.1 = FontRef::from_index(&bytes, 0).is_some_and(has_table);
            let families = collection.register_fonts(Blob::new(Arc::new(bytes)), None);
            file.0 = families
                .iter()
                .filter_map(|(id, _)| {
                    Some(FontFamilyName::Named(collection.family_name(*id)?.to_owned().into()))
                })
                .collect();
            if file.0.is_empty() {
                assets.problems.add(
                    Code::Unreadable,
                    path,
                    "this is no TrueType or OpenType font, so the built-in one stands in".into(),
                );
            }
        }
        // A writer's tools quote the project in the monospace font, whatever its alphabet.
        self.stacks[Font::MONOSPACE.0].families.extend(file.0.iter().cloned());
        self.files.insert(path.to_owned(), file);
    }
}
