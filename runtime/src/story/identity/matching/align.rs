//! Lines up the free steps of two blocks, between the steps that are paired already.
//!
//! Among identical lines there are several ways to do that. The way is taken that also puts what
//! changed beside what it was, and a pair that another way as good would not have is a guess.

use imara_diff::{Algorithm, Diff, InternedInput};

use super::{COMPARISONS, Evidence, Matching, Side};
use crate::story::identity::Label;

/// Equal steps on each side of a change in a long stretch that are weighed with it.
const MARGIN: usize = 12;

/// Free steps of both sides that lie between the same two pairs.
#[derive(Debug, Default)]
struct Gap {
    olds: Vec<usize>,
    news: Vec<usize>,
    /// Whether the old outline leaves out steps here.
    is_partial: bool,
}

/// The steps of a block, without the insides of the blocks that have partners of their own.
fn members(side: &Side, block: usize, is_flat: bool) -> Vec<usize> {
    let (mut members, inside) = (Vec::new(), side.inside(block));
    let mut step = inside.start;
    while step < inside.end {
        members.push(step);
        step = if is_flat || side.pairs[step].is_none() { step + 1 } else { side.inside(step).end };
    }
    members
}

/// The indexes of a longest run of `values` that rises.
pub(super) fn longest_rising(values: &[usize]) -> Vec<usize> {
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::with_capacity(values.len()));
    for (index, value) in values.iter().enumerate() {
        let length = ends.partition_point(|end| values[*end] < *value);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut run = Vec::from_iter(std::iter::successors(ends.last().copied(), |it| before[*it]));
    run.reverse();
    run
}

impl Matching {
    /// Pairs the steps with a `wanted` label that line up on at `least` this evidence.
    pub(super) fn align(&mut self, least: Evidence, wanted: impl Fn(Label) -> bool) {
        // A block that is paired here comes later in the loop, and is lined up in its turn.
        for old in self.old.all() {
            let is_flat = self.old.node(old).is_flat;
            let Some(new) = self.old.partner(old) else { continue };
            if is_flat && old != self.old.root(old)
                || self.old.free(self.old.inside(old)).next().is_none()
            {
                continue;
            }
            for gap in self.gaps(old, new, is_flat) {
                for (old, new, is_sure) in self.line_up(&gap) {
                    let (label, evidence) = (self.old.label(old), self.evidence(old, new));
                    if !wanted(label)
                        || evidence < least
                        || evidence == Evidence::Place && gap.is_partial
                    {
                        continue;
                    }
                    let count = |side: &Side, steps: &[usize]| {
                        steps.iter().filter(|it| side.label(**it).can_become(label)).count()
                    };
                    let is_alone =
                        || count(&self.old, &gap.olds) == 1 && count(&self.new, &gap.news) == 1;
                    let is_sure = is_sure && (evidence > Evidence::Place || is_alone());
                    self.pair(old, new, evidence, is_sure);
                }
            }
        }
    }

    fn gaps(&self, old: usize, new: usize, is_flat: bool) -> Vec<Gap> {
        let (olds, news) = (members(&self.old, old, is_flat), members(&self.new, new, is_flat));
        let place = |(index, old): (usize, &usize)| {
            Some((index, news.binary_search(&self.old.partner(*old)?).ok()?))
        };
        let (old_places, new_places): (Vec<_>, Vec<_>) =
            olds.iter().enumerate().filter_map(place).unzip();
        let fixed =
            longest_rising(&new_places).into_iter().map(|it| (old_places[it], new_places[it]));
        let (mut gaps, mut start) = (Vec::new(), (0, 0));
        for end in fixed.chain([(olds.len(), news.len())]) {
            let free = |side: &Side, steps: &[usize]| {
                steps.iter().copied().filter(|it| side.is_free(*it)).collect()
            };
            let is_partial = olds[start.0..]
                .iter()
                .take(end.0 + 1 - start.0)
                .any(|it| self.old.steps[*it].follows_gap);
            let gap = Gap {
                olds: free(&self.old, &olds[start.0..end.0]),
                news: free(&self.new, &news[start.1..end.1]),
                is_partial,
            };
            gaps.extend(Some(gap).filter(|gap| !gap.olds.is_empty() && !gap.news.is_empty()));
            start = (end.0 + 1, end.1 + 1);
        }
        gaps
    }

    /// What it is worth to pair two steps. An unchanged step outweighs any number of others.
    fn worth(&self, old: usize, new: usize) -> u32 {
        let (was, now) = (&self.old.steps[old], &self.new.steps[new]);
        let same_name = u32::from(was.name == now.name);
        match self.evidence(old, new) {
            _ if !self.can_pair(old, new) => 0,
            // A flat outline does not tell one sort of branch from another.
            _ if was.label != now.label && !self.old.node(old).is_flat => 0,
            Evidence::Place => 2 + same_name,
            Evidence::Likeness => {
                100 + (100.0 * was.sketch.likeness(now.sketch)) as u32 + 10 * same_name
            }
            Evidence::Content | Evidence::Id => 10_000 + 10 * same_name,
        }
    }

    /// The best rising pairs of a gap, and whether each is sure.
    fn line_up(&self, Gap { olds, news, .. }: &Gap) -> Vec<(usize, usize, bool)> {
        let is_same =
            |(old, new): &(&usize, &usize)| self.evidence(**old, **new) == Evidence::Content;
        let (mut head, mut tail) = (0, 0);
        if olds.len().saturating_mul(news.len()) > COMPARISONS {
            head = olds.iter().zip(news).take_while(is_same).count();
            tail = olds[head..]
                .iter()
                .rev()
                .zip(news[head..].iter().rev())
                .take_while(is_same)
                .count();
            head = head.saturating_sub(MARGIN);
            tail = tail.saturating_sub(MARGIN);
        }
        let starts = olds.iter().zip(news).take(head);
        let ends = starts.chain(olds.iter().rev().zip(news.iter().rev()).take(tail));
        let mut pairs = Vec::from_iter(ends.map(|(old, new)| (*old, *new, true)));
        let (olds, news) = (&olds[head..olds.len() - tail], &news[head..news.len() - tail]);
        let (rows, columns) = (olds.len(), news.len());
        if rows.saturating_mul(columns) > COMPARISONS {
            pairs.extend(self.diff(olds, news));
            return pairs;
        }
        let worths = Vec::from_iter(
            olds.iter().flat_map(|old| news.iter().map(|new| self.worth(*old, *new))),
        );
        let early = best_pairs(rows, columns, |row, column| worths[row * columns + column]);
        let late = best_pairs(rows, columns, |row, column| {
            worths[worths.len() - 1 - row * columns - column]
        });
        let is_late = |(row, column): (usize, usize)| {
            late.binary_search(&(rows - 1 - row, columns - 1 - column)).is_ok()
        };
        pairs.extend(early.into_iter().map(|it| (olds[it.0], news[it.1], is_late(it))));
        pairs
    }

    /// The unchanged steps of a stretch that is too long to weigh.
    fn diff(&self, olds: &[usize], news: &[usize]) -> Vec<(usize, usize, bool)> {
        let mut input = InternedInput::default();
        input.update_before(olds.iter().map(|step| self.old.steps[*step].content));
        input.update_after(news.iter().map(|step| self.new.steps[*step].content));
        let diff = Diff::compute(Algorithm::Myers, &input);
        let olds = (0..).zip(olds).filter(|(at, _)| !diff.is_removed(*at));
        let news = (0..).zip(news).filter(|(at, _)| !diff.is_added(*at));
        olds.zip(news).map(|((_, old), (_, new))| (*old, *new, true)).collect()
    }
}

/// The rising pairs with the greatest sum of `worth`, each as early as it can be.
fn best_pairs(
    rows: usize,
    columns: usize,
    worth: impl Fn(usize, usize) -> u32,
) -> Vec<(usize, usize)> {
    // The greatest sum from each cell on.
    let mut best = vec![0; (rows + 1) * (columns + 1)];
    let cell = |row, column| row * (columns + 1) + column;
    for row in (0..rows).rev() {
        for column in (0..columns).rev() {
            let with = worth(row, column) + best[cell(row + 1, column + 1)];
            best[cell(row, column)] =
                with.max(best[cell(row + 1, column)]).max(best[cell(row, column + 1)]);
        }
    }
    let (mut pairs, mut row, mut column) = (Vec::new(), 0, 0);
    while row < rows && column < columns {
        let (own, most) = (worth(row, column), best[cell(row, column)]);
        if own > 0 && own + best[cell(row + 1, column + 1)] == most {
            pairs.push((row, column));
            row += 1;
            column += 1;
        } else if best[cell(row, column + 1)] == most {
            column += 1;
        } else {
            row += 1;
        }
    }
    pairs
}
