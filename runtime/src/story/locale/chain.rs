//! The locales that one falls back to: CLDR's, and those that the manifest declares.

use std::collections::VecDeque;

use icu_locale::subtags::Script;
use icu_locale::{LanguageIdentifier, LocaleDirectionality, LocaleExpander, LocaleFallbacker};

use super::{PSEUDO_LOCALE, is_same};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::model::locale::canonical;
use crate::story::Story;

/// One locale of a chain.
struct Fallback {
    name: String,
    /// Whether it is written in another script than the locale that was asked for, as `zh` is
    /// for `zh-TW`. CLDR never falls back to such a one.
    is_other_script: bool,
}

/// A tag with all that CLDR can fill in. Two that are equal in this are one locale.
fn likely(tag: &str) -> Option<icu_locale::Locale> {
    let mut locale = canonical(tag)?;
    LocaleExpander::new_extended().maximize(&mut locale.id);
    Some(locale)
}

/// The likely script of a tag. Four letters that name no script, as in `de-easy`, give `None`.
fn script_of(tag: &str) -> Option<Script> {
    let script = likely(tag)?.id.script?;
    let alone = LanguageIdentifier { script: Some(script), ..LanguageIdentifier::UNKNOWN };
    LocaleDirectionality::new_extended().get(&alone).map(|_| script)
}

/// A tag, and then the same with one part fewer each time.
fn shortened(tag: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(tag), |it| Some(it.rsplit_once(['-', '_'])?.0))
}

/// CLDR's chain for a tag, without its root: `es-MX`, `es-419`, `es`.
fn ancestors(locale: &icu_locale::Locale) -> Vec<String> {
    let fallbacker = LocaleFallbacker::new().for_config(Default::default());
    let (mut steps, mut all) = (fallbacker.fallback_for(locale.into()), Vec::new());
    while !steps.get().is_unknown() {
        all.push(steps.get().to_string());
        steps.step();
    }
    all
}

/// All that is tried for `tag` where nothing is declared, in order and with repeats.
///
/// That is the tag itself, then CLDR's chain with each `known` locale that is another spelling of
/// a step, and last the tag without its last parts.
fn candidates(tag: &str, known: &[&str]) -> VecDeque<Fallback> {
    let own = |name: &str| Fallback { name: name.to_owned(), is_other_script: false };
    let known = Vec::from_iter(known.iter().filter_map(|name| Some((*name, likely(name)?))));
    let mut all = VecDeque::new();
    // CLDR's chain knows no extensions, such as `-x-formal`, and at most one variant.
    for name in shortened(tag) {
        all.push_back(own(name));
        let Some(locale) = canonical(name) else { continue };
        if locale.extensions.is_empty() && locale.id.variants.len() <= 1 {
            for step in ancestors(&locale) {
                let whole = likely(&step);
                let spellings = known.iter().filter(|(_, it)| Some(it) == whole.as_ref());
                all.push_back(own(&step));
                all.extend(spellings.map(|(name, _)| own(name)));
            }
            break;
        }
    }
    let script = script_of(tag);
    let is_other = |name| script.zip(script_of(name)).is_some_and(|(one, other)| one != other);
    all.extend(
        shortened(tag).map(|name| Fallback { is_other_script: is_other(name), ..own(name) }),
    );
    all
}

impl Story {
    /// The locales in which a font or a clip is looked for, in order: `es-MX`, `es-419`, `es`, and
    /// last the source's. Texts are looked for in the same, except that a translation never
    /// mixes scripts.
    pub fn locale_chain(&self, locale: &str) -> Vec<String> {
        let names = self.fallbacks(locale).into_iter().map(|it| it.name);
        names.chain([self.locale.to_string()]).collect()
    }

    /// The locales in which a text is looked for before the source's. One in another script is
    /// among them only if the story has none in the right script.
    pub(crate) fn text_chain(&self, locale: &str) -> Vec<String> {
        let (mut chain, known) = (self.fallbacks(locale), self.locales());
        if chain.iter().any(|it| !it.is_other_script && known.contains(it.name.as_str())) {
            chain.retain(|it| !it.is_other_script);
        }
        chain.into_iter().map(|it| it.name).collect()
    }

    fn fallbacks(&self, locale: &str) -> Vec<Fallback> {
        if is_same(locale, &self.locale) {
            return Vec::new();
        }
        let (known, mut chain) = (Vec::from_iter(self.locales()), Vec::<Fallback>::new());
        let has = |chain: &[Fallback], name: &str| chain.iter().any(|it| is_same(&it.name, name));
        let mut left = candidates(locale, &known);
        while let Some(mut next) = left.pop_front().filter(|it| !is_same(&it.name, &self.locale)) {
            if has(&chain, &next.name) {
                continue;
            }
            if let Some(spelt) = known.iter().find(|it| is_same(it, &next.name)) {
                next.name = (*spelt).to_owned();
            }
            let declared = self.translation(&next.name).and_then(|it| it.fallback.as_deref());
            chain.push(next);
            match declared {
                Some(fallback) if has(&chain, fallback) => break,
                Some(fallback) => left = candidates(fallback, &known),
                None => {}
            }
        }
        chain
    }

    /// Tests a locale that a user asked for. [`Director::set_locale`](crate::Director::set_locale)
    /// takes any, and shows the source where it finds nothing.
    ///
    /// # Errors
    /// The story has neither it nor one that it falls back to, and it is not the [`PSEUDO_LOCALE`].
    pub fn check_locale(&self, locale: &str) -> Result<(), Diagnostic> {
        let known = Vec::from_iter(self.locales());
        let is_known = |it: &Fallback| known.iter().any(|has| is_same(has, &it.name));
        if is_same(locale, PSEUDO_LOCALE) || candidates(locale, &known).iter().any(is_known) {
            return Ok(());
        }
        let message =
            format!("there is no locale `{locale}`; the project has {}", known.join(", "));
        Err(Diagnostic::error(Code::BadValue, "", message).with_suggestion(locale, known))
    }
}
