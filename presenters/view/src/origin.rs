//! Where a dialogue's files come from: memory, a pack, or a folder that may be watched.

use std::path::Path;

use cueline::{Changes, Code, Diagnostic, Errors, Folder, Project, Severity};

/// Whether this build is for those who make the game. In a build for players, the linker drops
/// the watcher and the inspector.
pub(crate) const HAS_TOOLS: bool = cfg!(any(debug_assertions, feature = "tools-in-release"));

/// Whether a game's files are fetched one at a time, with no folder to list.
const IS_FETCHED: bool =
    cfg!(any(target_arch = "wasm32", target_os = "android", target_os = "ios"));

pub(crate) enum Origin {
    /// A pack, or files that the game gave.
    Memory,
    #[cfg_attr(any(not(feature = "watch"), target_arch = "wasm32"), expect(dead_code))]
    Folder(Folder),
    #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
    Watched(cueline_hotreload::Watcher),
}

impl Origin {
    /// Reads a project from disk, or on a platform without folders has `fetch` get its pack.
    pub(crate) async fn load_with<F: Future<Output = Option<Vec<u8>>>>(
        path: &Path,
        fetch: impl FnOnce(String) -> F,
    ) -> Result<(Self, Project), Errors> {
        if !IS_FETCHED {
            return Self::load(path);
        }
        let url = Folder::pack_path(path).to_string_lossy().into_owned();
        let pack = fetch(url.clone()).await.ok_or_else(|| {
            Diagnostic::new(Severity::Error, Code::Unreadable, &url, "it cannot be fetched")
                .with_help("`cueline pack` writes it; put it beside the game")
        })?;
        Ok((Self::Memory, Project::from_pack(&pack)?))
    }

    pub(crate) fn load(path: &Path) -> Result<(Self, Project), Errors> {
        let mut folder = Folder::open(path)?;
        let project = Project::new(folder.scan())?;
        Ok((if folder.is_pack() { Self::Memory } else { Self::Folder(folder) }, project))
    }

    /// Starts watching if there is a folder and this build can, and then returns that folder.
    pub(crate) fn watch(&mut self) -> Result<Option<Folder>, Diagnostic> {
        match self {
            _ if !HAS_TOOLS => Ok(None),
            #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
            Self::Folder(folder) => {
                let folder = folder.clone();
                *self = Self::Watched(cueline_hotreload::Watcher::new(folder.clone())?);
                Ok(Some(folder))
            }
            _ => Ok(None),
        }
    }

    pub(crate) fn is_watched(&self) -> bool {
        !matches!(self, Self::Memory | Self::Folder(_))
    }

    /// What was saved since the last call.
    pub(crate) fn poll(&self) -> Option<Changes> {
        match self {
            #[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
            Self::Watched(watcher) if HAS_TOOLS => watcher.poll(),
            _ => None,
        }
    }
}
