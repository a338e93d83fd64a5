//! Compiles the open file with its project, on a thread of its own so that no frame waits for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use cueline::talks::{Database, Place, Written};
use cueline::{Changes, Code, Diagnostic, Folder, Manifest, Project, Severity};
use cueline_hotreload::Watcher;
use cueline_presenters::{Theme, check};

use super::map::{self, Legend};
use crate::document::Revision;
use crate::file;

/// How often the thread asks whether a file has been saved.
const GLANCE: Duration = Duration::from_millis(50);

#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub(crate) diagnostic: Diagnostic,
    /// The records that it is about. One cause may be in many.
    pub(crate) places: Vec<Place>,
    /// The file that its line is in, unless that is a line of unsaved work.
    pub(crate) path: Option<PathBuf>,
}

impl Problem {
    /// The record that it is reported at.
    pub(crate) fn place(&self) -> Option<Place> {
        self.places.first().copied()
    }
}

/// The file and line of a diagnostic, and then of each place that is related to it.
pub(super) fn lines(diagnostic: &Diagnostic) -> impl Iterator<Item = (&str, u32)> {
    let related =
        diagnostic.related().iter().map(|it| (it.location.file.as_str(), it.location.line));
    [(diagnostic.file.as_str(), diagnostic.line)].into_iter().chain(related)
}

impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, places: Vec::new(), path: None }
    }
}

/// What came of one compilation. Its problems take longer to find, and follow in a second `Build`.
#[derive(Default)]
pub(crate) struct Build {
    pub(crate) revision: Option<Revision>,
    /// A project without errors that holds the file, and the id of its script there.
    pub(crate) playable: Option<(Project, String)>,
    pub(crate) problems: Option<Vec<Problem>>,
    pub(crate) map: Option<(Database, Legend)>,
    /// The project around the file, if any of its files has changed on disk.
    pub(crate) surroundings: Option<Surroundings>,
}

pub(crate) struct Surroundings {
    pub(crate) project: Project,
    pub(crate) scripts: Vec<PathBuf>,
}

enum Order {
    Compile(Revision, Arc<Database>),
    /// Freeing a large story takes as long as a frame.
    Free(Box<Project>),
}

pub(crate) struct Compiler {
    orders: Sender<Order>,
    builds: Receiver<Build>,
}

/// Where the text of the file comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Input {
    Document,
    Disk,
}

impl Compiler {
    pub(super) fn start(path: PathBuf, input: Input) -> Self {
        let ((orders, received), (sender, builds)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || Worker::new(&path, input).run(&received, &sender));
        Self { orders, builds }
    }

    pub(super) fn compile(&self, revision: Revision, database: Arc<Database>) {
        let _ = self.orders.send(Order::Compile(revision, database));
    }

    pub(crate) fn free(&self, project: Project) {
        let _ = self.orders.send(Order::Free(Box::new(project)));
    }

    pub(super) fn poll(&self) -> Option<Build> {
        self.builds.try_recv().ok()
    }
}

/// A project, and the changes that it has yet to take in.
#[derive(Default)]
struct Tracked {
    project: Project,
    pending: Changes,
    watcher: Option<Watcher>,
    /// Why it cannot be read or watched.
    failure: Option<Diagnostic>,
    root: PathBuf,
    /// The open file in it, unless a whole project is open.
    name: Option<String>,
}

impl Tracked {
    fn watching(path: &Path, name: Option<String>) -> Self {
        let mut tracked = Self { name, ..Self::default() };
        let watcher = Folder::open(path).and_then(|mut folder| {
            (tracked.pending, tracked.root) = (folder.scan(), folder.root().to_owned());
            Watcher::new(folder)
        });
        match watcher {
            Ok(watcher) => tracked.watcher = Some(watcher),
            Err(failure) => tracked.failure = Some(failure),
        }
        tracked
    }

    /// Returns whether anything has been saved.
    fn poll(&mut self) -> bool {
        let saved = self.watcher.as_ref().and_then(Watcher::poll);
        saved.map(|saved| self.pending = std::mem::take(&mut self.pending).and(saved)).is_some()
    }

    /// Takes in the changes, and returns the id of the open script if that can be played.
    fn update(&mut self, written: Option<&Written>) -> Option<String> {
        let mut changes = std::mem::take(&mut self.pending);
        if let (Some(name), Some(written)) = (&self.name, written) {
            changes = changes.write(name, written.text());
        }
        self.project.apply(changes).ok()?;
        let mut scripts = self.project.script_paths().zip(self.project.story().scripts());
        let script = scripts.find(|(path, _)| self.name.as_ref().is_none_or(|name| name == path));
        script.map(|(_, id)| id.to_owned())
    }

    /// What `cueline check` finds, but for damaged media, and the conditions that fail when they run.
    /// The preview tells of a theme that does not load.
    fn check(&self) -> Vec<Diagnostic> {
        let theme = Theme::of(&self.project).map(|(theme, _)| theme).ok();
        let labels = Vec::from_iter(theme.iter().flat_map(Theme::labels));
        let mut found = cueline::tools::check(&self.project, &labels);
        if !found.iter().any(Diagnostic::is_error) {
            found.extend(cueline::tools::failing_conditions(&self.project, &found));
            found.extend(theme.iter().flat_map(|theme| check::references(&self.project, theme)));
            self.project.manifest().sift(&mut found);
        }
        found
    }

    fn problem(&self, diagnostic: Diagnostic) -> Problem {
        let path = (!diagnostic.file.is_empty()).then(|| self.root.join(&diagnostic.file));
        Problem { path, ..diagnostic.into() }
    }

    fn is_own(&self, diagnostic: &Diagnostic) -> bool {
        self.name.as_ref() == Some(&diagnostic.file)
    }
}

struct Worker {
    input: Input,
    /// The project of the nearest manifest above the file.
    whole: Option<Tracked>,
    /// The file by itself, for when that project lacks it or has errors.
    alone: Tracked,
    document: Option<(Revision, Written)>,
    /// Whether the whole project has been mapped. That map then stays while the project has errors.
    has_mapped_whole: bool,
}

impl Worker {
    fn new(path: &Path, input: Input) -> Self {
        let name = file::name(path);
        let is_project = path.is_dir() || name == Manifest::FILE || name.ends_with(".yarnproject");
        let root =
            path.ancestors().skip(1).find(|it| !is_project && it.join(Manifest::FILE).is_file());
        let whole = root.map(|root| {
            let relative = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
            Tracked::watching(root, Some(relative.replace('\\', "/")))
        });
        let alone = match input {
            Input::Document => Tracked { name: Some(name), ..Tracked::default() },
            Input::Disk => Tracked::watching(path, Some(name).filter(|_| !is_project)),
        };
        Self { input, whole, alone, document: None, has_mapped_whole: false }
    }

    fn run(mut self, orders: &Receiver<Order>, builds: &Sender<Build>) {
        let mut is_disk_new = true;
        loop {
            let first = match orders.recv_timeout(GLANCE) {
                Err(RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
            let edits =
                first.into_iter().chain(orders.try_iter()).filter_map(|order| match order {
                    Order::Compile(revision, database) => Some((revision, database)),
                    Order::Free(project) => {
                        drop(project);
                        None
                    }
                });
            let edit = edits.last().map(|(revision, database)| (revision, database.write()));
            let is_edited = edit.is_some();
            self.document = edit.or(self.document.take());
            is_disk_new |= self.whole.as_mut().is_some_and(Tracked::poll) | self.alone.poll();
            let has_text = self.document.is_some() || self.input == Input::Disk;
            if has_text && (is_edited || is_disk_new) {
                self.build(std::mem::take(&mut is_disk_new), builds);
            }
        }
    }

    fn build(&mut self, is_disk_new: bool, builds: &Sender<Build>) {
        let written = self.document.as_ref().map(|(_, written)| written);
        let in_whole = self.whole.as_mut().and_then(|whole| whole.update(written));
        self.has_mapped_whole |= in_whole.is_some() && self.input == Input::Disk;
        let (used, script) = match (&self.whole, in_whole) {
            (Some(whole), Some(script)) => (whole, Some(script)),
            (Some(whole), None) if self.has_mapped_whole => (whole, None),
            _ => {
                let script = self.alone.update(written);
                (&self.alone, script)
            }
        };
        let around = self.whole.as_ref().unwrap_or(&self.alone);
        let surroundings = || Surroundings {
            project: around.project.clone(),
            scripts: around.project.script_paths().map(|it| around.root.join(it)).collect(),
        };
        let map =
            |script: &str| map::of(&used.project, &used.root, used.name.as_ref().map(|_| script));
        let revision = self.document.as_ref().map(|(revision, _)| *revision);
        let _ = builds.send(Build {
            revision,
            problems: None,
            map: script.as_deref().filter(|_| self.input == Input::Disk).map(map),
            playable: script.map(|script| (used.project.clone(), script)),
            surroundings: is_disk_new.then(surroundings),
        });
        let problems = Some(self.problems(used));
        let _ = builds.send(Build { revision, problems, ..Build::default() });
    }

    /// All of a map's problems. A database has its own, and the errors that would keep a game from loading it.
    fn problems(&self, used: &Tracked) -> Vec<Problem> {
        let written = self.document.as_ref().map(|(_, written)| written);
        let own = |diagnostic: Diagnostic| match written {
            None => Some(used.problem(diagnostic)),
            Some(written) => {
                let here =
                    lines(&diagnostic).filter(|(file, _)| used.name.as_deref() == Some(file));
                let places = Vec::from_iter(here.filter_map(|(_, line)| written.place(line)));
                (used.is_own(&diagnostic) || !places.is_empty()).then_some(Problem {
                    diagnostic,
                    places,
                    path: None,
                })
            }
        };
        let mut problems = Vec::from_iter(used.check().into_iter().filter_map(own));
        let mut others = Vec::from_iter(self.alone.failure.clone());
        if let Some(whole) = &self.whole {
            let found = whole.project.diagnostics();
            if !std::ptr::eq(used, whole) {
                let errors = found.iter().filter(|it| it.is_error() && !whole.is_own(it));
                problems.extend(errors.map(|it| whole.problem(it.clone())));
            }
            others.extend(whole.failure.clone());
            if !std::ptr::eq(used, whole) && !found.iter().any(Diagnostic::is_error) {
                let message = "its `scripts` do not list this file, so a game will not load it";
                others.push(Diagnostic::new(
                    Severity::Note,
                    Code::Missing,
                    Manifest::FILE,
                    message,
                ));
            }
        }
        problems.extend(others.into_iter().map(Problem::from));
        problems
    }
}
