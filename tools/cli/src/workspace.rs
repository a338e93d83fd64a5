//! The project that a command was given, and the files that it reads and writes beside it.

use std::path::{Path, PathBuf};

use cueline::tools::{self, Draft};
use cueline::{Diagnostic, Errors, Folded, Folder, Project};

use crate::exit::{Exit, note};
use crate::progress;

/// Where a project is, so that its diagnostics can name files as the user would.
#[derive(Debug, Clone)]
pub(crate) struct Root(PathBuf);

impl Root {
    /// The diagnostic with a path that opens from the working folder.
    pub(crate) fn locate(&self, diagnostic: &Diagnostic) -> Diagnostic {
        diagnostic.clone().map_files(|file| {
            // A problem with a pack itself has its whole path already.
            if file.is_empty() || self.0 == Path::new(".") || self.0 == Path::new(file) {
                file.to_owned()
            } else {
                self.0.join(file).to_string_lossy().into_owned()
            }
        })
    }

    /// Shows why the library refused. A problem that is in no file is with the command itself.
    pub(crate) fn refuse(&self, errors: &Errors) -> Exit {
        match errors.diagnostics() {
            [only] if only.file.is_empty() => Exit::usage(only),
            all => {
                self.show(all);
                Exit::Content
            }
        }
    }

    pub(crate) fn show<'a>(&self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        self.fold(diagnostics).into_iter().for_each(note);
    }

    /// One diagnostic for each cause, with paths that open from the working folder.
    pub(crate) fn fold<'a>(
        &self,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    ) -> Vec<Folded> {
        Folded::all(diagnostics.into_iter().map(|diagnostic| self.locate(diagnostic)))
    }
}

pub(crate) struct Workspace {
    pub(crate) root: Root,
    pub(crate) folder: Folder,
    /// Its diagnostics say whether it loaded.
    pub(crate) project: Project,
}

impl Workspace {
    pub(crate) fn read(path: &Path) -> Result<Self, Exit> {
        let mut folder = Folder::open(path).map_err(|error| Exit::usage(&error))?;
        let mut project = Project::default();
        if progress::during("reading", || project.apply(folder.scan())).is_ok()
            && project.story().scripts().next().is_none()
            && project.diagnostics().is_empty()
        {
            return Err(Exit::Usage(format!("{} holds no scripts", path.display())));
        }
        Ok(Self { root: Root(folder.root().to_owned()), folder, project })
    }

    /// Reads a project, shows its diagnostics, and refuses it if any is an error.
    pub(crate) fn load(path: &Path) -> Result<Self, Exit> {
        let workspace = Self::read(path)?;
        workspace.root.show(workspace.project.diagnostics());
        if workspace.project.diagnostics().iter().any(Diagnostic::is_error) {
            Err(Exit::Content)
        } else {
            Ok(workspace)
        }
    }

    /// Loads a project that the command writes into.
    pub(crate) fn load_to_change(path: &Path) -> Result<Self, Exit> {
        let workspace = Self::load(path)?;
        workspace.check_changeable()?;
        Ok(workspace)
    }

    pub(crate) fn check_changeable(&self) -> Result<(), Exit> {
        if self.folder.is_pack() {
            let pack = self.folder.root().display();
            return Err(Exit::Usage(format!("{pack} is a pack; name the folder that it is from")));
        }
        Ok(())
    }

    /// Refuses to put an output in the place of a writer's own file, as a slip in completing a name
    /// would. A file of no known kind may be replaced, and so may one that `is_earlier` output.
    pub(crate) fn check_output(
        &self,
        path: Option<&Path>,
        is_earlier: impl Fn(&Path) -> bool,
    ) -> Result<(), Exit> {
        let Some((path, real)) = path.and_then(|it| Some((it, it.canonicalize().ok()?))) else {
            return Ok(());
        };
        let is_real =
            |script| self.folder.root().join(script).canonicalize().is_ok_and(|it| it == real);
        let is_known = Folder::knows(&real.to_string_lossy())
            || ["cuepack", "testplan"].iter().any(|ending| has_ending(&real, ending));
        if is_known && !is_earlier(&real) || self.project.script_paths().any(is_real) {
            return Err(Exit::Usage(format!(
                "{} would be lost; give another name",
                path.display()
            )));
        }
        Ok(())
    }
}

/// The path by which a project in `root` knows a file that is there.
pub(crate) fn path_within(root: &Path, file: &Path) -> Option<String> {
    let inside = file.canonicalize().ok()?.strip_prefix(root.canonicalize().ok()?).ok()?.to_owned();
    Some(inside.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}

pub(crate) fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))
}

/// Refuses to replace any file in `folder` by a draft.
pub(crate) fn check_free(folder: &Path, drafts: &[Draft]) -> Result<(), Exit> {
    let taken = drafts.iter().map(|it| folder.join(&it.path)).find(|it| it.exists());
    taken.map_or(Ok(()), |taken| {
        Err(Exit::Usage(format!("{} is already there; --force replaces it", taken.display())))
    })
}

/// Reads a file that the user named.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, Exit> {
    std::fs::read(path)
        .map_err(|error| Exit::Usage(format!("{}: it cannot be read: {error}", path.display())))
}

/// Writes a file so that, whatever happens, it is either the old one or the new one, whole.
pub(crate) fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Exit> {
    tools::write_atomically(path, content.as_ref())
        .map_err(|error| Exit::Write(path.display().to_string(), error))
}

/// Writes a file, unless it no longer holds what was `read`. With `None`, no file is replaced.
pub(crate) fn write_over(
    path: &Path,
    read: Option<&[u8]>,
    content: impl Into<Vec<u8>>,
) -> Result<(), Exit> {
    tools::write_over(path, read, &content.into())
        .map_err(|error| Exit::Write(path.display().to_string(), error))
}

/// Writes what a tool has made, below `folder`.
pub(crate) fn write_in(folder: &Path, draft: &Draft) -> Result<(), Exit> {
    draft
        .write_in(folder)
        .map_err(|error| Exit::Write(folder.join(&draft.path).display().to_string(), error))
}
