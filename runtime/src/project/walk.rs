//! Which of the things below a folder on disk can be a project's.

use std::io;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::Asset;
use crate::base::deferred::unreadable;
use crate::base::diagnostic::Diagnostic;
use crate::base::path;
use crate::formats::Format;

/// All that is below `root` and is not ignored, with its name from there. Links are not followed.
///
/// A folder that cannot be listed comes a second time, as a name that ends in `/`, with the reason.
pub(super) fn walk(root: &Path) -> impl Iterator<Item = (String, Result<DirEntry, Diagnostic>)> {
    let is_skipped = |entry: &DirEntry| {
        let is_cache = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() > 0 && (is_ignored(&entry.file_name().to_string_lossy()) || is_cache())
    };
    let name = move |path: &Path| {
        path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/")
    };
    let entries = WalkDir::new(root).into_iter().filter_entry(move |entry| !is_skipped(entry));
    entries.filter_map(move |entry| match entry {
        Ok(entry) => Some((name(entry.path()), Ok(entry))),
        Err(error) => {
            // What is gone by now is simply not there.
            let cause = error.io_error().filter(|it| it.kind() != io::ErrorKind::NotFound)?;
            let folder = Some(name(error.path()?)).filter(|it| !it.is_empty());
            let folder = folder.as_deref().unwrap_or(".");
            Some((format!("{folder}/"), Err(unreadable(folder, cause))))
        }
    })
}

/// Hidden files, editors' backups and build output.
pub(super) fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || name.starts_with("~$")
        || matches!(name, "target" | "node_modules" | "lost+found")
}

pub(super) fn has_known_ending(name: &str) -> bool {
    const OTHERS: [&str; 5] = [".rhai", ".ysls.json", ".po", ".csv", ".tsv"];
    Format::of(name).is_some()
        || Asset::has_ending(name)
        || OTHERS.iter().any(|ending| path::ends_with(name, ending))
}

/// The name of a text file of the project's, without the `.txt` that Notepad has added.
pub(super) fn meant_name(name: &str) -> Option<&str> {
    let meant = path::ends_with(name, ".txt").then(|| &name[..name.len() - ".txt".len()]);
    meant.filter(|meant| has_known_ending(meant) && !Asset::has_ending(meant))
}
