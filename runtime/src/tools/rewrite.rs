//! Files that a tool makes or changes, and writing them safely.

use std::io::{self, Write};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_128;

use crate::project::Project;

/// A file that a tool has made, and that nothing has written yet.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draft {
    /// Its path, relative to the project or to the folder that it is written in.
    pub path: String,
    /// All that it holds.
    pub bytes: Vec<u8>,
    replaces: Replaces,
}

/// What a write may take the place of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Replaces {
    Anything,
    Nothing,
    /// The content with this hash.
    Content(u128),
}

impl Replaces {
    fn only(read: Option<&[u8]>) -> Self {
        read.map_or(Self::Nothing, |it| Self::Content(xxh3_128(it)))
    }

    /// Refuses if writing `bytes` would lose what is at `path` now.
    fn check(self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if self == Self::Anything || !path.exists() {
            return Ok(());
        }
        let found = std::fs::read(path)?;
        if found == bytes || self == Self::Content(xxh3_128(&found)) {
            return Ok(());
        }
        Err(io::Error::other("it changed after it was read, so it is left as it is"))
    }
}

impl Draft {
    /// An output that is made from no earlier file of its name.
    pub(super) fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into(), replaces: Replaces::Anything }
    }

    /// A new version of one of the project's files, or a file that the project lacks. Every draft
    /// that is written into a project is made so.
    pub(super) fn in_project(project: &Project, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(path, bytes).replacing(project.bytes(path).and_then(Result::ok))
    }

    /// This draft, to replace only a file that still holds what was `read`. With `None`, it
    /// replaces no file.
    #[must_use]
    pub fn replacing(self, read: Option<&[u8]>) -> Self {
        Self { replaces: Replaces::only(read), ..self }
    }

    /// This draft, to replace the project's file at `path` only as the project has read it. `None`
    /// if it has read no such file.
    #[doc(hidden)]
    pub fn replacing_file_of(self, project: &Project, path: &str) -> Option<Self> {
        Some(self.replacing(Some(project.bytes(path)?.ok()?)))
    }

    /// Writes it [atomically](write_atomically) below `folder`, and makes the folders that it needs.
    ///
    /// # Errors
    /// The draft was made from a file that has changed since, the file system refuses, or a link on
    /// the way leads out of `folder`.
    pub fn write_in(&self, folder: &Path) -> io::Result<()> {
        let path = folder.join(&self.path);
        let nearest = path.ancestors().skip(1).find_map(|it| it.canonicalize().ok());
        if nearest.zip(folder.canonicalize().ok()).is_some_and(|(it, root)| !it.starts_with(root)) {
            return Err(io::Error::other("a link on its path leads out of the folder"));
        }
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        write(&path, &self.bytes, self.replaces)
    }
}

/// Writes a file so that, whatever happens, it is either the old one or the new one, whole.
/// It keeps its permissions, and a link to it stays a link.
///
/// # Errors
/// The file system refuses, or `path` is read-only or no regular file.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write(path, bytes, Replaces::Anything)
}

/// Writes a file [atomically](write_atomically), unless it no longer holds what was `read`.
///
/// # Errors
/// It has changed, or cannot be written.
pub fn write_over(path: &Path, read: Option<&[u8]>, bytes: &[u8]) -> io::Result<()> {
    write(path, bytes, Replaces::only(read))
}

fn write(path: &Path, bytes: &[u8], replaces: Replaces) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Unlike a temporary file's own, these permissions are those of any new file.
    let mut draft =
        tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
    match std::fs::metadata(&target) {
        // Version control may mark a file so while someone else has it checked out.
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        Ok(old) if old.is_file() => draft.as_file().set_permissions(old.permissions())?,
        Ok(_) => return Err(io::Error::other("it is not a regular file")),
        Err(_) => {}
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    // The look comes after the slow part, so that an edit has the least time to slip in behind it.
    replaces.check(&target, bytes)?;
    // On Windows, this replaces a file that another program has open, and tempfile's `persist` does not.
    std::fs::rename(draft.path(), &target)?;
    draft.disable_cleanup(true);
    Ok(())
}
