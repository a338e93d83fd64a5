//! `cueline test`.

use std::io::Write;
use std::path::{Path, PathBuf};

use cueline::{Director, Errors, Plan, Printable, TextFile};

use crate::exit::{Exit, counted, note};
use crate::host::{self, Assignment};
use crate::progress;
use crate::workspace::{Workspace, read_file, write_over};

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
    /// Rewrite each failing plan whose route still plays, with what is shown now
    #[arg(long)]
    update: bool,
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
    host::warn_of_stubs(&project, &options.stub);
    // The exit status is the result, so the plans run on if nobody reads this.
    let say = |line: String| _ = progress::aside(|| writeln!(std::io::stdout(), "{line}"));
    let (mut failed, mut updated) = (0, 0);
    progress::each("testing", &plans, |path| {
        let (name, bytes) = (path.to_string_lossy(), read_file(path)?);
        let director = || host::director(project.clone(), &options.stub);
        let run = |bytes: &[u8]| Plan::parse(&name, bytes)?.run(&mut director(), &mut ());
        let outcome = match run(&bytes) {
            Err(_) if options.update => {
                update(&name, &bytes, director()).and_then(|new| run(&new).map(|()| Some(new)))
            }
            outcome => outcome.map(|()| None),
        };
        match outcome {
            Ok(None) => say(format!("ok   {}", Printable(&name))),
            Ok(Some(new)) if let Err(refusal) = write_over(path, Some(&bytes), &new[..]) => {
                say(format!("FAIL {}", Printable(&name)));
                refusal.report();
                failed += 1;
            }
            Ok(Some(_)) => {
                say(format!("new  {}", Printable(&name)));
                updated += 1;
            }
            Err(problems) => {
                say(format!("FAIL {}", Printable(&name)));
                problems
                    .into_iter()
                    .for_each(|it| note(if it.file == name { it } else { root.locate(&it) }));
                failed += 1;
            }
        }
        Ok::<_, Exit>(())
    })?;
    let passed = counted(plans.len() - failed - updated, "plan");
    let updated = if options.update { format!("{updated} updated, ") } else { String::new() };
    say(format!("{passed} passed, {updated}{failed} failed"));
    if failed == 0 { Ok(()) } else { Err(Exit::Content) }
}

/// A plan's file with today's words, in its own encoding and line ends.
fn update(name: &str, bytes: &[u8], mut director: Director) -> Result<Vec<u8>, Errors> {
    let text = Plan::parse(name, bytes)?.updated(&mut director, &mut ())?;
    Ok(TextFile::decode(name, bytes)?.encode(&text))
}

/// The plan that is named like a script. The ending of `shop.dialogue.ron` has two parts.
fn plan_beside(script: &Path) -> Option<PathBuf> {
    let plans = [script, &script.with_extension("")].map(|name| name.with_extension("testplan"));
    let is_database = script.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"));
    plans.into_iter().take(if is_database { 2 } else { 1 }).find(|plan| plan.exists())
}
