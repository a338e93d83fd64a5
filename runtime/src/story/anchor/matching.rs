//! Pairs the operations of edited units with those of their new versions, surest evidence first.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::align::{align, same_ends};
use super::side::{Side, Stretch, positions};
use super::{COMPARISONS, REWORDED, similar, words};
use crate::base::key::KeyMap;
use crate::story::{Kind, Op, OpKind, Position, Story};

/// What is left of two stretches before, between and after rising pairs of their operations.
fn between(
    pairs: impl IntoIterator<Item = (u32, u32)>,
    old: &Stretch,
    new: &Stretch,
) -> Vec<(Stretch, Stretch)> {
    let mut start = (old.1.start, new.1.start);
    let gaps = pairs.into_iter().chain([(old.1.end, new.1.end)]).filter_map(|end| {
        let start = std::mem::replace(&mut start, (end.0 + 1, end.1 + 1));
        (start != end).then_some(((old.0, start.0..end.0), (new.0, start.1..end.1)))
    });
    gaps.collect()
}

pub(super) struct Matching<'a> {
    pub(super) old: Side<'a>,
    pub(super) new: Side<'a>,
}

impl<'a> Matching<'a> {
    pub(super) fn run(&mut self) {
        // What has an id or a name keeps it.
        self.by_key();
        // A node with a new name is the one that has most of the old one's content.
        self.renamed_nodes();
        // Within a node, what did not change lines up.
        let mut nodes: Vec<_> = self.old.nodes().filter_map(|at| self.bodies(at)).collect();
        nodes.retain(|(old, new)| !self.pair_if_unchanged(old, new));
        let mut forks = Vec::new();
        let hunks: Vec<_> =
            nodes.iter().flat_map(|(old, new)| self.diff(old, new, &mut forks)).collect();
        // The same content anywhere else has moved.
        self.moved();
        // What stands where something similar stood, or where only one thing stood, is reworded.
        for (old, new) in &hunks {
            self.reworded(old, new, Kind::Line);
        }
        for (old, new) in &nodes {
            [Kind::Branch, Kind::Line].into_iter().for_each(|kind| self.reworded(old, new, kind));
        }
        for (old, new) in &hunks {
            [Kind::Action, Kind::Ask, Kind::Call, Kind::Jump]
                .into_iter()
                .for_each(|kind| self.replaced(old, new, kind));
            // A line on the other side of a command is another, or that would be skipped or run twice.
            for (old, new) in self.gaps(old, new) {
                self.replaced(&old, &new, Kind::Line);
            }
        }
        // Forks all look alike, so they follow their branches.
        self.forks_by_branches();
        forks.into_iter().for_each(|(old, new)| self.pair(old, new));
        hunks.iter().for_each(|(old, new)| self.replaced(old, new, Kind::Fork));
    }

    /// Pairs the nodes at the start and the end of each file that are as they were, keys and all.
    /// That is most of an edited file, and [`run`](Self::run) then need not look at it.
    pub(super) fn unchanged_ends(&mut self) {
        let path = |story: &'a Story, unit: u32| story.units[unit as usize].source.path();
        let paths = self.new.edits.iter().map(|(unit, _)| path(self.new.story, *unit));
        let mut namesakes = HashMap::from_iter(paths.zip(0_usize..));
        for index in 0..self.old.edits.len() {
            let old = self.old.edits[index].clone();
            let Some(namesake) = namesakes.remove(path(self.old.story, old.0)) else { continue };
            let new = self.new.edits[namesake].clone();
            let (head, tail) = same_ends(self.old.ops(&old), self.new.ops(&new));
            self.old.narrow(index, (head, tail), &new);
            self.new.narrow(namesake, (head, tail), &old);
        }
    }

    fn bodies(&self, node: Position) -> Option<(Stretch, Stretch)> {
        Some((self.old.body(node), self.new.body(self.old.partner(node)?)))
    }

    /// Most nodes of an edited file are as they were, and those need no diff.
    fn pair_if_unchanged(&mut self, old: &Stretch, new: &Stretch) -> bool {
        let pairs = positions(old).zip(positions(new));
        let is_same = |(one, other)| {
            let is_unclaimed = match self.old.partner(one) {
                Some(partner) => partner == other,
                None => self.new.partner(other).is_none(),
            };
            is_unclaimed
                && self.old.story.op(one).fingerprint == self.new.story.op(other).fingerprint
        };
        let is_unchanged = old.1.len() == new.1.len() && pairs.clone().all(is_same);
        if is_unchanged {
            pairs.for_each(|(one, other)| self.pair(one, other));
        }
        is_unchanged
    }

    /// Pairs two operations of one kind, unless either has a partner.
    pub(super) fn pair(&mut self, old: Position, new: Position) {
        let are_free = self.old.partner(old).is_none() && self.new.partner(new).is_none();
        if are_free && self.old.story.op(old).class() == self.new.story.op(new).class() {
            self.old.set_partner(old, new);
            self.new.set_partner(new, old);
        }
    }

    fn by_key(&mut self) {
        let is_named = |(_, op): &(Position, &Op)| op.class() == Kind::Node || op.has_id();
        let keys = KeyMap::from_iter(self.new.all().filter(is_named).map(|(at, op)| (op.key, at)));
        let pairs: Vec<_> = self
            .old
            .all()
            .filter(is_named)
            .filter_map(|(at, op)| Some((at, *keys.get(&op.key)?)))
            .collect();
        pairs.into_iter().for_each(|(old, new)| self.pair(old, new));
    }

    fn renamed_nodes(&mut self) {
        /// Content that more new nodes than this share says nothing about which one is meant.
        const COMMON: usize = 8;
        if self.old.free_nodes().next().is_none() {
            return;
        }
        let mut owners = KeyMap::<Vec<Position>>::default();
        let is_new_node = |at: Position| self.new.partner(self.new.story.entrance(at)).is_none();
        for (at, op) in self
            .new
            .all()
            .filter(|(at, op)| !matches!(op.class(), Kind::Flow | Kind::Fork) && is_new_node(*at))
        {
            let (nodes, node) = (owners.entry(op.fingerprint).or_default(), at.with(op.node));
            if nodes.len() <= COMMON && nodes.last() != Some(&node) {
                nodes.push(node);
            }
        }
        let mut votes = HashMap::<(Position, Position), usize>::default();
        for (at, op) in
            self.old.all().filter(|(at, op)| self.old.partner(at.with(op.node)).is_none())
        {
            for new in owners
                .get(&op.fingerprint)
                .filter(|nodes| nodes.len() <= COMMON)
                .into_iter()
                .flatten()
            {
                *votes.entry((at.with(op.node), *new)).or_default() += 1;
            }
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_by_key(|(pair, count)| (std::cmp::Reverse(*count), *pair));
        votes.into_iter().for_each(|((old, new), _)| self.pair(old, new));
        // One node went and one came: it was renamed and rewritten at once.
        let lone = |side: &Side<'_>| <[_; 1]>::try_from(Vec::from_iter(side.free_nodes()));
        if let (Ok([old]), Ok([new])) = (lone(&self.old), lone(&self.new))
            && !self.old.story.node_op(old).head.is_entry
        {
            self.pair(old, new);
        }
    }

    /// Pairs what is the same in two nodes, and returns the stretches that differ.
    fn diff(
        &mut self,
        old: &Stretch,
        new: &Stretch,
        forks: &mut Vec<(Position, Position)>,
    ) -> Vec<(Stretch, Stretch)> {
        let pairs = align(self.old.ops(old), self.new.ops(new)).into_iter();
        let pairs =
            pairs.map(|(one, other)| (old.1.start + one as u32, new.1.start + other as u32));
        let pairs = Vec::from_iter(pairs);
        for (one, other) in &pairs {
            let (old, new) =
                (Position { unit: old.0, op: *one }, Position { unit: new.0, op: *other });
            if self.old.story.op(old).class() == Kind::Fork {
                forks.push((old, new));
            } else {
                self.pair(old, new);
            }
        }
        between(pairs, old, new)
    }

    fn moved(&mut self) {
        let can_move =
            |(_, op): &(Position, &Op)| !matches!(op.class(), Kind::Flow | Kind::Fork | Kind::Node);
        let mut places = KeyMap::<VecDeque<Position>>::default();
        self.new
            .free()
            .filter(can_move)
            .for_each(|(at, op)| places.entry(op.fingerprint).or_default().push_back(at));
        let moves: Vec<_> = self
            .old
            .free()
            .filter(can_move)
            .filter_map(|(at, op)| Some((at, places.get_mut(&op.fingerprint)?.pop_front()?)))
            .collect();
        moves.into_iter().for_each(|(old, new)| self.pair(old, new));
    }

    fn reworded(&mut self, old: &Stretch, new: &Stretch, kind: Kind) {
        let (olds, news) = (self.old.free_in(old, kind), self.new.free_in(new, kind));
        if olds.len().saturating_mul(news.len()) > COMPARISONS {
            return;
        }
        let pairs = olds.iter().flat_map(|old| news.iter().map(move |new| (*old, *new)));
        let mut alike: Vec<_> = pairs
            .map(|(old, new)| (self.likeness(old, new), old, new))
            .filter(|(score, ..)| *score >= REWORDED)
            .collect();
        alike.sort_by(|one, other| other.0.total_cmp(&one.0));
        alike.into_iter().for_each(|(_, old, new)| self.pair(old, new));
    }

    fn likeness(&self, old: Position, new: Position) -> f64 {
        let (one, other) = (self.old.story, self.new.story);
        // A branch is the same one if it still starts with the same step, whatever its label says.
        let leads_alike = one.op(old).class() == Kind::Branch
            && !matches!(one.op(old.next()).class(), Kind::Flow | Kind::Branch)
            && (one.op(old.next()).fingerprint == other.op(new.next()).fingerprint
                || self.old.partner(old.next()) == Some(new.next()));
        similar(words(one.op(old)), words(other.op(new))) + if leads_alike { REWORDED } else { 0.0 }
    }

    fn replaced(&mut self, old: &Stretch, new: &Stretch, kind: Kind) {
        let (olds, news) = (self.old.free_in(old, kind), self.new.free_in(new, kind));
        match olds[..] {
            _ if olds.len() == news.len() => {
                olds.into_iter().zip(news).for_each(|(old, new)| self.pair(old, new));
            }
            [old] if kind == Kind::Line => {
                let best = news.into_iter().take(COMPARISONS).max_by(|one, other| {
                    self.likeness(old, *one).total_cmp(&self.likeness(old, *other))
                });
                if let Some(new) = best {
                    self.pair(old, new);
                }
            }
            _ => {}
        }
    }

    /// The parts of two stretches that lie between the pairs in them.
    fn gaps(&self, old: &Stretch, new: &Stretch) -> Vec<(Stretch, Stretch)> {
        let mut ahead = new.1.clone();
        let pairs = old.1.clone().filter_map(|op| {
            let partner = self.old.partner(Position { unit: old.0, op })?;
            (partner.unit == new.0 && ahead.contains(&partner.op)).then(|| {
                ahead.start = partner.op + 1;
                (op, partner.op)
            })
        });
        between(pairs, old, new)
    }

    fn forks_by_branches(&mut self) {
        let fork_of = |story: &Story, at: Position| {
            if let OpKind::Branch(branch) = &story.op(at).kind {
                Some(at.with(branch.fork))
            } else {
                None
            }
        };
        let mut votes = HashMap::<(Position, Position), usize>::default();
        for (at, _) in self.old.all() {
            if let Some(pair) = fork_of(self.old.story, at)
                .filter(|fork| self.old.partner(*fork).is_none())
                .zip(self.old.partner(at).and_then(|new| fork_of(self.new.story, new)))
            {
                *votes.entry(pair).or_default() += 1;
            }
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_by_key(|(pair, count)| (std::cmp::Reverse(*count), *pair));
        votes.into_iter().for_each(|((old, new), _)| self.pair(old, new));
    }
}
