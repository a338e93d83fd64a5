//! The shortest way through the scripts, from where play waits to some step.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use crate::model::script::{Otherwise, Role, Target};
use crate::play::runner::Runner;
use crate::story::{OpKind, Position, Story};
use crate::tools::flow::{self, Way};

/// What it costs to end a conversation and start another. Passing a fork costs 1.
const RESTART: u32 = 8;
/// What a condition or a once flag adds to a way out of a conversation.
const GATED: u32 = 32;

/// Steps in the order in which play would take them.
#[derive(Debug, Default)]
pub(super) struct Path {
    pub(super) steps: Vec<Position>,
    /// If it goes through a start: the index of the step that follows, and which start it is.
    pub(super) start: Option<(usize, usize)>,
}

pub(super) struct Paths {
    before: HashMap<Position, Vec<(Position, Way)>>,
    /// The start that leads to each of these nodes.
    starts: HashMap<Position, usize>,
    /// For each step from which play can return or end: at what cost, and by which next step.
    exits: HashMap<Position, (u32, Option<Position>)>,
}

/// The steps that can follow one, without those of a jump whose target is computed.
pub(super) fn named_successors(at: Position, story: &Story) -> Vec<(Position, Way)> {
    match &story.op(at).kind {
        OpKind::Jump(to) if matches!(**to, Target::Computed(_)) => Vec::new(),
        OpKind::Call(to) if matches!(**to, Target::Computed(_)) => vec![(at.next(), Way::Onward)],
        _ => flow::successors(at, story),
    }
}

/// The steps that play can stand on next, each with the one that leads straight to it. Play never
/// stands on a graph's links and groups, so those are looked through.
pub(super) fn onward(at: Position, story: &Story) -> Vec<(Position, Position)> {
    let (mut found, mut pending, mut passed) = (Vec::new(), vec![at], vec![]);
    while let Some(from) = pending.pop() {
        for (to, _) in named_successors(from, story) {
            let op = story.op(to);
            let node = matches!(op.kind, OpKind::Enter(_)).then(|| op.gate()).flatten();
            if matches!(&op.kind, OpKind::Branch(it) if it.link.is_some()) {
                pending.push(to);
            } else if node.is_none_or(|gate| gate.role != Role::Group) {
                found.push((from, to));
            }
            let is_passed = node.is_some_and(|gate| {
                gate.role == Role::Group || matches!(gate.otherwise, Otherwise::PassThrough)
            });
            if is_passed && !passed.contains(&to) {
                passed.push(to);
                let mut steps = story.node_op(to).ops.clone().map(|op| to.with(op));
                pending.extend(steps.find(|it| matches!(story.op(*it).kind, OpKind::Fork(_))));
            }
        }
    }
    found
}

impl Paths {
    pub(super) fn of(story: &Story, names: &[String]) -> Self {
        let (mut before, mut starts) = (HashMap::<_, Vec<_>>::default(), HashMap::default());
        let mut pending = BinaryHeap::new();
        for at in story.positions() {
            for (to, way) in named_successors(at, story) {
                before.entry(to).or_default().push((at, way));
            }
            if matches!(story.op(at).kind, OpKind::Return | OpKind::End) {
                pending.push(Reverse((0, at, None)));
            }
        }
        for (nth, name) in names.iter().enumerate() {
            starts.extend(story.start(name).iter().flat_map(|it| it.nodes()).map(|at| (*at, nth)));
        }
        let mut exits = HashMap::default();
        while let Some(Reverse((cost, at, next))) = pending.pop() {
            if exits.contains_key(&at) {
                continue;
            }
            exits.insert(at, (cost, next));
            let is_gated =
                story.op(at).gate().is_some_and(|it| it.condition.is_some() || it.once.is_some());
            for (from, way) in before.get(&at).into_iter().flatten().filter(|it| it.1 != Way::Call)
            {
                let more = match story.op(*from).kind {
                    _ if is_gated || *way == Way::Default => GATED,
                    OpKind::Fork(_) => 1,
                    _ => 0,
                };
                pending.push(Reverse((cost + more, *from, Some(at))));
            }
        }
        Self { before, starts, exits }
    }

    /// Whether any step leads to this one.
    pub(super) fn is_led_to(&self, at: Position) -> bool {
        self.before.contains_key(&at)
    }

    /// Where play stands, and then where it goes on after each call that has not returned.
    fn frames(runner: Option<&Runner>) -> Vec<Position> {
        let frames = |it: &Runner| {
            [it.at].into_iter().chain(it.stack.iter().rev().map(|call| call.next())).collect()
        };
        runner.map_or(Vec::new(), frames)
    }

    fn way_out_of(&self, frames: &[Position]) -> Vec<Position> {
        let way = |at: &Position| std::iter::successors(Some(*at), |at| self.exits.get(at)?.1);
        frames.iter().flat_map(way).collect()
    }

    /// The way to the end of a conversation.
    pub(super) fn way_out(&self, runner: &Runner) -> Path {
        Path { steps: self.way_out_of(&Self::frames(Some(runner))), start: None }
    }

    /// The cheapest path to any of `targets`. `cost` prices going from one step to the next, or
    /// from a start to it, and gives `None` where play cannot. Each step that is looked at takes
    /// one from `effort`.
    pub(super) fn find(
        &self,
        runner: Option<&Runner>,
        targets: &[Position],
        mut cost: impl FnMut(Option<Position>, Position) -> Option<u32>,
        effort: &mut usize,
    ) -> Option<Path> {
        let frames = Self::frames(runner);
        // What it costs to leave so many frames.
        let leaving = |count: usize| -> Option<u32> {
            frames[..count].iter().map(|at| Some(self.exits.get(at)?.0)).sum()
        };
        let mut after = HashMap::<Position, Option<Position>>::default();
        let mut pending: BinaryHeap<_> = targets.iter().map(|it| Reverse((0, *it, None))).collect();
        let mut best: Option<(u32, Position, usize, Option<usize>)> = None;
        while let Some(Reverse((so_far, at, next))) = pending.pop()
            && best.is_none_or(|best| so_far < best.0)
        {
            if after.contains_key(&at) {
                continue;
            }
            *effort = effort.checked_sub(1)?;
            after.insert(at, next);
            let inside = frames.iter().position(|it| *it == at);
            let inside = inside.and_then(|left| Some((so_far + leaving(left)?, at, left, None)));
            let anew = self.starts.get(&at).and_then(|start| {
                let more = leaving(frames.len())? + cost(None, at)?;
                let restart = if frames.is_empty() { 0 } else { RESTART };
                Some((so_far + more + restart, at, frames.len(), Some(*start)))
            });
            best = best.into_iter().chain(inside).chain(anew).min();
            for (from, _) in self.before.get(&at).into_iter().flatten() {
                if !after.contains_key(from)
                    && let Some(more) = cost(Some(*from), at)
                {
                    pending.push(Reverse((so_far + more, *from, Some(at))));
                }
            }
        }
        let (_, first, left, start) = best?;
        let mut steps = self.way_out_of(&frames[..left]);
        let start = start.map(|start| (steps.len(), start));
        steps.extend(std::iter::successors(Some(first), |at| after[at]));
        Some(Path { steps, start })
    }
}
