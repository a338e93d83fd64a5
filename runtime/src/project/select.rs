//! Decides which of a project's files are its scripts.

use std::collections::HashSet;

use super::{Content, Files, Manifest, migrations};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::path;
use crate::formats::Format;

/// Whether a change to a file that is no script so far could change the story or its diagnostics.
pub(super) fn may_matter(file: &str, content: Option<&Content>, manifest: &Manifest) -> bool {
    let is_named = manifest.plugins.iter().chain(&manifest.theme).any(|entry| entry.name == file);
    let is_outside = manifest.outside.iter().any(|(name, _)| path::is_below(file, &name.name));
    let is_listed = || {
        manifest
            .scripts
            .iter()
            .flatten()
            .any(|entry| path::Glob::new("", &entry.name).is_ok_and(|glob| glob.is_match(file)))
    };
    let is_setup = file.eq_ignore_ascii_case(Manifest::FILE)
        || file == migrations::FILE
        || [".yarnproject", ".ysls.json", "/"].iter().any(|ending| path::ends_with(file, ending));
    is_named
        || is_outside
        || is_setup
        || crate::story::locale::table::has_ending(file)
        || content.is_some_and(|content| {
            is_dialogue(file, content)
                || matches!(content, Content::Misnamed(_))
                || (Format::of(file).is_some() && is_listed())
        })
}

fn is_dialogue(file: &str, content: &Content) -> bool {
    match (content, Format::of(file)) {
        (Content::Built(_), _) => true,
        _ if path::file_name(file) == migrations::FILE => false,
        (_, None) | (Content::Deferred(_), _) => false,
        (_, Some(format)) => format.recognises(file, content.held().unwrap_or_default()),
    }
}

/// The scripts, each once, in the order of play. `known` were scripts before, and stay so while they are broken.
pub(super) fn scripts(
    files: &Files,
    focus: Option<&str>,
    known: &[String],
    manifest: &mut Manifest,
    found: &mut Vec<Diagnostic>,
) -> Vec<String> {
    let known: HashSet<_> = known.iter().collect();
    let chosen: Vec<&String> = match (focus, &manifest.scripts) {
        (Some(focus), _) => files.keys().filter(|file| *file == focus).collect(),
        (None, Some(_)) => listed(files, manifest, found),
        (None, None) => files
            .iter()
            .filter(|(file, content)| known.contains(file) || is_dialogue(file, content))
            .map(|(file, _)| file)
            .collect(),
    };
    if let Some(theme) =
        manifest.theme.as_ref().filter(|theme| !files.contains_key(theme.name.as_str()))
    {
        let missing = theme.error(Code::Missing, format!("there is no file `{}`", theme.name));
        found.push(missing.with_suggestion(&theme.name, files.keys().map(String::as_str)));
    }
    for (name, folder) in &manifest.outside {
        if !files.keys().any(|file| path::is_below(file, &name.name)) {
            let message = format!("there are no pictures, fonts or sounds in `{folder}`");
            found.push(Diagnostic {
                severity: Severity::Warning,
                ..name.error(Code::Missing, message)
            });
        }
    }
    let others = files.iter().filter(|(file, _)| focus != Some(file.as_str()));
    found.extend(others.filter_map(|(file, content)| passed_over(file, content)));
    let built = files
        .iter()
        .filter(|(_, content)| matches!(content, Content::Built(_)))
        .map(|(file, _)| file);
    let scripts = chosen.into_iter().chain(built).cloned().collect();
    let scripts = super::yarnproject::expand_projects(
        scripts,
        files,
        focus.is_none() && manifest.scripts.is_none(),
        manifest,
        found,
    );
    let mut seen = HashSet::new();
    let scripts: Vec<String> =
        scripts.into_iter().filter(|file| seen.insert(file.clone())).collect();
    if let (Some(focus), []) = (focus, &scripts[..]) {
        found.push(Diagnostic::error(Code::Missing, focus, "the file is gone, or names no script"));
    }
    scripts
}

/// The warning for what may hold scripts, and yet is not read.
fn passed_over(file: &str, content: &Content) -> Option<Diagnostic> {
    let why = match content {
        Content::Misnamed(why) => why,
        Content::Unreadable(why) if path::is_folder(file) => why,
        _ => return None,
    };
    Some(Diagnostic { severity: Severity::Warning, ..why.clone() })
}

/// The files that the manifest's globs match.
fn listed<'a>(
    files: &'a Files,
    manifest: &Manifest,
    found: &mut Vec<Diagnostic>,
) -> Vec<&'a String> {
    let mut scripts = Vec::new();
    for entry in manifest.scripts.iter().flatten() {
        let glob = match path::Glob::new("", &entry.name) {
            Ok(glob) => glob,
            Err(message) => {
                found.push(entry.error(Code::BadValue, message));
                continue;
            }
        };
        // A glob that ends in an extension means every such file; one like `scripts/*` only dialogue.
        let is_wanted = |file: &str, content| {
            if entry.name.ends_with('*') {
                is_dialogue(file, content)
            } else {
                Format::of(file).is_some()
            }
        };
        let is_setup = |file: &str| {
            path::file_name(file).eq_ignore_ascii_case(Manifest::FILE)
                || path::file_name(file) == migrations::FILE
                || manifest.theme() == Some(file)
        };
        let before = scripts.len();
        scripts.extend(
            files
                .iter()
                .filter(|(file, content)| {
                    glob.is_match(file) && is_wanted(file, content) && !is_setup(file)
                })
                .map(|(file, _)| file),
        );
        if scripts.len() == before {
            let nothing = entry.error(Code::Missing, format!("`{}` matches no script", entry.name));
            let nothing = nothing.with_suggestion(&entry.name, files.keys().map(String::as_str));
            found.push(Diagnostic { severity: Severity::Warning, ..nothing });
        }
    }
    scripts
}
