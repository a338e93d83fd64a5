//! Plays a story's routes on the real runner, and reports what they reach and what goes wrong.

mod aim;
mod assume;
mod causes;
mod findings;
mod goal;
mod guards;
mod paths;
mod planner;
mod relevance;
mod route;
mod search;
mod sketch;
mod states;

use std::ops::ControlFlow;

pub use goal::route_to;
pub use route::Route;

use crate::base::diagnostic::{Diagnostic, Errors};
use crate::base::value::Value;
use crate::project::Project;

/// The most moves that are played in turn before the search takes aim. A small story is done by
/// then, and has the shortest routes.
const OPENING: u64 = 2000;

/// What to explore, and for how long.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Exploring {
    /// The conversations that may be started, in any order and any number of times. With none, they
    /// are the manifest's `entries`, or else the start of each script.
    pub starts: Vec<String>,
    /// The most moves to play. A move is a start, a choice or an answer, with all that follows it.
    pub budget: u64,
    /// About the most bytes that the search may take, beside the project itself.
    pub memory: usize,
    /// How many seeds are tried where play draws random numbers.
    pub seeds: u64,
    /// Functions, and calls such as `has_item("rope")`, that return a constant, in place of the values that would be tried.
    pub stubs: Vec<(String, Value)>,
    /// Variables that start with a value, in place of those that would be tried.
    pub variables: Vec<(String, Value)>,
}

impl Default for Exploring {
    fn default() -> Self {
        Self {
            starts: Vec::new(),
            budget: 100_000,
            memory: 512 << 20,
            seeds: 16,
            stubs: Vec::new(),
            variables: Vec::new(),
        }
    }
}

/// So many of so many.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many were reached.
    pub reached: usize,
    /// How many the story has.
    pub total: usize,
}

/// How far a search has got.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// The moves played.
    pub moves: u64,
    /// The moves that are known and not played yet.
    pub waiting: usize,
    /// The lines.
    pub lines: Tally,
}

/// How much of the story's routes a search has seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Coverage {
    /// Every route, under the assumptions.
    Complete,
    /// Every choice, but play draws random numbers, of which only some were seen.
    Sampled,
    /// It was stopped with moves left to play.
    Unfinished,
}

/// What stopped a search that is [unfinished](Coverage::Unfinished).
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Limit {
    /// [`Exploring::budget`].
    Moves,
    /// [`Exploring::memory`].
    Memory,
    /// The function that watches it.
    Caller,
}

/// A problem, and how to get to it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finding {
    /// What it is, at its line.
    pub diagnostic: Diagnostic,
    /// The way there. For what was not reached, the way to the last step before it that was.
    pub route: Option<Route>,
}

/// A place where a conversation can end.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Ending {
    /// Its node, as `script/node`.
    pub node: String,
    /// Its `file:line`.
    pub place: String,
    /// A way there, if it was reached.
    pub route: Option<Route>,
}

/// What a search found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Exploration {
    /// Errors in play, loops with no way out, and what was never reached or enabled.
    pub findings: Vec<Finding>,
    /// The lines that were shown.
    pub lines: Tally,
    /// The options that could be chosen.
    pub options: Tally,
    /// Every ending, reached or not.
    pub endings: Vec<Ending>,
    /// Whether it saw everything.
    pub coverage: Coverage,
    /// What stopped it, if it did not.
    pub limit: Option<Limit>,
    /// The moves played.
    pub moves: u64,
    /// What it took the game to do, a sentence each.
    pub assumptions: Vec<String>,
}

/// Plays every route that the limits allow, aiming first at what is not yet reached. `watch` is told
/// of the progress after each move and each try at aiming, and may stop the search.
///
/// # Errors
/// The project has errors, or a start or variable in `options` is wrong.
pub fn explore(
    project: &Project,
    options: &Exploring,
    mut watch: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Exploration, Errors> {
    Errors::among(project.diagnostics().to_vec())?;
    let story = project.story();
    let starts = if options.starts.is_empty() {
        super::flow::starts(project)
    } else {
        options.starts.clone()
    };
    starts.iter().try_for_each(|start| story.start(start).map(drop))?;
    // Find what can steer play, so that routes which differ in nothing else are played once.
    let relevance = relevance::Relevance::of(project);
    let mut search = search::Search::new(project, &starts, &relevance, options, &mut watch)?;
    let (guards, paths) = (guards::Guards::of(story, &relevance), paths::Paths::of(story, &starts));
    let mut aim = aim::Aim::new(&search, &guards, &paths);
    while search.limit.is_none()
        && search.moves < OPENING.min(options.budget / 4)
        && search.play_next()
    {}
    loop {
        // Take each option once, then aim at what is left, and only then play the other routes.
        while search.limit.is_none()
            && (search.take_untaken() || aim.try_next(&mut search) || search.play_next())
            && !search.is_exhausted()
        {}
        search.look_at(0);
        let causes = causes::Causes::of(&search, &guards, &paths);
        // A counter that has gone far may yet matter, if something is missed without a cause.
        let is_settled = search.set_aside.is_empty() || causes.explains_all;
        if search.limit.is_some() || is_settled {
            let is_finished = search.waiting == 0 && is_settled;
            return Ok(findings::gather(&search, &causes, is_finished, project));
        }
        search.stop_setting_aside();
    }
}
