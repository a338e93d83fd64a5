//! Locales: which ones a story has, what each falls back to, and the tables that hold their texts.

mod chain;
pub(crate) mod clips;
mod compare;
mod lookup;
mod pseudo;
pub(crate) mod table;

use std::collections::BTreeSet;
use std::sync::Arc;

#[cfg(feature = "tools")]
pub(crate) use compare::{shown_values, stray_values};
pub use lookup::Translator;
pub(crate) use lookup::{FoundText, Lookup, Provenance};
pub use pseudo::PSEUDO_LOCALE;
use table::TableFile;

use crate::base::value::Name;
use crate::model::locale::Locale;
use crate::story::Story;

/// What a project says about one locale, and its tables.
#[derive(Debug, Clone, Default)]
pub(crate) struct Translation {
    pub(crate) name: Name,
    /// Of two that hold a text, the first counts.
    pub(crate) files: Vec<Arc<TableFile>>,
    /// What is tried next, in place of CLDR's chain.
    pub(crate) fallback: Option<Name>,
    /// Whether it is known to lack texts.
    pub(crate) is_partial: bool,
    /// The folder of its voice clips.
    pub(crate) assets: Option<Name>,
}

#[cfg(feature = "tools")]
impl Translation {
    pub(crate) fn tables(&self) -> impl Iterator<Item = &table::Table> {
        self.files.iter().map(|file| file.table())
    }
}

/// Whether two names are one locale's. Letter case is ignored, and `_` is `-`.
pub(crate) fn is_same(one: &str, other: &str) -> bool {
    spelling(one).eq(spelling(other))
}

fn spelling(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().map(|byte| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() })
}

/// Whether a name has the shape of a language tag, such as `de`, `pt-BR` or `zh_Hans`.
pub(crate) fn is_tag(name: &str) -> bool {
    let mut parts = name.split(['-', '_']);
    let is_language =
        |it: &str| (2..=3).contains(&it.len()) && it.bytes().all(|byte| byte.is_ascii_alphabetic());
    parts.next().is_some_and(is_language)
        && parts.all(|it| {
            (1..=8).contains(&it.len()) && it.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
}

impl Story {
    /// The locale that the scripts are written in, and each that a table or a script translates to.
    pub fn locales(&self) -> BTreeSet<&str> {
        let tabled = self.translations.iter().map(|locale| &locale.name);
        let beside = self.units.iter().flat_map(|unit| &unit.head.locales);
        let (all, mut seen) =
            ([&self.locale].into_iter().chain(tabled).chain(beside), BTreeSet::new());
        all.map(Name::as_str).filter(|name| seen.insert(Vec::from_iter(spelling(name)))).collect()
    }

    /// The folder that holds a locale's voice clips, if the project names one.
    pub fn locale_assets(&self, locale: &str) -> Option<&str> {
        self.translation(locale)?.assets.as_deref()
    }

    /// What CLDR knows of a locale of the chain. The source's is known only if the project states it.
    pub(crate) fn describe_locale(&self, locale: &str) -> Option<Locale> {
        if is_same(locale, &self.locale) || is_same(locale, PSEUDO_LOCALE) {
            self.stated_locale
        } else {
            Locale::parse(locale)
        }
    }

    /// The tables of a locale, and of those that it falls back to, that were not read with the scripts.
    pub(crate) fn deferred_tables(&self, locale: &str) -> Vec<Arc<TableFile>> {
        let chain = self.text_chain(locale);
        let files = chain.iter().filter_map(|it| self.translation(it)).flat_map(|it| &it.files);
        files.filter(|file| file.is_deferred()).cloned().collect()
    }

    pub(crate) fn translation(&self, locale: &str) -> Option<&Translation> {
        self.translations.iter().find(|known| is_same(&known.name, locale))
    }
}
