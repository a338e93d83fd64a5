//! The dialogue's end of the live link to a writer's editor.

use std::any::Any;

use cueline::{Folder, inspect};
#[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
pub(super) use cueline_hotreload::LiveLink;

use super::Dialogue;

impl<G: Any> Dialogue<G> {
    /// Opens the line on screen in the writer's editor. Returns false if nothing is playing, or no
    /// editor is [linked](Self::watch).
    pub fn open_in_editor(&self) -> bool {
        let place = self.director.location(inspect::focus(&self.director));
        place.zip(self.link.as_ref()).is_some_and(|((file, line), link)| link.open(file, line))
    }
}

#[cfg(all(feature = "watch", not(target_arch = "wasm32")))]
impl<G: Any> Dialogue<G> {
    /// Links to the editors of a folder that is watched.
    #[doc(hidden)]
    pub fn link_editor(&mut self, folder: &Folder) {
        if crate::origin::HAS_TOOLS {
            self.set_link(LiveLink::new(folder));
        }
    }

    /// Takes this link in place of any other.
    #[doc(hidden)]
    pub fn set_link(&mut self, link: LiveLink) {
        self.link = Some(link);
    }

    pub(super) fn follow_editor(&mut self, game: &mut G) {
        let Some(link) = self.link.as_mut().filter(|_| crate::origin::HAS_TOOLS) else { return };
        let chosen = self.presenter.theme_file();
        let theme_problems = |project: &cueline::Project| {
            let file = chosen.or(project.manifest().theme());
            match file.map(|file| crate::Theme::at(project, file)) {
                Some(Ok((_, warnings))) => warnings,
                Some(Err(errors)) => errors.into_iter().collect(),
                None => Vec::new(),
            }
        };
        if link.update_checking(&mut self.director, game, &theme_problems) {
            self.overlay.get_or_insert_default().unsaved = link.unsaved().map(Into::into).collect();
            self.reload_theme();
        }
    }
}

/// A build without the watcher has no link.
#[cfg(any(not(feature = "watch"), target_arch = "wasm32"))]
pub(super) enum LiveLink {}

#[cfg(any(not(feature = "watch"), target_arch = "wasm32"))]
impl LiveLink {
    pub(super) fn open(&self, _file: &str, _line: u32) -> bool {
        match *self {}
    }
}

#[cfg(any(not(feature = "watch"), target_arch = "wasm32"))]
impl<G: Any> Dialogue<G> {
    /// Does nothing, since this build has no watcher.
    #[doc(hidden)]
    pub fn link_editor(&mut self, _folder: &Folder) {}

    pub(super) fn follow_editor(&mut self, _game: &mut G) {}
}
