//! The editors' unsaved files: which text plays, and which is held back as half-typed.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use cueline::{Changes, Diagnostic, Director, Folder, Project, inspect};

use super::connection::ConnectionId;
use super::messages::Place;

#[derive(Debug)]
pub(super) struct Buffers {
    folder: Folder,
    /// The folder's canonical root, since the game may change its working folder.
    root: PathBuf,
    open: BTreeMap<String, Buffer>,
    /// The files that go back to what is on disk.
    released: BTreeSet<String>,
    /// The project's revision and the line on screen, as the last look left them.
    seen: (u64, Option<(String, u32)>),
    is_typed_in: bool,
}

#[derive(Debug)]
struct Buffer {
    editor: ConnectionId,
    text: String,
    /// The lines that the last edit touched, from 0. `None` until it is compared with the project's.
    typed: Option<Range<usize>>,
    /// How the text differs from the project's, while it is held back.
    held: Option<Difference>,
    /// Whether this text or an earlier one has taken the place of the saved one.
    has_played: bool,
}

/// The lines in which two texts differ, from 0. Those before and after are the same.
#[derive(Debug, Clone)]
struct Difference {
    old: Range<usize>,
    new: Range<usize>,
}

impl Difference {
    fn of(old: &str, new: &str) -> Self {
        let (old, new) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
        let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let from_end = old[start..].iter().rev().zip(new[start..].iter().rev());
        let same = from_end.take_while(|(old, new)| old == new).count();
        Self { old: start..old.len() - same, new: start..new.len() - same }
    }
}

/// Where a line, from 1, is once the lines `from` have become the lines `to`.
fn shifted(line: u32, from: &Range<usize>, to: &Range<usize>) -> u32 {
    match line as usize {
        line if line > from.end => (line - from.end + to.end) as u32,
        line => line.min(to.end.max(to.start + 1)) as u32,
    }
}

/// A file's text in a project, or nothing if it has none.
fn text_of(file: &str, project: &Project) -> String {
    project.source(file).and_then(Result::ok).map(|it| it.text().to_owned()).unwrap_or_default()
}

impl Buffers {
    pub(super) fn new(folder: Folder, root: PathBuf) -> Self {
        let (open, released, seen) = Default::default();
        Self { folder, root, open, released, seen, is_typed_in: false }
    }

    /// Takes an editor's text for a file, if that is one which the project would read.
    pub(super) fn set(&mut self, editor: ConnectionId, file: String, text: String) {
        let path = Path::new(&file);
        let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        if !is_inside || !self.folder.includes(path) {
            return;
        }
        let before = self.open.remove(&file);
        let buffer = Buffer {
            editor,
            typed: before.as_ref().map(|it| Difference::of(&it.text, &text).new),
            held: Some(Difference { old: 0..0, new: 0..0 }),
            has_played: before.is_some_and(|it| it.has_played),
            text,
        };
        self.open.insert(file, buffer);
        self.is_typed_in = true;
    }

    /// Forgets an editor's text for a file, or with `None` for all of them.
    pub(super) fn release(&mut self, editor: ConnectionId, file: Option<&str>) {
        let is_meant = |name: &String, buffer: &mut Buffer| {
            buffer.editor == editor && file.is_none_or(|file| file == name)
        };
        let gone = self.open.extract_if(.., is_meant).filter(|(_, buffer)| buffer.has_played);
        self.released.extend(gone.map(|(file, _)| file));
    }

    /// Takes no line of a file as being typed any more, so that no warning holds its text back.
    pub(super) fn finish_typing(&mut self, file: &str) {
        if let Some(buffer) = self.open.get_mut(file) {
            buffer.typed = Some(0..0);
            self.is_typed_in = true;
        }
    }

    /// The error that keeps a line of the editor's out of the project, if one does.
    pub(super) fn error_holding(&self, place: &Place, project: &Project) -> Option<Diagnostic> {
        let index = (place.line as usize).saturating_sub(1);
        if !self.held(&place.file)?.new.contains(&index) {
            return None;
        }
        let typed = Changes::new().write(&place.file, &self.open.get(&place.file)?.text);
        project.clone().apply(typed).err()?.into_iter().find(Diagnostic::is_error)
    }

    /// The files whose unsaved text is playing.
    pub(super) fn playing(&self) -> impl Iterator<Item = &str> {
        self.open.iter().filter(|(_, it)| it.has_played).map(|(file, _)| file.as_str())
    }

    /// The files whose latest text is held back.
    pub(super) fn waiting(&self) -> impl Iterator<Item = &str> {
        self.open.iter().filter(|(_, it)| it.held.is_some()).map(|(file, _)| file.as_str())
    }

    fn held(&self, file: &str) -> Option<&Difference> {
        self.open.get(file)?.held.as_ref()
    }

    /// Where a line of the text that is playing is in the editor.
    pub(super) fn in_editor(&self, file: &str, line: u32) -> Place {
        let line = self.held(file).map_or(line, |it| shifted(line, &it.old, &it.new));
        Place { file: file.to_owned(), line }
    }

    /// Where a line of the editor's is in the text that is playing.
    pub(super) fn line_in_game(&self, Place { file, line }: &Place) -> u32 {
        self.held(file).map_or(*line, |it| shifted(*line, &it.new, &it.old))
    }

    /// Brings the director's project up to date. Returns whether it has changed.
    pub(super) fn apply<G: Any>(
        &mut self,
        director: &mut Director<G>,
        game: &mut G,
        check: &dyn Fn(&Project) -> Vec<Diagnostic>,
    ) -> bool {
        if self.open.is_empty() && self.released.is_empty() {
            return false;
        }
        let revision = director.project().revision();
        if !self.released.is_empty() {
            // What is wrong with the files on disk is among the project's diagnostics.
            let _ = director.apply(self.saved());
        }
        let look = |director: &Director<G>| {
            let place = director.location(inspect::focus(director));
            (director.project().revision(), place.map(|(file, line)| (file.to_owned(), line)))
        };
        // A save may have overwritten newer text, and play may have left a line that is being cut.
        if std::mem::take(&mut self.is_typed_in) || look(director) != self.seen {
            self.compare(director.project());
            // Files may need each other, as after a rename. Else a broken one holds up no other.
            let waiting = Vec::from_iter(self.waiting().map(String::from));
            if !waiting.is_empty()
                && !self.try_files(&waiting, director, game, check)
                && waiting.len() > 1
            {
                for file in waiting {
                    self.try_files(&[file], director, game, check);
                }
            }
            self.seen = look(director);
        }
        director.project().revision() != revision
    }

    /// What is on disk for the files that were released.
    fn saved(&mut self) -> Changes {
        let read = |changes: Changes, file: String| match std::fs::read(self.root.join(&file)) {
            Ok(bytes) => changes.write(&file, bytes),
            Err(_) => changes.remove(&file),
        };
        std::mem::take(&mut self.released).into_iter().fold(Changes::new(), read)
    }

    /// Marks each buffer as held that differs from the project's text.
    fn compare(&mut self, project: &Project) {
        for (file, buffer) in &mut self.open {
            let difference = Difference::of(&text_of(file, project), &buffer.text);
            buffer.typed.get_or_insert_with(|| difference.new.clone());
            buffer.held = Some(difference).filter(|it| !it.old.is_empty() || !it.new.is_empty());
        }
    }

    /// Plays the text of these files, unless any is half-typed. Returns whether it does.
    fn try_files<G: Any>(
        &mut self,
        files: &[String],
        director: &mut Director<G>,
        game: &mut G,
        check: &dyn Fn(&Project) -> Vec<Diagnostic>,
    ) -> bool {
        let write = |changes: Changes, file: &String| changes.write(file, &self.open[file].text);
        let mut edited = director.project().clone();
        if edited.apply(files.iter().fold(Changes::new(), write)).is_err() {
            return false;
        }
        let problems =
            |project: &Project| [project.diagnostics().to_vec(), check(project)].concat();
        let (old, new) = (problems(director.project()), problems(&edited));
        let unknown = unknown_variables(&edited, director, game);
        let is_half_typed = |file: &String| {
            let buffer = &self.open[file];
            buffer.has_new_problem(file, &old, &new) || buffer.is_unfinished(&unknown)
        };
        if files.iter().any(is_half_typed)
            || inspect::would_lose_place(director, inspect::focus(director), &edited)
        {
            return false;
        }
        director.replace_project(edited);
        for (_, buffer) in self.open.iter_mut().filter(|(file, _)| files.contains(file)) {
            buffer.held = None;
            buffer.has_played = true;
        }
        true
    }
}

impl Buffer {
    /// Whether the file has an error, or the line being typed has a warning that the file had not.
    fn has_new_problem(&self, file: &str, old: &[Diagnostic], new: &[Diagnostic]) -> bool {
        let is_typed = |line: u32| {
            self.typed.as_ref().is_some_and(|it| it.contains(&(line as usize).saturating_sub(1)))
        };
        let count = |all: &[Diagnostic], code| {
            all.iter().filter(|it| it.file == file && it.code == code).count()
        };
        new.iter().filter(|it| it.file == file).any(|it| {
            it.is_error() || is_typed(it.line) && count(new, it.code) > count(old, it.code)
        })
    }

    /// Whether the line being typed has an unfinished tag, or names one of the `unknown` variables.
    fn is_unfinished(&self, unknown: &[String]) -> bool {
        let Some(typed) = self.typed.as_ref().filter(|it| it.len() == 1) else { return false };
        let line = self.text.lines().nth(typed.start).unwrap_or_default().replace("\\[", "");
        let is_letter = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
        // An editor may close a bracket as soon as it is opened.
        line.matches('[').count() > line.matches(']').count()
            || line.contains("[]")
            || line.contains("=]")
            || line.split(|c| !is_letter(c)).any(|word| unknown.iter().any(|name| name == word))
    }
}

/// The variables that an edit names for the first time, and that have no value or default.
fn unknown_variables<G: Any>(
    edited: &Project,
    director: &mut Director<G>,
    game: &mut G,
) -> Vec<String> {
    let known = director.story().variable_names();
    let new =
        Vec::from_iter(edited.story().variable_names().difference(&known).map(|it| it.to_string()));
    if new.is_empty() {
        return new;
    }
    let mut defaults = Director::<()>::new(edited.clone());
    let is_unknown = |name: &String| {
        director.variables(game).get(name).is_none()
            && defaults.variables(&mut ()).get(name).is_none()
    };
    new.into_iter().filter(is_unknown).collect()
}
