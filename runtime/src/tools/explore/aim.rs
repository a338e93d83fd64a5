//! Aims play at each step that is not reached, but follows one that is.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::guards::{Guards, Subject, World};
use super::paths::{self, Path, Paths};
use super::planner::{Needs, Plan, Planner};
use super::route::Move;
use super::search::{Chance, Search, Trial};
use crate::base::value::Value;
use crate::story::{OpKind, Position};
use crate::tools::flow;

/// The tries that a goal gets: how many moves before it each begins, and how many steps one plan
/// may look at. Every goal has its first try before any has its second.
const TRIES: [(usize, usize); 4] =
    [(0, 1 << 13), (8, 1 << 15), (64, 1 << 17), (usize::MAX, 1 << 20)];
/// How many plans one try may follow.
const PLANS: usize = 1000;
/// How many of them in a row may bring the goal's conditions no nearer to holding.
const PATIENCE: usize = 64;
/// How far along a path the option that it takes at a menu may be. A graph's groups lie between.
const LOOK_AHEAD: usize = 64;

#[derive(Clone, Copy)]
struct Goal {
    at: Position,
    /// The stop from which play came nearest.
    near: usize,
}

pub(super) struct Aim<'a> {
    guards: &'a Guards<'a>,
    paths: &'a Paths,
    /// The goals, by how many tries they have had.
    goals: [VecDeque<Goal>; TRIES.len()],
    known: HashSet<Position>,
    /// How many of the steps that were reached have been looked past for goals.
    looked_past: usize,
}

impl<'a> Aim<'a> {
    pub(super) fn new(search: &Search<'_>, guards: &'a Guards<'a>, paths: &'a Paths) -> Self {
        let mut goals: [VecDeque<_>; TRIES.len()] = Default::default();
        let starts = flow::entrances(search.starts, search.story);
        goals[0].extend(starts.into_iter().map(|at| Goal { at, near: 0 }));
        Self { guards, paths, goals, known: HashSet::default(), looked_past: 0 }
    }

    /// Gives the next goal a try. Returns whether there was one.
    pub(super) fn try_next(&mut self, search: &mut Search<'_>) -> bool {
        let is_reached = |search: &Search<'_>, at| search.seen.steps.contains_key(&at);
        for from in &search.seen.order[self.looked_past..] {
            let near = search.edges[search.seen.steps[from]].from;
            let next = paths::onward(*from, search.story).into_iter().map(|(_, to)| to);
            let new = next.filter(|at| !is_reached(search, *at) && self.known.insert(*at));
            self.goals[0].extend(new.map(|at| Goal { at, near }));
        }
        self.looked_past = search.seen.order.len();
        let mut queues = self.goals.iter_mut().enumerate();
        let Some((tries, goal)) = queues.find_map(|(nth, it)| Some((nth, it.pop_front()?))) else {
            return false;
        };
        if is_reached(search, goal.at) {
            return true;
        }
        let (back, effort) = TRIES[tries];
        let before = |stop: &usize| Some(search.edges[search.stops[*stop].arrival?].from);
        let earlier = std::iter::successors(Some(goal.near), before);
        let origin = earlier.take(back.saturating_add(1)).last().unwrap_or(goal.near);
        let was_cut_short = self.pursue(goal.at, origin, effort, search);
        if was_cut_short || search.stops[origin].arrival.is_some() {
            self.goals.get_mut(tries + 1).into_iter().for_each(|later| later.push_back(goal));
        }
        search.check_limits();
        true
    }

    /// Plans and plays until the goal is reached or out of reach. Returns whether more effort
    /// might have found a way.
    fn pursue(
        &self,
        goal: Position,
        mut stop: usize,
        effort: usize,
        search: &mut Search<'_>,
    ) -> bool {
        let mut tried = vec![search.stops[stop].trial.game];
        let (mut passed, mut least_gap, mut idle) = (HashSet::default(), f64::INFINITY, 0);
        for _ in 0..PLANS {
            let is_over = search.seen.steps.contains_key(&goal) || search.limit.is_some();
            if is_over || !passed.insert(stop) || idle > PATIENCE {
                break;
            }
            search.look_at(stop);
            let (trial, runner) = (search.stops[stop].trial, search.stops[stop].runner());
            let mut planner = Planner {
                guards: self.guards,
                paths: self.paths,
                world: search.world(stop),
                runner,
                tried: &tried,
                effort,
                gap: None,
            };
            let plan = planner.plan(&[goal], &Needs::default(), 0);
            let gap = planner.gap.unwrap_or(f64::INFINITY);
            idle = if gap < least_gap { 0 } else { idle + 1 };
            least_gap = least_gap.min(gap);
            let next = match plan {
                Some(Plan::Follow(path, needs)) => follow(&path, &needs, stop, search),
                Some(Plan::ChangeGame(unknown, value)) => {
                    let game = search.assumed.changed(trial.game, unknown, value);
                    tried.push(game);
                    search.root(Trial { game, ..trial }).ok()
                }
                None if planner.effort == 0 => return true,
                // The options that are spent come back in the next conversation.
                None if let Some(runner) = runner.filter(|it| !it.spent.is_empty()) => {
                    follow(&self.paths.way_out(runner), &Needs::default(), stop, search)
                }
                None => None,
            };
            let Some(next) = next else { break };
            stop = next;
        }
        false
    }
}

impl Search<'_> {
    /// The state that was last [looked at](Self::look_at), against a stop's game.
    pub(super) fn world(&self, stop: usize) -> World<'_> {
        let game = self.stops[stop].trial.game;
        World { story: self.story, states: &self.states, assumed: &self.assumed, game }
    }
}

/// Plays along a path until it ends or play leaves it, and returns the stop that play is then at.
fn follow(
    path: &Path,
    needs: &Needs<'_>,
    mut stop: usize,
    search: &mut Search<'_>,
) -> Option<usize> {
    let (mut passed, mut start) = (0, path.start);
    loop {
        let offer = match search.stops[stop].runner().map(|it| it.at) {
            None => start.take().map(|(first, offer)| {
                passed = first;
                offer
            }),
            Some(at) => {
                let end = start.map_or(path.steps.len(), |(first, _)| first);
                path.steps[passed..end].iter().position(|it| *it == at).and_then(|ahead| {
                    passed += ahead + 1;
                    offer_along(&path.steps[passed..end], at, needs, stop, search)
                })
            }
        };
        let Some(offer) = offer else { return Some(stop) };
        stop = search.follow(stop, offer, Chance::Kept)?;
    }
}

/// The offer at a stop that goes on along these steps.
fn offer_along(
    steps: &[Position],
    at: Position,
    needs: &Needs<'_>,
    stop: usize,
    search: &mut Search<'_>,
) -> Option<usize> {
    let (story, offers) = (search.story, search.stops[stop].offers.clone());
    match &story.op(at).kind {
        OpKind::Fork(_) => steps.iter().take(LOOK_AHEAD).find_map(|step| {
            offers.iter().position(|offer| offer.key == Some(story.op(*step).key))
        }),
        OpKind::Ask(ask) => {
            search.look_at(stop);
            let (world, subject) =
                (search.world(stop), Subject::Variable(ask.variable.name.clone()));
            let gap = |offer: &usize| -> f64 {
                let guards = needs.guards.get(&subject).into_iter().flatten();
                let gap = |guard: &_| match &offers[*offer].made {
                    Move::Answer(Some(it)) => world.gap_if(*guard, &subject, &Value::from_word(it)),
                    _ => world.gap(*guard),
                };
                guards.map(gap).sum()
            };
            (0..offers.len()).min_by(|one, other| gap(one).total_cmp(&gap(other)))
        }
        _ => Some(0),
    }
}
