//! Finds a way through a story to a step, without playing it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashSet};

use crate::host::Host;
use crate::model::expr::ExprKind;
use crate::model::script::{Logic, Rule, Target};
use crate::play::runner::follow;
use crate::story::{ForkOp, OpKind, Position};

/// How many steps a search looks at on its way from a start, and from one line that was read to the next.
const FAR: usize = 1_000_000;
const NEAR: usize = 10_000;
/// How deep a search follows calls. It steps over those that are deeper.
const CALL_DEPTH: usize = 8;

/// A step, with the calls that it is inside.
type Visit = (Position, Vec<Position>);

/// The steps that lead from one of `starts` through each of `stops`, without the last stop itself.
///
/// Each stretch is the shortest of those that defy the fewest conditions. Where no way leads to a
/// stop, its stretch begins at the start of its script, or else of its node.
pub(super) fn through(
    starts: &[Position],
    stops: &[Position],
    host: &mut Host<'_>,
) -> Vec<Position> {
    let (story, mut steps) = (host.story, Vec::new());
    let fresh = |starts: &[Position]| Vec::from_iter(starts.iter().map(|at| (*at, Vec::new())));
    let (mut from, mut reach) = (fresh(starts), FAR);
    for stop in stops {
        let script = story.unit_start(stop.unit).map(|it| fresh(it.nodes())).unwrap_or_default();
        let beginnings = [from, script, fresh(&[story.entrance(*stop)])];
        let found = beginnings.into_iter().find_map(|from| search(from, *stop, reach, host));
        let (stretch, calls) = found.unwrap_or_default();
        steps.extend(stretch);
        from = vec![(*stop, calls)];
        reach = NEAR;
    }
    steps
}

/// The steps before `goal`, and the calls that are open there.
fn search(
    from: Vec<Visit>,
    goal: Position,
    reach: usize,
    host: &mut Host<'_>,
) -> Option<(Vec<Position>, Vec<Position>)> {
    let mut pending = BinaryHeap::from_iter(from.into_iter().map(|it| Reverse((0, 0, it, None))));
    let (mut seen, mut passed) = (HashSet::default(), Vec::<(Position, Option<usize>)>::new());
    let mut verdicts = HashMap::default();
    while let Some(Reverse((defied, length, visit, before))) = pending.pop() {
        if visit.0 == goal {
            let back = std::iter::successors(before, |index: &usize| passed[*index].1);
            let mut steps = Vec::from_iter(back.map(|index| passed[index].0));
            steps.reverse();
            return Some((steps, visit.1));
        }
        if passed.len() < reach && seen.insert(visit.clone()) {
            passed.push((visit.0, before));
            for (next, is_defiant) in successors(visit, &mut verdicts, host) {
                let defied: u32 = defied + u32::from(is_defiant);
                pending.push(Reverse((defied, length + 1_u32, next, Some(passed.len() - 1))));
            }
        }
    }
    None
}

/// Where play can go next, and for each whether a condition stands against it.
fn successors(
    (at, mut calls): Visit,
    forks: &mut HashMap<Position, Vec<(Position, bool)>>,
    host: &mut Host<'_>,
) -> Vec<(Visit, bool)> {
    let story = host.story;
    let named =
        |name: &str| story.resolve(at.unit, name).map_or(Vec::new(), |it| it.nodes().into());
    let next = match &story.op(at).kind {
        OpKind::End => Vec::new(),
        OpKind::Return => Vec::from_iter(calls.pop().map(Position::next)),
        OpKind::Unwind => {
            calls.clear();
            vec![at.next()]
        }
        OpKind::Jump(target) => match &**target {
            Target::Named(node) => named(&node.name),
            Target::Computed(_) => Vec::new(),
        },
        OpKind::Call(target) => match &**target {
            Target::Named(node) if calls.len() < CALL_DEPTH && !calls.contains(&at) => {
                calls.push(at);
                named(&node.name)
            }
            _ => vec![at.next()],
        },
        OpKind::Goto(to) => vec![at.with(*to)],
        OpKind::Branch(branch) if let Some(link) = &branch.link => named(&link.name),
        OpKind::Fork(fork) => {
            let ways = forks.entry(at).or_insert_with(|| branches(at, fork, host)).iter();
            return ways.map(|(to, is_defiant)| ((*to, calls.clone()), *is_defiant)).collect();
        }
        _ => vec![at.next()],
    };
    next.into_iter().map(|to| ((to, calls.clone()), false)).collect()
}

/// Each way out of a fork, and whether the variables as they are now stand against it.
fn branches(at: Position, fork: &ForkOp, host: &mut Host<'_>) -> Vec<(Position, bool)> {
    let (mut ways, mut is_any_open) = (Vec::new(), false);
    for branch in fork.branches.iter().map(|op| at.with(*op)) {
        let verdict = follow(branch, host.story).and_then(|(owner, gate)| {
            holds(gate.condition.as_ref(), &mut host.in_unit(owner.unit))
        });
        ways.push((branch, verdict == Some(false) || (is_any_open && fork.rule == Rule::First)));
        is_any_open |= verdict == Some(true);
    }
    ways.push((at.with(fork.after), is_any_open));
    ways
}

/// `None` for a condition that calls a function, since a search must not call the game.
fn holds(condition: Option<&Logic>, host: &mut Host<'_>) -> Option<bool> {
    let Some(condition) = condition else { return Some(true) };
    let Logic::Expr(expr) = condition else { return None };
    let mut has_call = false;
    expr.walk(&mut |part| has_call |= matches!(part.kind, ExprKind::Call(..)));
    if has_call { None } else { expr.evaluate(host).ok().map(|value| value.is_truthy()) }
}
