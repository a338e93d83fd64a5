//! `cueline rename`.

use std::path::PathBuf;

use cueline::tools::ide::{Analysis, NameKind};
use cueline::{Changes, Folder, Project};

use crate::exit::{Exit, counted, note};
use crate::workspace::{self, Workspace};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A project's folder, or one script
    path: PathBuf,
    /// What is renamed
    kind: Kind,
    /// Its name now. A node's may be `script/node`
    old: String,
    /// Its new name
    new: String,
    /// List the files that would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Node,
    Variable,
    Speaker,
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let Workspace { root, folder, project } = Workspace::load_to_change(&options.path)?;
    let kind = match options.kind {
        Kind::Node => NameKind::Node,
        Kind::Variable => NameKind::Variable,
        Kind::Speaker => NameKind::Speaker,
    };
    let renaming =
        Analysis::new(&with_plans(&project, &folder)).rename(kind, &options.old, &options.new);
    let renaming = renaming.map_err(|refusal| root.refuse(&refusal.into()))?;
    // Half a rename is worse than none, so a file that is checked out elsewhere stops all of it.
    for path in renaming.files.iter().map(|file| folder.root().join(&file.draft.path)) {
        if path.metadata().is_ok_and(|it| it.permissions().readonly()) {
            return Err(Exit::Write(
                path.display().to_string(),
                std::io::Error::other("the file is read-only"),
            ));
        }
    }
    for file in &renaming.files {
        if !options.dry_run {
            workspace::write_in(folder.root(), &file.draft)?;
        }
        let change =
            if file.is_new { "new".to_owned() } else { counted(file.edits.len(), "change") };
        note(format_args!("{}: {change}", cueline::Printable(&file.draft.path)));
    }
    renaming.notes.iter().for_each(|it| note(format_args!("note: {}", cueline::Printable(it))));
    Ok(())
}

/// A project with the plans in its folder, which a game does not load. One that it has already stays.
pub(crate) fn with_plans(project: &Project, folder: &Folder) -> Project {
    let (mut project, mut changes) = (project.clone(), Changes::new());
    for path in if folder.is_whole() { folder.plans() } else { Vec::new() } {
        let name =
            workspace::path_within(folder.root(), &path).filter(|it| project.source(it).is_none());
        if let Some((name, bytes)) = name.zip(std::fs::read(&path).ok()) {
            changes = changes.write(&name, bytes);
        }
    }
    if !changes.is_empty() {
        let _ = project.apply(changes);
    }
    project
}
