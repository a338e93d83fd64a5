//! Between the protocol's positions, in UTF-16 from 0, and the runtime's, in characters from 1 or in bytes.

use std::collections::HashMap;

use cueline::{Location, Project, Source};
use gen_lsp_types as lsp;

use super::project::OpenProject;

/// The byte of `text` at a position. One past the end of its line, or of the text, is at that end.
pub(super) fn offset(text: &str, position: lsp::Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let line = text[start..].split('\n').next().unwrap_or_default();
    let mut units = 0;
    let is_past = |c: char| {
        units += c.len_utf16();
        units > position.character as usize
    };
    start + line.find(is_past).unwrap_or(line.len())
}

/// Converts a project's locations, and finds the lines of each file only once.
pub(super) struct Places<'a> {
    open: &'a OpenProject,
    project: &'a Project,
    /// Each file's text, and the byte at which each of its lines starts.
    files: HashMap<String, Option<(Source, Vec<usize>)>>,
}

impl<'a> Places<'a> {
    pub(super) fn new(open: &'a OpenProject) -> Self {
        Self::of(open, &open.project)
    }

    /// For locations in a copy of an open project that has more files.
    pub(super) fn of(open: &'a OpenProject, project: &'a Project) -> Self {
        Self { open, project, files: HashMap::new() }
    }

    pub(super) fn range(&mut self, at: &Location) -> lsp::Range {
        if !self.files.contains_key(&at.file) {
            let lines = self.project.source(&at.file).and_then(Result::ok).map(|source| {
                let ends = source.text().match_indices('\n').map(|(end, _)| end + 1);
                let starts = [0].into_iter().chain(ends).collect();
                (source, starts)
            });
            self.files.insert(at.file.clone(), lines);
        }
        let position = |line: u32, column: u32| {
            let (line, characters) = (line.saturating_sub(1), column.saturating_sub(1));
            let units = self.files[&at.file].as_ref().and_then(|(source, starts)| {
                let before =
                    source.text()[*starts.get(line as usize)?..].chars().take(characters as usize);
                Some(before.map(|c| c.len_utf16() as u32).sum())
            });
            lsp::Position { line, character: units.unwrap_or(characters) }
        };
        lsp::Range {
            start: position(at.line, at.column),
            end: position(at.end_line, at.end_column),
        }
    }

    pub(super) fn location(&mut self, at: &Location) -> Option<lsp::Location> {
        Some(lsp::Location { uri: self.open.uri(&at.file)?, range: self.range(at) })
    }
}
