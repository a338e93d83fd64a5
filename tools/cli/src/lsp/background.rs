//! The checks that need a whole project. Each runs on a thread of its own, on a copy, so typing never
//! waits for one. What it finds is dropped if the project has changed meanwhile.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use cueline::tools::ide::{Analysis, FileKind};
use cueline::tools::{Exploring, explore};
use cueline::{Code, Diagnostic, Plan, Project, Severity};
use cueline_presenters::{Theme, check};

use super::Server;
use super::spelling::{self, Dictionaries};

/// The most bytes that exploring takes while a writer works.
const EXPLORING_MEMORY: usize = 128 << 20;
/// As much as the main thread has on most systems, where the same checks run for `cueline check`.
const STACK: usize = 8 << 20;

/// One kind of work on a whole project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pass {
    /// What `cueline check` adds to the problems of loading.
    Check,
    /// The open files that `cueline check` does not read: plans, other themes and unlisted scripts.
    OpenFiles,
    Spelling,
    /// What `cueline check --fit` adds.
    Fit,
    /// What `cueline explore` finds.
    Explore,
}

impl Pass {
    const ALL: [Self; 5] = [Self::Check, Self::OpenFiles, Self::Spelling, Self::Fit, Self::Explore];

    /// What an editor shows as the origin of its problems.
    pub(super) fn source(self) -> &'static str {
        match self {
            Self::Check | Self::OpenFiles => "cueline",
            Self::Spelling => "cueline spelling",
            Self::Fit => "cueline fit",
            Self::Explore => "cueline explore",
        }
    }

    /// For how long nothing must have been typed before it starts.
    fn delay(self) -> Duration {
        Duration::from_millis(match self {
            Self::Check | Self::OpenFiles => 0,
            Self::Spelling => 300,
            Self::Fit | Self::Explore => 700,
        })
    }

    /// Whether it can take many seconds. Only one such runs at a time.
    fn is_long(self) -> bool {
        matches!(self, Self::Fit | Self::Explore)
    }
}

/// Which passes of one project are to run, and which do.
#[derive(Default)]
pub(super) struct Passes {
    due: Vec<(Pass, Instant)>,
    running: Vec<Pass>,
    /// Set, and replaced, when the project changes.
    is_outdated: Arc<AtomicBool>,
}

impl Passes {
    pub(super) fn project_changed(&mut self) {
        std::mem::take(&mut self.is_outdated).store(true, Relaxed);
        Pass::ALL.into_iter().for_each(|pass| self.ask_for(pass));
    }

    /// A file was opened or closed.
    pub(super) fn file_opened(&mut self) {
        [Pass::OpenFiles, Pass::Spelling].into_iter().for_each(|pass| self.ask_for(pass));
    }

    pub(super) fn ask_for(&mut self, pass: Pass) {
        self.due.retain(|(other, _)| *other != pass);
        self.due.push((pass, Instant::now() + pass.delay()));
    }

    fn start_next(&mut self) -> Option<Pass> {
        let is_free = |pass: Pass| {
            self.running.iter().all(|it| *it != pass && !(it.is_long() && pass.is_long()))
        };
        let next =
            self.due.iter().position(|(pass, at)| *at <= Instant::now() && is_free(*pass))?;
        Some(*self.running.push_mut(self.due.remove(next).0))
    }
}

impl Drop for Passes {
    fn drop(&mut self) {
        self.is_outdated.store(true, Relaxed);
    }
}

/// All that a pass works from.
struct Job {
    pass: Pass,
    /// The project's own [path](super::project::OpenProject::path).
    path: PathBuf,
    root: PathBuf,
    project: Project,
    open_files: Vec<String>,
    dictionaries: Dictionaries,
    is_outdated: Arc<AtomicBool>,
}

/// What a pass has found.
pub(super) struct Finished {
    pass: Pass,
    path: PathBuf,
    is_outdated: Arc<AtomicBool>,
    /// `None` if it could tell nothing, so that what it found before stays.
    found: Option<Vec<Diagnostic>>,
}

impl Server {
    pub(super) fn start_passes(&mut self) {
        for open in &mut self.workspace.projects {
            while let Some(pass) = open.passes.start_next() {
                let job = Job {
                    pass,
                    path: open.path.clone(),
                    root: open.folder.root().to_owned(),
                    project: open.project.clone(),
                    open_files: open.buffers.keys().cloned().collect(),
                    dictionaries: self.dictionaries.clone(),
                    is_outdated: open.passes.is_outdated.clone(),
                };
                let finished = self.finished.clone();
                let work = move || {
                    let found = catch_unwind(AssertUnwindSafe(|| job.run())).ok().flatten();
                    let _ = finished.send(Finished {
                        pass,
                        path: job.path,
                        is_outdated: job.is_outdated,
                        found,
                    });
                };
                if std::thread::Builder::new().stack_size(STACK).spawn(work).is_err() {
                    open.passes.running.retain(|it| *it != pass);
                }
            }
        }
    }

    pub(super) fn take_findings(&mut self, Finished { pass, path, is_outdated, found }: Finished) {
        self.dictionaries.take_complaints().into_iter().for_each(|it| self.client.log(it));
        let Some(open) = self.workspace.projects.iter_mut().find(|it| it.path == path) else {
            return;
        };
        open.passes.running.retain(|it| *it != pass);
        open.catch_up();
        if let Some(found) = found.filter(|_| !is_outdated.load(Relaxed)) {
            open.take_problems(pass, &found);
        }
    }
}

impl Job {
    fn run(&self) -> Option<Vec<Diagnostic>> {
        let project = &self.project;
        let go_on = || {
            if self.is_outdated.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let mut found = match self.pass {
            Pass::Check => {
                Analysis::new(project).prepare();
                let (mut found, known) = (
                    crate::check::problems(project, false),
                    HashSet::<&Diagnostic>::from_iter(project.diagnostics()),
                );
                found.retain(|problem| !known.contains(problem));
                return Some(found);
            }
            Pass::OpenFiles => {
                self.open_files.iter().flat_map(|file| check_open_file(project, file)).collect()
            }
            Pass::Spelling => {
                spelling::check(project, &self.root, &self.open_files, &self.dictionaries)
            }
            _ if project.diagnostics().iter().any(Diagnostic::is_error) => return None,
            Pass::Fit => {
                let mut found = check::fit_until(project, &Theme::of(project).ok()?.0, go_on);
                // With a theme, `check` has found the missing glyphs.
                let has_theme = project.manifest().theme().is_some();
                found.retain(|problem| !has_theme || problem.code != Code::MissingGlyph);
                found.iter().filter_map(at_script_line).chain(found.iter().cloned()).collect()
            }
            Pass::Explore => {
                let mut options = Exploring::default();
                options.memory = EXPLORING_MEMORY;
                let findings = explore(project, &options, |_| go_on()).ok()?.findings;
                findings.into_iter().map(|finding| finding.diagnostic).collect()
            }
        };
        project.manifest().sift(&mut found);
        Some(found)
    }
}

/// The same problem at the line that a table's row translates, since that is where the writer is.
fn at_script_line(problem: &Diagnostic) -> Option<Diagnostic> {
    let at = &problem.related().first()?.location;
    let copy = Diagnostic::new(problem.severity, problem.code, "", &problem.message).at(at);
    Some(copy.with_related(problem.location(), "the translation"))
}

fn check_open_file(project: &Project, file: &str) -> Vec<Diagnostic> {
    let Some(Ok(source)) = project.source(file) else { return Vec::new() };
    let mut found = match Analysis::new(project).kind_of(file) {
        FileKind::Plan => {
            Vec::from_iter(Plan::parse(file, source.text().as_bytes()).err().into_iter().flatten())
        }
        FileKind::Theme => {
            let problems = |theme: Result<(Theme, _), cueline::Errors>| {
                theme.map_or_else(Vec::from_iter, |(_, warnings)| warnings)
            };
            // The manifest's theme, and those that it extends, are the project's own.
            let (known, mut own) =
                (problems(Theme::of(project)), problems(Theme::at(project, file)));
            own.retain(|problem| !known.contains(problem));
            own
        }
        FileKind::UnlistedScript => {
            let unlisted = source.diagnostic(
                Severity::Note,
                Code::Missing,
                0..0,
                "this script is no part of the project, so it is not checked",
            );
            vec![unlisted.with_help("add it to `scripts` in cueline.toml")]
        }
        _ => Vec::new(),
    };
    found.retain(|problem| problem.file == file);
    found
}
