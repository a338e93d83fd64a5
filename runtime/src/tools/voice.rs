//! What a studio needs: a recording script for each speaker, and counts of words.

use std::collections::{BTreeMap, HashMap, HashSet};

use unicode_segmentation::UnicodeSegmentation;

use super::passage::{self, Kind, Passage};
use super::rewrite::Draft;
use super::tables;
use super::takes::{self, Takes};
use crate::base::diagnostic::Errors;
use crate::base::text_file::TextFile;
use crate::base::value::Value;
use crate::model::markup::{Filler, Hole, Part, Tags, Template};
use crate::project::Project;
use crate::story::Story;
use crate::story::locale::{Lookup, Provenance};

const HEADER: [&str; 8] = ["id", "clip", "text", "direction", "cue", "scene", "place", "status"];
const NARRATOR: &str = "(narration)";
const INTERFACE: &str = "(menus and names)";

/// How much one speaker says in one locale.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct WordCount {
    /// The locale.
    pub locale: String,
    /// The speaker's name in the source, `(narration)`, or `(menus and names)`.
    pub speaker: String,
    /// The texts that the locale has.
    pub texts: usize,
    /// Their words, by Unicode's rules, under which each Chinese character is one.
    pub words: usize,
    /// Their characters, without white space.
    pub characters: usize,
    /// The words of the source that the locale has no translation for.
    pub untranslated_words: usize,
}

/// Each passage once, with its words in a locale, and whether those are the source's.
fn worded<'a>(story: &'a Story, locale: &str) -> Vec<(Passage<'a>, Template, bool)> {
    let (chain, mut seen) = (story.text_chain(locale), HashSet::new());
    let lookup = Lookup { story, chain: &chain, translator: None };
    let word = |passage: Passage<'a>| {
        let wording = lookup.find(passage.unit, passage.text, passage.id());
        let is_untranslated = !chain.is_empty() && matches!(wording.provenance, Provenance::Source);
        let template = wording.template.into_owned();
        (passage, template, is_untranslated)
    };
    passage::all(story).into_iter().filter(|it| seen.insert(it.id().clone())).map(word).collect()
}

/// The words without markup or the speaker's name. A plural shows all of its forms, and a pick all of its alternatives.
fn spoken(passage: &Passage<'_>, template: &Template, hole: fn(&Hole) -> String) -> String {
    let forms = |part: &Part| match part {
        Part::Select(_, tag) => {
            let forms = tag.properties.iter().filter(|(key, _)| *key != "value");
            Part::Text(
                forms.map(|(_, form)| form.to_string()).collect::<Vec<_>>().join(" / ").into(),
            )
        }
        Part::Or => Part::Text(" / ".into()),
        Part::Pick(_) => Part::EndPick,
        other => other.clone(),
    };
    let (tags, template) =
        (Tags::default(), Template::from(template.parts.iter().map(forms).collect::<Vec<_>>()));
    let mut filler = Filler::new(&tags, "");
    filler.splits_speaker = passage.line.is_some();
    let mut value =
        |it: &Hole| it.expr.as_literal().cloned().unwrap_or_else(|| Value::Text(hole(it)));
    filler.fill(&template, &mut value).text.to_string().trim().to_owned()
}

fn is_voiced(passage: &Passage<'_>, story: &Story) -> bool {
    passage.kind == Kind::Line || passage.speaker(story).is_some()
}

/// The words of each speaker in each locale. A value that is filled in counts as none.
pub fn word_counts(project: &Project) -> Vec<WordCount> {
    let (story, mut counts) = (project.story(), BTreeMap::<_, WordCount>::new());
    for locale in story.locales() {
        for (passage, template, is_untranslated) in worded(story, locale) {
            let nobody = if is_voiced(&passage, story) { NARRATOR } else { INTERFACE };
            let speaker = passage.speaker(story).unwrap_or(nobody.to_owned());
            let fresh = WordCount {
                locale: locale.to_owned(),
                speaker: speaker.clone(),
                ..WordCount::default()
            };
            let count = counts.entry((locale != story.locale, locale, speaker)).or_insert(fresh);
            let text = spoken(&passage, &template, |_| String::new());
            if is_untranslated {
                count.untranslated_words += text.unicode_words().count();
            } else if !text.is_empty() {
                count.texts += 1;
                count.words += text.unicode_words().count();
                count.characters += text.graphemes(true).filter(|it| !it.trim().is_empty()).count();
            }
        }
    }
    counts.into_values().collect()
}

/// A sheet for each speaker, named after them, with every line that they say in a locale.
///
/// Each row has the clip's name, the words, what is said before, and the writer's remarks.
pub fn recording_scripts(project: &Project, locale: &str) -> Vec<Draft> {
    drafts(&HEADER, rows(project, locale))
}

/// The sheets of [`recording_scripts`], in which each row also says whether its line is `new`,
/// `recorded`, or `changed` since it was recorded. `earlier` has the name and content of each sheet
/// that was last made for this locale, for only those know what words a clip was read from.
///
/// # Errors
/// An earlier sheet is no text, or a clip cannot be read.
pub fn recording_scripts_since(
    project: &Project,
    locale: &str,
    earlier: &[(String, Vec<u8>)],
) -> Result<Vec<Draft>, Errors> {
    let (takes, mut sheets) = (Takes::of(project, locale, earlier)?, rows(project, locale));
    for row in sheets.values_mut().flatten() {
        row.extend(takes.cells(&row[0], &row[1], &row[2])?);
    }
    Ok(drafts(&[&HEADER[..], &takes::HEADER].concat(), sheets))
}

/// Each speaker's rows, with the cells of [`HEADER`].
fn rows(project: &Project, locale: &str) -> BTreeMap<String, Vec<Vec<String>>> {
    let (story, mut sheets) = (project.story(), BTreeMap::<String, Vec<Vec<String>>>::new());
    let mut said = HashMap::<_, String>::new();
    for (passage, template, is_untranslated) in worded(story, locale) {
        let text = spoken(&passage, &template, |hole| format!("{{{}}}", hole.expr));
        if text.is_empty() || matches!(passage.kind, Kind::Name | Kind::Reason) {
            continue;
        }
        let speaker = passage.speaker(story);
        let cue = passage.before(story).and_then(|at| said.get(&at)).cloned().unwrap_or_default();
        let named = speaker.iter().fold(text.clone(), |text, name| format!("{name}: {text}"));
        said.extend(passage.at.map(|at| (at, named)));
        if is_voiced(&passage, story) {
            let clip =
                passage.line.and_then(|line| line.hints().voice.as_deref()).unwrap_or_default();
            sheets.entry(speaker.unwrap_or(NARRATOR.to_owned())).or_default().push(vec![
                passage.id().clone(),
                clip.to_owned(),
                text,
                passage.remarks().join("; "),
                cue,
                format!("{}/{}", passage.unit.id(), passage.node(story).unwrap_or_default()),
                passage.unit.place(passage.text.span),
                if is_untranslated { "untranslated" } else { "" }.to_owned(),
            ]);
        }
    }
    sheets
}

fn drafts(header: &[&str], sheets: BTreeMap<String, Vec<Vec<String>>>) -> Vec<Draft> {
    let mut names = HashSet::new();
    let draft = |(speaker, rows): (String, Vec<_>)| {
        let rows = [header.iter().map(|it| (*it).to_owned()).collect()].into_iter().chain(rows);
        Draft::new(
            file_name(&speaker, &mut names) + ".csv",
            TextFile::for_spreadsheets().encode(&tables::sheet(rows, b',')),
        )
    };
    sheets.into_iter().map(draft).collect()
}

/// A name that is safe for a file, and differs from those `taken` on any file system.
pub(super) fn file_name(name: &str, taken: &mut HashSet<String>) -> String {
    let words: Vec<_> = name
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|it| !it.is_empty())
        .collect();
    let stem: String = if words.is_empty() {
        "unnamed".into()
    } else {
        words.join("-").chars().take(60).collect()
    };
    // Windows keeps these for devices, whatever the ending.
    let is_device = match stem.to_ascii_lowercase().as_bytes() {
        [port @ .., b'0'..=b'9'] => port == b"com" || port == b"lpt",
        name => matches!(name, b"con" | b"prn" | b"aux" | b"nul"),
    };
    let name = |nth| if nth == 1 && !is_device { stem.clone() } else { format!("{stem}-{nth}") };
    let mut names = (1..).map(name);
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}
