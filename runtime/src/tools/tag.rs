//! Stamps a lasting id on each line and option that has none.

use std::collections::{HashMap, HashSet};

use super::passage::{self, Kind, Passage};
use super::rewrite::Draft;
use crate::base::diagnostic::{Code, Diagnostic, Errors, Report};
use crate::base::key::Key;
use crate::base::source::{Source, Span};
use crate::formats::data::{self, Data, Shape};
use crate::formats::{self, Format, Options};
use crate::project::{Content, Project};
use crate::story::{Story, Unit};

/// A script with new ids in it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Tagged {
    /// The script. It differs from the old one by the ids alone.
    pub draft: Draft,
    /// How many ids it has gained.
    pub added: usize,
}

/// Each script that has a line, option or prompt without an id, with one stamped on it: a `#line:`
/// hashtag, or a canonical script's `key`. A graph's entries have their numbers already.
///
/// # Errors
/// A script is written so that an id cannot be put in without changing what it says.
pub fn tag(project: &Project) -> Result<Vec<Tagged>, Errors> {
    Errors::among(project.diagnostics().to_vec())?;
    let (story, mut tagged, mut found) = (project.story(), Vec::new(), Vec::new());
    let mut all = passage::all(story);
    let rows = story.translations.iter().flat_map(|it| &it.tables).flat_map(|table| &table.rows);
    let mut taken =
        all.iter().map(|it| it.id.clone()).chain(rows.map(|row| row.id.clone())).collect();
    all.retain(|it| it.text.id.is_none() && !matches!(it.kind, Kind::Name | Kind::Reason));
    for bare in all.chunk_by(|one, other| std::ptr::eq(one.unit, other.unit)) {
        match tag_script(project, bare, &mut taken) {
            Ok(script) => tagged.extend(script),
            Err(problem) => found.push(problem),
        }
    }
    Errors::among(found).map(|_| tagged)
}

fn tag_script(
    project: &Project,
    bare: &[Passage<'_>],
    taken: &mut HashSet<String>,
) -> Result<Option<Tagged>, Diagnostic> {
    let (unit, story) = (bare[0].unit, project.story());
    let path = unit.source.path();
    // A script that is built in Rust has no file.
    let (Some(format), Some(original)) = (Format::of(path), project.text_file(path).transpose()?)
    else {
        return Ok(None);
    };
    let keys = text_keys(&unit.source, format);
    let mut insertions = Vec::with_capacity(bare.len());
    for passage in bare {
        let id = fresh_id(passage, taken);
        let insertion = match format {
            Format::Compact | Format::Yarn => hashtag(passage, story, &id),
            _ => keys
                .get(&passage.text.span)
                .map(|key| key.insertion(unit.source.text(), format, &id)),
        };
        insertions.push(insertion.ok_or_else(|| refusal(passage))?);
    }
    insertions.sort();
    let bytes = original.with_insertions(&insertions);
    verify(unit, &bytes, bare)?;
    Ok(Some(Tagged { draft: Draft::new(path, bytes), added: bare.len() }))
}

/// An id that the same script always gets. It starts with a letter, so no spreadsheet reads a number.
fn fresh_id(passage: &Passage<'_>, taken: &mut HashSet<String>) -> String {
    let mut key = Key::of(passage.unit.id()).and(&passage.id);
    loop {
        let id = format!("t{}", &key.to_string()[..7]);
        if taken.insert(id.clone()) {
            return id;
        }
        key = key.and("again");
    }
}

fn hashtag(passage: &Passage<'_>, story: &Story, id: &str) -> Option<(usize, String)> {
    let (text, words_end) = (passage.unit.source.text(), passage.text.span.range().end);
    let end = match passage.kind {
        _ if passage.is_yarn() => {
            let rest = text[words_end..].split('\n').next()?;
            words_end + rest[..formats::yarn::comment_start(rest)].trim_end().len()
        }
        // Its hints are inside its quotes.
        Kind::Question => words_end,
        _ => story.op(passage.at?).span.range().end,
    };
    Some((end, format!(" #line:{id}")))
}

/// The `text` key of a step or option in a canonical script.
#[derive(Clone, Copy)]
struct TextKey {
    start: usize,
    /// Whether its map is in braces, with commas between its entries.
    is_braced: bool,
}

impl TextKey {
    /// A `key` that goes in front of it, laid out as it is.
    fn insertion(self, text: &str, format: Format, id: &str) -> (usize, String) {
        let before = text[..self.start].rsplit('\n').next().unwrap_or_default();
        let entry = match format {
            Format::Json => format!("\"key\": \"{id}\""),
            Format::Toml => format!("key = \"{id}\""),
            _ => format!("key: {id}"),
        };
        let separator = match (self.is_braced, before.trim().is_empty()) {
            (true, true) => format!(",\n{before}"),
            (true, false) => ", ".to_owned(),
            (false, _) => format!("\n{}", before.replace('-', " ")),
        };
        (self.start, entry + separator.as_str())
    }
}

/// Each `text` key, by the span of its words.
fn text_keys(source: &Source, format: Format) -> HashMap<Span, TextKey> {
    fn gather(data: &Data, is_inside_braces: bool, text: &str, keys: &mut HashMap<Span, TextKey>) {
        let written = &text[data.span.range().start.min(text.len())..];
        let is_braced = is_inside_braces || written.starts_with('{');
        match &data.shape {
            Shape::Scalar(_) => {}
            Shape::List(items) => items.iter().for_each(|item| gather(item, is_braced, text, keys)),
            Shape::Map(entries) => {
                for (key, value) in entries {
                    let place = TextKey { start: key.span.range().start, is_braced };
                    if key.name == "text" {
                        keys.extend(value.flattened().iter().map(|(_, words)| (words.span, place)));
                    }
                    gather(value, is_braced, text, keys);
                }
            }
        }
    }
    let (report, mut keys) = (&mut Report::new(source), HashMap::new());
    let data = match format {
        Format::Json => data::json(report),
        Format::Yaml => data::yaml(report),
        Format::Toml => data::toml(report),
        _ => None,
    };
    data.iter().for_each(|data| gather(data, false, source.text(), &mut keys));
    keys
}

fn refusal(passage: &Passage<'_>) -> Diagnostic {
    let message = "an id cannot be put here without changing what the script says";
    passage
        .diagnostic(crate::base::diagnostic::Severity::Error, Code::Unsupported, message)
        .with_help("give this text an id by hand")
}

/// Compiles the tagged script, to see that each step says what it did and now has an id.
fn verify(old: &Unit, bytes: &[u8], bare: &[Passage<'_>]) -> Result<(), Diagnostic> {
    let compiled = crate::project::compile(
        old.source.path(),
        &Content::Bytes(bytes.into()),
        Options::default(),
    );
    let is_sound = !compiled.found.iter().any(Diagnostic::is_error);
    let new = compiled.unit.filter(|new| is_sound && new.ops.len() == old.ops.len());
    let is_kept = |passage: &&Passage<'_>| {
        let op = new.as_ref().zip(passage.at).map(|(new, at)| &new.ops[at.op as usize]);
        op.and_then(|op| op.text())
            .is_some_and(|now| now.source == passage.text.source && now.id.is_some())
    };
    bare.iter().find(|passage| !is_kept(passage)).map_or(Ok(()), |passage| Err(refusal(passage)))
}
