//! A second look at the pairs: corrections that need all of them, and which ones are guesses.

use foldhash::HashSet;

use super::align::longest_rising;
use super::{Evidence, Matching, Pair, Side};
use crate::story::identity::Label;

impl Matching {
    /// The lines that were paired on this evidence.
    fn lines_paired_by(&self, wanted: Evidence) -> Vec<(usize, usize)> {
        let is_wanted =
            |old: usize| self.old.pairs[old].is_some_and(|pair| pair.evidence == wanted);
        self.old
            .paired()
            .filter(|(old, _)| self.old.label(*old) == Label::Line && is_wanted(*old))
            .collect()
    }

    /// Equal or similar words elsewhere give way to a new line that stands between the old line's neighbours.
    pub(super) fn prefer_context(&mut self) {
        for (old, _) in
            [Evidence::Content, Evidence::Likeness].map(|it| self.lines_paired_by(it)).concat()
        {
            let slot = match self.old.previous_sibling(old) {
                Some(before) => self.old.partner(before).and_then(|it| self.new.next_sibling(it)),
                None => self.old.partner(old - 1).and_then(|it| self.new.inside(it).next()),
            };
            let Some(slot) =
                slot.filter(|it| self.new.is_free(*it) && self.new.label(*it) == Label::Line)
            else {
                continue;
            };
            let after = self.old.next_sibling(old).map(|after| self.old.partner(after));
            let has_other_id = self.old.steps[old].id.and(self.new.steps[slot].id).is_some();
            if after == self.new.next_sibling(slot).map(Some) && !has_other_id {
                self.force(old, slot, Evidence::Place, false);
            }
        }
    }

    /// A line that was split is its first half, so that a save on it misses nothing.
    pub(super) fn prefer_first_half(&mut self) {
        for (old, mut new) in self.lines_paired_by(Evidence::Likeness) {
            while let Some(before) =
                self.new.previous_sibling(new).filter(|it| self.new.is_free(*it))
                && self.new.label(before) == Label::Line
                && self.old.steps[old].id.and(self.new.steps[before].id).is_none()
                && self.old.steps[old].sketch.contains(self.new.steps[before].sketch)
            {
                self.force(old, before, Evidence::Likeness, true);
                new = before;
            }
        }
    }

    /// Parts two once-blocks or variants whose lines all have other ids, unless they share a command.
    pub(super) fn part_replaced_blocks(&mut self) {
        let has_id =
            |side: &Side, block: usize| side.inside(block).any(|it| side.steps[it].id.is_some());
        for (old, new) in Vec::from_iter(self.old.paired()) {
            let is_kept = |step: usize| {
                self.old.pairs[step].is_some_and(|pair| {
                    pair.evidence >= Evidence::Content && self.new.inside(new).contains(&pair.other)
                })
            };
            if matches!(self.old.label(old), Label::Once | Label::Variant)
                && self.old.pairs[old].is_some_and(|pair| pair.evidence < Evidence::Id)
                && has_id(&self.old, old)
                && has_id(&self.new, new)
                && !self.old.inside(old).any(is_kept)
            {
                for step in old..self.old.inside(old).end {
                    let parted = self.old.pairs[step]
                        .take_if(|it| (new..self.new.inside(new).end).contains(&it.other));
                    parted.into_iter().for_each(|pair| self.new.pairs[pair.other] = None);
                }
            }
        }
    }

    /// Marks the pairs that another reading of the edit would explain as well.
    pub(super) fn doubt(&mut self) {
        let unclaimed = HashSet::from_iter(
            self.new.free(self.new.all()).map(|it| (self.new.root(it), self.new.steps[it].content)),
        );
        for old in self.old.all() {
            let Some(Pair { other: new, evidence, .. }) = self.old.pairs[old] else { continue };
            let (step, root) = (&self.old.steps[old], self.old.root(old));
            let is_doubtful = match step.label {
                _ if evidence == Evidence::Id || old == root => false,
                // It may be in the right node only if that was guessed rightly.
                _ if !self.has_left_node(old, new)
                    && self.old.pairs[root].is_some_and(|it| !it.is_sure) =>
                {
                    true
                }
                // Its words are still in the node, so it may have moved rather than changed.
                Label::Line => {
                    evidence < Evidence::Content
                        && unclaimed.contains(&(self.new.root(new), step.content))
                }
                label => {
                    label.is_branch()
                        && !self.old.node(old).is_flat
                        && self.has_little_in_common(old, new)
                }
            };
            if is_doubtful {
                self.force(old, new, evidence, false);
            }
        }
    }

    /// Whether two branches may as well be one that was deleted and one that was added.
    fn has_little_in_common(&self, old: usize, new: usize) -> bool {
        let (olds, news) = (self.old.inside(old), self.new.inside(new));
        let is_kept = |step: usize| {
            // Many commands have one name.
            let least = if self.old.label(step).is_action() {
                Evidence::Content
            } else {
                Evidence::Likeness
            };
            self.old.pairs[step].is_some_and(|it| it.evidence >= least && news.contains(&it.other))
        };
        match self.evidence(old, new) {
            Evidence::Content | Evidence::Id => false,
            Evidence::Likeness if olds.is_empty() || news.is_empty() => false,
            _ => !olds.into_iter().any(is_kept),
        }
    }

    /// Finds the steps that have changed places with others of their block, or left its node alone.
    pub(super) fn find_displaced(&mut self) {
        self.is_displaced = vec![false; self.old.steps.len()];
        for block in self.old.all() {
            let pairs =
                self.old.children(block).filter_map(|old| Some((old, self.old.partner(old)?)));
            let mut pairs = Vec::from_iter(pairs);
            pairs.sort_by_key(|(_, new)| self.new.root(*new));
            for together in
                pairs.chunk_by(|one, other| self.new.root(one.1) == self.new.root(other.1))
            {
                together.iter().for_each(|(old, _)| self.is_displaced[*old] = true);
                let is_in_partner = |new| {
                    self.old
                        .partner(block)
                        .is_some_and(|it| self.new.root(it) == self.new.root(new))
                };
                let is_alone = matches!(together, [(old, new)] if !is_in_partner(*new) && self.has_left_node(*old, *new));
                let order = Vec::from_iter(together.iter().map(|(_, new)| *new));
                for index in longest_rising(&order) {
                    self.is_displaced[together[index].0] = is_alone;
                }
            }
        }
    }
}
