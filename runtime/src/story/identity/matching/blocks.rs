//! Pairs forks and branches by all that is in them.

use foldhash::HashMap;

use super::{Evidence, Matching, Side};
use crate::story::identity::Label;

/// The blocks round a step that it speaks for. More would only repeat the inner ones' evidence.
const LEVELS: usize = 4;

#[derive(Debug, Default)]
struct Votes {
    count: usize,
    is_sure: bool,
}

/// The free forks or branches that a step is in. Inside a pair of blocks, only that pair counts.
fn free_blocks(
    side: &Side,
    step: usize,
    is_wanted: fn(Label) -> bool,
) -> impl Iterator<Item = usize> {
    let blocks = side.ancestors(step).filter(move |block| is_wanted(side.label(*block)));
    blocks.take(LEVELS).filter(|block| side.is_free(*block))
}

/// How many steps of a block can speak for it.
fn size(side: &Side, block: usize) -> usize {
    if side.label(block).is_fork() {
        side.children(block).count()
    } else {
        side.inside(block).len()
    }
}

impl Matching {
    pub(super) fn blocks(&mut self) {
        let mut votes = HashMap::<(usize, usize), Votes>::default();
        for (step, partner) in self.old.paired() {
            let is_sure = self.old.pairs[step].is_some_and(|pair| pair.is_sure);
            for old in free_blocks(&self.old, step, Label::is_branch) {
                for new in free_blocks(&self.new, partner, Label::is_branch) {
                    let votes = votes.entry((old, new)).or_default();
                    votes.count += 1;
                    votes.is_sure |= is_sure;
                }
            }
        }
        self.elect(std::mem::take(&mut votes));
        for (branch, partner) in
            self.old.paired().filter(|(old, _)| self.old.label(*old).is_branch())
        {
            let forks = self.old.parent(branch).zip(self.new.parent(partner));
            if let Some(forks) = forks
                .filter(|(old, new)| self.old.label(*old).is_fork() && self.can_pair(*old, *new))
            {
                let votes = votes.entry(forks).or_default();
                votes.count += 1;
                votes.is_sure |= self.old.pairs[branch].is_some_and(|pair| pair.is_sure);
            }
        }
        self.elect(votes);
    }

    /// Pairs the blocks that share the most, for their sizes.
    fn elect(&mut self, votes: HashMap<(usize, usize), Votes>) {
        let mut ranked = Vec::new();
        for ((old, new), Votes { count, is_sure }) in votes {
            let (was, now) = (self.old.label(old), self.new.label(new));
            // An `if` that is put round a step, or taken away, is no other block.
            if was != now && [was, now].contains(&Label::If) {
                continue;
            }
            let share = 2.0 * count as f32 / (size(&self.old, old) + size(&self.new, new)) as f32;
            let likeness = self.old.steps[old].sketch.likeness(self.new.steps[new].sketch);
            let score = share + likeness / 2.0 + f32::from(was == now);
            ranked.push((score, old, new, is_sure && share >= 0.25));
        }
        ranked.sort_by(|one, other| {
            other.0.total_cmp(&one.0).then((one.1, one.2).cmp(&(other.1, other.2)))
        });
        for (index, (score, old, new, is_sure)) in ranked.iter().copied().enumerate() {
            // Of two blocks that were made one, either may be the one that counts.
            let mut tied = ranked[index + 1..].iter().take(LEVELS).take_while(|it| it.0 == score);
            let is_tied = tied.any(|it| it.2 == new && self.old.is_free(it.1));
            self.pair(old, new, Evidence::Likeness, is_sure && !is_tied);
        }
    }

    /// Each new once-block that is mostly made of part of an old block, option or node that played once, with that.
    pub(crate) fn offshoots(&self) -> Vec<(usize, usize)> {
        let (old, new) = (&self.old, &self.new);
        let offshoot = |block: usize| {
            let origin =
                |step: usize| old.ancestors(new.partner(step)?).find(|it| old.steps[*it].is_once);
            let from = new.inside(block).find_map(origin)?;
            let taken = new.inside(block).filter(|it| origin(*it) == Some(from)).count();
            let is_nested = old.partner(from).is_some_and(|kept| {
                new.steps[kept].is_once
                    && (new.inside(kept).contains(&block) || new.inside(block).contains(&kept))
            });
            (!is_nested && 2 * taken >= size(new, block)).then_some((block, from))
        };
        new.free(new.all())
            .filter(|it| new.label(*it) == Label::Once)
            .filter_map(offshoot)
            .collect()
    }
}
