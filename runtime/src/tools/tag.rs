//! Stamps a lasting id on each line and option that has none of its own.

use std::collections::{HashMap, HashSet};

use super::passage::{self, Kind, Passage};
use super::rewrite::Draft;
use crate::base::diagnostic::{Code, Diagnostic, Errors};
use crate::base::key::Key;
use crate::formats::stamp::{Stamp, TextPlace};
use crate::formats::{Format, Options};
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
    /// How many of those replace an id that was pasted with its line.
    pub replaced: usize,
}

/// What can be stamped in a project, and what cannot.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Tagging {
    /// The scripts that have new ids.
    pub scripts: Vec<Tagged>,
    /// The project's diagnostics, but for those that the new ids put right, and an error for each
    /// script that cannot take its ids.
    pub problems: Vec<Diagnostic>,
}

/// The scripts of [`tag_each`], if all of them can be stamped.
///
/// # Errors
/// The project has errors, or a script is written so that an id cannot be put in without changing
/// what it says.
pub fn tag(project: &Project) -> Result<Vec<Tagged>, Errors> {
    let Tagging { scripts, problems } = tag_each(project);
    Errors::among(problems).map(|_| scripts)
}

/// Each script that has a line, option or prompt without an id of its own, with one stamped on it: a
/// `#line:` hashtag, or a canonical script's `key`. A graph's entries have their numbers already.
/// A script with errors is left out, and does not stop the others.
pub fn tag_each(project: &Project) -> Tagging {
    let story = project.latest_story();
    let mut tagging = Tagging { scripts: Vec::new(), problems: project.all_diagnostics() };
    let mut all = passage::all(story);
    let rows = story.translations.iter().flat_map(|it| it.tables()).flat_map(|table| &table.rows);
    let mut taken =
        all.iter().map(|it| it.id().clone()).chain(rows.map(|row| row.id.clone())).collect();
    all.retain(|it| !matches!(it.kind, Kind::Name | Kind::Reason));
    let mut is_pasted = pasted(&all, story).into_iter();
    all.retain(|it| is_pasted.next() == Some(true) || it.text.id.is_none());
    let mut parted = HashSet::new();
    for bare in all.chunk_by(|one, other| std::ptr::eq(one.unit, other.unit)) {
        match tag_script(project, bare, &mut taken) {
            Ok(Some(script)) => {
                parted.extend(bare.iter().filter_map(|it| Some(it.text.own_id()?.as_str())));
                tagging.scripts.push(script);
            }
            Ok(None) => {}
            Err(problem) => tagging.problems.push(problem),
        }
    }
    let is_parted = |it: &Diagnostic| it.subject().is_some_and(|id| parted.contains(id));
    tagging.problems.retain(|it| it.code != Code::Duplicate || !is_parted(it));
    tagging
}

/// For each passage, whether its id belongs to another: the one whose words a table has under that
/// id, or else the first.
fn pasted(all: &[Passage<'_>], story: &Story) -> Vec<bool> {
    let rows = story.translations.iter().flat_map(|it| it.tables()).flat_map(|table| &table.rows);
    let translated: HashSet<_> = rows.map(|row| (row.id.as_str(), row.source.trim())).collect();
    let is_translated = |it: &Passage<'_>| translated.contains(&(it.id(), it.text.source.trim()));
    let stamp = |it: &Passage<'_>| Format::of(it.unit.source.path())?.stamp.as_ref();
    let mut owners = HashMap::<_, &Passage<'_>>::new();
    for passage in all.iter().filter(|it| it.text.own_id().is_some()) {
        let owner = owners.entry(passage.id()).or_insert(passage);
        if is_translated(passage) && !is_translated(owner) {
            *owner = passage;
        }
    }
    let is_pasted = |it: &Passage<'_>| {
        let owner = it.text.own_id().and(owners.get(it.id()));
        let other = owner.filter(|owner| !std::ptr::eq(**owner, it));
        other.is_some_and(|owner| match stamp(it) {
            // Canonical texts share a translation by a `key` that their writer has named.
            Some(Stamp::Key { .. }) => owner.text.source != it.text.source || is_stamped(it.id()),
            other => other.is_some(),
        })
    };
    all.iter().map(is_pasted).collect()
}

fn tag_script(
    project: &Project,
    bare: &[Passage<'_>],
    taken: &mut HashSet<String>,
) -> Result<Option<Tagged>, Diagnostic> {
    let (unit, story) = (bare[0].unit, project.latest_story());
    let path = unit.source.path();
    // A script that is built in Rust has no file.
    let (Some(format), Some(original)) = (Format::of(path), project.text_file(path).transpose()?)
    else {
        return Ok(None);
    };
    let is_broken =
        |it: &Diagnostic| it.is_error() && it.file == path && it.code != Code::Duplicate;
    if project.diagnostics().iter().any(is_broken) {
        return Ok(None);
    }
    let stamp = format.stamp.as_ref().ok_or_else(|| refusal(&bare[0]))?.for_source(&unit.source);
    let ids: Vec<_> = bare.iter().map(|passage| fresh_id(passage, taken)).collect();
    let mut edits = Vec::with_capacity(bare.len());
    for (passage, id) in bare.iter().zip(&ids) {
        let words = passage.text.span;
        let step = passage.at.map_or(words, |at| story.op(at).span);
        let place = TextPlace { words, step, is_question: passage.kind == Kind::Question };
        let old = passage.text.own_id().map(|it| it.as_str());
        edits.push(stamp(place, old, id).ok_or_else(|| refusal(passage))?);
    }
    edits.sort_by_key(|(range, _)| range.start);
    let bytes = original.with_edits(&edits);
    verify(unit, &project.manifest().options, &bytes, bare, &ids)?;
    Ok(Some(Tagged {
        draft: Draft::in_project(project, path, bytes),
        added: bare.len(),
        replaced: bare.iter().filter(|it| it.text.id.is_some()).count(),
    }))
}

/// Whether an id looks like one of [`fresh_id`].
fn is_stamped(id: &str) -> bool {
    id.strip_prefix('t')
        .is_some_and(|it| it.len() == 7 && it.bytes().all(|it| it.is_ascii_hexdigit()))
}

/// An id that the same script always gets. It starts with a letter, so no spreadsheet reads a number.
fn fresh_id(passage: &Passage<'_>, taken: &mut HashSet<String>) -> String {
    let mut key = Key::of(passage.unit.id()).and(passage.id());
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

/// Compiles the tagged script, to see that each step says what it did and now has its id.
fn verify(
    old: &Unit,
    options: &Options,
    bytes: &[u8],
    bare: &[Passage<'_>],
    ids: &[String],
) -> Result<(), Diagnostic> {
    let compiled =
        crate::project::compile(old.source.path(), &Content::Bytes(bytes.into()), options);
    let is_sound = !compiled.found.iter().any(Diagnostic::is_error);
    let new = compiled.unit.filter(|new| is_sound && new.ops.len() == old.ops.len());
    let is_kept = |passage: &Passage<'_>, id: &str| {
        let op = new.as_ref().zip(passage.at).map(|(new, at)| &new.ops[at.op as usize]);
        op.and_then(|op| op.text()).is_some_and(|now| {
            now.source == passage.text.source && now.own_id().is_some_and(|it| it == id)
        })
    };
    let spoilt = bare.iter().zip(ids).find(|(passage, id)| !is_kept(passage, id));
    spoilt.map_or(Ok(()), |(passage, _)| Err(refusal(passage)))
}
