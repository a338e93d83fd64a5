//! `cueline convert`.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use cueline::tools::{self, Draft, ScriptFormat};
use cueline::{Printable, Severity};

use crate::exit::{Exit, counted, note};
use crate::progress;
use crate::workspace::{Workspace, check_free, path_within, write_in};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A project's folder, or one script
    path: PathBuf,
    /// The format to write
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Format,
    /// Write a file for each script in this folder [default: one script, to standard output]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace files that are already in that folder
    #[arg(long, requires = "out")]
    force: bool,
    /// Write nothing, and fail, if anything would be lost
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "dlg")]
    Compact,
    Json,
    #[value(alias = "yml")]
    Yaml,
    Toml,
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let Workspace { root, project, folder: source } = Workspace::load(&options.path)?;
    let format = match options.to {
        Format::Compact => ScriptFormat::Compact,
        Format::Json => ScriptFormat::Json,
        Format::Yaml => ScriptFormat::Yaml,
        Format::Toml => ScriptFormat::Toml,
    };
    let converted = progress::during("converting", || tools::convert(&project, format))
        .map_err(|errors| root.refuse(&errors))?;
    root.show(&converted.losses);
    if options.deny_warnings && !converted.is_lossless() {
        return Err(Exit::Content);
    }
    let (drafts, scripts) = (&converted.drafts, counted(converted.drafts.len(), "script"));
    match (&options.out, &drafts[..]) {
        (None, [only]) if std::io::stdout().is_terminal() => {
            let (text, mut out) = (String::from_utf8_lossy(&only.bytes), std::io::stdout().lock());
            text.lines().try_for_each(|line| writeln!(out, "{}", Printable(line)))?;
        }
        (None, [only]) => std::io::stdout().write_all(&only.bytes)?,
        (None, _) => return Err(Exit::Usage(format!("the project has {scripts}; give --out DIR"))),
        (Some(folder), _) => {
            if !options.force {
                check_free(folder, drafts)?;
                // The project's own file of patches is only added to.
                if folder.canonicalize().ok() != source.root().canonicalize().ok() {
                    check_free(folder, converted.record.as_slice())?;
                }
            }
            let all = Vec::from_iter(drafts.iter().chain(&converted.record));
            progress::each("writing", &all, |draft| {
                let (path, draft) = (folder.join(&draft.path), Draft::clone(draft));
                // `--force` is no leave to lose an edit to a file that was converted.
                let own = path_within(source.root(), &path);
                let there = || std::fs::read(&path).ok().filter(|_| options.force);
                let draft = own
                    .and_then(|own| draft.clone().replacing_file_of(&project, &own))
                    .unwrap_or_else(|| draft.replacing(there().as_deref()));
                write_in(folder, &draft)
            })?;
        }
    }
    match (&converted.record, &options.out) {
        (Some(record), Some(_)) => {
            note(format_args!("{} carries saves over; keep it beside the manifest", record.path));
        }
        (Some(_), None) => {
            note("to carry saves over, give --out DIR, which records the conversion");
        }
        (None, _) => {}
    }
    if let (Some(manifest), Some(folder)) = (&converted.manifest, &options.out) {
        // A manifest that is there holds more than starts, so not even `--force` replaces it.
        if check_free(folder, std::slice::from_ref(manifest)).is_ok() {
            write_in(folder, manifest)?;
        } else {
            note(format_args!("to keep the starts, put these in {}:", manifest.path));
            String::from_utf8_lossy(&manifest.bytes).lines().for_each(|line| note(Printable(line)));
        }
    }
    let lost = converted.losses.iter().filter(|it| it.severity != Severity::Note).count();
    note(format_args!("converted {scripts}, with {} not carried over", counted(lost, "thing")));
    Ok(())
}
