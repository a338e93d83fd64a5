//! Turns what a search has seen into findings.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::causes::Causes;
use super::paths;
use super::route::{Link, Route, Setting, Waits};
use super::search::{Edge, Search, Trial, is_line};
use super::{Coverage, Ending, Exploration, Finding, Tally};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::model::script::Role;
use crate::project::Project;
use crate::story::{OpKind, Position, Story};
use crate::tools::flow::{self, Way};

/// How many starts the assumptions name.
const LISTED_STARTS: usize = 12;

struct Gatherer<'a, 's> {
    search: &'a Search<'s>,
    story: &'a Story,
    causes: &'a Causes,
    is_finished: bool,
    /// For each step, the move that came to it or else nearest before it.
    nearest: HashMap<Position, usize>,
    links: Arc<[Link]>,
    settings: HashMap<Trial, Arc<Setting>>,
    findings: Vec<Finding>,
}

pub(super) fn gather(
    search: &Search<'_>,
    causes: &Causes,
    is_finished: bool,
    project: &Project,
) -> Exploration {
    let story = project.story();
    let unrouted = |diagnostic| Finding { diagnostic, route: None };
    let mut gatherer = Gatherer {
        search,
        story,
        causes,
        is_finished,
        nearest: nearest(search, story),
        links: search.edges.iter().map(|edge| link(edge, search)).collect(),
        settings: HashMap::default(),
        findings: causes.warnings(search).into_iter().map(unrouted).collect(),
    };
    for (problem, edge) in search.seen.problems.values() {
        let diagnostic = Diagnostic { severity: Severity::Error, ..problem.clone() };
        let route = Some(gatherer.route(*edge));
        gatherer.findings.push(Finding { diagnostic, route });
    }
    gatherer.loops();
    gatherer.lines();
    let (options, endings) = (gatherer.options(), gatherer.endings());
    let mut findings = gatherer.findings;
    findings
        .retain(|it| it.diagnostic.is_error() || !project.manifest().allows(it.diagnostic.code));
    findings.sort_by_cached_key(|Finding { diagnostic: it, .. }| {
        (it.file.clone(), it.line, it.column, it.message.clone())
    });
    // Several states can go round the same loop.
    findings.dedup_by_key(|Finding { diagnostic: it, .. }| {
        (it.file.clone(), it.line, it.column, it.code)
    });
    let is_random = search.edges.iter().any(|edge| edge.is_random);
    let coverage = match (is_finished, is_random) {
        (false, _) => Coverage::Unfinished,
        (true, true) => Coverage::Sampled,
        (true, false) => Coverage::Complete,
    };
    let (listed, others) = search.starts.split_at(search.starts.len().min(LISTED_STARTS));
    let more =
        if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    let mut assumptions = vec![format!(
        "the game starts `{}`{more}, in any order and any number of times",
        listed.join("`, `")
    )];
    assumptions.extend((is_finished && !search.set_aside.is_empty()).then(|| {
        "a counter that is far beyond all that it is compared with changes nothing by going further"
            .to_owned()
    }));
    assumptions.extend(search.assumed.describe());
    assumptions.extend(is_random.then(|| {
        format!("chance does what it does with the seeds 0 to {}", search.options.seeds.max(1) - 1)
    }));
    Exploration {
        findings,
        lines: search.seen.lines,
        options,
        endings,
        coverage,
        limit: search.limit.filter(|_| !is_finished),
        moves: search.moves,
        assumptions,
    }
}

fn link(edge: &Edge, search: &Search<'_>) -> Link {
    let from = &search.stops[edge.from];
    let waits = edge.to.and_then(|to| search.stops[to].runner()).map(|runner| {
        let is_menu = matches!(search.story.op(runner.at).kind, OpKind::Fork(_));
        if is_menu { Waits::AtMenu } else { Waits::Elsewhere }
    });
    let made = from.offers[edge.offer].made.clone();
    Link { before: from.arrival, made, shown: edge.shown, waits }
}

/// The node that a step is in, as `script/node`.
pub(super) fn node_name(at: Position, story: &Story) -> String {
    let head = &story.node_op(at).head;
    format!("{}/{}", story.unit(at).id(), head.group.as_ref().unwrap_or(&head.id.name))
}

fn nearest(search: &Search<'_>, story: &Story) -> HashMap<Position, usize> {
    let mut nearest = search.seen.steps.clone();
    let mut pending: VecDeque<_> =
        story.positions().filter(|at| nearest.contains_key(at)).collect();
    while let Some(at) = pending.pop_front() {
        let edge = nearest[&at];
        for (next, _) in paths::named_successors(at, story) {
            nearest.entry(next).or_insert_with(|| {
                pending.push_back(next);
                edge
            });
        }
    }
    nearest
}

impl Gatherer<'_, '_> {
    fn is_reached(&self, at: Position) -> bool {
        self.search.seen.steps.contains_key(&at)
    }

    /// The moves up to and including this one.
    fn route(&mut self, edge: usize) -> Route {
        let Search { stops, edges, assumed, .. } = self.search;
        let trial @ Trial { game, seed } = stops[edges[edge].from].trial;
        let setting = self.settings.entry(trial).or_insert_with(|| {
            Arc::new(Setting {
                seed,
                stubs: assumed.stubs(game),
                variables: assumed.variables(game),
            })
        });
        Route { setting: setting.clone(), links: self.links.clone(), last: edge }
    }

    fn warn(&mut self, code: Code, at: Position, message: String, edge: Option<usize>) {
        let diagnostic = self.story.diagnostic(Severity::Warning, code, at, message);
        let route = edge.map(|edge| self.route(edge));
        self.findings.push(Finding { diagnostic, route });
    }

    fn miss(&mut self, code: Code, at: Position, what: &str) {
        if !self.causes.explains(at) {
            let scope = if self.is_finished { "" } else { " that was played" };
            self.warn(code, at, format!("no route{scope} {what}"), self.nearest.get(&at).copied());
        }
    }

    /// One finding for each run of lines that nothing but commands part.
    fn lines(&mut self) {
        let story = self.story;
        let steps: Vec<_> = story.positions().collect();
        for run in steps.split(|at| !matches!(story.op(*at).kind, OpKind::Line(_) | OpKind::Act(_)))
        {
            let missed: Vec<_> =
                run.iter().filter(|at| is_line(**at, story) && !self.is_reached(**at)).collect();
            match missed[..] {
                [] => {}
                [only] => self.miss(Code::NotReached, *only, "reaches this line"),
                [first, ..] => self.miss(
                    Code::NotReached,
                    *first,
                    &format!("reaches this line, or the {} after it", missed.len() - 1),
                ),
            }
        }
    }

    fn options(&mut self) -> Tally {
        let story = self.story;
        let is_option = |at: &Position| {
            let op = story.op(*at);
            let is_offered = |role| {
                matches!(op.kind, OpKind::Branch(_)) || matches!(role, Role::Offered | Role::Forced)
            };
            op.gate().is_some_and(|gate| gate.label.is_some() && is_offered(gate.role))
                && !story.is_idle_root(*at)
        };
        let mut tally = Tally::default();
        for at in story.positions().filter(is_option) {
            tally.total += 1;
            if self.is_reached(at) || self.search.seen.enabled.contains(&story.op(at).key) {
                tally.reached += 1;
            } else {
                self.miss(Code::NeverEnabled, at, "can choose this option");
            }
        }
        tally
    }

    /// The endings that were reached, and those that the scripts plainly lead to.
    fn endings(&mut self) -> Vec<Ending> {
        let (story, reached) = (self.story, &self.search.seen.endings);
        let starts = flow::entrances(self.search.starts, story);
        let plain = flow::reachable(starts.clone(), &[Way::Onward], story);
        let all = flow::reachable(starts, &[Way::Onward, Way::Call, Way::Default], story);
        let returns = plain.iter().filter(|at| matches!(story.op(*at).kind, OpKind::Return));
        let ends = all.iter().filter(|at| matches!(story.op(*at).kind, OpKind::End));
        let places: BTreeSet<_> = returns.chain(ends).chain(reached.keys().copied()).collect();
        let ending = |at: Position| {
            let (unit, node) = (story.unit(at), node_name(at, story));
            if !reached.contains_key(&at) {
                self.miss(Code::NotReached, at, &format!("reaches this ending of `{node}`"));
            }
            Ending {
                node,
                place: unit.place(story.op(at).span),
                route: reached.get(&at).map(|edge| self.route(*edge)),
            }
        };
        places.into_iter().map(ending).collect()
    }

    /// Finds the stops from which every move has been played and none leads to an end.
    fn loops(&mut self) {
        let Search { stops, edges, .. } = self.search;
        let (mut before, mut after) = (vec![Vec::new(); stops.len()], vec![None; stops.len()]);
        let mut ways_out: Vec<_> = (0..stops.len())
            .filter(|it| stops[*it].runner().is_none() || stops[*it].unplayed > 0)
            .collect();
        for edge in edges {
            match edge.to.filter(|_| !edge.is_random) {
                Some(to) => {
                    before[to].push(edge.from);
                    after[edge.from].get_or_insert(to);
                }
                None => ways_out.push(edge.from),
            }
        }
        let mut is_settled = vec![false; stops.len()];
        settle(ways_out, &before, &mut is_settled);
        // A loop that another of the assumed games leaves is only waiting for the game.
        let free: HashSet<_> = stops
            .iter()
            .zip(&is_settled)
            .filter(|(_, it)| **it)
            .map(|(stop, _)| stop.fingerprint)
            .collect();
        settle(
            (0..stops.len()).filter(|stop| free.contains(&stops[*stop].fingerprint)).collect(),
            &before,
            &mut is_settled,
        );
        for first in 0..stops.len() {
            let mut passed = HashSet::default();
            let mut walk =
                std::iter::successors(Some(first).filter(|it| !is_settled[*it]), |stop| {
                    after[*stop]
                });
            let Some(round) = walk.find(|stop| !passed.insert(*stop)) else { continue };
            if let Some(at) = stops[round].runner().map(|it| it.at) {
                let message =
                    "play comes back here whatever the player does, and never ends".to_owned();
                self.warn(Code::NoWayOut, at, message, stops[round].arrival);
            }
            settle(vec![round], &before, &mut is_settled);
        }
    }
}

/// Marks these stops, and each that leads to one of them.
fn settle(mut pending: Vec<usize>, before: &[Vec<usize>], is_settled: &mut [bool]) {
    while let Some(stop) = pending.pop() {
        if !std::mem::replace(&mut is_settled[stop], true) {
            pending.extend(&before[stop]);
        }
    }
}
