//! `cueline pack`.

use std::path::PathBuf;

use cueline::{Diagnostic, Folder, Severity};

use crate::check;
use crate::exit::{Exit, counted, note};
use crate::workspace::{Workspace, write_atomically};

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
    let found = check::problems(&project, false);
    root.show(&found);
    let least = if options.deny_warnings { Severity::Warning } else { Severity::Error };
    if found.iter().any(|problem: &Diagnostic| problem.severity >= least) {
        return Err(Exit::Content);
    }
    let pack = project.to_pack().map_err(|errors| root.refuse(&errors))?;
    let out = options.out.clone().unwrap_or_else(|| {
        // `.` and `..` have no name to add an ending to.
        let has_name = options.path.file_name().is_some();
        let path = options.path.canonicalize().ok().filter(|_| !has_name);
        Folder::pack_path(path.as_ref().unwrap_or(&options.path))
    });
    write_atomically(&out, &pack)?;
    let (files, size) = (counted(project.paths().count(), "file"), pack.len().div_ceil(1024));
    note(format_args!("packed {files} as {} ({size} KiB)", out.display()));
    Ok(())
}
