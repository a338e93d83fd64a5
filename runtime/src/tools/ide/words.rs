//! The words that players read in a file, for a spelling checker. Names, tags and values are not among them.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::Analysis;
use crate::base::diagnostic::{Location, Origin, Report, Severity};
use crate::base::source::Source;
use crate::model::markup::{self, Form, Part, Template};
use crate::model::script::Speakers;
use crate::tools::passage::{self, Kind};

/// The words of one file in one language.
#[derive(Debug, Clone)]
pub struct Prose {
    /// Their locale.
    pub locale: String,
    /// Each word, and its place.
    pub words: Vec<(String, Location)>,
}

/// What players read of one text, with the byte of the file that each of its own bytes is at.
#[derive(Default)]
struct Reading {
    text: String,
    places: Vec<Option<usize>>,
}

impl Reading {
    /// `template` was read from these bytes of `file`.
    fn of(template: &Template, file: &str, mut rest: Range<usize>) -> Self {
        let mut reading = Self::default();
        for (index, part) in template.parts.iter().enumerate() {
            match part {
                Part::Text(words) if index >= template.words_start() => {
                    if words.parent().as_ptr() == file.as_ptr() {
                        rest.start = words.range().start;
                    }
                    reading.push(words, file, &mut rest);
                }
                Part::Select(_, tag) => {
                    for (_, form) in
                        tag.properties.iter().filter(|(key, _)| *key != "value" && tag.name != *key)
                    {
                        // A form may be only the ending of a word or a number.
                        reading.push_gap(if reading.text.ends_with(char::is_alphanumeric) {
                            "0"
                        } else {
                            ""
                        });
                        reading.push(&form.to_string().replace('%', "0"), file, &mut rest);
                        reading.push_gap(" ");
                    }
                }
                // A word with a digit is not checked, and nor is one that a value is part of.
                Part::Hole(_) => reading.push_gap("0"),
                Part::Tag(tag)
                    if tag.form != Form::Point
                        || !["br", "sprite"].contains(&tag.name.as_str()) => {}
                Part::CloseAll => {}
                _ => reading.push_gap(" "),
            }
        }
        reading
    }

    fn push_gap(&mut self, gap: &str) {
        self.text += gap;
        self.places.resize(self.text.len(), None);
    }

    /// Finds `words` one by one in the rest of the file's text, since that may have escapes between them.
    fn push(&mut self, words: &str, file: &str, rest: &mut Range<usize>) {
        for word in words.split_word_bounds() {
            let is_word = word.starts_with(char::is_alphabetic);
            let found = file.get(rest.clone()).filter(|_| is_word).and_then(|it| it.find(word));
            let start = found.map(|at| rest.start + at);
            self.text += word;
            self.places.extend((0..word.len()).map(|byte| Some(start? + byte)));
            rest.start = start.map_or(rest.start, |start| start + word.len());
        }
    }

    fn words(&self, source: &Source) -> impl Iterator<Item = (String, Location)> {
        let words = self
            .text
            .unicode_word_indices()
            .filter(|(_, it)| !it.contains(|c: char| c.is_numeric() || c == '_'));
        words.filter_map(|(at, word)| {
            let bytes = self.places[at]?..self.places[at + word.len() - 1]? + 1;
            Some((word.to_owned(), source.location(bytes)))
        })
    }
}

impl Analysis<'_> {
    /// The words of a script, or those of each locale in a table.
    pub fn prose(self, file: &str) -> Vec<Prose> {
        let (story, mut all) = (self.story, Vec::new());
        if let Some(unit) = self.unit(file) {
            let (source, mut words) = (&story.units[unit as usize].source, Vec::new());
            for passage in passage::in_unit(story, unit).iter().filter(|it| it.kind != Kind::Name) {
                let reading =
                    Reading::of(&passage.text.template, source.text(), passage.text.span.range());
                words.extend(reading.words(source));
            }
            all.push(Prose { locale: story.locale.to_string(), words });
        }
        for locale in &story.translations {
            for table in locale.files.iter().filter(|it| it.path() == file).map(|it| it.table()) {
                let (text, mut words) = (table.source.text(), Vec::new());
                for row in table.rows.iter().filter(|row| row.is_in_use()) {
                    let alone = Source::new("", row.text.clone());
                    let template = markup::parse(
                        alone.text(),
                        Origin::At(0),
                        Severity::Note,
                        &mut Report::new(&alone),
                    );
                    // A sheet's row has the source too, and usually before the translation.
                    let opening = row.text.split(['"', '\n', '\\']).next().unwrap_or_default();
                    let offset =
                        text[row.span.range()].rfind(opening).filter(|_| !opening.is_empty());
                    let within =
                        row.span.range().start + offset.unwrap_or_default()..row.span.range().end;
                    words.extend(Reading::of(&template, text, within).words(&table.source));
                }
                all.push(Prose { locale: locale.name.to_string(), words });
            }
        }
        all
    }

    /// The words of the speakers' names, which are right however they are spelt.
    pub fn speaker_words(self) -> impl Iterator<Item = String> {
        let names = self.story.units.iter().flat_map(|unit| {
            let declared = unit.head.speakers.iter().map(|speaker| speaker.name.source.as_str());
            let in_text =
                (unit.head.rules.speakers == Speakers::InText).then(|| &unit.vocabulary().speakers);
            declared.chain(in_text.into_iter().flatten().map(|name| name.as_str()))
        });
        names.flat_map(str::unicode_words).map(str::to_owned)
    }
}
