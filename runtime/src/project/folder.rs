//! Reads a project from disk, and later only what has changed there.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::walk::{has_known_ending, is_ignored, meant_name, walk};
use super::{Asset, Changes, Content, Manifest, migrations, pack};
use crate::base::deferred::{Deferred, read_whole, unreadable};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::key::Key;
use crate::base::limits::{self, ARCHIVE_BYTES};
use crate::base::path;
use crate::base::source::Source;
use crate::base::value::Name;
use crate::formats::{self, Archive};

/// A project on disk, and what its files were when they were last scanned.
///
/// ```no_run
/// use cueline::{Folder, Project};
///
/// let mut folder = Folder::open("dialogue")?;
/// let mut project = Project::new(folder.scan())?;
/// // Later, this takes in only the files that have been saved since.
/// project.apply(folder.scan())?;
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug, Clone)]
pub struct Folder {
    root: PathBuf,
    scope: Scope,
    /// The folders of assets that the manifest lists: the name that each has inside, and its path.
    outside: Vec<(Name, PathBuf)>,
    seen: Option<HashMap<String, Stamp>>,
}

/// What was asked for.
#[derive(Debug, Clone, PartialEq)]
enum Scope {
    Whole,
    /// One script or `.yarnproject` in the root.
    Focus(String),
    /// The root is a pack.
    Pack,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Stamp {
    /// The length and the time of the last write. `None` while that time is so recent that a
    /// second write could have the same.
    written: Option<(u64, SystemTime)>,
    hash: Key,
}

impl Folder {
    /// The project at `path`: a folder, a manifest, a `.yarnproject`, one script or a pack. Nothing
    /// is read yet.
    ///
    /// If there is nothing at `path`, its [pack](Self::pack_path) stands in. So a game names its
    /// folder, and ships only the pack.
    ///
    /// # Errors
    /// There is neither.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let (asked, pack) = (path.as_ref(), Self::pack_path(&path));
        let path = if !asked.exists() && pack.is_file() { &pack } else { asked };
        let metadata = fs::metadata(path).map_err(|error| {
            let may_be_packed =
                error.kind() == std::io::ErrorKind::NotFound && path.extension().is_none();
            let whole = std::path::absolute(&pack).ok().filter(|_| may_be_packed);
            let help = whole.map(|it| format!("there is no pack `{}` either", it.display()));
            unreadable(&path.to_string_lossy(), &error).with_any_help(help)
        })?;
        let (root, scope) = match (path.parent(), path.file_name().map(|it| it.to_string_lossy())) {
            _ if metadata.is_dir() => (path, Scope::Whole),
            _ if path == pack => (path, Scope::Pack),
            (Some(folder), Some(name)) if name.eq_ignore_ascii_case(Manifest::FILE) => {
                (folder, Scope::Whole)
            }
            (Some(folder), Some(name)) => (folder, Scope::Focus(name.into_owned())),
            _ => (path, Scope::Whole),
        };
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        Ok(Self { root: root.to_owned(), scope, outside: Vec::new(), seen: None })
    }

    /// Where the pack of the project at `path` is: `dialogue.cuepack` for `dialogue`.
    pub fn pack_path(path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref().components().as_path();
        let is_pack = path.extension().is_some_and(|it| it.eq_ignore_ascii_case(pack::EXTENSION));
        if is_pack { path.to_owned() } else { path.with_added_extension(pack::EXTENSION) }
    }

    /// Whether it is a pack, which is read once and never changes.
    pub fn is_pack(&self) -> bool {
        self.scope == Scope::Pack
    }

    /// Whether the project is its whole root, and not one file there.
    #[doc(hidden)]
    pub fn is_whole(&self) -> bool {
        self.scope == Scope::Whole
    }

    /// A path from which [`open`](Self::open) gives this project again.
    #[doc(hidden)]
    pub fn path(&self) -> PathBuf {
        self.focus().map_or_else(|| self.root.clone(), |name| self.root.join(name))
    }

    fn focus(&self) -> Option<&String> {
        if let Scope::Focus(name) = &self.scope { Some(name) } else { None }
    }

    /// The folders outside the project that its manifest listed at the last scan.
    #[doc(hidden)]
    pub fn asset_folders(&self) -> impl Iterator<Item = &Path> {
        self.outside.iter().map(|(_, folder)| folder.as_path())
    }

    /// The folder that the project's paths are relative to.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether files in the folders below the root belong to it, as they do unless it is one file.
    #[doc(hidden)]
    pub fn is_recursive(&self) -> bool {
        !self.is_pack() && self.focus().is_none_or(|focus| formats::script_list(focus).is_some())
    }

    /// Whether a scan would read a file at this path, relative to the root.
    ///
    /// It leaves out hidden files and folders, build output, editors' backups, and files of no known kind.
    #[doc(hidden)]
    pub fn includes(&self, file: &Path) -> bool {
        let name = file.to_string_lossy().replace('\\', "/");
        let is_known = has_known_ending(&name) || meant_name(&name).is_some();
        self.focus() == Some(&name)
            || !self.is_pack() && name == migrations::FILE
            || (self.is_recursive() && is_known && !name.split('/').any(is_ignored))
    }

    /// Whether a file of this name is of a kind that projects have.
    #[doc(hidden)]
    pub fn knows(name: &str) -> bool {
        has_known_ending(name)
    }

    /// Each `.testplan` below the root, in order, wherever a scan would look.
    #[doc(hidden)]
    pub fn plans(&self) -> Vec<PathBuf> {
        let plans = walk(&self.root).filter(|(name, _)| path::ends_with(name, ".testplan"));
        let mut plans = Vec::from_iter(plans.filter_map(|(_, plan)| Some(plan.ok()?.into_path())));
        plans.sort();
        plans
    }

    /// What has changed since the last scan. The first gives every file.
    pub fn scan(&mut self) -> Changes {
        if self.is_pack() {
            let is_first = self.seen.replace(HashMap::new()).is_none();
            return if is_first { self.unpack() } else { Changes::new() };
        }
        let mut changes = Changes {
            focus: self.focus().cloned().filter(|_| self.seen.is_none()),
            ..Changes::new()
        };
        let (mut seen, mut present) = (self.seen.take().unwrap_or_default(), HashSet::new());
        let mut files = self.files();
        self.outside = self.listed_folders(&files);
        files.extend(self.outside.iter().flat_map(|(name, folder)| assets_in(name, folder)));
        files
            .extend(self.outside.iter().filter_map(|(name, folder)| self.wrong_case(name, folder)));
        for (name, file) in files {
            // A file of the project's own comes before one from outside.
            if !present.insert(name.clone()) {
                continue;
            }
            let (stamp, content) = match file {
                Ok(_) if let Some(meant) = meant_name(&name) => {
                    let message = "this is not read, because its name ends in `.txt`";
                    let why = Diagnostic::error(Code::NearMiss, &name, message)
                        .with_help(format!("rename it `{}`", path::file_name(meant)));
                    (Stamp { written: None, hash: Key::default() }, Some(Content::Misnamed(why)))
                }
                Ok(_) if path::is_folder(&name) => {
                    (Stamp { written: None, hash: Key::default() }, Some(Content::Bytes([].into())))
                }
                Ok(file) => read(&name, &file, seen.get(&name)),
                Err(why) if why.code == Code::NearMiss => (
                    Stamp { written: None, hash: Key::of(&why.message) },
                    Some(Content::Misnamed(why)),
                ),
                Err(why) => failed(why),
            };
            if seen.insert(name.clone(), stamp).is_none_or(|old| old.hash != stamp.hash) {
                changes = changes.with(&name, content);
            }
        }
        changes = seen
            .extract_if(|name, _| !present.contains(name))
            .fold(changes, |changes, (name, _)| changes.remove(&name));
        self.seen = Some(seen);
        changes
    }

    fn unpack(&self) -> Changes {
        pack::open(&self.root).unwrap_or_else(|why| {
            let file = self.root.to_string_lossy().into_owned();
            let why = Content::Unreadable(Diagnostic { file, ..why });
            Changes::new().with(Manifest::FILE, Some(why))
        })
    }

    /// The warning for a listed folder that is found only because this system ignores letter case.
    fn wrong_case(&self, name: &str, folder: &Path) -> Option<Found> {
        let (written, real) = (folder.strip_prefix(&self.root).ok()?, folder.canonicalize().ok()?);
        let mut parts = written.iter().rev().zip(real.iter().rev());
        let lower = |part: &std::ffi::OsStr| part.to_string_lossy().to_lowercase();
        let (written, real) = parts
            .find(|(written, real)| written != real)
            .filter(|(written, real)| lower(written) == lower(real))?;
        let (written, real) = (written.display(), real.display());
        let message = format!(
            "`[assets]` has `{written}` for the folder `{real}`, which works only where letter case is ignored"
        );
        let why = Diagnostic::error(Code::NearMiss, Manifest::FILE, message)
            .with_help(format!("write `{real}`"));
        Some((format!("{name}/"), Err(why)))
    }

    /// What is wrong with the manifest is for the project to report.
    fn listed_folders(&self, files: &[Found]) -> Vec<(Name, PathBuf)> {
        let manifest = files.iter().find(|(name, _)| name.eq_ignore_ascii_case(Manifest::FILE));
        let source = manifest.filter(|_| self.scope == Scope::Whole).and_then(|(name, file)| {
            let bytes = read_whole(name, file.as_ref().ok()?, limits::FILE_BYTES);
            Source::decode(name, &bytes.ok()?).ok()
        });
        let listed = source.map(|source| Manifest::read(source, &mut Vec::new()).outside);
        let locate = |folder: Name| self.root.join(folder.as_str().replace('\\', "/"));
        listed.into_iter().flatten().map(|(name, folder)| (name.name, locate(folder))).collect()
    }

    fn files(&self) -> Vec<Found> {
        let focus = self
            .focus()
            .into_iter()
            .map(|name| (name.clone(), self.root.join(name)))
            .filter(|(_, file)| file.exists());
        let mut files: Vec<_> = focus.map(|(name, file)| (name, Ok(file))).collect();
        if !self.is_recursive() {
            let patches = Some(self.root.join(migrations::FILE)).filter(|file| file.is_file());
            files.extend(patches.map(|file| (migrations::FILE.to_owned(), Ok(file))));
            return files;
        }
        let mut folders = Vec::new();
        for (name, entry) in walk(&self.root) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(why) => {
                    files.push((name, Err(why)));
                    continue;
                }
            };
            if entry.file_type().is_dir() && entry.depth() > 0 {
                folders.push((name, entry.into_path()));
                continue;
            }
            if entry.file_type().is_symlink()
                && entry.path().is_dir()
                && entry.depth() > 0
                && self.leads_outside(entry.path())
            {
                let message = "this is a link to a folder outside the project, so it is not read";
                let why = Diagnostic::error(Code::Unreadable, &name, message)
                    .with_help("move its scripts into the project; a folder of assets can be listed under `[assets]` in cueline.toml");
                files.push((name + "/", Err(why)));
                continue;
            }
            if !self.includes(Path::new(&name)) || self.focus() == Some(&name) {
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
        if files.iter().any(|(name, _)| formats::script_list(name).is_some()) {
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

/// A file's name in the project, with its path or why it is not to be read.
type Found = (String, Result<PathBuf, Diagnostic>);

/// The assets in a folder outside the project, as if that were called `name` inside it.
fn assets_in(name: &str, folder: &Path) -> impl Iterator<Item = Found> {
    walk(folder).filter_map(move |(file, entry)| {
        let inside = path::tidy(&format!("./{name}/{file}"))?;
        match entry {
            Ok(entry) if !entry.file_type().is_file() || !Asset::has_ending(&file) => None,
            Ok(entry) => Some((inside, Ok(entry.into_path()))),
            Err(why) => Some((inside.clone(), Err(Diagnostic { file: inside, ..why }))),
        }
    })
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
    // A table that someone is editing is read at once, so that they see its mistakes.
    let size = written.filter(|_| old.is_none()).map_or(0, |(size, _)| size);
    if Content::is_deferred(name, size) {
        let hash = Key::of(format!("{written:?}"));
        return (
            Stamp { written, hash },
            Some(Content::Deferred(Deferred::on_disk(name, file, hash))),
        );
    }
    let written = written.filter(|(_, time)| time.elapsed().is_ok_and(|age| age > TICK));
    let limit = if Archive::of(name).is_some() { ARCHIVE_BYTES } else { limits::FILE_BYTES };
    read_whole(name, file, limit).map_or_else(failed, |bytes| {
        (Stamp { written, hash: Key::of(&bytes) }, Some(Content::of(&bytes)))
    })
}
