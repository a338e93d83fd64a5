//! `cueline explore`.

use std::cell::Cell;
use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cueline::tools::{
    self, Coverage, Ending, Exploration, Exploring, Finding, Limit, Progress, Route,
};
use cueline::{Printable, Project, Severity};
use serde_json::json;

use crate::exit::{Exit, counted, note};
use crate::host::Assignment;
use crate::progress;
use crate::workspace::{Root, Workspace, write_atomically};

/// The share of `--seconds` after which the search stops, so that there is time to report.
const SEARCH_SHARE: f64 = 0.8;
/// The share after which no more routes are written out.
const ROUTE_SHARE: f64 = 0.9;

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
    /// The most seconds to take, with reading and reporting
    #[arg(long, value_name = "N")]
    seconds: Option<u64>,
    /// About the most memory that the search may take
    #[arg(long, value_name = "MIB", default_value_t = Exploring::default().memory >> 20)]
    memory: usize,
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
    let clock = Clock { began: Instant::now(), limit: options.seconds.map(Duration::from_secs) };
    let Workspace { root, project, .. } = Workspace::load(&options.path)?;
    let found = progress::during("exploring", || search(options, clock, &project))
        .map_err(|errors| root.refuse(&errors))?;
    let report = Report { options, root: &root, project: &project, clock, late: Cell::new(0) };
    let least = if options.deny_warnings { Severity::Warning } else { Severity::Error };
    let is_refused = found.findings.iter().any(|it| it.diagnostic.severity >= least);
    let written = progress::during("writing routes", || {
        if options.json { report.as_json(&found) } else { report.as_text(&found) }
    });
    if report.late.get() > 0 {
        let routes = counted(report.late.get(), "route");
        note(format_args!("note: --seconds left no time to write {routes} as plans"));
    }
    match written {
        // A reader that stops early does not make the story right.
        Ok(()) | Err(Exit::Output(_)) if is_refused => Err(Exit::Content),
        outcome => outcome,
    }
}

#[derive(Clone, Copy)]
struct Clock {
    began: Instant,
    limit: Option<Duration>,
}

impl Clock {
    fn is_past(self, share: f64) -> bool {
        let spent = || self.began.elapsed().as_secs_f64();
        self.limit.is_some_and(|limit| spent() >= limit.as_secs_f64() * share)
    }
}

fn search(
    options: &Options,
    clock: Clock,
    project: &Project,
) -> Result<Exploration, cueline::Errors> {
    let pairs =
        |given: &[Assignment]| given.iter().map(|it| (it.name.clone(), it.value.clone())).collect();
    crate::host::warn_of_slips(project, &options.set);
    crate::host::warn_of_stubs(project, &options.stub);
    let mut exploring = Exploring::default();
    (exploring.starts, exploring.budget, exploring.seeds) =
        (options.start.clone(), options.budget, options.seeds);
    (exploring.stubs, exploring.variables) = (pairs(&options.stub), pairs(&options.set));
    exploring.memory = options.memory.saturating_mul(1 << 20);
    tools::explore(project, &exploring, |Progress { moves, lines, .. }| {
        if moves % 64 == 1 {
            let Options { budget, .. } = options;
            progress::detail(format!(
                "{} of {} lines, {moves} of {budget} moves",
                lines.reached, lines.total
            ));
        }
        if clock.is_past(SEARCH_SHARE) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

struct Report<'a> {
    options: &'a Options,
    root: &'a Root,
    project: &'a Project,
    clock: Clock,
    /// How many plans there was no time for.
    late: Cell<usize>,
}

/// A route as the user can take it.
struct Way {
    /// `None` if only a plan can hold it, and none was written.
    command: Option<String>,
    /// `None` if nobody asked for it, or there was no time.
    plan: Option<String>,
}

impl Report<'_> {
    /// Writes the route's plan as `name`, if plans are asked for.
    fn way(&self, route: Option<&Route>, name: &str) -> Result<Option<Way>, Exit> {
        let Some(route) = route else { return Ok(None) };
        let wants_plan = self.options.json || self.options.plans.is_some();
        // A plan takes a whole play-through, and a command next to nothing.
        let is_late = wants_plan && self.clock.is_past(ROUTE_SHARE);
        self.late.set(self.late.get() + usize::from(is_late));
        let plan = (wants_plan && !is_late).then(|| route.plan(self.project));
        let path = self.options.path.to_string_lossy().into_owned();
        let mut words = route
            .invocation(self.project)
            .map(|options| [vec!["play".to_owned(), path.clone()], options].concat());
        if let Some((folder, plan)) = self.options.plans.as_ref().zip(plan.as_ref()) {
            let file = folder.join(format!("{name}.testplan"));
            std::fs::create_dir_all(folder)
                .map_err(|error| Exit::Write(folder.display().to_string(), error))?;
            write_atomically(&file, plan)?;
            words.get_or_insert_with(|| {
                vec!["test".into(), path, "--plan".into(), file.to_string_lossy().into()]
            });
        }
        let command = words.map(|words| {
            words
                .iter()
                .fold("cueline".to_owned(), |line, word| format!("{line} {}", shell_word(word)))
        });
        Ok(Some(Way { command, plan }))
    }

    fn way_to_finding(&self, finding: &Finding, nth: usize) -> Result<Option<Way>, Exit> {
        self.way(finding.route.as_ref(), &format!("{nth}-{}", finding.diagnostic.code))
    }

    fn way_to_ending(&self, ending: &Ending, nth: usize) -> Result<Option<Way>, Exit> {
        self.way(ending.route.as_ref(), &format!("ending-{nth}"))
    }

    fn as_text(&self, found: &Exploration) -> Result<(), Exit> {
        const BY_PLAN: &str =
            "it needs several conversations or a typed answer; --plans DIR writes it down";
        let shown = |way: Way| Printable(way.command.as_deref().unwrap_or(BY_PLAN)).to_string();
        // If standard error is closed, there is nobody left to tell.
        let mut told = BufWriter::with_capacity(1 << 16, progress::Aside(std::io::stderr()));
        for (finding, nth) in found.findings.iter().zip(1..) {
            let _ = writeln!(told, "{}", self.root.locate(&finding.diagnostic));
            let is_miss = matches!(
                finding.diagnostic.code,
                cueline::Code::NotReached | cueline::Code::NeverEnabled
            );
            if let Some(way) = self.way_to_finding(finding, nth)? {
                let kind = if is_miss { "nearest route" } else { "route" };
                let _ = writeln!(told, "   = {kind}: {}", shown(way));
            }
        }
        drop(told);
        let mut out = Vec::new();
        let reached = found.endings.iter().filter(|it| it.route.is_some()).count();
        writeln!(out, "lines    {} of {} reached", found.lines.reached, found.lines.total)?;
        writeln!(out, "options  {} of {} enabled", found.options.reached, found.options.total)?;
        writeln!(out, "endings  {reached} of {} reached", found.endings.len())?;
        for (ending, nth) in found.endings.iter().zip(1..) {
            let way = self.way_to_ending(ending, nth)?.map_or("not reached".to_owned(), shown);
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
        if let Some(limit) = found.limit {
            let more = match limit {
                Limit::Memory => "More --memory",
                Limit::Caller => "More --seconds",
                _ => "A larger --budget",
            };
            writeln!(
                out,
                "{more} goes further, but never to the end if a number can keep growing."
            )?;
        }
        Ok(progress::aside(|| std::io::stdout().write_all(&out))?)
    }

    fn as_json(&self, found: &Exploration) -> Result<(), Exit> {
        let route = |way: Option<Way>| {
            json!(way.map(|it| json!({ "command": it.command, "plan": it.plan })))
        };
        let mut out = BufWriter::with_capacity(1 << 16, progress::Aside(std::io::stdout()));
        let mut print = |object: serde_json::Value| crate::json::write_line(&mut out, &object);
        for (finding, nth) in found.findings.iter().zip(1..) {
            let mut object = crate::check::as_json(&self.root.locate(&finding.diagnostic));
            object["kind"] = json!("finding");
            object["route"] = route(self.way_to_finding(finding, nth)?);
            print(object)?;
        }
        for (ending, nth) in found.endings.iter().zip(1..) {
            let way = self.way_to_ending(ending, nth)?;
            print(
                json!({ "kind": "ending", "node": ending.node, "place": ending.place, "reached": way.is_some(), "route": route(way) }),
            )?;
        }
        let Exploration { lines, options, coverage, moves, assumptions, limit, .. } = found;
        let limit = if *limit == Some(Limit::Caller) { json!("seconds") } else { json!(limit) };
        print(
            json!({ "kind": "summary", "lines": lines, "options": options, "coverage": coverage, "limit": limit, "moves": moves, "assumptions": assumptions }),
        )?;
        Ok(out.flush()?)
    }
}

/// A word as a POSIX shell must be given it, so that a name in a script stays a name.
fn shell_word(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=,:".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}
