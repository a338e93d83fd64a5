//! What a text editor asks of a project. Each query reads the files as they are now, errors and all,
//! and nothing is kept between two queries.
//!
//! A cursor is a file's path and a byte of its [`Source`].

mod callables;
mod complete;
mod complete_toml;
mod highlights;
mod hover;
mod mentions;
mod navigate;
mod outline;
mod rename;
mod staging;
mod toml_items;
mod words;

pub use callables::CallHelp;
pub use complete::{Completion, Completions};
pub use highlights::Highlight;
pub use hover::Hover;
pub use mentions::Role;
pub use outline::Definition;
pub use rename::{NameKind, Renaming, Rewrite};
pub use words::Prose;

use crate::base::diagnostic::Diagnostic;
use crate::base::path;
use crate::base::source::Source;
use crate::formats::Format;
use crate::formats::editing::Editing;
use crate::project::{Manifest, Project, migrations};
use crate::story::locale::table;
use crate::story::{Position, Story};

/// The queries.
#[derive(Debug, Clone, Copy)]
pub struct Analysis<'a> {
    project: &'a Project,
    story: &'a Story,
    manifest: &'a Manifest,
}

/// What a name stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each is named after a thing of the language")]
pub enum Kind {
    Speaker,
    Face,
    Node,
    Variable,
    Enum,
    Function,
    Command,
    Tag,
    /// A hint of a line, or a key of a command or of a TOML file.
    Key,
    /// One of the few values that something can have.
    Value,
    Keyword,
}

/// What only the presenters know.
#[derive(Debug)]
pub struct Presentation {
    /// The names that a line's `view` can have.
    pub views: &'static [&'static str],
    /// The effects that they animate without a theme.
    pub effects: &'static [&'static str],
    /// Reads a theme, and gives its problems.
    pub check_theme: fn(&[u8]) -> Vec<Diagnostic>,
}

/// What a file is to its project.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// A script, which may be too broken to read.
    Script,
    /// It has a script's ending, but the project does not list it.
    UnlistedScript,
    /// `cueline.toml`.
    Manifest,
    /// The manifest's theme, or another TOML file in the same folder or in `themes`.
    Theme,
    /// A table of translations.
    Table,
    /// A `.testplan`.
    Plan,
    /// A `.rhai` file.
    Plugin,
    /// Anything else.
    Other,
}

/// Whether a file that no manifest lists would be taken for a script.
pub fn is_script(file: &str, bytes: &[u8]) -> bool {
    Format::of(file).is_some_and(|format| format.recognises(file, bytes))
}

impl<'a> Analysis<'a> {
    /// The queries of a project.
    pub fn new(project: &'a Project) -> Self {
        Self { project, story: project.latest_story(), manifest: project.latest_manifest() }
    }

    /// What a file is to the project.
    pub fn kind_of(self, file: &str) -> FileKind {
        let folder = |file| path::join(file, ".").filter(|folder| !folder.is_empty());
        let is_theme = || {
            let beside =
                |theme| theme == file || folder(theme).is_some_and(|it| path::is_below(file, &it));
            self.manifest.theme().is_some_and(beside) || path::is_below(file, "themes")
        };
        match () {
            () if file.eq_ignore_ascii_case(Manifest::FILE) => FileKind::Manifest,
            () if self.project.is_script(file) => FileKind::Script,
            () if Self::editing(file).is_some() => FileKind::UnlistedScript,
            () if table::has_ending(file) => FileKind::Table,
            () if path::ends_with(file, ".testplan") => FileKind::Plan,
            () if path::ends_with(file, ".rhai") => FileKind::Plugin,
            () if path::ends_with(file, ".toml") && file != migrations::FILE && is_theme() => {
                FileKind::Theme
            }
            () => FileKind::Other,
        }
    }

    /// Does now what the first completion would otherwise wait for.
    pub fn prepare(self) {
        self.story.units.iter().for_each(|unit| _ = unit.vocabulary());
    }

    fn source(self, file: &str) -> Option<Source> {
        self.project.source(file)?.ok()
    }

    /// The index of a script's unit.
    fn unit(self, file: &str) -> Option<u32> {
        let units = self.story.script_units();
        units.iter().position(|unit| unit.source.path() == file).map(|index| index as u32)
    }

    fn editing(file: &str) -> Option<&'static Editing> {
        Format::of(file)?.editing.as_ref()
    }

    /// The name by which writers know a node.
    fn node_name(self, node: Position) -> &'a str {
        let head = &self.story.node_op(node).head;
        head.group.as_ref().or(head.title.as_ref()).unwrap_or(&head.id.name)
    }
}
