//! One project as the editor has it: what is on disk, with the open buffers laid over that.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cueline::tools::ide::Analysis;
use cueline::{Changes, Diagnostic, Folder, Project};
use cueline_hotreload::Watcher;
use gen_lsp_types as lsp;

use super::background::Passes;
use super::client::Client;
use super::problems::Problems;
use super::spelling::WORD_LIST;
use crate::workspace::has_ending;

/// A file that is open in the editor.
pub(super) struct Buffer {
    /// As the editor spells it.
    pub(super) uri: lsp::Uri,
    pub(super) version: i32,
    pub(super) text: String,
}

pub(super) struct OpenProject {
    /// Its folder, or its one script.
    pub(super) path: PathBuf,
    pub(super) folder: Folder,
    pub(super) project: Project,
    /// By their paths in the project.
    pub(super) buffers: BTreeMap<String, Buffer>,
    pub(super) problems: Problems,
    pub(super) passes: Passes,
    watcher: Option<Watcher>,
    /// What has changed since the project was last compiled.
    pending: Changes,
}

impl OpenProject {
    pub(super) fn open(path: &Path, client: &Client) -> Result<Self, Diagnostic> {
        let mut folder = Folder::open(path)?;
        let pending = folder.scan();
        let watcher = Watcher::new(folder.clone()).inspect_err(|why| {
            client.show(
                lsp::MessageType::Warning,
                format!("Files that change outside the editor are not followed: {}", why.message),
            );
        });
        let (project, buffers, problems, passes) = Default::default();
        Ok(Self {
            path: path.to_owned(),
            folder,
            project,
            buffers,
            problems,
            passes,
            watcher: watcher.ok(),
            pending,
        })
    }

    pub(super) fn analysis(&self) -> Analysis<'_> {
        Analysis::new(&self.project)
    }

    /// The name that a file has in this project, if it is of a kind that projects have.
    pub(super) fn name_of(&self, file: &Path) -> Option<String> {
        let inside = file.strip_prefix(self.folder.root()).ok()?;
        let is_own = self.folder.includes(inside)
            || self.folder.is_whole()
                && (has_ending(inside, "testplan") || inside == Path::new(WORD_LIST));
        Some(inside.to_str().filter(|_| is_own)?.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    pub(super) fn uri(&self, file: &str) -> Option<lsp::Uri> {
        let on_disk = || lsp::Uri::from_file_path(self.folder.root().join(file)).ok();
        self.buffers.get(file).map(|buffer| buffer.uri.clone()).or_else(on_disk)
    }

    /// Opens a buffer, or replaces its text.
    pub(super) fn write(&mut self, file: &str, buffer: Buffer) {
        if !self.buffers.contains_key(file) {
            self.passes.file_opened();
            self.problems.send_again(file);
        }
        self.change(Changes::new().write(file, &buffer.text));
        self.buffers.insert(file.to_owned(), buffer);
    }

    /// Closes a buffer. What is on disk counts again.
    pub(super) fn close(&mut self, file: &str) {
        self.buffers.remove(file);
        self.passes.file_opened();
        let is_scanned = self.folder.includes(Path::new(file));
        self.change(match std::fs::read(self.folder.root().join(file)) {
            Ok(bytes) if is_scanned => Changes::new().write(file, bytes),
            _ => Changes::new().remove(file),
        });
    }

    fn change(&mut self, changes: Changes) {
        self.pending = std::mem::take(&mut self.pending).and(changes);
    }

    /// Compiles what was typed or saved since the last call.
    pub(super) fn catch_up(&mut self) {
        if let Some(saved) = self.watcher.as_ref().and_then(Watcher::poll) {
            let open = self.buffers.iter().filter(|(file, _)| saved.paths().any(|it| it == *file));
            let typed = open.fold(Changes::new(), |typed, (file, it)| typed.write(file, &it.text));
            self.change(saved.and(typed));
        }
        if self.pending.is_empty() {
            return;
        }
        let (changes, text) =
            (std::mem::take(&mut self.pending), |project: &Project, file: &str| {
                project.source(file)?.ok()
            });
        let before = Vec::from_iter(
            changes.paths().map(|file| (file.to_owned(), text(&self.project, file))),
        );
        let _ = self.project.apply(changes);
        let mut has_changed = false;
        for (file, old) in before {
            let new = text(&self.project, &file);
            let [old, new] = [&old, &new].map(|source| source.as_ref().map(cueline::Source::text));
            if old != new || old.is_none() {
                has_changed = true;
                self.problems.follow_edit(&file, old.unwrap_or_default(), new.unwrap_or_default());
            }
        }
        if has_changed {
            self.passes.project_changed();
            self.take_load_problems();
        }
    }

    /// The project with its plans, which a game does not load.
    pub(super) fn with_plans(&self) -> Project {
        crate::rename::with_plans(&self.project, &self.folder)
    }
}
