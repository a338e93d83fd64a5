//! A database's file: reading it, noticing that someone else has changed it, and writing it safely.

pub(crate) mod drafts;
mod losses;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cueline::talks::Database;
use cueline::tools::{outline, write_atomically};
use cueline::{Changes, Code, Diagnostic, Errors, Project, Severity, Source, TextFile};

use crate::document::Address;

pub(crate) const ENDING: &str = ".dialogue.ron";

/// Whether a file of this name can be edited, and not only shown.
pub fn is_database(path: &Path) -> bool {
    name(path).to_ascii_lowercase().ends_with(ENDING)
}

pub(crate) fn name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// The one path of a file, which need not exist yet. Saving to it leaves a symbolic link a link.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or(path)
}

/// What a file held at some time. The default is that it did not exist.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Version {
    bytes: Option<Vec<u8>>,
    /// It names the draft at each edit, so it is worked out once.
    hash: u64,
}

impl Version {
    fn of(bytes: Vec<u8>) -> Self {
        Self { hash: xxhash_rust::xxh3::xxh3_64(&bytes), bytes: Some(bytes) }
    }

    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Ok(found) if found.is_file() => fs::read(path).map(Self::of),
            Ok(_) => Err(io::Error::other("it is not a regular file")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn exists(&self) -> bool {
        self.bytes.is_some()
    }

    pub(crate) fn parse(&self, path: &Path) -> Option<Result<Database, Errors>> {
        Some(Database::parse(&name(path), self.bytes.as_ref()?))
    }

    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let message = format!("it cannot be read: {error}");
    Diagnostic::new(Severity::Error, Code::Unreadable, &name(path), message)
}

/// Why a save did not happen.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    /// The user has not seen this version. [`DatabaseFile::overrule`] lets the next save replace it.
    #[error("the file has changed on disk")]
    Changed(Version),
    /// [`DatabaseFile::accept_losses`] lets the next save drop these.
    #[error("saving would drop a part of the file")]
    Lossy(Vec<String>),
    #[error("the file could not be read again afterwards: {0}")]
    Unreadable(Errors),
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[derive(Debug)]
pub(crate) struct DatabaseFile {
    path: PathBuf,
    /// The version that a save may replace.
    known: Version,
    /// That version as text, whose encoding and line ends a save keeps.
    text: TextFile,
    /// What of that version a save would drop.
    losses: Vec<String>,
    /// The length and time that the file had at the last look.
    stamp: Option<(u64, SystemTime)>,
}

impl DatabaseFile {
    /// A file that is taken not to exist.
    pub(crate) fn new(path: PathBuf) -> Self {
        let (known, text, losses, stamp) = Default::default();
        Self { path, known, text, losses, stamp }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn known(&self) -> &Version {
        &self.known
    }

    /// The line on which an entry starts in the version that was last read or saved.
    pub(crate) fn line_of(&self, at: Address) -> Option<u32> {
        let file = Changes::new().write(&name(&self.path), self.known.bytes.clone()?);
        let nodes = outline::of(&Project::new(file).ok()?).nodes;
        let title = format!("{}:{}", at.conversation, at.entry);
        nodes.iter().find(|node| node.title == title).map(|node| *node.lines.start())
    }

    /// Notes that the document is now `database`, which was read from `version`.
    pub(crate) fn adopt(&mut self, version: Version, database: &Database) {
        let bytes = version.bytes.as_deref().unwrap_or_default();
        let source = Source::decode("", bytes).ok();
        self.losses = source.map_or(vec![], |it| losses::of(it.text(), database.write().text()));
        self.text = TextFile::decode("", bytes).unwrap_or_default();
        self.known = version;
    }

    pub(crate) fn overrule(&mut self, version: Version) {
        self.known = version;
        self.accept_losses();
    }

    pub(crate) fn accept_losses(&mut self) {
        self.losses.clear();
    }

    /// Returns whether the file has been written since the last look.
    pub(crate) fn note_stamp(&mut self) -> bool {
        let stamp = fs::metadata(&self.path).and_then(|it| Ok((it.len(), it.modified()?))).ok();
        std::mem::replace(&mut self.stamp, stamp) != stamp
    }

    /// The file's content, if it has been written since the last look.
    pub(crate) fn poll(&mut self) -> Option<Version> {
        self.note_stamp().then(|| Version::read(&self.path).ok()).flatten()
    }

    pub(crate) fn save(&mut self, database: &Database) -> Result<(), SaveError> {
        let bytes = self.text.encode(database.write().text());
        Database::parse(&name(&self.path), &bytes).map_err(SaveError::Unreadable)?;
        let found = Version::read(&self.path)?;
        if found != self.known && found.exists() {
            return Err(SaveError::Changed(found));
        }
        if !self.losses.is_empty() && found.exists() {
            return Err(SaveError::Lossy(self.losses.clone()));
        }
        if found.bytes.as_ref() != Some(&bytes) {
            write_atomically(&self.path, &bytes)?;
        }
        self.overrule(Version::of(bytes));
        Ok(())
    }
}
