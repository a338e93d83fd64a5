//! Works back from a step that is not reached, through the conditions on the way to it and the
//! steps that would meet them, to something that play can do now.

use foldhash::{HashMap, HashSet};

use super::assume::Game;
use super::guards::{Guard, Guards, Subject, World};
use super::paths::{Path, Paths};
use crate::model::script::Once;
use crate::play::runner::Runner;
use crate::story::{OpKind, Position};

/// What a condition that does not hold adds to a path. Passing a fork costs 1.
const CLOSED: u32 = 32;
/// What a step adds that uses up, or undoes, something that is needed later.
const HARMFUL: u32 = 64;
/// How long a chain of steps may be, of which each is only taken to open the way to the next.
const DEPTH: usize = 48;
/// How many paths to one step are tried.
const ATTEMPTS: usize = 4;
/// How many of the steps that would help one subject are looked for at a time.
const WRITERS: usize = 6;

/// What is needed later on.
#[derive(Clone, Default)]
pub(super) struct Needs<'a> {
    /// The guards, by what they read.
    pub(super) guards: HashMap<Subject, Vec<Guard<'a>>>,
    /// The gates that open only once.
    once: HashSet<Position>,
    /// The steps that are being worked back from.
    goals: HashSet<Position>,
}

pub(super) enum Plan<'a> {
    /// Take this path, which is open.
    Follow(Path, Needs<'a>),
    /// Begin again with a game that gives this unknown the value with this index.
    ChangeGame(usize, u8),
}

pub(super) struct Planner<'a, 'w> {
    pub(super) guards: &'a Guards<'a>,
    pub(super) paths: &'a Paths,
    pub(super) world: World<'w>,
    pub(super) runner: Option<&'w Runner>,
    /// The games that this goal was tried against.
    pub(super) tried: &'w [Game],
    /// How many more steps may be looked at.
    pub(super) effort: usize,
    /// How far the conditions on the first path to the goal are from holding.
    pub(super) gap: Option<f64>,
}

impl<'a> Planner<'a, '_> {
    /// What to do to get to one of `targets`.
    pub(super) fn plan(
        &mut self,
        targets: &[Position],
        later: &Needs<'a>,
        depth: usize,
    ) -> Option<Plan<'a>> {
        let mut barred = HashSet::default();
        for _ in 0..ATTEMPTS {
            let mut path = self.path(targets, later, &barred)?;
            let mut needs = self.needs(&path, later);
            if path.steps.iter().any(|at| self.undoes(*at, &needs)) {
                let careful = Needs { once: later.once.clone(), ..needs };
                path = self.path(targets, &careful, &barred)?;
                needs = self.needs(&path, later);
            }
            let gaps = self.guards_on(&path).map(|(way, it)| (way, it, self.world.gap(it)));
            let unmet: Vec<_> = gaps.filter(|(.., gap)| *gap > 0.0).collect();
            self.gap.get_or_insert(unmet.iter().map(|(.., gap)| gap).sum());
            let Some((first, ..)) = unmet.first() else { return Some(Plan::Follow(path, needs)) };
            if let Some(change) = unmet.iter().find_map(|it| self.better_game(it.1, &needs)) {
                return Some(change);
            }
            let mut hopeless = *first;
            for batch in (0..ATTEMPTS).take_while(|_| depth < DEPTH) {
                let helps = unmet.iter().map(|(way, guard, gap)| {
                    let found = self.helps(*guard, *gap, way.1, batch, &needs);
                    if found.is_empty() && batch == 0 { Err(*way) } else { Ok(found) }
                });
                match helps.collect::<Result<Vec<_>, _>>().map(|it| it.concat()) {
                    Ok(steps) if steps.is_empty() => break,
                    Ok(steps) if let Some(plan) = self.plan(&steps, &needs, depth + 1) => {
                        return Some(plan);
                    }
                    Ok(_) => {}
                    Err(way) => {
                        hopeless = way;
                        break;
                    }
                }
            }
            barred.insert(hopeless);
        }
        None
    }

    fn path(
        &mut self,
        targets: &[Position],
        needs: &Needs<'_>,
        barred: &HashSet<(Position, Position)>,
    ) -> Option<Path> {
        let (story, mut effort) = (self.world.story, self.effort);
        let cost = |from: Option<Position>, to: Position| {
            let (from, op) = (from.unwrap_or(to), story.op(to));
            let is_fork = matches!(story.op(from).kind, OpKind::Fork(_));
            let harm = u32::from(needs.once.contains(&to) || self.undoes(to, needs)) * HARMFUL;
            if !is_fork && op.gate().is_none() {
                return Some(harm);
            }
            let is_spent = self.runner.is_some_and(|it| it.spent.contains(&op.key));
            if is_spent || self.world.is_spent(to) || barred.contains(&(from, to)) {
                return None;
            }
            let is_closed = self.guards.between(from, to).any(|it| self.world.gap(it) > 0.0);
            Some(u32::from(is_fork) + u32::from(is_closed) * CLOSED + harm)
        };
        let path = self.paths.find(self.runner, targets, cost, &mut effort);
        self.effort = effort;
        path
    }

    /// Each guard on a path, with the two steps that it stands between.
    fn guards_on(&self, path: &Path) -> impl Iterator<Item = ((Position, Position), Guard<'a>)> {
        let guards = self.guards;
        let ways = path.steps.iter().enumerate().filter_map(|(nth, to)| match path.start {
            Some((first, _)) if first == nth => Some((*to, *to)),
            _ => Some((path.steps[nth.checked_sub(1)?], *to)),
        });
        ways.flat_map(move |(from, to)| guards.between(from, to).map(move |it| ((from, to), it)))
    }

    /// What is needed later, and on this path.
    fn needs(&self, path: &Path, later: &Needs<'a>) -> Needs<'a> {
        let mut needs = later.clone();
        for (_, guard) in self.guards_on(path) {
            for subject in self.world.subjects(guard) {
                needs.guards.entry(subject).or_default().push(guard);
            }
        }
        let is_once = |at: &Position| {
            let once = self.world.story.op(*at).gate().and_then(|gate| gate.once);
            once.is_some_and(|it| it != Once::PerConversation)
        };
        needs.once.extend(path.steps.iter().copied().filter(is_once));
        needs.goals.extend(path.steps.last());
        needs
    }

    /// Whether a step takes a guard that is needed further from holding.
    fn undoes(&self, at: Position, needs: &Needs<'_>) -> bool {
        let world = &self.world;
        !needs.guards.is_empty()
            && matches!(world.story.op(at).kind, OpKind::Act(_) | OpKind::Enter(_))
            && self.guards.writes_at(at).any(|write| {
                let Some(guards) = needs.guards.get(&write.subject) else { return false };
                world.outcome(write).is_some_and(|value| {
                    guards
                        .iter()
                        .any(|it| world.gap_if(*it, &write.subject, &value) > world.gap(*it))
                })
            })
    }

    /// One batch of the steps that would bring a guard nearer to holding.
    fn helps(
        &self,
        guard: Guard<'_>,
        gap: f64,
        guarded: Position,
        batch: usize,
        needs: &Needs<'_>,
    ) -> Vec<Position> {
        let (world, near) = (&self.world, self.runner.map_or(guarded, |it| it.at));
        let mut found = Vec::new();
        for subject in world.subjects(guard) {
            let helpful = self.guards.writers(&subject, near).filter(|write| {
                !needs.goals.contains(&write.at)
                    && world
                        .outcome(write)
                        .is_some_and(|it| world.gap_if(guard, &subject, &it) < gap)
            });
            // Each batch is four times the one before, so the last reaches far.
            let size = |batch| WRITERS << (2 * batch);
            let skipped = (0..batch).map(size).sum();
            found.extend(helpful.skip(skipped).take(size(batch)).map(|write| write.at));
        }
        found
    }

    /// A value for something of the game's that brings a guard nearer to holding, and of those the
    /// best for all that is needed.
    fn better_game(&self, guard: Guard<'_>, needs: &Needs<'_>) -> Option<Plan<'a>> {
        let (world, assumed) = (&self.world, self.world.assumed);
        world.subjects(guard).into_iter().find_map(|subject| {
            let unknown = match &subject {
                Subject::Function(unknown) => *unknown,
                Subject::Variable(name) => assumed.unknowns.of_variable(name)?,
                Subject::Visits(_) => return None,
            };
            let values = assumed.unknowns.values(unknown).iter().zip(0..).filter(|(value, nth)| {
                world.gap_if(guard, &subject, value) < world.gap(guard)
                    && assumed
                        .find(world.game, unknown, *nth)
                        .is_none_or(|it| !self.tried.contains(&it))
            });
            let total = |value| -> f64 {
                needs.guards[&subject].iter().map(|it| world.gap_if(*it, &subject, value)).sum()
            };
            let (_, nth) = values.min_by(|one, other| total(one.0).total_cmp(&total(other.0)))?;
            Some(Plan::ChangeGame(unknown, nth))
        })
    }
}
