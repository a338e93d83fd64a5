//! The path of a player's font, in a form that is `Copy`.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize};

/// The path of a TrueType or OpenType file: relative for one of the project's, or absolute for one
/// on the player's disk. A settings file holds it as a string.
///
/// It is `Copy`, as [`Preferences`](super::Preferences) is, so each path is kept until the program ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct FontFile(&'static str);

impl FontFile {
    /// The font at this path. The file is not read until text needs it.
    pub fn new(path: &str) -> Self {
        static PATHS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let mut paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = paths.get(path).copied().unwrap_or_else(|| Box::leak(path.into()));
        paths.insert(kept);
        Self(kept)
    }

    /// The path, as it was given.
    pub fn path(self) -> &'static str {
        self.0
    }
}

impl<'de> Deserialize<'de> for FontFile {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from).map(|path| Self::new(&path))
    }
}
