//! `cueline pack`.

use std::collections::HashSet;
use std::path::PathBuf;

use cueline::{Diagnostic, Folder, Printable, Project, Severity};

use crate::exit::{Exit, counted, note};
use crate::workspace::{Workspace, has_ending, write_atomically};
use crate::{check, progress};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A project's folder, or one script
    path: PathBuf,
    /// The file to write [default: PATH.cuepack, which a game loads where PATH is missing]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write nothing, and fail, on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let Workspace { root, project, folder } = Workspace::read(&options.path)?;
    if folder.is_pack() {
        return Err(Exit::Usage(format!("{} is a pack already", folder.root().display())));
    }
    let out = options.out.clone().unwrap_or_else(|| {
        let path = if folder.is_whole() { folder.root() } else { &options.path };
        // `.` and `..` have no name to add an ending to.
        let named = path.canonicalize().ok().filter(|_| path.file_name().is_none());
        Folder::pack_path(named.as_deref().unwrap_or(path))
    });
    if Folder::pack_path(&out) != out {
        return Err(Exit::Usage("a pack is known by its name, which must end in .cuepack".into()));
    }
    let found = progress::during("checking", || check::problems(&project, false));
    root.show(&found);
    let least = if options.deny_warnings { Severity::Warning } else { Severity::Error };
    if found.iter().any(|problem: &Diagnostic| problem.severity >= least) {
        return Err(Exit::Content);
    }
    let pack =
        progress::during("packing", || project.to_pack()).map_err(|errors| root.refuse(&errors))?;
    progress::during("writing", || write_atomically(&out, &pack))?;
    let (files, size) = (counted(project.paths().count(), "file"), pack.len().div_ceil(1024));
    note(format_args!("packed {files} as {} ({size} KiB)", out.display()));
    let others = Vec::from_iter(others(&project));
    if !others.is_empty() {
        note(format_args!(
            "among them, in case the game reads them: {}",
            Printable(&others.join(", "))
        ));
    }
    Ok(())
}

/// The data files that may have strayed into the folder, such as a save or a studio's sheet.
fn others(project: &Project) -> impl Iterator<Item = &str> {
    const DATA: [&str; 6] = ["json", "yaml", "yml", "xml", "csv", "tsv"];
    let scripts = HashSet::<_>::from_iter(project.script_paths());
    let data = project.paths().filter(|path| DATA.iter().any(|it| has_ending(path.as_ref(), it)));
    data.filter(move |path| !scripts.contains(path) && !path.starts_with("locales/"))
}
