//! Puts what is on screen into plain words, in the locale that is playing.

use std::any::Any;
use std::ops::Range;

use cueline::{Director, Line, Locale, Menu, RichText, Value};

use crate::theme::{Look, Phrases};

/// Plain words, and their language.
#[derive(Default)]
pub(crate) struct Phrase {
    pub(crate) text: String,
    pub(crate) locale: Option<Locale>,
}

pub(crate) struct Wording<'a, G> {
    pub(crate) director: &'a Director<G>,
    pub(crate) look: &'a Look,
}

impl<G: Any> Wording<'_, G> {
    /// The locale that is playing, for words that do not say which they are in.
    pub(crate) fn locale(&self) -> Option<Locale> {
        self.director.parse_markup("", &[]).0.locale()
    }

    pub(crate) fn whole(&self, text: &RichText) -> Phrase {
        self.part(text, 0..text.len())
    }

    /// Some graphemes of a text, with its sprites as their alt text.
    pub(crate) fn part(&self, text: &RichText, graphemes: Range<usize>) -> Phrase {
        let mut words = String::new();
        for run in text.runs() {
            let own =
                run.graphemes.start.max(graphemes.start)..run.graphemes.end.min(graphemes.end);
            match run.style.sprite() {
                _ if own.is_empty() => {}
                Some(name) => words += &format!(" {} ", self.alt_text(name)).repeat(own.len()),
                None => words += text.slice(own),
            }
        }
        Phrase { text: Vec::from_iter(words.split_whitespace()).join(" "), locale: text.locale() }
    }

    fn alt_text(&self, sprite: &str) -> String {
        self.described("alt", self.look.alt.get(sprite), sprite)
    }

    pub(crate) fn caption(&self, sound: &str) -> String {
        self.described("captions", self.look.captions.get(sound), sound)
    }

    /// What a table of the theme says of a sprite or a sound, or else its name.
    fn described(&self, table: &str, given: Option<&String>, name: &str) -> String {
        match given {
            Some(text) if text.is_empty() => String::new(),
            Some(text) => self.director.translate(&format!("{table}.{name}"), text),
            None => name.replace(['_', '-', '/'], " "),
        }
    }

    /// One of the theme's `[phrases]`, by its key.
    pub(crate) fn phrase(&self, key: &str, values: &[(&str, Value)]) -> Phrase {
        let of = |phrases: &Phrases| {
            phrases.texts().into_iter().find(|(known, _)| *known == key).map(|it| it.1.to_owned())
        };
        let (id, source) = (format!("phrases.{key}"), of(&self.look.phrases).unwrap_or_default());
        let phrase = self.whole(&self.director.label(&id, &source, values));
        let is_built_in = of(&Phrases::default()) == Some(self.director.translate(&id, &source));
        let is_foreign = phrase.locale.is_some_and(|locale| locale.language() != "en");
        if is_built_in && is_foreign {
            Phrase { locale: Locale::parse("en"), ..phrase }
        } else {
            phrase
        }
    }

    /// A phrase whose `{text}` is `words`, which decide its language.
    pub(crate) fn around(&self, key: &str, words: Phrase, values: &[(&str, Value)]) -> Phrase {
        let values = [values, &[("text", words.text.as_str().into())]].concat();
        Phrase { locale: words.locale, ..self.phrase(key, &values) }
    }

    pub(crate) fn said_by(&self, speaker: Option<&str>, words: Phrase) -> Phrase {
        match speaker.filter(|name| !name.is_empty() && !words.text.is_empty()) {
            Some(name) => self.around("line", words, &[("speaker", name.into())]),
            None => words,
        }
    }

    /// Some graphemes of a line. The speaker and the picture that it sends come at its start.
    pub(crate) fn line(&self, line: &Line, graphemes: Range<usize>) -> Phrase {
        let speaker = line.speaker().filter(|_| graphemes.start == 0).map(|it| it.name());
        let picture = line.meta().get("picture").filter(|_| graphemes.start == 0);
        let picture = picture.map(|name| self.alt_text(&name.to_string())).unwrap_or_default();
        let words = self.part(line.text(), graphemes);
        let parts = [picture, words.text].into_iter().filter(|part| !part.is_empty());
        self.said_by(speaker, Phrase { text: Vec::from_iter(parts).join(". "), ..words })
    }

    /// An option with its place in the menu, and with why it cannot be chosen.
    pub(crate) fn option(&self, menu: &Menu, row: usize) -> Phrase {
        let Some(option) = menu.options.get(row) else { return Phrase::default() };
        let number = |number: usize| Value::from(number as f64);
        let mut values = vec![("place", number(row + 1)), ("count", number(menu.options.len()))];
        let key = match &option.reason {
            _ if option.enabled => "option",
            Some(reason) => {
                values.push(("reason", self.whole(reason).text.as_str().into()));
                "unavailable_because"
            }
            None => "unavailable",
        };
        self.around(key, self.whole(&option.text), &values)
    }
}
