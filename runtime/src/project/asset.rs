//! Pictures, fonts and sounds. A project knows of them, and reads one only when it is asked for.

use std::path::Path;
use std::sync::Arc;

use super::{Content, Project, folder, path};
use crate::diagnostic::Diagnostic;
use crate::key::Key;

const ENDINGS: [&str; 7] = [".png", ".ttf", ".otf", ".ttc", ".fnt", ".ogg", ".wav"];

/// One version of a picture, font or sound. Two are equal while the file has not changed.
#[derive(Debug, Clone)]
pub struct Asset {
    name: String,
    content: Content,
}

/// A file that has been seen but not read. The key changes whenever it is written.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct OnDisk(pub(super) Arc<Path>, pub(super) Key);

impl Asset {
    /// Whether a file of this name is one: PNG, TrueType, OpenType, BMFont, Ogg Vorbis or WAV.
    pub fn has_ending(name: &str) -> bool {
        ENDINGS.iter().any(|ending| path::ends_with(name, ending))
    }

    /// Its path, relative to the project.
    pub fn path(&self) -> &str {
        &self.name
    }

    /// Its content.
    ///
    /// # Errors
    /// It cannot be read, or is past the limit on files.
    pub fn bytes(&self) -> Result<Arc<[u8]>, Diagnostic> {
        match &self.content {
            Content::Bytes(bytes) => Ok(bytes.clone()),
            Content::OnDisk(OnDisk(file, _)) => folder::read_whole(&self.name, file).map(Arc::from),
            other => other.bytes().map(Arc::from),
        }
    }
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::Bytes(one), Content::Bytes(other)) => Arc::ptr_eq(one, other),
            (Content::OnDisk(one), Content::OnDisk(other)) => one == other,
            _ => false,
        }
    }
}

impl Project {
    /// Every picture, font and sound, in the order of their paths.
    pub fn assets(&self) -> impl Iterator<Item = Asset> {
        let assets = self.files.iter().filter(|(name, _)| Asset::has_ending(name));
        assets.map(|(name, content)| Asset { name: name.clone(), content: content.clone() })
    }
}
