//! The game's own texts: translated, and in the markup of its lines.

use std::any::Any;

use super::Director;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::value::Value;
use crate::model::markup::{RichText, Standalone};
use crate::story::locale::PSEUDO_LOCALE;

/// Text outside the scripts.
impl<G: Any> Director<G> {
    /// A text from outside the scripts, such as `labels.auto`, in the locale that is playing.
    /// Nothing in it is markup; [`label`](Self::label) has values and plurals.
    pub fn translate(&self, id: &str, source: &str) -> String {
        let found = self.core.text.lookup(self.story(), self.settings()).plain(id, source);
        found.unwrap_or_else(|| source.to_owned())
    }

    /// A text of the game's in the locale that is playing, with its `{values}`, plurals and tags.
    ///
    /// `source` is the text in the scripts' own locale. A value is never read as markup. A
    /// translation with an error is passed over, a `{hole}` with no value stays as it is written,
    /// and both are logged.
    ///
    /// ```
    /// # let director: cueline::Director = cueline::Director::default();
    /// let text = director.label("labels.purse", "[b]{n}[/b] gold", &[("n", 12.into())]);
    /// assert_eq!(text.as_str(), "12 gold");
    /// ```
    pub fn label(&self, id: &str, source: &str, values: &[(&str, Value)]) -> RichText {
        let (label, locale) =
            self.core.text.lookup(self.story(), self.settings()).label(id, source);
        let (text, problems) =
            label.fill(&self.core.text.tags, locale, self.story().values.numbers, Some(values));
        for problem in problems {
            log::warn!("the label `{id}`: {}", problem.message);
        }
        text.with_locale(self.story().describe_locale(locale))
    }

    /// Parses any markup with these `{values}`, the game's tags, and the plural rules of the locale
    /// that is playing. It translates nothing.
    pub fn parse_markup(
        &self,
        markup: &str,
        values: &[(&str, Value)],
    ) -> (RichText, Vec<Diagnostic>) {
        let locale = self.locale_chain().find(|it| !it.eq_ignore_ascii_case(PSEUDO_LOCALE));
        let locale = locale.unwrap_or(&self.story().locale);
        let markup = Standalone::parse(markup, Severity::Warning);
        let (text, problems) =
            markup.fill(&self.core.text.tags, locale, self.story().values.numbers, Some(values));
        (text.with_locale(self.story().describe_locale(locale)), problems)
    }
}
