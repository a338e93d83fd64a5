//! The fonts that are compiled in. The system's are never scanned, so text looks the same everywhere.

use std::sync::{Arc, LazyLock};

use parley::fontique::{Blob, Collection, CollectionOptions, SourceCache};
use parley::{FontContext, FontFamily, FontFamilyName};

use super::Face;

const SANS: FontFamilyName<'static> = FontFamilyName::named("DejaVu Sans");
const MONO: FontFamilyName<'static> = FontFamilyName::named("DejaVu Sans Mono");

/// Shared by every canvas, since a font's identity is that of its blob.
static FILES: LazyLock<[Blob<u8>; 5]> = LazyLock::new(|| {
    use dejavu::{sans, sans_mono};
    [sans::regular(), sans::bold(), sans::oblique(), sans::bold_oblique(), sans_mono::regular()]
        .map(|bytes| Blob::new(Arc::new(bytes)))
});

pub(super) fn built_in() -> FontContext {
    let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
    for file in &*FILES {
        collection.register_fonts(file.clone(), None);
    }
    FontContext { collection, source_cache: SourceCache::default() }
}

/// The families of a face, in the order of fallback.
pub(super) fn families(face: Face) -> FontFamily<'static> {
    static SANS_FIRST: [FontFamilyName<'static>; 2] = [SANS, MONO];
    static MONO_FIRST: [FontFamilyName<'static>; 2] = [MONO, SANS];
    FontFamily::List(if face == Face::Monospace { &MONO_FIRST[..] } else { &SANS_FIRST[..] }.into())
}
