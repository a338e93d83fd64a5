//! Nodes that were moved in two saves: pasted into one file, and only later cut from the other.

use std::collections::HashSet;

use crate::base::key::Key;
use crate::story::{Kind, Position, Story};

/// How many are remembered. A move is finished within a few saves.
const MOST: usize = 64;

/// The nodes that the latest edits added, oldest first, in the story as it is now.
///
/// Only one of these is taken for a copy. Two nodes that were always alike, as those made from one
/// template are, stay apart when one is deleted.
#[derive(Debug, Default)]
pub(crate) struct Arrivals(pub(super) Vec<Position>);

impl Arrivals {
    pub(super) fn add(&mut self, nodes: impl Iterator<Item = Position>) {
        self.0.extend(nodes);
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    /// Takes out the newest one that has the name of `node`, and most of its content.
    pub(super) fn take_copy(&mut self, node: Position, story: &Story) -> Option<Position> {
        let name = |node| &story.node_op(node).head.id.name;
        let is_copy = |other: &Position| {
            let (was, now) = (fingerprints(node, story), fingerprints(*other, story));
            2 * was.intersection(&now).count() > was.len()
        };
        let mut all = self.0.iter();
        let found = all.rposition(|it| *it != node && name(*it) == name(node) && is_copy(it))?;
        Some(self.0.remove(found))
    }
}

fn fingerprints(node: Position, story: &Story) -> HashSet<Key> {
    let ops = story.node_op(node).ops.clone().map(|op| story.op(node.with(op)));
    let content = ops.filter(|op| !matches!(op.class(), Kind::Flow | Kind::Fork | Kind::Node));
    content.map(|op| op.fingerprint).collect()
}
