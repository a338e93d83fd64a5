//! Stamps a lasting id on each line and option that has none.

use std::collections::HashSet;

use super::passage::{self, Kind, Passage};
use super::rewrite::Draft;
use crate::base::diagnostic::{Code, Diagnostic, Errors};
use crate::base::key::Key;
use crate::formats::stamp::TextPlace;
use crate::formats::{Format, Options};
use crate::project::{Content, Project};
use crate::story::Unit;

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
    let stamp = format.stamp.as_ref().ok_or_else(|| refusal(&bare[0]))?.for_source(&unit.source);
    let mut insertions = Vec::with_capacity(bare.len());
    for passage in bare {
        let words = passage.text.span;
        let step = passage.at.map_or(words, |at| story.op(at).span);
        let place = TextPlace { words, step, is_question: passage.kind == Kind::Question };
        insertions.push(stamp(place, &fresh_id(passage, taken)).ok_or_else(|| refusal(passage))?);
    }
    insertions.sort();
    let bytes = original.with_insertions(&insertions);
    verify(unit, &project.manifest().options, &bytes, bare)?;
    Ok(Some(Tagged { draft: Draft::in_project(project, path, bytes), added: bare.len() }))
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

fn refusal(passage: &Passage<'_>) -> Diagnostic {
    let message = "an id cannot be put here without changing what the script says";
    passage
        .diagnostic(crate::base::diagnostic::Severity::Error, Code::Unsupported, message)
        .with_help("give this text an id by hand")
}

/// Compiles the tagged script, to see that each step says what it did and now has an id.
fn verify(
    old: &Unit,
    options: &Options,
    bytes: &[u8],
    bare: &[Passage<'_>],
) -> Result<(), Diagnostic> {
    let compiled =
        crate::project::compile(old.source.path(), &Content::Bytes(bytes.into()), options);
    let is_sound = !compiled.found.iter().any(Diagnostic::is_error);
    let new = compiled.unit.filter(|new| is_sound && new.ops.len() == old.ops.len());
    let is_kept = |passage: &&Passage<'_>| {
        let op = new.as_ref().zip(passage.at).map(|(new, at)| &new.ops[at.op as usize]);
        op.and_then(|op| op.text())
            .is_some_and(|now| now.source == passage.text.source && now.id.is_some())
    };
    bare.iter().find(|passage| !is_kept(passage)).map_or(Ok(()), |passage| Err(refusal(passage)))
}
