//! `cueline graph`.

use std::io::Write;
use std::path::PathBuf;

use cueline::tools::{self, MapFormat};

use crate::exit::Exit;
use crate::workspace::{Workspace, write_atomically};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A project's folder, or one script
    path: PathBuf,
    /// The language to write
    #[arg(long, value_enum, default_value = "dot")]
    format: Format,
    /// Write to this file [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Dot,
    Mermaid,
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let format = match options.format {
        Format::Dot => MapFormat::Dot,
        Format::Mermaid => MapFormat::Mermaid,
    };
    let workspace = Workspace::load(&options.path)?;
    workspace.check_output(options.out.as_deref(), |_| false)?;
    let map = crate::progress::during("mapping", || tools::map(&workspace.project, format));
    match &options.out {
        Some(path) => write_atomically(path, map),
        None => Ok(std::io::stdout().write_all(map.as_bytes())?),
    }
}
