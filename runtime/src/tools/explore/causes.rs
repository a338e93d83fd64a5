//! Finds the steps that were missed only for want of a start, or of a variable that the game sets.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::assume;
use super::guards::{Guard, Guards, Subject};
use super::paths::{self, Paths};
use super::search::{Search, is_line};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::value::Name;
use crate::story::{OpKind, Position};
use crate::tools::flow::{self, Way};

/// How many names a message lists.
const LISTED: usize = 4;
/// How many times over a cause is passed on, from the steps that set a variable to those that wait for it.
const ROUNDS: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Cause {
    Start,
    Variable,
}

#[derive(Default)]
pub(super) struct Causes {
    steps: HashMap<Position, Cause>,
    /// The nodes that would have to be starts.
    nodes: Vec<Position>,
    /// The variables that nothing sets, each with the first step that waits for it.
    variables: BTreeMap<Name, Position>,
    /// Whether no line, option or node is missed for another reason.
    pub(super) explains_all: bool,
}

impl Causes {
    /// The search must be [looking at](Search::look_at) its first stop.
    pub(super) fn of(search: &Search<'_>, guards: &Guards<'_>, paths: &Paths) -> Self {
        let (story, mut causes) = (search.story, Self::default());
        let ways = [Way::Onward, Way::Call, Way::Default];
        let started = flow::reachable(flow::entrances(search.starts, story), &ways, story);
        let is_missed = |at: &Position| !search.seen.steps.contains_key(at);
        let nodes = story.entrances().filter(|at| !story.node_op(*at).head.is_entry);
        let mut nodes: Vec<_> = nodes.filter(|at| !started.contains(at)).collect();
        // A node that another leads to needs no start of its own.
        nodes.sort_by_key(|at| paths.is_led_to(*at));
        for node in nodes {
            if causes.spread(node, Cause::Start, search, |at| !started.contains(at)) {
                causes.nodes.push(node);
            }
        }
        let edges = search.seen.order.iter().flat_map(|at| paths::onward(*at, story));
        let starts = flow::entrances(search.starts, story).into_iter().map(|at| (at, at));
        let mut frontier: Vec<_> = edges.chain(starts).filter(|(_, to)| is_missed(to)).collect();
        frontier.sort_unstable();
        for _ in 0..ROUNDS {
            let before = frontier.len();
            frontier.retain(|(from, to)| {
                let mut found = guards.between(*from, *to);
                let cause = found.find_map(|it| causes.of_guard(it, *to, search, guards));
                cause.inspect(|cause| _ = causes.spread(*to, *cause, search, is_missed)).is_none()
            });
            if frontier.len() == before {
                break;
            }
        }
        // Nothing is lost where a menu never runs out of options, and only a node's end follows.
        let is_end = |at| matches!(story.op(at).kind, OpKind::Return | OpKind::Goto(_));
        causes.explains_all = frontier.iter().all(|(_, to)| is_end(*to) || causes.explains(*to));
        causes
    }

    pub(super) fn explains(&self, at: Position) -> bool {
        self.steps.contains_key(&at)
    }

    /// Why a guard never held, if it waits for a variable that no step that can be reached sets.
    fn of_guard(
        &mut self,
        guard: Guard<'_>,
        guarded: Position,
        search: &Search<'_>,
        guards: &Guards<'_>,
    ) -> Option<Cause> {
        let world = search.world(0);
        world.subjects(guard).into_iter().find_map(|subject| {
            let values = match &subject {
                Subject::Variable(name) if search.assumed.unknowns.of_variable(name).is_none() => {
                    assume::candidates(None, search.relevance.variables.get(name), None)
                }
                Subject::Visits(_) => vec![1.into()],
                _ => return None,
            };
            values.iter().find(|it| world.gap_if(guard, &subject, it) < world.gap(guard))?;
            let writers = guards.writers(&subject, guarded).map(|it| self.steps.get(&it.at));
            match (writers.collect::<Option<Vec<_>>>()?.first(), subject) {
                (Some(cause), _) => Some(**cause),
                (None, Subject::Variable(name)) if !search.relevance.is_set_by_code(&name) => {
                    self.variables.entry(name).or_insert(guarded);
                    Some(Cause::Variable)
                }
                (None, _) => None,
            }
        })
    }

    /// Gives a cause to a step and to what follows it. Returns whether the step had none.
    fn spread(
        &mut self,
        from: Position,
        cause: Cause,
        search: &Search<'_>,
        is_missed: impl Fn(&Position) -> bool,
    ) -> bool {
        let (is_new, mut pending) = (!self.explains(from), vec![from]);
        while let Some(at) = pending.pop() {
            if is_missed(&at) && !self.explains(at) {
                self.steps.insert(at, cause);
                pending.extend(paths::named_successors(at, search.story).iter().map(|it| it.0));
            }
        }
        is_new
    }

    /// One warning for each kind of cause, with every node or variable among its related places.
    pub(super) fn warnings(&self, search: &Search<'_>) -> Vec<Diagnostic> {
        let story = search.story;
        let mut named = BTreeSet::new();
        let nodes = self.nodes.iter().map(|at| (super::findings::node_name(*at, story), *at));
        let nodes: Vec<_> = nodes.filter(|(name, _)| named.insert(name.clone())).collect();
        let variables = self.variables.iter().map(|(name, at)| (name.to_string(), *at)).collect();
        let warning = |(cause, mut places): (Cause, Vec<(String, Position)>)| {
            places.sort_by_key(|(_, at)| *at);
            let (_, first) = *places.first()?;
            let mut names: Vec<_> =
                places.iter().take(LISTED).map(|it| format!("`{}`", it.0)).collect();
            names
                .extend((places.len() > LISTED).then(|| format!("{} more", places.len() - LISTED)));
            let last = names.pop()?;
            let names =
                if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) };
            let lines = self.steps.iter().filter(|(at, it)| **it == cause && is_line(**at, story));
            let missed = match lines.count() {
                0 => "what follows is".to_owned(),
                1 => "1 line is".to_owned(),
                many => format!("{many} lines are"),
            };
            let (lack, help) = match cause {
                Cause::Start => (
                    "no start leads to",
                    "list what the game starts under `entries` in cueline.toml, or give --start",
                ),
                Cause::Variable => (
                    "no script sets",
                    "list what the game sets under `[variables]` in cueline.toml, or give --set",
                ),
            };
            let message = format!("{lack} {names}, so {missed} not reached");
            let warning = story.diagnostic(Severity::Warning, Code::NotReached, first, message);
            Some(places[1..].iter().fold(warning.with_help(help), |warning, (name, at)| {
                let place = story.unit(*at).location(story.op(*at).span);
                warning.with_related(place, format!("{lack} `{name}`"))
            }))
        };
        [(Cause::Start, nodes), (Cause::Variable, variables)]
            .into_iter()
            .filter_map(warning)
            .collect()
    }
}
