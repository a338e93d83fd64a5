//! Pictures, fonts and sounds. A project knows of them, and reads one only when it is asked for.

use std::sync::Arc;

use super::{Content, Project};
use crate::base::diagnostic::Diagnostic;
use crate::base::path;
use crate::formats::Archive;

const ENDINGS: [&str; 9] =
    [".png", ".jpg", ".jpeg", ".ttf", ".otf", ".ttc", ".fnt", ".ogg", ".wav"];

/// One version of a picture, font or sound. Two are equal while the file has not changed.
#[derive(Debug, Clone)]
pub struct Asset {
    name: String,
    content: Content,
    /// The path of the archive that it is in. Then `content` is that archive's.
    archive: Option<String>,
}

impl Asset {
    /// Whether a file of this name is one: PNG, JPEG, TrueType, OpenType, BMFont, Ogg Vorbis or WAV.
    pub fn has_ending(name: &str) -> bool {
        ENDINGS.iter().any(|ending| path::ends_with(name, ending))
    }

    /// Its path, relative to the project or to the archive that it is in.
    pub fn path(&self) -> &str {
        &self.name
    }

    /// Whether it is inside a `.cmpkg` archive.
    pub fn is_in_archive(&self) -> bool {
        self.archive.is_some()
    }

    /// Its content.
    ///
    /// # Errors
    /// It cannot be read, or is past the limit on files.
    pub fn bytes(&self) -> Result<Arc<[u8]>, Diagnostic> {
        if let Some(file) = &self.archive
            && let Some(archive) = Archive::of(file)
            && let Some(unpacked) = (archive.media)(file, self.content.bytes()?, &self.name)
        {
            return unpacked.map(Arc::from);
        }
        match &self.content {
            Content::Bytes(bytes) => Ok(bytes.clone()),
            Content::Deferred(file) => file.read().map(Arc::from),
            other => other.bytes().map(Arc::from),
        }
    }
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        if self.archive.is_some() && self.name != other.name {
            return false;
        }
        match (&self.content, &other.content) {
            (Content::Text(one), Content::Text(other)) => arcstr::ArcStr::ptr_eq(one, other),
            (Content::Bytes(one), Content::Bytes(other)) => Arc::ptr_eq(one, other),
            (Content::Deferred(one), Content::Deferred(other)) => one == other,
            _ => false,
        }
    }
}

impl Project {
    /// Every picture, font and sound, in the order of their paths. Those inside a `.cmpkg` archive
    /// are among them, unless a file has the same path.
    pub fn assets(&self) -> impl Iterator<Item = Asset> {
        let files = self.files.iter().filter(|(name, _)| Asset::has_ending(name));
        let files = files.map(|(name, content)| Asset {
            name: name.clone(),
            content: content.clone(),
            archive: None,
        });
        let mut assets: Vec<_> = files.chain(self.packed_assets()).collect();
        assets.sort_by(|one, other| one.name.cmp(&other.name));
        assets.dedup_by(|later, first| later.name == first.name);
        assets.into_iter()
    }

    fn packed_assets(&self) -> impl Iterator<Item = Asset> {
        self.archives().flat_map(|(archive, file, content)| {
            let members = (archive.members)(file, content.bytes().unwrap_or_default());
            let media = members.into_iter().filter(|name| Asset::has_ending(name));
            media.map(|name| Asset {
                name,
                content: content.clone(),
                archive: Some(file.to_owned()),
            })
        })
    }

    /// Each script that is an archive: how to open it, its path and its content.
    pub(super) fn archives(&self) -> impl Iterator<Item = (&'static Archive, &str, &Content)> {
        self.script_paths()
            .filter_map(|file| Some((Archive::of(file)?, file, self.files.get(file)?)))
    }
}
