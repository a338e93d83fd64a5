//! What layout has to know about characters.

use icu_properties::props::{
    BidiClass, BidiMirroringGlyph, DefaultIgnorableCodePoint, EmojiModifier, EmojiPresentation,
    ExtendedPictographic, Ideographic, JoiningType, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData, PropertyNamesLong};

/// A place where a word may break, which shows as a hyphen only if it does.
pub(super) const SOFT_HYPHEN: &str = "\u{ad}";

fn script(c: char) -> Script {
    CodePointMapData::<Script>::new().get(c)
}

/// The English name of a character's script.
pub(super) fn script_name(c: char) -> &'static str {
    PropertyNamesLong::<Script>::new().get(script(c)).unwrap_or("this script")
}

pub(super) fn is_pictograph(c: char) -> bool {
    CodePointSetData::new::<ExtendedPictographic>().contains(c)
}

/// Whether a grapheme is shown as a picture by default, or asks to be. `♥` and `▶` are text.
pub(super) fn is_emoji(grapheme: &str) -> bool {
    let is_picture = |c| {
        c == '\u{fe0f}'
            || CodePointSetData::new::<EmojiPresentation>().contains(c)
            || CodePointSetData::new::<EmojiModifier>().contains(c)
    };
    !grapheme.is_ascii() && !grapheme.contains('\u{fe0e}') && grapheme.contains(is_picture)
}

/// Whether a character only steers layout, as a joiner or a mark of direction does.
pub(super) fn is_invisible(c: char) -> bool {
    c.is_control() || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// Whether a letter runs from the right. `None` for a character that has no direction of its own.
pub(super) fn runs_from_right(c: char) -> Option<bool> {
    match CodePointMapData::<BidiClass>::new().get(c) {
        BidiClass::LeftToRight => Some(false),
        BidiClass::RightToLeft | BidiClass::ArabicLetter => Some(true),
        _ => None,
    }
}

/// The character that shows for this one in text that runs from the right, such as `)` for `(`.
pub(super) fn mirrored(c: char) -> char {
    CodePointMapData::<BidiMirroringGlyph>::new().get(c).mirroring_glyph.unwrap_or(c)
}

/// Whether a letter touches its neighbours, so that room between them would tear its word.
pub(super) fn is_connected(c: char) -> bool {
    matches!(
        script(c),
        Script::Arabic
            | Script::Syriac
            | Script::Nko
            | Script::Mongolian
            | Script::Adlam
            | Script::Devanagari
            | Script::Bengali
            | Script::Gurmukhi
    )
}

/// Whether a letter changes its form or its place by its neighbours, as only a shaper can work out.
pub(super) fn needs_shaping(c: char) -> bool {
    /// From Devanagari to Sinhala; Tibetan and Myanmar; Khmer.
    const REORDERED: [std::ops::RangeInclusive<char>; 3] =
        ['\u{900}'..='\u{dff}', '\u{f00}'..='\u{109f}', '\u{1780}'..='\u{17ff}'];
    let joining = CodePointMapData::<JoiningType>::new().get(c);
    matches!(joining, JoiningType::DualJoining | JoiningType::RightJoining)
        || (c.is_alphabetic() && REORDERED.iter().any(|block| block.contains(&c)))
}

/// The name of a letter's script, if only a dictionary can tell where its words end.
pub(crate) fn unspaced_script(c: char) -> Option<&'static str> {
    match Some(c).filter(|c| *c >= '\u{e00}').map(script)? {
        Script::Thai => Some("Thai"),
        Script::Lao => Some("Lao"),
        Script::Khmer => Some("Khmer"),
        Script::Myanmar => Some("Burmese"),
        _ => None,
    }
}

pub(super) fn is_hangul(c: char) -> bool {
    c >= '\u{1100}' && script(c) == Script::Hangul
}

pub(super) fn is_ideograph(c: char) -> bool {
    CodePointSetData::new::<Ideographic>().contains(c)
}

/// Whether a character is one of those that Chinese and Japanese set in squares, without spaces.
pub(super) fn is_square(c: char) -> bool {
    is_ideograph(c) || matches!(c, '\u{3000}'..='\u{31ff}' | '\u{ff00}'..='\u{ff60}')
}
