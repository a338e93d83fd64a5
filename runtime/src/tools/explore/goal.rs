//! Searches for a route to one line.

use std::ops::ControlFlow;

use super::aim::Aim;
use super::guards::Guards;
use super::paths::Paths;
use super::relevance::Relevance;
use super::search::{Search, Trial};
use super::{Exploring, OPENING, Progress};
use crate::base::diagnostic::{Code, Diagnostic, Errors};
use crate::play::director::inspect::{Directions, shown_at};
use crate::project::Project;
use crate::tools::flow;

/// A way from a new game to what is written at a line of a file, or else to the next thing shown.
/// For an option it ends at its menu, with the option enabled. `watch` may stop the search.
///
/// # Errors
/// The project has errors, it shows nothing there, or no route was found.
pub fn route_to(
    project: &Project,
    (file, line): (&str, u32),
    mut watch: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Directions, Errors> {
    Errors::among(project.diagnostics().to_vec())?;
    let (story, starts, options) = (project.story(), flow::starts(project), Exploring::default());
    let goal = shown_at(file, line, story)?;
    let relevance = Relevance::of(project);
    let mut search = Search::new(project, &starts, &relevance, &options, &mut watch)?;
    let (guards, paths) = (Guards::of(story, &relevance), Paths::of(story, &starts));
    let mut aim = Aim::new(&search, &guards, &paths);
    while search.limit.is_none() && !search.seen.steps.contains_key(&goal.written) {
        // Moves that are played in turn give the shortest routes.
        let has_moved = (search.moves < OPENING && search.play_next())
            || search.take_untaken()
            || aim.try_next(&mut search)
            || search.play_next();
        // What is set aside differs only in a counter that has gone further, and has no end.
        if !has_moved || search.is_exhausted() {
            break;
        }
    }
    let Some(&last) = search.seen.steps.get(&goal.written) else {
        let is_cut_short = search.limit.is_some() || !search.set_aside.is_empty();
        let scope = if is_cut_short { " that was played" } else { "" };
        let what = if goal.is_option() { "can choose this option" } else { "reaches this line" };
        let message = format!("no route{scope} {what}");
        return Err(
            Diagnostic { line, ..Diagnostic::error(Code::NotReached, file, message) }.into()
        );
    };
    let Search { stops, edges, assumed, .. } = &search;
    let back =
        std::iter::successors(Some(&edges[last]), |it| Some(&edges[stops[it.from].arrival?]));
    // The move that comes to an option is the one that chooses it.
    let moves =
        back.skip(goal.is_option().into()).map(|it| stops[it.from].offers[it.offer].made.clone());
    let mut moves = Vec::from_iter(moves);
    moves.reverse();
    let Trial { game, seed } = stops[edges[last].from].trial;
    Ok(Directions { seed, stubs: assumed.stubs(game), variables: assumed.variables(game), moves })
}
