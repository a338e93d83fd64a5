//! `cueline diff`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use cueline::Severity;
use cueline::tools::{self, Diff, Fate};

use crate::exit::{Exit, counted, note};
use crate::workspace::{Root, Workspace, write_in};
use crate::{check, json};

/// Findings of one kind that the terminal shows. `--json` has them all.
const SHOWN: usize = 5;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The release that players have: a project's folder, one script or a pack
    old: PathBuf,
    /// The patched project, or its pack
    new: PathBuf,
    /// Write each finding, and then each place, as one JSON object a line to standard output
    #[arg(long)]
    json: bool,
    /// Fail if a player would lose something
    #[arg(long)]
    deny_warnings: bool,
    /// Record in NEW how the saves of OLD carry over
    #[arg(long)]
    write: bool,
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let (old, new) = std::thread::scope(|scope| {
        let old = scope.spawn(|| read(&options.old));
        let new = read(&options.new);
        (old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), new)
    });
    let (old, new) = (old?, new?);
    if options.write {
        new.check_changeable()?;
    }
    let diff = crate::progress::during("comparing", || tools::diff(&old.project, &new.project))
        .map_err(|errors| new.root.refuse(&errors))?;
    let is_refused = options.deny_warnings && !diff.is_harmless();
    let is_written = options.write && !is_refused;
    if let Some(record) = diff.record.as_ref().filter(|_| is_written) {
        write_in(new.folder.root(), record)?;
    }
    if options.json {
        // A reader that stops early does not make the patch harmless.
        write_json(&diff, &new.root)
            .or_else(|error| if is_refused { Ok(()) } else { Err(error) })?;
    } else {
        summarise(&diff, &new.root);
    }
    match &diff.record {
        Some(record) if is_written => note(format_args!(
            "recorded the patch in {}",
            new.folder.root().join(&record.path).display()
        )),
        Some(_) if !options.json => note("the patch is not recorded; --write records it as above"),
        None if options.write => note("there is nothing more to record"),
        _ => {}
    }
    if is_refused { Err(Exit::Content) } else { Ok(()) }
}

/// Reads a project. Its warnings are for `check` to show.
fn read(path: &Path) -> Result<Workspace, Exit> {
    let workspace = Workspace::read(path)?;
    let mut errors = workspace.project.diagnostics().iter().filter(|it| it.is_error()).peekable();
    if errors.peek().is_some() {
        workspace.root.show(errors);
        return Err(Exit::Content);
    }
    Ok(workspace)
}

fn write_json(diff: &Diff, root: &Root) -> std::io::Result<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    for finding in &diff.findings {
        json::write_line(&mut out, &check::as_json(&root.locate(finding)))?;
    }
    diff.places.iter().try_for_each(|place| json::write_line(&mut out, place))?;
    out.flush()
}

fn summarise(diff: &Diff, root: &Root) {
    let mut kinds = Vec::new();
    for finding in &diff.findings {
        let kind = (finding.severity, finding.code);
        kinds.extend(Some(kind).filter(|kind| !kinds.contains(kind)));
    }
    // The warnings come last, where they are seen.
    kinds.sort_by_key(|(severity, _)| *severity);
    for (severity, code) in kinds {
        let mut alike =
            diff.findings.iter().filter(|it| (it.severity, it.code) == (severity, code));
        root.show(alike.by_ref().take(SHOWN));
        if let more @ 1.. = alike.count() {
            note(format_args!("… and {more} more of {severity}[{code}]; --json has them all"));
        }
    }
    let places =
        |fate| diff.places.iter().filter(|it| it.fate == fate).map(|it| it.count).sum::<usize>();
    let [kept, moved, lost] = [Fate::Kept, Fate::Moved, Fate::Lost].map(places);
    let warnings = diff.findings.iter().filter(|it| it.severity == Severity::Warning).count();
    note(format_args!(
        "{} where a save can stand: {kept} kept, {moved} moved, {lost} lost; {}",
        counted(kept + moved + lost, "place"),
        counted(warnings, "warning")
    ));
}
