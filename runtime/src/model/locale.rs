//! What CLDR knows about a language tag: its likely script and region, and its direction.

use std::fmt;

use icu_locale::subtags::{Language, Region, Script};
use icu_locale::{LanguageIdentifier, LocaleCanonicalizer, LocaleDirectionality, LocaleExpander};
use serde::{Deserialize, Serialize};

/// A language with its script, its region and its direction. CLDR fills in what the tag leaves out.
///
/// It prints as a whole BCP 47 tag.
///
/// ```
/// use cueline::{Direction, Locale};
///
/// let taiwan = Locale::parse("zh_TW").unwrap();
/// assert_eq!((taiwan.language(), taiwan.script()), ("zh", Some("Hant")));
/// assert_eq!(taiwan.to_string(), "zh-Hant-TW");
/// assert_eq!(Locale::parse("he").unwrap().direction(), Direction::RightToLeft);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Locale {
    language: Language,
    script: Option<Script>,
    region: Option<Region>,
    direction: Direction,
}

/// The way that the rows of a text run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    /// As in English.
    #[default]
    LeftToRight,
    /// As in Arabic and Hebrew.
    RightToLeft,
}

/// A tag in today's spelling, such as `he` for `iw`, with nothing filled in. `_` is `-`.
pub(crate) fn canonical(tag: &str) -> Option<icu_locale::Locale> {
    let mut locale = icu_locale::Locale::try_from_str(&tag.replace('_', "-")).ok()?;
    LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
    Some(locale).filter(|it| !it.id.language.is_unknown())
}

impl Locale {
    /// The locale of a language tag such as `de`, `pt-BR` or `zh_Hans`. `None` if it is no such tag.
    pub fn parse(tag: &str) -> Option<Self> {
        Some(Self::likely(canonical(tag)?.id))
    }

    pub(crate) fn likely(mut id: LanguageIdentifier) -> Self {
        LocaleExpander::new_extended().maximize(&mut id);
        let direction = if LocaleDirectionality::new_extended().is_right_to_left(&id) {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        };
        Self { language: id.language, script: id.script, region: id.region, direction }
    }

    /// The ISO 639 code of the language, such as `zh`.
    pub fn language(&self) -> &str {
        self.language.as_str()
    }

    /// The ISO 15924 code of the script, such as `Hant`. `None` for a language that CLDR lacks.
    pub fn script(&self) -> Option<&str> {
        self.script.as_ref().map(Script::as_str)
    }

    /// The code of the region, such as `TW` or `419`. `None` for a language that CLDR lacks.
    pub fn region(&self) -> Option<&str> {
        self.region.as_ref().map(Region::as_str)
    }

    /// The way that its script runs.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    pub(crate) fn id(self) -> LanguageIdentifier {
        (self.language, self.script, self.region).into()
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id().fmt(f)
    }
}

impl fmt::Debug for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Locale({self})")
    }
}

impl From<Locale> for String {
    fn from(locale: Locale) -> Self {
        locale.to_string()
    }
}

impl TryFrom<String> for Locale {
    type Error = String;

    fn try_from(tag: String) -> Result<Self, String> {
        Self::parse(&tag).ok_or_else(|| format!("`{tag}` is no language tag"))
    }
}
