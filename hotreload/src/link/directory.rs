//! The private directory in which games find editors.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, SystemTime};

/// The environment variable that names another directory.
const VARIABLE: &str = "CUELINE_LINK_DIR";
/// An entry that is younger than this may belong to an editor that has yet to lock it.
const SETTLING: Duration = Duration::from_secs(10);

/// A directory that only this user can enter, with an entry for each running editor.
#[derive(Debug, Clone)]
pub struct Directory(PathBuf);

/// One editor's folder in the [`Directory`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Entry(PathBuf);

impl Directory {
    /// The one that `CUELINE_LINK_DIR` names, or else `.cache/cueline/link` in the user's home. An
    /// editor and a game agree on the home, however each was started.
    ///
    /// # Errors
    /// The user has no home.
    pub fn of_user() -> io::Result<Self> {
        let named = std::env::var_os(VARIABLE).filter(|it| !it.is_empty()).map(PathBuf::from);
        let usual = || Some(std::env::home_dir()?.join(".cache").join("cueline").join("link"));
        let homeless = || io::Error::other(format!("there is no home folder; set {VARIABLE}"));
        named.or_else(usual).map(Self).ok_or_else(homeless)
    }

    /// The directory at this path, which need not exist yet.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// An error that says which directory it is about.
    pub(super) fn blame(&self, error: &io::Error) -> io::Error {
        let message = format!("{}: {error} ({VARIABLE} names another folder)", self.0.display());
        io::Error::new(error.kind(), message)
    }

    /// On Windows, the directory has the permissions of the user's profile.
    fn check_private(&self) -> io::Result<()> {
        let metadata = fs::metadata(&self.0)?;
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o077 != 0 {
            let message = "other users have access to it, so give it the mode 700";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, message));
        }
        metadata.is_dir().then_some(()).ok_or_else(|| io::ErrorKind::NotADirectory.into())
    }

    pub(super) fn entries(&self) -> io::Result<Vec<Entry>> {
        self.check_private()?;
        fs::read_dir(&self.0)?.map(|entry| Ok(Entry(entry?.path()))).collect()
    }

    /// Makes an entry, which is in use while the file is open, and removes those of dead editors.
    pub(super) fn add_entry(&self) -> io::Result<(Entry, File)> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.0)?;
        self.entries()?.iter().filter(|it| it.is_abandoned()).for_each(Entry::remove);
        loop {
            let name = format!("{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
            let entry = Entry(self.0.join(name));
            match builder.recursive(false).create(&entry.0) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
                made => made?,
            }
            let lock = File::create(entry.lock())?;
            lock.lock()?;
            return Ok((entry, lock));
        }
    }
}

impl Entry {
    pub(super) fn socket(&self) -> PathBuf {
        self.0.join("socket")
    }

    fn lock(&self) -> PathBuf {
        self.0.join("editor.lock")
    }

    fn list(&self) -> PathBuf {
        self.0.join("folders.json")
    }

    /// Lists the canonical folders that the editor has open.
    pub(super) fn set_folders(&self, folders: &[PathBuf]) -> io::Result<()> {
        fs::write(self.list(), serde_json::to_vec(folders)?)
    }

    /// Whether the editor has a folder open that holds `root`, or lies in it. A list that is half
    /// written has none, and is read again at the next look.
    pub(super) fn has_project(&self, root: &Path) -> bool {
        let list = fs::read(self.list()).unwrap_or_default();
        let folders: Vec<PathBuf> = serde_json::from_slice(&list).unwrap_or_default();
        folders.iter().any(|folder| root.starts_with(folder) || folder.starts_with(root))
    }

    fn is_abandoned(&self) -> bool {
        let is_old = |made: SystemTime| made.elapsed().is_ok_and(|age| age > SETTLING);
        File::open(self.lock()).is_ok_and(|lock| {
            lock.metadata().and_then(|it| it.modified()).is_ok_and(is_old)
                && lock.try_lock().is_ok()
        })
    }

    /// Removes only what an editor makes. What cannot be removed now is tried by the next editor.
    pub(super) fn remove(&self) {
        for file in [self.list(), self.socket(), self.lock()] {
            let _ = fs::remove_file(file);
        }
        let _ = fs::remove_dir(&self.0);
    }
}
