//! Carries positions and keys from a story to its edited version.

use std::collections::HashMap;
use std::sync::Arc;

use super::matching::Matching;
use super::side::Side;
use super::{Arrivals, Landing};
use crate::base::key::{Key, KeyMap};
use crate::story::{Kind, Node, OpKind, Position, Story};

pub(crate) struct Carry<'a> {
    old: &'a Story,
    new: &'a Story,
    /// For each old unit that was not edited, its index in the new story.
    kept: Vec<Option<u32>>,
    edited: Side<'a>,
    /// The nodes of the new story that come from nowhere.
    added: Vec<Position>,
    /// The keys that name something else now, or nothing, and the old operation of each.
    rekeyed: KeyMap<(Position, Option<Key>)>,
}

impl<'a> Carry<'a> {
    /// Compares the units that the two stories do not share, and no others.
    pub(crate) fn between(old: &'a Story, new: &'a Story) -> Self {
        let indexes: HashMap<_, u32> = new.units.iter().map(Arc::as_ptr).zip(0..).collect();
        let kept: Vec<_> =
            old.units.iter().map(|unit| indexes.get(&Arc::as_ptr(unit)).copied()).collect();
        let edited = (0..).zip(&kept).filter(|(_, kept)| kept.is_none()).map(|(unit, _)| unit);
        let mut matching =
            Matching { old: Side::new(old, edited), new: Side::new(new, fresh_units(&kept, new)) };
        matching.unchanged_ends();
        matching.run();
        let added = matching.new.free_nodes().collect();
        let rekeyed = KeyMap::default();
        Self { old, new, kept, edited: matching.old, added, rekeyed }.with_keys()
    }

    fn with_keys(mut self) -> Self {
        let now = |at| self.edited.partner(at).map(|now| self.new.op(now).key);
        let keys = self.edited.all().map(|(at, op)| (op.key, (at, now(at))));
        self.rekeyed = keys.filter(|(was, (_, now))| Some(*was) != *now).collect();
        self
    }

    /// Follows each node that is gone to a copy that an earlier edit made, and brings `arrivals` up to date.
    pub(crate) fn or_to_copies(mut self, arrivals: &mut Arrivals) -> Self {
        let mut is_changed = false;
        for node in Vec::from_iter(self.edited.free_nodes()) {
            let copy = arrivals.take_copy(node, self.old).and_then(|copy| self.position(copy));
            if let Some(copy) = copy {
                self.follow(node, copy);
                is_changed = true;
            }
        }
        arrivals.0 = arrivals.0.iter().filter_map(|node| self.position(*node)).collect();
        // The first load is no edit.
        arrivals.add(self.added.drain(..).filter(|_| !self.old.units.is_empty()));
        if is_changed { self.with_keys() } else { self }
    }

    /// Pairs what is free in `node` with what is in `copy`, a node of the new story.
    fn follow(&mut self, node: Position, copy: Position) {
        let (old, new) = (Side::new(self.old, [node.unit]), Side::new(self.new, [copy.unit]));
        let mut matching = Matching { old, new };
        matching.pair(node, copy);
        matching.run();
        for at in self.old.node_op(node).ops.clone().map(|op| node.with(op)) {
            let found = matching.old.partner(at).filter(|it| self.new.entrance(*it) == copy);
            if let (None, Some(found)) = (self.edited.partner(at), found) {
                self.edited.set_partner(at, found);
            }
        }
    }

    /// The units of the new story that are new or edited.
    pub(crate) fn fresh_units(&self) -> Vec<u32> {
        fresh_units(&self.kept, self.new)
    }

    /// Where an operation is now, if it survives.
    pub(crate) fn position(&self, at: Position) -> Option<Position> {
        self.kept[at.unit as usize]
            .map(|unit| Position { unit, ..at })
            .or_else(|| self.edited.partner(at))
    }

    /// What the thing with this key has for a key now, if it survives.
    pub(crate) fn key(&self, key: Key) -> Option<Key> {
        self.rekeyed.get(&key).map_or(Some(key), |(_, now)| *now)
    }

    /// Each key that changed: what it was, where it was, and what it is.
    pub(crate) fn rekeyed(&self) -> impl Iterator<Item = (Key, Position, Option<Key>)> {
        self.rekeyed.iter().map(|(was, (at, now))| (*was, *at, *now))
    }

    /// Where play goes on from `at`: the same step, or else its nearest surviving neighbour.
    pub(crate) fn landing(&self, at: Position) -> Option<Landing> {
        if let Some(same) = self.position(at) {
            return Some(Landing::Same(same));
        }
        let next = self.next_survivor(at);
        let ends_here =
            next.is_none_or(|next| matches!(self.new.op(next).kind, OpKind::Return | OpKind::End));
        let before = at
            .op
            .checked_sub(1)
            .map(|op| at.with(op))
            .filter(|before| self.old.op(*before).class() == Kind::Line);
        let line_before = before
            .and_then(|before| self.position(before))
            .filter(|_| ends_here && self.old.op(at).class() == Kind::Line);
        let next_node = || {
            Node { story: self.old, at: self.old.entrance(at) }
                .successors()
                .find_map(|node| self.position(node.at))
        };
        line_before.map(Landing::Again).or_else(|| next.or_else(next_node).map(Landing::Before))
    }

    /// The first operation that would have run after `at` in its node, and survives.
    fn next_survivor(&self, mut at: Position) -> Option<Position> {
        loop {
            at = match &self.old.op(at).kind {
                OpKind::Goto(to) => at.with(*to),
                OpKind::Fork(fork) => at.with(fork.after),
                // What stands after these was never going to run.
                OpKind::Return | OpKind::End | OpKind::Jump(_) => {
                    let node = self.position(self.old.entrance(at))?;
                    return Some(node.with(self.new.node_op(node).ops.end - 1));
                }
                _ => at.next(),
            };
            // All the ends of branches look alike, so one's partner may end another branch.
            if let Some(survivor) =
                self.position(at).filter(|_| !matches!(self.old.op(at).kind, OpKind::Goto(_)))
            {
                return Some(survivor);
            }
        }
    }
}

fn fresh_units(kept: &[Option<u32>], new: &Story) -> Vec<u32> {
    let mut is_new = vec![true; new.units.len()];
    kept.iter().flatten().for_each(|index| is_new[*index as usize] = false);
    (0..).zip(is_new).filter(|(_, is_new)| *is_new).map(|(unit, _)| unit).collect()
}
