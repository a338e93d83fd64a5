//! `cueline check`.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use cueline::{Code, Diagnostic, Folded, Project, Severity, tools};
use cueline_presenters::{Theme, check};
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
    /// Also lay out every line and menu, in every locale and window. It needs no display
    #[arg(long)]
    fit: bool,
    /// Also check contrast, text size, fit at 200%, flashing and reading time, under every theme
    #[arg(long)]
    accessibility: bool,
    /// Leave out the warnings with this code. Repeatable
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = code)]
    allow: Vec<Code>,
}

fn code(name: &str) -> Result<Code, String> {
    name.parse().map_err(|refusal: Diagnostic| refusal.message)
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let Workspace { root, project, .. } = Workspace::read(&options.path)?;
    let mut found = crate::progress::during("checking", || problems(&project, options.fit));
    if options.accessibility && !found.iter().any(Diagnostic::is_error) {
        found.extend(crate::progress::during("checking", || check::accessibility(&project)));
        project.manifest().sift(&mut found);
    }
    found.retain(|problem| problem.is_error() || !options.allow.contains(&problem.code));
    let found = root.fold(&found);
    let count = |severity| found.iter().filter(|it| it.first.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    let is_refused = errors > 0 || (options.deny_warnings && warnings > 0);
    if options.json {
        let mut out = std::io::BufWriter::new(std::io::stdout().lock());
        let written = found
            .iter()
            .flat_map(json_rows)
            .try_for_each(|row| crate::json::write_line(&mut out, &row))
            .and_then(|()| out.flush());
        // A reader that stops early does not make the content right.
        written.or_else(|error| if is_refused { Ok(()) } else { Err(error) })?;
    } else {
        found.iter().for_each(note);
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

/// What the runtime finds, and what needs the theme, in the order of files and lines.
pub(crate) fn problems(project: &Project, is_fit: bool) -> Vec<Diagnostic> {
    tools::check_with(project, |project, found| {
        let (theme, of_theme) = Theme::of(project)
            .unwrap_or_else(|errors| (Theme::default(), errors.diagnostics().to_vec()));
        let is_themed = !of_theme.iter().any(Diagnostic::is_error);
        found.extend(of_theme);
        found.extend(check::damaged_assets(project));
        let texts = crate::translate::texts(project, &theme);
        let of_story = tools::check_story(project, &crate::translate::as_labels(&texts));
        // Which labels a broken theme has is not known.
        found.extend(
            of_story.into_iter().filter(|it| is_themed || it.code != Code::OrphanedTranslation),
        );
        if is_themed {
            let place = |problem: &Diagnostic| (problem.file.clone(), problem.line);
            let all = project.diagnostics().iter().chain(&*found);
            let near_misses: HashSet<_> =
                all.filter(|it| it.code == Code::NearMiss).map(place).collect();
            // A near miss says the same of an effect, and has the fix too.
            let is_news = |it: &Diagnostic| {
                it.code != Code::UnknownEffect || !near_misses.contains(&place(it))
            };
            found.extend(check::references(project, &theme).into_iter().filter(is_news));
            // Laying everything out finds the same missing glyphs.
            let fonts = check::fonts(project, &theme).into_iter();
            found.extend(fonts.filter(|it| !is_fit || it.code != Code::MissingGlyph));
            found.extend(if is_fit { check::fit(project, &theme) } else { Vec::new() });
        }
    })
}

/// The first place of a cause, with their count, and then each other place as a note.
fn json_rows(folded: &Folded) -> impl Iterator<Item = serde_json::Value> {
    let mut first = as_json(&folded.first);
    first["count"] = json!(folded.count());
    let rest = folded.rest.iter().map(|problem| {
        let mut row = as_json(problem);
        row["severity"] = json!(Severity::Note);
        row["repeats"] = json!(folded.first.location());
        row
    });
    std::iter::once(first).chain(rest)
}

pub(crate) fn as_json(problem: &Diagnostic) -> serde_json::Value {
    let Diagnostic {
        severity, code, file, line, column, end_line, end_column, message, help, ..
    } = problem;
    json!({
        "severity": severity, "code": code, "file": file, "line": line, "column": column,
        "end_line": end_line, "end_column": end_column, "message": message, "help": help,
        "subject": problem.subject(), "related": problem.related(), "fixes": problem.fixes(),
    })
}
