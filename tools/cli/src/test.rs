//! `cueline test`.

use std::io::Write;
use std::path::{Path, PathBuf};

use cueline::{Plan, Printable};

use crate::exit::{Exit, counted, note};
use crate::host::{self, Assignment};
use crate::workspace::{Workspace, read_file};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A project's folder, or one script
    path: PathBuf,
    /// Run this plan alone [default: every .testplan below PATH, or the one named like the script]
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Make a function return a constant
    #[arg(long, value_name = "FUNCTION=VALUE")]
    stub: Vec<Assignment>,
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let Workspace { root, project, folder } = Workspace::load(&options.path)?;
    let plans = match &options.plan {
        Some(plan) => vec![plan.clone()],
        None if folder.is_recursive() => folder.plans(),
        None => plan_beside(&options.path).into_iter().collect(),
    };
    if plans.is_empty() {
        return Err(Exit::Usage(format!(
            "{} has no .testplan; `cueline play --record FILE` writes one",
            options.path.display()
        )));
    }
    let (mut out, mut failed) = (std::io::stdout().lock(), 0);
    for path in &plans {
        let name = path.to_string_lossy();
        let mut director = host::director(project.clone(), &options.stub);
        let outcome =
            Plan::parse(&name, &read_file(path)?).and_then(|plan| plan.run(&mut director, &mut ()));
        // The exit status is the result, so the plans run on if nobody reads this.
        let _ =
            writeln!(out, "{} {}", if outcome.is_ok() { "ok  " } else { "FAIL" }, Printable(&name));
        for problem in outcome.as_ref().err().map_or(&[][..], |errors| errors.diagnostics()) {
            note(if problem.file == name { problem.clone() } else { root.locate(problem) });
        }
        failed += usize::from(outcome.is_err());
    }
    let _ = writeln!(out, "{} passed, {failed} failed", counted(plans.len() - failed, "plan"));
    if failed == 0 { Ok(()) } else { Err(Exit::Content) }
}

/// The plan that is named like a script. The ending of `shop.dialogue.ron` has two parts.
fn plan_beside(script: &Path) -> Option<PathBuf> {
    let plans = [script, &script.with_extension("")].map(|name| name.with_extension("testplan"));
    let is_database = script.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"));
    plans.into_iter().take(if is_database { 2 } else { 1 }).find(|plan| plan.exists())
}
