//! Files that a tool makes or changes, in the encoding and line ends that they had.

use std::io::{self, Write};
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::project::Project;
use crate::source::{self, Encoding};

/// A file that a tool has made, and that nothing has written yet.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draft {
    /// Its path, relative to the project or to the folder that it is written in.
    pub path: String,
    /// All that it holds.
    pub bytes: Vec<u8>,
}

impl Draft {
    pub(super) fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }

    /// Writes it [atomically](write_atomically) below `folder`, and makes the folders that it needs.
    ///
    /// # Errors
    /// The file system refuses, or a link on the way leads out of `folder`.
    pub fn write_in(&self, folder: &Path) -> io::Result<()> {
        let path = folder.join(&self.path);
        let nearest = path.ancestors().skip(1).find_map(|it| it.canonicalize().ok());
        if nearest.zip(folder.canonicalize().ok()).is_some_and(|(it, root)| !it.starts_with(root)) {
            return Err(io::Error::other("a link on its path leads out of the folder"));
        }
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        write_atomically(&path, &self.bytes)
    }
}

/// Writes a file so that, whatever happens, it is either the old one or the new one, whole.
/// It keeps its permissions, and a link to it stays a link.
///
/// # Errors
/// The file system refuses, or `path` is read-only or no regular file.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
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
    Ok(draft.persist(&target).map(drop)?)
}

/// A text file as it is on disk.
pub(super) struct Original {
    /// With its own line ends.
    text: String,
    encoding: Encoding,
}

impl Original {
    pub(super) fn of(project: &Project, path: &str) -> Option<Result<Self, Diagnostic>> {
        let decoded = project.bytes(path)?.and_then(|bytes| source::decode(path, bytes));
        Some(decoded.map(|(text, encoding)| Self { text, encoding }))
    }

    /// The style in which Excel opens a CSV rightly by a double click.
    pub(super) fn for_spreadsheets() -> Self {
        Self { text: "\r\n".to_owned(), encoding: Encoding::UTF8_MARKED }
    }

    pub(super) fn plain() -> Self {
        Self { text: String::new(), encoding: Encoding::UTF8 }
    }

    fn line_end(&self) -> &'static str {
        match self.text.find(['\r', '\n']).map(|at| &self.text.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    /// Other text, whose lines end in `\n`, saved as this was.
    pub(super) fn restyle(&self, text: &str) -> Vec<u8> {
        self.encoding.encode(&text.replace('\n', self.line_end()))
    }

    /// Its bytes with text put in at ascending offsets of its [`Source`](crate::Source).
    pub(super) fn with_insertions(&self, insertions: &[(usize, String)]) -> Vec<u8> {
        let (mut changed, mut rest, mut passed) = (String::new(), self.text.as_str(), 0);
        for (offset, addition) in insertions {
            let mut length = 0;
            for _ in passed..*offset {
                // A source has one byte where the file has these two.
                length += if rest.as_bytes()[length..].starts_with(b"\r\n") { 2 } else { 1 };
            }
            changed.extend([&rest[..length], &addition.replace('\n', self.line_end())]);
            (rest, passed) = (&rest[length..], *offset);
        }
        self.encoding.encode(&(changed + rest))
    }
}
