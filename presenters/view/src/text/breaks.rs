//! Where a row may end: by Unicode's rules, the locale's, and a few of our own.

use cueline::{Locale, RichText};
use parley::{DictionaryProvider, Language, LineBreakContext, LineBreakOverrideFn, WordBreak};

use super::unicode::{is_hangul, is_square, unspaced_script};

/// What decides the breaks of one text.
pub(super) struct BreakRules {
    pub(super) language: Option<Language>,
    pub(super) word_break: WordBreak,
    pub(super) exceptions: Option<&'static LineBreakOverrideFn>,
    pub(super) dictionaries: Option<&'static dyn DictionaryProvider>,
    /// The script whose words cannot be told apart, since this build has no dictionaries.
    pub(super) lacks_dictionary: Option<&'static str>,
}

impl BreakRules {
    pub(super) fn of(text: &str, locale: Option<Locale>) -> Self {
        let is_korean = locale.is_some_and(|locale| locale.language() == "ko");
        let unspaced = text.chars().filter(|c| !c.is_ascii()).find_map(unspaced_script);
        Self {
            language: locale.and_then(|locale| Language::parse(&locale.to_string()).ok()),
            word_break: if is_korean { WordBreak::KeepAll } else { WordBreak::Normal },
            exceptions: if text.is_ascii() { None } else { Some(&exception) },
            dictionaries: unspaced.and(DICTIONARIES),
            lacks_dictionary: unspaced.filter(|_| DICTIONARIES.is_none()),
        }
    }
}

/// What a player's log and `cueline check` say of text in a script that has no spaces.
pub(crate) fn needs_dictionaries(script: &str) -> String {
    format!(
        "rows of {script} break between words only in a game that has the feature `dictionaries`"
    )
}

/// Keeps a sprite with the word that it touches, and a Korean word whole in any locale. Lets a
/// soft hyphen break Hebrew, where Unicode has no break after any hyphen.
fn exception(LineBreakContext { before, after, .. }: LineBreakContext) -> Option<bool> {
    if before == '\u{ad}' && after.is_alphabetic() {
        return Some(true);
    }
    let ends_word = |c: char| {
        (c.is_whitespace() && !matches!(c, '\u{a0}' | '\u{2007}' | '\u{202f}'))
            || matches!(c, '-' | '\u{ad}' | '\u{200b}' | '\u{2010}'..='\u{2015}')
            || (is_square(c) && !c.is_alphanumeric())
    };
    let holds = |one: char, other: char| match one {
        RichText::SPRITE => !ends_word(other),
        _ => is_hangul(one) && other.is_alphanumeric(),
    };
    (holds(before, after) || holds(after, before)).then_some(false)
}

#[cfg(not(feature = "dictionaries"))]
const DICTIONARIES: Option<&dyn DictionaryProvider> = None;
#[cfg(feature = "dictionaries")]
const DICTIONARIES: Option<&dyn DictionaryProvider> = Some(&dictionaries::SoutheastAsian);

#[cfg(feature = "dictionaries")]
mod dictionaries {
    use icu_provider::prelude::*;
    use icu_segmenter::provider::{
        Baked, SegmenterDictionaryAutoV1 as ChineseAndJapanese,
        SegmenterDictionaryExtendedV1 as Others,
    };

    /// ICU4X's words of Thai, Lao, Khmer and Burmese. parley's own `complex-scripts` would also
    /// link those of Chinese and Japanese, which are as large again and decide no break.
    pub(super) struct SoutheastAsian;

    impl DataProvider<Others> for SoutheastAsian {
        fn load(&self, request: DataRequest<'_>) -> Result<DataResponse<Others>, DataError> {
            Baked.load(request)
        }
    }

    impl DataProvider<ChineseAndJapanese> for SoutheastAsian {
        fn load(&self, _: DataRequest<'_>) -> Result<DataResponse<ChineseAndJapanese>, DataError> {
            Err(DataErrorKind::IdentifierNotFound.into_error())
        }
    }
}
