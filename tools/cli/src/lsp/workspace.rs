//! The folders that the editor has open, and which project each file belongs to.

use std::path::{Path, PathBuf};

use cueline::Manifest;
use cueline::tools::ide;
use gen_lsp_types as lsp;
use lsp::TextDocumentContentChangeEvent::{
    TextDocumentContentChangePartial, TextDocumentContentChangeWholeDocument,
};

use super::project::{Buffer, OpenProject};
use super::{Server, positions};
use crate::workspace::has_ending;

/// How many folders down projects are looked for before any of their files is opened.
const SEARCH_DEPTH: usize = 4;

#[derive(Default)]
pub(super) struct Workspace {
    pub(super) folders: Vec<PathBuf>,
    pub(super) projects: Vec<OpenProject>,
}

/// A place in a file that a request is about.
pub(super) struct Cursor<'a> {
    pub(super) project: &'a OpenProject,
    pub(super) file: String,
    /// A byte of the file's source.
    pub(super) offset: usize,
}

impl Workspace {
    /// The index of the project that has a file, and the file's name there.
    fn find(&self, uri: &lsp::Uri) -> Option<(usize, String)> {
        let path = uri.to_file_path().ok()?;
        let having = self
            .projects
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, it.name_of(&path)?)));
        // A project may lie inside another's folder.
        having.max_by_key(|(index, file)| {
            let project = &self.projects[*index];
            (project.buffers.contains_key(file), project.path.as_os_str().len())
        })
    }

    pub(super) fn file(&self, uri: &lsp::Uri) -> Option<(&OpenProject, String)> {
        self.find(uri).map(|(index, file)| (&self.projects[index], file))
    }

    pub(super) fn file_mut(&mut self, uri: &lsp::Uri) -> Option<(&mut OpenProject, String)> {
        self.find(uri).map(|(index, file)| (&mut self.projects[index], file))
    }

    pub(super) fn cursor(&self, at: &lsp::TextDocumentPositionParams) -> Option<Cursor<'_>> {
        let (project, file) = self.file(&at.text_document.uri)?;
        let offset = positions::offset(project.project.source(&file)?.ok()?.text(), at.position);
        Some(Cursor { project, file, offset })
    }

    /// The project of a file that has this text: the nearest folder with a manifest or a `.yarnproject`.
    /// A script with neither goes with the folder that is open, or else stands alone.
    fn project_path(&self, file: &Path, text: &str) -> Option<PathBuf> {
        let folders = || file.ancestors().skip(1);
        let has_list = |folder: &&Path| {
            let mut files = folder.read_dir().into_iter().flatten().flatten();
            files.any(|it| has_ending(&it.path(), "yarnproject"))
        };
        let named = folders().find(|it| it.join(Manifest::FILE).is_file());
        let named = named.or_else(|| folders().take(SEARCH_DEPTH).find(has_list));
        let loose = || {
            let open = folders().find(|folder| self.folders.iter().any(|it| it == folder));
            ide::is_script(&file.to_string_lossy(), text.as_bytes()).then(|| open.unwrap_or(file))
        };
        named.or_else(loose).map(Path::to_owned)
    }
}

impl Server {
    /// Opens each project with a manifest in the editor's folders, so that its problems show at once.
    pub(super) fn find_projects(&mut self) {
        let is_searched = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0
                || !(name.starts_with('.') || name == "target" || name == "node_modules")
        };
        for folder in self.workspace.folders.clone() {
            let entries = walkdir::WalkDir::new(folder)
                .max_depth(SEARCH_DEPTH)
                .into_iter()
                .filter_entry(is_searched);
            for manifest in entries.flatten().filter(|entry| entry.file_name() == Manifest::FILE) {
                manifest.path().parent().into_iter().for_each(|folder| self.open_project(folder));
            }
        }
    }

    fn open_project(&mut self, path: &Path) {
        if self.workspace.projects.iter().all(|project| project.path != path) {
            match OpenProject::open(path, &self.client) {
                // What is on disk comes first, as the last good state of a buffer that opens broken.
                Ok(project) => self.workspace.projects.push_mut(project).catch_up(),
                Err(why) => self.client.log(why.to_string()),
            }
        }
    }

    pub(super) fn did_change_folders(&mut self, parameters: lsp::DidChangeWorkspaceFoldersParams) {
        let paths = |folders: Vec<lsp::WorkspaceFolder>| {
            Vec::from_iter(folders.iter().filter_map(|folder| folder.uri.to_file_path().ok()))
        };
        let removed = paths(parameters.event.removed);
        self.workspace.folders.retain(|folder| !removed.contains(folder));
        self.workspace.folders.extend(paths(parameters.event.added));
        self.close_unused_projects();
        self.find_projects();
    }

    /// Forgets each project that is in no open folder and has no open file.
    fn close_unused_projects(&mut self) {
        let Workspace { folders, projects } = &mut self.workspace;
        let is_unused = |it: &mut OpenProject| {
            it.buffers.is_empty() && !folders.iter().any(|folder| it.path.starts_with(folder))
        };
        projects
            .extract_if(.., is_unused)
            .for_each(|mut project| project.withdraw_problems(&self.client));
    }

    pub(super) fn did_open(&mut self, parameters: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, version, text, .. } = parameters.text_document;
        let home =
            uri.to_file_path().ok().and_then(|file| self.workspace.project_path(&file, &text));
        home.iter().for_each(|path| self.open_project(path));
        if let Some((project, file)) = self.workspace.file_mut(&uri) {
            project.write(&file, Buffer { uri: uri.clone(), version, text });
        }
        self.share(&uri);
    }

    pub(super) fn did_change(&mut self, parameters: lsp::DidChangeTextDocumentParams) {
        let (uri, version) = (
            parameters.text_document.text_document_identifier.uri,
            parameters.text_document.version,
        );
        let Some((project, file)) = self.workspace.file_mut(&uri) else { return };
        let mut text =
            project.buffers.get(&file).map(|buffer| buffer.text.clone()).unwrap_or_default();
        for change in parameters.content_changes {
            match change {
                TextDocumentContentChangeWholeDocument(whole) => text = whole.text,
                TextDocumentContentChangePartial(part) => {
                    let [start, end] =
                        [part.range.start, part.range.end].map(|at| positions::offset(&text, at));
                    text.replace_range(start..end.max(start), &part.text);
                }
            }
        }
        project.write(&file, Buffer { uri: uri.clone(), version, text });
        self.share(&uri);
    }

    pub(super) fn did_close(&mut self, parameters: lsp::DidCloseTextDocumentParams) {
        if let Some((project, file)) = self.workspace.file_mut(&parameters.text_document.uri) {
            project.close(&file);
        }
        self.share(&parameters.text_document.uri);
        self.close_unused_projects();
    }
}
