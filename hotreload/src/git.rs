//! Tells whether Git is changing the work tree, so that a branch switch is one change however slow it is.

use std::fs;
use std::path::{Path, PathBuf};

use crate::burst::LONGEST;

/// The file that Git holds while it checks out, merges or resets.
pub(crate) struct IndexLock(PathBuf);

impl IndexLock {
    /// That of the repository which `folder` is in, if it is in one.
    pub(crate) fn above(folder: &Path) -> Option<Self> {
        let tree = folder.ancestors().find(|folder| folder.join(".git").exists())?;
        // In a linked work tree or a submodule, `.git` is a file that names the real folder.
        let link = fs::read_to_string(tree.join(".git")).unwrap_or_default();
        let store = link.strip_prefix("gitdir:").map_or(".git", str::trim);
        Some(Self(tree.join(store).join("index.lock")))
    }

    /// An old one does not count: a crash leaves it behind, and a commit holds it while its message is written.
    pub(crate) fn is_held(&self) -> bool {
        let made = fs::metadata(&self.0).and_then(|lock| lock.modified());
        made.is_ok_and(|made| made.elapsed().is_ok_and(|age| age < LONGEST))
    }
}
