//! `cueline explore`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cueline::tools::{self, Coverage, Exploration, Exploring, Progress, Route};
use cueline::{Printable, Project, Severity};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::exit::{Exit, counted, note};
use crate::host::Assignment;
use crate::workspace::{Root, Workspace, write_atomically};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A project's folder, or one script
    path: PathBuf,
    /// A conversation that the game starts. Repeatable [default: the manifest's entries, or each script]
    #[arg(long, value_name = "NAME")]
    start: Vec<String>,
    /// The most moves to play: starts, choices and answers
    #[arg(long, value_name = "MOVES", default_value_t = Exploring::default().budget)]
    budget: u64,
    /// Also stop after so many seconds
    #[arg(long, value_name = "N")]
    seconds: Option<u64>,
    /// How many seeds to try where play draws random numbers
    #[arg(long, value_name = "N", default_value_t = Exploring::default().seeds)]
    seeds: u64,
    /// Start a variable with this value alone
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<Assignment>,
    /// Make a function return this value alone
    #[arg(long, value_name = "FUNCTION=VALUE")]
    stub: Vec<Assignment>,
    /// Write the route to each finding and ending as a .testplan in this folder
    #[arg(long, value_name = "DIR")]
    plans: Option<PathBuf>,
    /// Write one JSON object a line to standard output
    #[arg(long)]
    json: bool,
    /// Fail on what was not reached, and on loops with no way out, too
    #[arg(long)]
    deny_warnings: bool,
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let Workspace { root, project, .. } = Workspace::load(&options.path)?;
    let found = search(options, &project).map_err(|errors| root.refuse(&errors))?;
    let report = Report { options, root: &root, project: &project };
    let least = if options.deny_warnings { Severity::Warning } else { Severity::Error };
    let is_refused = found.findings.iter().any(|it| it.diagnostic.severity >= least);
    match if options.json { report.as_json(&found) } else { report.as_text(&found) } {
        // A reader that stops early does not make the story right.
        Ok(()) | Err(Exit::Output(_)) if is_refused => Err(Exit::Content),
        outcome => outcome,
    }
}

fn search(options: &Options, project: &Project) -> Result<Exploration, cueline::Errors> {
    let pairs =
        |given: &[Assignment]| given.iter().map(|it| (it.name.clone(), it.value.clone())).collect();
    crate::host::warn_of_slips(project, &options.set);
    let mut exploring = Exploring::default();
    (exploring.starts, exploring.budget, exploring.seeds) =
        (options.start.clone(), options.budget, options.seeds);
    (exploring.stubs, exploring.variables) = (pairs(&options.stub), pairs(&options.set));
    // It draws on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} moves, {msg}");
    let bar = ProgressBar::new(options.budget)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let (began, limit) =
        (Instant::now(), options.seconds.map_or(Duration::MAX, Duration::from_secs));
    let found = tools::explore(project, &exploring, |Progress { moves, lines, .. }| {
        if moves % 64 == 1 {
            bar.set_message(format!("{} of {} lines", lines.reached, lines.total));
            bar.set_position(moves);
        }
        if began.elapsed() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    bar.finish_and_clear();
    found
}

struct Report<'a> {
    options: &'a Options,
    root: &'a Root,
    project: &'a Project,
}

/// A route as the user can take it.
struct Way {
    /// `None` if only a plan can hold it, and none was written.
    command: Option<String>,
    plan: String,
}

impl Report<'_> {
    fn way(&self, route: &Route, name: &str) -> Result<Way, Exit> {
        let (path, plan) =
            (self.options.path.to_string_lossy().into_owned(), route.plan(self.project));
        let mut words = route
            .invocation(self.project)
            .map(|options| [vec!["play".to_owned(), path.clone()], options].concat());
        if let Some(folder) = &self.options.plans {
            let file = folder.join(format!("{name}.testplan"));
            std::fs::create_dir_all(folder)
                .map_err(|error| Exit::Write(folder.display().to_string(), error))?;
            write_atomically(&file, &plan)?;
            words.get_or_insert_with(|| {
                vec!["test".into(), path, "--plan".into(), file.to_string_lossy().into()]
            });
        }
        let command = words.map(|words| {
            words
                .iter()
                .fold("cueline".to_owned(), |line, word| format!("{line} {}", shell_word(word)))
        });
        Ok(Way { command, plan })
    }

    /// The way to each finding, and to each ending.
    fn ways(&self, found: &Exploration) -> Result<[Vec<Option<Way>>; 2], Exit> {
        let findings = found
            .findings
            .iter()
            .zip(1..)
            .map(|(it, nth)| (&it.route, format!("{nth}-{}", it.diagnostic.code)));
        let endings =
            found.endings.iter().zip(1..).map(|(it, nth)| (&it.route, format!("ending-{nth}")));
        let way = |(route, name): (&Option<Route>, String)| {
            route.as_ref().map(|it| self.way(it, &name)).transpose()
        };
        Ok([
            findings.map(way).collect::<Result<_, _>>()?,
            endings.map(way).collect::<Result<_, _>>()?,
        ])
    }

    fn as_text(&self, found: &Exploration) -> Result<(), Exit> {
        const BY_PLAN: &str =
            "it needs several conversations or a typed answer; --plans DIR writes it down";
        let [to_findings, to_endings] = self.ways(found)?;
        let shown = |way: &Way| Printable(way.command.as_deref().unwrap_or(BY_PLAN)).to_string();
        for (finding, way) in found.findings.iter().zip(to_findings) {
            note(self.root.locate(&finding.diagnostic));
            let is_miss = matches!(
                finding.diagnostic.code,
                cueline::Code::NotReached | cueline::Code::NeverEnabled
            );
            if let Some(way) = &way {
                note(format_args!(
                    "   = {}: {}",
                    if is_miss { "nearest route" } else { "route" },
                    shown(way)
                ));
            }
        }
        let mut out = std::io::stdout().lock();
        let reached = found.endings.iter().filter(|it| it.route.is_some()).count();
        writeln!(out, "lines    {} of {} reached", found.lines.reached, found.lines.total)?;
        writeln!(out, "options  {} of {} enabled", found.options.reached, found.options.total)?;
        writeln!(out, "endings  {reached} of {} reached", found.endings.len())?;
        for (ending, way) in found.endings.iter().zip(to_endings) {
            let way = way.as_ref().map_or("not reached".to_owned(), shown);
            writeln!(out, "  {} ({}): {way}", Printable(&ending.node), Printable(&ending.place))?;
        }
        let verdict = match found.coverage {
            Coverage::Complete => "is complete",
            Coverage::Sampled => "made every choice, but saw only some of what chance can do",
            _ => "is not complete: it was stopped with moves left to play",
        };
        writeln!(
            out,
            "After {}, the search {verdict}. It assumed that:",
            counted(found.moves as usize, "move")
        )?;
        found.assumptions.iter().try_for_each(|it| writeln!(out, "  {}", Printable(it)))?;
        if !matches!(found.coverage, Coverage::Complete | Coverage::Sampled) {
            writeln!(
                out,
                "A larger --budget goes further, but never to the end if a number can keep growing."
            )?;
        }
        Ok(())
    }

    fn as_json(&self, found: &Exploration) -> Result<(), Exit> {
        let [to_findings, to_endings] = self.ways(found)?;
        let route = |way: Option<Way>| {
            json!(way.map(|it| json!({ "command": it.command, "plan": it.plan })))
        };
        let mut out = std::io::stdout().lock();
        for (finding, way) in found.findings.iter().zip(to_findings) {
            let mut object = crate::check::as_json(&self.root.locate(&finding.diagnostic));
            (object["kind"], object["route"]) = (json!("finding"), route(way));
            crate::json::write_line(&mut out, &object)?;
        }
        for (ending, way) in found.endings.iter().zip(to_endings) {
            let object = json!({ "kind": "ending", "node": ending.node, "place": ending.place, "reached": way.is_some(), "route": route(way) });
            crate::json::write_line(&mut out, &object)?;
        }
        let Exploration { lines, options, coverage, moves, assumptions, .. } = found;
        let summary = json!({ "kind": "summary", "lines": lines, "options": options, "coverage": coverage, "moves": moves, "assumptions": assumptions });
        Ok(crate::json::write_line(&mut out, &summary)?)
    }
}

/// A word as a POSIX shell must be given it, so that a name in a script stays a name.
fn shell_word(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=,:".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}
