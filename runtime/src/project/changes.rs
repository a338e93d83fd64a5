//! Files that were written or removed: the only way into a project.

use std::collections::BTreeMap;
use std::sync::Arc;

use arcstr::ArcStr;

use crate::base::deferred::Deferred;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::source::Source;
use crate::formats::builder::ScriptBuilder;
use crate::project::Compiled;
use crate::story::locale::table;

/// What a project knows of one file.
#[derive(Debug, Clone)]
pub(crate) enum Content {
    /// Valid UTF-8, which a story can share.
    Text(ArcStr),
    Bytes(Arc<[u8]>),
    /// A picture, font or sound, or a large table.
    Deferred(Deferred),
    /// It is there, but this keeps it from being read.
    Unreadable(Diagnostic),
    /// It is no part of the project, and this warns that it was probably meant to be.
    Misnamed(Diagnostic),
    /// A script that was built in Rust.
    Built(Compiled),
}

impl Content {
    /// Whether a file of this name and size is left unread until it is wanted.
    pub(super) fn is_deferred(name: &str, size: u64) -> bool {
        super::Asset::has_ending(name)
            || size > limits::EAGER_TABLE_BYTES as u64 && table::has_ending(name)
    }

    pub(crate) fn of(bytes: &[u8]) -> Self {
        str::from_utf8(bytes).map_or_else(|_| Self::Bytes(bytes.into()), |it| Self::Text(it.into()))
    }

    /// Its bytes, if it is a file that is held in memory.
    pub(crate) fn held(&self) -> Option<&[u8]> {
        match self {
            Self::Text(text) => Some(text.as_bytes()),
            Self::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub(crate) fn source(&self, path: &str) -> Result<Source, Diagnostic> {
        match self {
            Self::Text(text) => Source::sharing(path, text),
            _ => Source::decode(path, self.bytes()?),
        }
    }

    pub(crate) fn bytes(&self) -> Result<&[u8], Diagnostic> {
        match self {
            Self::Unreadable(why) | Self::Misnamed(why) => Err(why.clone()),
            Self::Deferred(file) => file.kept(),
            _ => Ok(self.held().unwrap_or_default()),
        }
    }
}

/// Files to write into a [`Project`](super::Project) or remove from it, taken as one change.
///
/// The first load is one too, so disk, embedded files, downloads and hot reload are one path.
/// Paths are relative to the project, with `/` between folders.
///
/// ```
/// let changes = cueline::Changes::new().write("inn.dlg", ":: inn\nWarm.\n").remove("old.dlg");
/// assert!(changes.paths().eq(["inn.dlg", "old.dlg"]));
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Changes {
    pub(super) files: BTreeMap<String, Option<Content>>,
    /// The one script or `.yarnproject` that the project is, whatever else is beside it.
    pub(super) focus: Option<String>,
}

impl Changes {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or replaces it.
    pub fn write(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.with(path, Some(Content::of(bytes.as_ref())))
    }

    /// Removes a file.
    pub fn remove(self, path: &str) -> Self {
        self.with(path, None)
    }

    /// Adds a script that was built in Rust, or replaces the one that was built with its id.
    pub fn script(self, script: ScriptBuilder) -> Self {
        let (id, parsed) = script.finish();
        self.with(&format!("{id}.rs"), Some(Content::Built(parsed.into())))
    }

    /// Adds `later` on top.
    pub fn and(mut self, mut later: Self) -> Self {
        self.files.append(&mut later.files);
        Self { focus: later.focus.or(self.focus), ..self }
    }

    /// Whether no file changes.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The path of each file that changes.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub(super) fn with(mut self, path: &str, content: Option<Content>) -> Self {
        self.files
            .insert(crate::base::path::tidy(path).unwrap_or_else(|| path.to_owned()), content);
        self
    }
}
