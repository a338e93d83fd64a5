//! Plays a story's routes on the real runner, and reports what they reach and what goes wrong.

mod assume;
mod findings;
mod relevance;
mod route;
mod search;

use std::ops::ControlFlow;

pub use route::Route;

use crate::base::diagnostic::{Diagnostic, Errors};
use crate::base::value::Value;
use crate::project::Project;

/// What to explore, and for how long.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Exploring {
    /// The conversations that may be started, in any order and any number of times. With none, they
    /// are the manifest's `entries`, or else the start of each script.
    pub starts: Vec<String>,
    /// The most moves to play. A move is a start, a choice or an answer, with all that follows it.
    pub budget: u64,
    /// How many seeds are tried where play draws random numbers.
    pub seeds: u64,
    /// Functions that return a constant, in place of the values that would be tried.
    pub stubs: Vec<(String, Value)>,
    /// Variables that start with a value, in place of those that would be tried.
    pub variables: Vec<(String, Value)>,
}

impl Default for Exploring {
    fn default() -> Self {
        Self {
            starts: Vec::new(),
            budget: 100_000,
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
    /// The moves played.
    pub moves: u64,
    /// What it took the game to do, a sentence each.
    pub assumptions: Vec<String>,
}

/// Plays every route that the budget allows, newest ground first. `watch` is told of the progress
/// after each move, and may stop the search.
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
    // Choose the values to try for what the game provides.
    let assumed = assume::Assumed::of(project, options, &relevance);
    let mut search = search::Search::new(project, &starts, &relevance, &assumed, options.seeds)?;
    while search.moves < options.budget
        && search.play_next()
        && watch(search.progress()).is_continue()
    {}
    Ok(findings::gather(&search, project))
}
