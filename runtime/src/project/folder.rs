//! Reads a project from disk, and later only what has changed there.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};

use super::asset::OnDisk;
use super::{Asset, Changes, Content, Manifest, path};
use crate::diagnostic::{Code, Diagnostic};
use crate::formats::Format;
use crate::key::Key;
use crate::limits;

/// An archive holds media beside its text, so it may be larger than a text file.
const ARCHIVE_BYTES: usize = 1 << 30;

/// A project on disk, and what its files were when they were last scanned.
#[derive(Debug, Clone)]
pub struct Folder {
    root: PathBuf,
    /// The one file that was asked for.
    focus: Option<String>,
    seen: Option<HashMap<String, Stamp>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Stamp {
    /// The length and the time of the last write. `None` while that time is so recent that a
    /// second write could have the same.
    written: Option<(u64, SystemTime)>,
    hash: Key,
}

impl Folder {
    /// The project at `path`: a folder, a manifest, a `.yarnproject` or one script. Nothing is read yet.
    ///
    /// # Errors
    /// There is nothing at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        let metadata =
            fs::metadata(path).map_err(|error| unreadable(&path.to_string_lossy(), &error))?;
        let (root, focus) = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !metadata.is_dir() => {
                (folder, Some(name.to_string_lossy().into_owned()))
            }
            _ => (path, None),
        };
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        Ok(Self {
            root: root.to_owned(),
            focus: focus.filter(|name| !name.eq_ignore_ascii_case(Manifest::FILE)),
            seen: None,
        })
    }

    /// The folder that the project's paths are relative to.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether files in the folders below the root belong to it, as they do unless it is one script.
    pub fn is_recursive(&self) -> bool {
        self.focus.as_deref().is_none_or(|focus| Format::of(focus) == Some(Format::YarnProject))
    }

    /// Whether a scan would read a file at this path, relative to the root.
    ///
    /// It leaves out hidden files and folders, build output, editors' backups, and files of no known kind.
    pub fn includes(&self, file: &Path) -> bool {
        let name = file.to_string_lossy().replace('\\', "/");
        let is_known = Format::of(&name).is_some()
            || Asset::has_ending(&name)
            || [".rhai", ".ysls.json", ".po", ".csv", ".tsv"]
                .iter()
                .any(|ending| path::ends_with(&name, ending));
        self.focus.as_deref() == Some(&name)
            || (self.is_recursive() && is_known && !name.split('/').any(is_ignored))
    }

    /// What has changed since the last scan. The first gives every file.
    pub fn scan(&mut self) -> Changes {
        let mut changes =
            Changes { focus: self.focus.clone().filter(|_| self.seen.is_none()), ..Changes::new() };
        let (mut seen, mut present) = (self.seen.take().unwrap_or_default(), HashSet::new());
        for (name, file) in self.files() {
            let (stamp, content) = match file {
                Ok(_) if name.ends_with('/') => {
                    (Stamp { written: None, hash: Key::default() }, Some(Content::Bytes([].into())))
                }
                Ok(file) => read(&name, &file, seen.get(&name)),
                Err(why) => failed(why),
            };
            if seen.insert(name.clone(), stamp).is_none_or(|old| old.hash != stamp.hash) {
                changes = changes.with(&name, content);
            }
            present.insert(name);
        }
        changes = seen
            .extract_if(|name, _| !present.contains(name))
            .fold(changes, |changes, (name, _)| changes.remove(&name));
        self.seen = Some(seen);
        changes
    }

    /// The name of each file, with its path or why it is not to be read.
    fn files(&self) -> Vec<(String, Result<PathBuf, Diagnostic>)> {
        let focus = self
            .focus
            .iter()
            .map(|name| (name.clone(), self.root.join(name)))
            .filter(|(_, file)| file.exists());
        let mut files: Vec<_> = focus.map(|(name, file)| (name, Ok(file))).collect();
        if !self.is_recursive() {
            return files;
        }
        let mut folders = Vec::new();
        let is_skipped = |entry: &DirEntry| {
            let is_cache =
                || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
            entry.depth() > 0 && (is_ignored(&entry.file_name().to_string_lossy()) || is_cache())
        };
        for entry in
            WalkDir::new(&self.root).into_iter().filter_entry(|entry| !is_skipped(entry)).flatten()
        {
            let relative = entry.path().strip_prefix(&self.root).unwrap_or(entry.path());
            let name = relative.to_string_lossy().replace('\\', "/");
            if entry.file_type().is_dir() && entry.depth() > 0 {
                folders.push((name, entry.into_path()));
                continue;
            }
            if !self.includes(relative) || self.focus.as_ref() == Some(&name) {
                continue;
            }
            if entry.file_type().is_file() {
                files.push((name, Ok(entry.into_path())));
            } else if entry.file_type().is_symlink() && self.leads_outside(entry.path()) {
                let why = Diagnostic::error(
                    Code::Unreadable,
                    &name,
                    "this is a link to a file outside the project, so it is not read",
                );
                files.push((name, Err(why)));
            }
        }
        // A `.yarnproject` names asset folders, and whether those exist is all that is asked of them.
        if files.iter().any(|(name, _)| Format::of(name) == Some(Format::YarnProject)) {
            files.extend(folders.into_iter().map(|(name, folder)| (name + "/", Ok(folder))));
        }
        files
    }

    /// A link to a file inside is left out in silence, since that file is read under its own name.
    fn leads_outside(&self, link: &Path) -> bool {
        link.canonicalize()
            .ok()
            .zip(self.root.canonicalize().ok())
            .is_some_and(|(target, root)| !target.starts_with(root))
    }
}

fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || name.starts_with("~$")
        || matches!(name, "target" | "node_modules")
}

fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, name, format!("it cannot be read: {error}"))
}

fn failed(why: Diagnostic) -> (Stamp, Option<Content>) {
    (Stamp { written: None, hash: Key::of(&why.message) }, Some(Content::Unreadable(why)))
}

/// A file's stamp, and its content unless `old` shows that it has not been written since.
fn read(name: &str, file: &Path, old: Option<&Stamp>) -> (Stamp, Option<Content>) {
    /// The coarsest clock of a common file system.
    const TICK: Duration = Duration::from_secs(2);
    let written =
        fs::metadata(file).and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok();
    if let Some(old) = old.filter(|old| old.written.is_some() && old.written == written) {
        return (*old, None);
    }
    if Asset::has_ending(name) {
        let hash = Key::of(format!("{written:?}"));
        return (Stamp { written, hash }, Some(Content::OnDisk(OnDisk(file.into(), hash))));
    }
    let written = written.filter(|(_, time)| time.elapsed().is_ok_and(|age| age > TICK));
    read_whole(name, file).map_or_else(failed, |bytes| {
        (Stamp { written, hash: Key::of(&bytes) }, Some(Content::of(&bytes)))
    })
}

pub(super) fn read_whole(name: &str, file: &Path) -> Result<Vec<u8>, Diagnostic> {
    let limit =
        if Format::of(name) == Some(Format::Package) { ARCHIVE_BYTES } else { limits::FILE_BYTES };
    let mut bytes = Vec::new();
    match File::open(file).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)) {
        Ok(length) if length > limit => {
            let message = format!("the file is larger than the limit of {} MiB", limit >> 20);
            Err(Diagnostic::error(Code::Limit, name, message))
        }
        Ok(_) => Ok(bytes),
        Err(error) => Err(unreadable(name, &error)),
    }
}
