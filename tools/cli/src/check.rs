//! `cueline check`.

use std::io::Write;
use std::path::PathBuf;

use cueline::{Diagnostic, Severity};
use cueline_presenters::Theme;
use serde_json::json;

use crate::exit::{Exit, counted, note};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A project's folder, or one script
    path: PathBuf,
    /// Write one JSON object a line to standard output
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let Workspace { root, project, .. } = Workspace::read(&options.path)?;
    let mut found = project.diagnostics().to_vec();
    found.extend(
        Theme::of(&project)
            .map_or_else(|errors| errors.diagnostics().to_vec(), |(_, warnings)| warnings),
    );
    let count = |severity| found.iter().filter(|problem| problem.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    let is_refused = errors > 0 || (options.deny_warnings && warnings > 0);
    if options.json {
        let mut out = std::io::BufWriter::new(std::io::stdout().lock());
        let written = found
            .iter()
            .try_for_each(|problem| writeln!(out, "{}", as_json(&root.locate(problem))))
            .and_then(|()| out.flush());
        // A reader that stops early does not make the content right.
        written.or_else(|error| if is_refused { Ok(()) } else { Err(error) })?;
    } else {
        root.show(&found);
        let scripts = if errors == 0 {
            format!("{}: ", counted(project.story().scripts().count(), "script"))
        } else {
            String::new()
        };
        note(format_args!(
            "{scripts}{}, {}",
            counted(errors, "error"),
            counted(warnings, "warning")
        ));
    }
    if is_refused { Err(Exit::Content) } else { Ok(()) }
}

fn as_json(
    Diagnostic { severity, code, file, line, column, message, help, .. }: &Diagnostic,
) -> serde_json::Value {
    json!({ "severity": severity, "code": code, "file": file, "line": line, "column": column, "message": message, "help": help })
}
