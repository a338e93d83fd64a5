//! One open file: its document, its place on disk, and what the runtime makes of it.

mod compiler;
mod map;
mod snapshots;

use std::path::{Path, PathBuf};

pub(crate) use compiler::{Build, Problem};
use compiler::{Compiler, Input};
use cueline::talks::Database;
use cueline::{Errors, Project};
pub(crate) use map::{Face, Legend, Look, Row};
use snapshots::{Snapshots, Stale};

use crate::document::{Address, Command, Document, Gesture, Lookup, Refusal, Revision, Subject};
use crate::file::drafts::{Drafts, Orphan};
use crate::file::{self, DatabaseFile, SaveError, Version};

const UNTITLED: &str = "untitled.dialogue.ron";

enum Kind {
    /// A database, and its file once it has one.
    Database(Option<DatabaseFile>),
    /// Any other format, or a whole project.
    Map(PathBuf, Box<Legend>),
    /// A database that does not parse. It opens as soon as it does.
    Broken(DatabaseFile),
}

/// A version on disk that the document does not come from.
#[derive(Debug)]
pub(crate) struct Conflict {
    version: Version,
    /// `None` if the file is gone.
    pub(crate) theirs: Option<Result<Database, Errors>>,
}

pub(crate) struct Session {
    kind: Kind,
    document: Document,
    /// The revision that the file holds.
    saved: Option<Revision>,
    /// The revision that the compiler and the draft were last given, and the last that was built.
    sent: Option<Revision>,
    built: Option<Option<Revision>>,
    /// Counts every change to the database, for what is derived from it.
    generation: u64,
    /// Counts every change but those that only reword an entry, which move no card and no wire.
    shape_generation: u64,
    compiler: Option<Compiler>,
    snapshots: Snapshots,
    script: String,
    pub(crate) conflict: Option<Conflict>,
    pub(crate) problems: Vec<Problem>,
}

impl Session {
    fn new(kind: Kind, document: Document) -> Self {
        let compiler = match &kind {
            Kind::Database(Some(file)) => {
                Some(Compiler::start(file.path().into(), Input::Document))
            }
            Kind::Database(None) => Some(Compiler::start(UNTITLED.into(), Input::Document)),
            Kind::Map(path, _) => Some(Compiler::start(path.clone(), Input::Disk)),
            Kind::Broken(_) => None,
        };
        let (sent, built, generation, script, conflict, problems) = Default::default();
        let saved = Some(document.revision());
        Self {
            kind,
            document,
            saved,
            sent,
            built,
            generation,
            shape_generation: 0,
            compiler,
            snapshots: Snapshots::default(),
            script,
            conflict,
            problems,
        }
    }

    pub(crate) fn blank() -> Self {
        Self::new(Kind::Database(None), Document::blank())
    }

    /// A database that is saved nowhere yet.
    pub(crate) fn unsaved(database: Database) -> Self {
        Self { saved: None, ..Self::new(Kind::Database(None), Document::new(database)) }
    }

    /// Opens a file or a project, and changes nothing on disk. A database need not exist yet.
    pub(crate) fn open(path: &Path) -> Self {
        let path = file::resolve(path);
        if !file::is_database(&path) {
            return Self::new(Kind::Map(path, Box::default()), Document::default());
        }
        let mut file = DatabaseFile::new(path.clone());
        file.note_stamp();
        let read = Version::read(&path).map_err(|error| file::unreadable(&path, &error).into());
        match read.and_then(|version| Ok((version.parse(&path).transpose()?, version))) {
            Ok((None, _)) => Self::new(Kind::Database(Some(file)), Document::blank()),
            Ok((Some(database), version)) => {
                file.adopt(version, &database);
                Self::new(Kind::Database(Some(file)), Document::new(database))
            }
            Err::<_, Errors>(errors) => Self {
                problems: (errors.diagnostics().iter())
                    .map(|it| Problem { path: Some(path.clone()), ..it.clone().into() })
                    .collect(),
                ..Self::new(Kind::Broken(file), Document::default())
            },
        }
    }

    pub(crate) fn database(&self) -> &Database {
        self.document.database()
    }

    pub(crate) fn document(&self) -> &Document {
        &self.document
    }

    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    pub(crate) fn shape_generation(&self) -> u64 {
        self.shape_generation
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.kind {
            Kind::Database(file) => file.as_ref().map(DatabaseFile::path),
            Kind::Map(path, _) => Some(path),
            Kind::Broken(file) => Some(file.path()),
        }
    }

    pub(crate) fn name(&self) -> String {
        self.path().map_or(UNTITLED.into(), file::name)
    }

    pub(crate) fn is_editable(&self) -> bool {
        matches!(self.kind, Kind::Database(_))
    }

    /// What the cards stand for, if it is a map.
    pub(crate) fn legend(&self) -> Option<&Legend> {
        if let Kind::Map(_, legend) = &self.kind { Some(legend) } else { None }
    }

    /// The file and line at which an entry, or a step of its node, is saved.
    pub(crate) fn source_of(&self, at: Address, step: Option<usize>) -> Option<(PathBuf, u32)> {
        match &self.kind {
            Kind::Map(_, legend) => {
                let node = legend.node(at)?;
                let step = step.and_then(|step| node.steps.get(step));
                Some((legend.root.join(&node.file), step.map_or(*node.lines.start(), |it| it.line)))
            }
            Kind::Database(Some(file)) => Some((file.path().to_owned(), file.line_of(at)?)),
            _ => None,
        }
    }

    /// Whether it is a map of a ChatMapper export.
    pub(crate) fn is_export(&self) -> bool {
        let has_ending = |path: &Path| {
            let ending = path.extension().unwrap_or_default();
            ["json", "xml", "cmpkg"].iter().any(|it| ending.eq_ignore_ascii_case(it))
        };
        matches!(&self.kind, Kind::Map(path, legend) if has_ending(path) && legend.is_graph(path))
    }

    pub(crate) fn is_dirty(&self) -> bool {
        self.is_editable() && self.saved != Some(self.document.revision())
    }

    /// Whether the problems and the preview are those of the document as it is.
    pub(crate) fn is_built(&self) -> bool {
        match self.kind {
            Kind::Database(_) => self.built == Some(Some(self.document.revision())),
            Kind::Map(..) => self.built.is_some(),
            Kind::Broken(_) => true,
        }
    }

    /// The name to play an entry by. A root stands for its conversation.
    pub(crate) fn start_name(&self, at: Address) -> Option<String> {
        if let Kind::Map(_, legend) = &self.kind {
            return legend.start_name(at).map(String::from);
        }
        let (script, Address { conversation, entry }) = (&self.script, at);
        let root = self.database().conversation(conversation)?.entries.iter().find(|it| it.is_root);
        Some(match root {
            Some(root) if root.id == entry => format!("{script}/{conversation}"),
            _ => format!("{script}/{conversation}:{entry}"),
        })
    }

    /// The entry that a node of the story is.
    pub(crate) fn address(&self, script: &str, node: &str) -> Option<Address> {
        if let Kind::Map(_, legend) = &self.kind {
            return legend.card_named(script, node);
        }
        let (conversation, entry) = node.split_once(':').filter(|_| script == self.script)?;
        Some(Address::new(conversation.parse().ok()?, entry.parse().ok()?))
    }
}

/// Editing.
impl Session {
    pub(crate) fn apply(
        &mut self,
        command: Command,
        gesture: Option<Gesture>,
    ) -> Result<Subject, Refusal> {
        if !self.is_editable() {
            return Err(Refusal::ReadOnly);
        }
        let Some(entry) = command.reworded(self.database()) else {
            return self.changing().apply(command, gesture);
        };
        self.generation += 1;
        self.snapshots.note(Stale::Entry(entry));
        self.document.apply(command, gesture)
    }

    pub(crate) fn undo(&mut self) -> Option<Subject> {
        self.changing().undo()
    }

    pub(crate) fn redo(&mut self) -> Option<Subject> {
        self.changing().redo()
    }

    pub(crate) fn end_gesture(&mut self) {
        self.document.end_gesture();
    }

    fn changing(&mut self) -> &mut Document {
        self.generation += 1;
        self.shape_generation += 1;
        self.snapshots.note(Stale::All);
        &mut self.document
    }

    /// Hands an edited database to the compiler and the draft, and takes what has been built.
    pub(crate) fn update(&mut self, drafts: &Drafts) -> Option<Build> {
        let (compiler, revision) = (self.compiler.as_ref()?, self.document.revision());
        let mut build = compiler.poll();
        if let Kind::Database(file) = &self.kind
            && self.sent != Some(revision)
            // Swapping in a large story is a good part of a frame already.
            && build.is_none()
        {
            let snapshot = self.snapshots.take(self.document.database());
            if self.is_dirty() {
                drafts.keep(file.as_ref(), snapshot.clone());
            } else {
                drafts.discard();
            }
            compiler.compile(revision, snapshot);
            self.sent = Some(revision);
        }
        let fresh = build.as_mut()?;
        if let Some((_, script)) = &fresh.playable {
            self.script.clone_from(script);
        }
        if let (Some((database, fresh)), Kind::Map(_, legend)) = (fresh.map.take(), &mut self.kind)
        {
            **legend = fresh;
            *self.changing() = Document::new(database);
        }
        let Some(problems) = &mut fresh.problems else { return build };
        self.problems = std::mem::take(problems);
        self.built = Some(fresh.revision);
        if let Kind::Map(_, legend) = &self.kind {
            for Problem { diagnostic, places, .. } in &mut self.problems {
                let lines = compiler::lines(diagnostic);
                *places =
                    lines.filter_map(|(file, line)| legend.place_of_line(file, line)).collect();
            }
        }
        build
    }

    pub(crate) fn free(&self, project: Project) {
        if let Some(compiler) = &self.compiler {
            compiler.free(project);
        }
    }
}

/// The file.
impl Session {
    pub(crate) fn file_mut(&mut self) -> Option<&mut DatabaseFile> {
        if let Kind::Database(file) = &mut self.kind { file.as_mut() } else { None }
    }

    /// Saves to its own file, or to another that becomes its own if that succeeds.
    pub(crate) fn save(&mut self, other: &mut Option<DatabaseFile>) -> Result<(), SaveError> {
        let Kind::Database(own) = &mut self.kind else { return Ok(()) };
        let Some(file) = other.as_mut().or(own.as_mut()) else { return Ok(()) };
        file.save(self.document.database())?;
        if let Some(file) = other.take() {
            self.compiler = Some(Compiler::start(file.path().into(), Input::Document));
            *own = Some(file);
        }
        self.mark_saved();
        Ok(())
    }

    fn mark_saved(&mut self) {
        self.end_gesture();
        (self.saved, self.sent, self.conflict) = (Some(self.document.revision()), None, None);
    }

    /// Looks at the file. A change made outside is taken in if that loses nothing, and is a
    /// conflict otherwise. Returns whether the document was replaced.
    pub(crate) fn follow_file(&mut self) -> bool {
        let is_dirty = self.is_dirty();
        match &mut self.kind {
            Kind::Broken(file) => {
                if file.poll().is_some_and(|version| version.exists()) {
                    let (generation, shape_generation) =
                        (self.generation + 1, self.shape_generation + 1);
                    *self = Self { generation, shape_generation, ..Self::open(file.path()) };
                }
                self.is_editable()
            }
            Kind::Database(Some(file)) => {
                let Some(version) = file.poll() else { return false };
                let is_other = version != *file.known();
                self.conflict =
                    is_other.then(|| Conflict { theirs: version.parse(file.path()), version });
                !is_dirty && self.take_theirs()
            }
            _ => false,
        }
    }

    /// Settles a conflict for the file, as an edit that can be undone.
    pub(crate) fn take_theirs(&mut self) -> bool {
        let parsed = self.conflict.take_if(|it| matches!(it.theirs, Some(Ok(_))));
        let Some(Conflict { version, theirs: Some(Ok(database)) }) = parsed else { return false };
        if let Some(file) = self.file_mut() {
            file.adopt(version, &database);
        }
        let _ = self.apply(Command::Replace(Box::new(database)), None);
        self.mark_saved();
        true
    }

    /// Leaves a conflict for the next save to ask about.
    pub(crate) fn keep_mine(&mut self) {
        (self.conflict, self.saved, self.sent) = (None, None, None);
    }

    /// Takes up a draft, as an edit that can be undone.
    pub(crate) fn recover(&mut self, orphan: &Orphan) {
        let _ = self.apply(Command::Replace(Box::new(orphan.database.clone())), None);
        self.sent = None;
        // If the file has changed since, the draft has not seen that version, so saving must ask.
        if let Some(file) = self.file_mut().filter(|file| file.known().hash() != orphan.base) {
            file.overrule(Version::default());
        }
    }
}
