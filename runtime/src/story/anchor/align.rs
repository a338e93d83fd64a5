//! Lines up two versions of a node.
//!
//! A diff finds as much as it can that is the same. Among identical lines there are several ways to
//! do that, so around those the way is taken that also puts what changed beside what it was.

use std::collections::HashSet;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::{COMPARISONS, REWORDED, similar, words};
use crate::base::key::KeyMap;
use crate::story::{Kind, Op};

/// Unchanged operations on each side of a change that are looked at again.
const MARGIN: usize = 12;
/// The most pairs of operations that one stretch may weigh.
const CELLS: usize = 1 << 16;
/// The worth of an unchanged operation, which no number of changed ones outweighs.
const SAME: f64 = 1024.0;

/// Pairs of indexes into `old` and `new`, rising in both: the operations that are the same, and
/// those of several identical lines that were reworded.
pub(super) fn align(old: &[Op], new: &[Op]) -> Vec<(usize, usize)> {
    let (mut pairs, mut done) = (Vec::new(), (0, 0));
    let end = (old.len()..old.len(), new.len()..new.len());
    for (olds, news) in changed_stretches(old, new).into_iter().chain([end]) {
        pairs.extend((done.0..olds.start).zip(done.1..));
        let (old, new) = (&old[olds.clone()], &new[news.clone()]);
        let within = weighed(old, new).unwrap_or_else(|| unchanged(old, new));
        pairs.extend(within.into_iter().map(|(one, other)| (olds.start + one, news.start + other)));
        done = (olds.end, news.end);
    }
    pairs
}

fn diff(old: &[Op], new: &[Op]) -> Diff {
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(|op| op.fingerprint));
    input.update_after(new.iter().map(|op| op.fingerprint));
    Diff::compute(Algorithm::Myers, &input)
}

fn unchanged(old: &[Op], new: &[Op]) -> Vec<(usize, usize)> {
    let diff = diff(old, new);
    let olds = (0..old.len()).filter(|at| !diff.is_removed(*at as u32));
    olds.zip((0..new.len()).filter(|at| !diff.is_added(*at as u32))).collect()
}

/// Each change with its margins. Those that touch are one.
fn changed_stretches(old: &[Op], new: &[Op]) -> Vec<(Range<usize>, Range<usize>)> {
    let mut stretches: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    if old.iter().map(|op| op.fingerprint).eq(new.iter().map(|op| op.fingerprint)) {
        return stretches;
    }
    let widened = |hunk: Range<u32>, ops: &[Op]| {
        (hunk.start as usize).saturating_sub(MARGIN)..(hunk.end as usize + MARGIN).min(ops.len())
    };
    for hunk in diff(old, new).hunks() {
        let (olds, news) = (widened(hunk.before, old), widened(hunk.after, new));
        match stretches.last_mut() {
            Some(last) if olds.start <= last.0.end => {
                (last.0.end, last.1.end) = (olds.end, news.end);
            }
            _ => stretches.push((olds, news)),
        }
    }
    stretches
}

/// The alignment of the greatest worth. `None` if no line is there twice, or there is too much to weigh.
fn weighed(old: &[Op], new: &[Op]) -> Option<Vec<(usize, usize)>> {
    let mut counts = KeyMap::<usize>::default();
    old.iter().for_each(|op| *counts.entry(op.fingerprint).or_default() += 1);
    let is_repeated = |op: &Op| op.class() == Kind::Line && counts[&op.fingerprint] > 1;
    let fresh: HashSet<_> =
        (0..new.len()).filter(|at| !counts.contains_key(&new[*at].fingerprint)).collect();
    let is_small =
        old.len().saturating_mul(new.len()) <= CELLS && old.len() * fresh.len() <= COMPARISONS;
    if !is_small || !old.iter().any(is_repeated) {
        return None;
    }
    let pairs = best_pairs(old.len(), new.len(), |one, other| match (&old[one], &new[other]) {
        (was, now) if was.fingerprint == now.fingerprint => SAME,
        (was, now) if was.class() != now.class() || !fresh.contains(&other) => 0.0,
        (was, now) if was.class() == Kind::Line => Some(similar(words(was), words(now)))
            .filter(|it| *it >= REWORDED)
            .map_or(0.0, |it| 1.0 + it),
        _ => 1.0,
    });
    let is_sure = |(one, other): &(usize, usize)| {
        old[*one].fingerprint == new[*other].fingerprint || is_repeated(&old[*one])
    };
    Some(pairs.into_iter().filter(is_sure).collect())
}

/// The rising pairs with the greatest sum of `worth`. None of them is worth nothing.
fn best_pairs(
    rows: usize,
    columns: usize,
    worth: impl Fn(usize, usize) -> f64,
) -> Vec<(usize, usize)> {
    // The greatest sum from each cell on, and whether that takes the cell's own pair.
    let mut best = vec![vec![(0.0, false); columns + 1]; rows + 1];
    for (row, column) in (0..rows).rev().flat_map(|row| (0..columns).rev().map(move |it| (row, it)))
    {
        let without = f64::max(best[row + 1][column].0, best[row][column + 1].0);
        let (own, rest) = (worth(row, column), best[row + 1][column + 1].0);
        best[row][column] = (without.max(own + rest), own > 0.0 && own + rest >= without);
    }
    let (mut pairs, mut row, mut column) = (Vec::new(), 0, 0);
    while row < rows && column < columns {
        if best[row][column].1 {
            pairs.push((row, column));
            (row, column) = (row + 1, column + 1);
        } else if best[row + 1][column].0 >= best[row][column + 1].0 {
            row += 1;
        } else {
            column += 1;
        }
    }
    pairs
}

/// How many operations at the start and at the end of two units are the same, in whole nodes.
pub(super) fn same_ends(old: &[Op], new: &[Op]) -> (u32, u32) {
    let is_same =
        |(one, other): &(&Op, &Op)| one.key == other.key && one.fingerprint == other.fingerprint;
    let same = old.iter().zip(new).take_while(is_same).count();
    let node_start = |ops: &[Op]| ops.get(same).map_or(same, |op| op.node as usize);
    let head = node_start(old).min(node_start(new));
    let (old, new) = (&old[head..], &new[head..]);
    let same = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
    let tail = old[old.len() - same..].iter().skip_while(|op| op.class() != Kind::Node).count();
    (head as u32, tail as u32)
}
