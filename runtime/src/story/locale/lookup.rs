//! Finds the words of a text in a chain of locales.

use std::borrow::Cow;

use super::compare::stray_values;
#[cfg(feature = "tools")]
use super::table::{Table, TableRow};
use super::{PSEUDO_LOCALE, is_same, pseudo};
use crate::base::diagnostic::{Code, Diagnostic, Origin, Report, Severity};
use crate::base::source::Source;
use crate::model::markup::{Standalone, Template};
use crate::model::script::Text;
use crate::story::{Story, Unit};

/// A game's own source of translations. It is asked before the project's tables, for each locale of the chain.
///
/// A closure of the same shape is one.
pub trait Translator: Send + Sync {
    /// The text with this [id](crate::LineId) in `locale`, with its `{holes}` and tags. `None` looks further.
    ///
    /// A speaker's name has the id `speaker:ID` unless its script gives one, and the reason that an
    /// option is disabled has the option's id followed by `:reason`.
    fn translate(&self, locale: &str, id: &str, source: &str) -> Option<String>;
}

impl<F: Fn(&str, &str, &str) -> Option<String> + Send + Sync> Translator for F {
    fn translate(&self, locale: &str, id: &str, source: &str) -> Option<String> {
        self(locale, id, source)
    }
}

/// Where texts are looked for. In each locale that is the game's translator, the project's tables,
/// and then the script itself.
#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    pub(crate) story: &'a Story,
    /// The locales to try before the source's.
    pub(crate) chain: &'a [String],
    pub(crate) translator: Option<&'a dyn Translator>,
}

/// The words that were found for a text.
pub(crate) struct FoundText<'a> {
    pub(crate) template: Cow<'a, Template>,
    /// The locale that they are in, whose plural rules apply.
    pub(crate) locale: &'a str,
    pub(crate) provenance: Provenance,
    /// What is wrong with the translations that were tried.
    pub(crate) problems: Vec<(Code, String)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Provenance {
    Source,
    Table,
    /// The game's translator, a field of the script, or the pseudo-locale.
    Other,
}

impl<'a> Lookup<'a> {
    /// A translation with an error is passed over.
    pub(crate) fn find(self, unit: &Unit, text: &'a Text, id: &dyn ToString) -> FoundText<'a> {
        let (mut problems, mut tried) = (Vec::new(), Vec::new());
        let found = self.chain.iter().find_map(|locale| {
            let (template, provenance) =
                self.in_locale(locale, unit, text, &id.to_string(), &mut problems, &mut tried)?;
            Some((template, locale.as_str(), provenance))
        });
        let (template, locale, provenance) = found.unwrap_or((
            Cow::Borrowed(&text.template),
            &self.story.locale,
            Provenance::Source,
        ));
        let locale = if is_same(locale, PSEUDO_LOCALE) { &self.story.locale } else { locale };
        FoundText { template, locale, provenance, problems }
    }

    /// Text in which nothing is markup, such as a presenter's label.
    pub(crate) fn plain(self, id: &str, source: &str) -> Option<String> {
        self.chain.iter().find_map(|locale| {
            self.translator
                .and_then(|translator| translator.translate(locale, id, source))
                .or_else(|| self.story.translated(locale, id, source).map(str::to_owned))
                .or_else(|| is_same(locale, PSEUDO_LOCALE).then(|| pseudo::text(source)))
        })
    }

    /// A label in markup, and the locale that it is in. A translation with an error is passed over,
    /// and is among the label's problems.
    pub(crate) fn label(self, id: &str, source: &str) -> (Standalone, &'a str) {
        let mut label = Standalone::parse(source, Severity::Warning);
        for locale in self.chain {
            let given = self.translator.and_then(|it| it.translate(locale, id, source));
            let row = self.story.translated(locale, id, source);
            for words in given.as_deref().into_iter().chain(row) {
                let mut translated = Standalone::parse(words, Severity::Error);
                let strays = stray_values(&translated.template, &label.template, self.story);
                translated.problems.extend(strays.iter().map(|stray| {
                    Diagnostic::error(
                        Code::Placeholder,
                        "",
                        format!("the source has no `{{{stray}}}`"),
                    )
                }));
                for problem in &mut translated.problems {
                    problem.message.insert_str(0, &format!("in the `{locale}` translation: "));
                }
                let is_usable = !translated.problems.iter().any(Diagnostic::is_error);
                label.problems.append(&mut translated.problems);
                if is_usable {
                    translated.problems = label.problems;
                    return (translated, locale);
                }
            }
            if is_same(locale, PSEUDO_LOCALE) {
                label.template = pseudo::template(&label.template);
                break;
            }
        }
        (label, &self.story.locale)
    }

    fn in_locale(
        self,
        locale: &str,
        unit: &Unit,
        text: &'a Text,
        id: &str,
        problems: &mut Vec<(Code, String)>,
        tried: &mut Vec<String>,
    ) -> Option<(Cow<'a, Template>, Provenance)> {
        let beside = || Some((Cow::Borrowed(text.beside(locale)?), Provenance::Other));
        if text.source.is_empty() {
            return beside();
        }
        let mut parse = |words: &str, provenance| {
            let source = Source::new("", words.to_owned());
            let mut report = Report::new(&source);
            let template =
                unit.parse_translation(text, source.text(), Origin::Within(text.span), &mut report);
            if let Provenance::Table = provenance {
                for stray in stray_values(&template, &text.template, self.story) {
                    report.error(
                        Code::Placeholder,
                        text.span,
                        format!("the source has no `{{{stray}}}`"),
                    );
                }
            }
            let is_usable = !report.found.iter().any(|problem| problem.is_error());
            problems.extend(report.found.into_iter().map(|problem| {
                (
                    problem.code,
                    format!("in the `{locale}` translation of `{id}`: {}", problem.message),
                )
            }));
            is_usable.then_some((Cow::Owned(template), provenance))
        };
        let given = self.translator.and_then(|it| it.translate(locale, id, &text.source));
        // A translator may give the same words for each locale of the chain. Their error counts once.
        given
            .filter(|words| !tried.contains(words))
            .and_then(|words| {
                let parsed = parse(&words, Provenance::Other);
                tried.extend(parsed.is_none().then_some(words));
                parsed
            })
            .or_else(|| parse(self.story.translated(locale, id, &text.source)?, Provenance::Table))
            .or_else(beside)
            .or_else(|| {
                let is_pseudo = is_same(locale, PSEUDO_LOCALE);
                is_pseudo.then(|| (Cow::Owned(pseudo::template(&text.template)), Provenance::Other))
            })
    }
}

impl Story {
    /// What the tables of this very locale make of a text.
    fn translated(&self, locale: &str, id: &str, source: &str) -> Option<&str> {
        let tables = || self.translation(locale).into_iter().flat_map(|locale| &locale.files);
        let all = || tables().map(|file| file.texts());
        let by_id = all().find_map(|texts| Some(texts.text(texts.row_of_id(id)?)));
        by_id.or_else(|| all().find_map(|texts| Some(texts.text(texts.row_of_source(source)?))))
    }

    /// The row that translates a text into this very locale.
    #[cfg(feature = "tools")]
    pub(crate) fn row(&self, locale: &str, id: &str, source: &str) -> Option<(&Table, &TableRow)> {
        let tables = || self.translation(locale).into_iter().flat_map(|locale| locale.tables());
        let by_id = tables().find_map(|table| Some((table, table.by_id(id)?)));
        by_id.or_else(|| tables().find_map(|table| Some((table, table.by_source(source)?))))
    }
}

impl Text {
    /// The translation that stands beside it in its script.
    pub(crate) fn beside(&self, locale: &str) -> Option<&Template> {
        self.locales().iter().find(|(name, _)| is_same(name, locale)).map(|(_, template)| template)
    }
}

impl Unit {
    /// Parses a translation of one of its texts, in the markup of its format.
    pub(crate) fn parse_translation(
        &self,
        text: &Text,
        words: &str,
        origin: Origin,
        report: &mut Report<'_>,
    ) -> Template {
        let named = self.head.rules.numbered_holes.and_then(|it| (it.name)(words, &text.source));
        let (words, origin) = match &named {
            Some(named) => (named.as_str(), Origin::Within(origin.span(0..words.len()))),
            None => (words, origin),
        };
        let mut template = (self.head.rules.syntax)(words, origin, Severity::Error, report);
        template.substitute(text.aliases());
        if text.template.words_start() == 0 {
            template.unname_speaker();
        }
        template
    }
}
