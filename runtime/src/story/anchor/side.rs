//! One of the two stories that a reload compares, and what has been paired in it so far.

use std::ops::Range;

use crate::story::{Kind, Op, Position, Story};

/// Operations in a row, in one unit.
pub(super) type Stretch = (u32, Range<u32>);

/// The units that the other story does not share.
pub(super) struct Side<'a> {
    pub(super) story: &'a Story,
    /// For each operation of those units, its partner. Shared units have an empty list.
    partners: Vec<Vec<Option<Position>>>,
    /// The whole nodes of each of those units that may differ from their partners.
    pub(super) edits: Vec<Stretch>,
}

impl<'a> Side<'a> {
    pub(super) fn new(story: &'a Story, edited: impl IntoIterator<Item = u32>) -> Self {
        let mut partners = vec![Vec::new(); story.units.len()];
        let edits = Vec::from_iter(edited.into_iter().map(|unit| {
            let length = story.units[unit as usize].ops.len();
            partners[unit as usize] = vec![None; length];
            (unit, 0..length as u32)
        }));
        Self { story, partners, edits }
    }

    pub(super) fn partner(&self, at: Position) -> Option<Position> {
        *self.partners[at.unit as usize].get(at.op as usize)?
    }

    pub(super) fn set_partner(&mut self, at: Position, partner: Position) {
        self.partners[at.unit as usize][at.op as usize] = Some(partner);
    }

    /// Pairs so many operations at each end of one of the `edits` with those at the ends of
    /// `other`, and takes them out of it.
    pub(super) fn narrow(&mut self, edit: usize, (head, tail): (u32, u32), other: &Stretch) {
        let (unit, ops) = &mut self.edits[edit];
        let ends = [(ops.start, other.1.start, head), (ops.end - tail, other.1.end - tail, tail)];
        for (own, first, length) in ends {
            let partners = &mut self.partners[*unit as usize][own as usize..];
            for (partner, op) in partners.iter_mut().zip(first..first + length) {
                *partner = Some(Position { unit: other.0, op });
            }
        }
        *ops = ops.start + head..ops.end - tail;
    }

    /// Every operation that may have been edited.
    pub(super) fn all(&self) -> impl Iterator<Item = (Position, &'a Op)> {
        self.edits.iter().flat_map(|edit| positions(edit).zip(self.ops(edit)))
    }

    pub(super) fn free(&self) -> impl Iterator<Item = (Position, &'a Op)> {
        self.all().filter(|(at, _)| self.partner(*at).is_none())
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = Position> {
        self.edits.iter().flat_map(|(unit, ops)| {
            let entrances = self.story.units[*unit as usize].entrances.iter();
            entrances.filter(|op| ops.contains(op)).map(|op| Position { unit: *unit, op: *op })
        })
    }

    pub(super) fn free_nodes(&self) -> impl Iterator<Item = Position> {
        self.nodes().filter(|at| self.partner(*at).is_none())
    }

    pub(super) fn free_in(&self, stretch: &Stretch, kind: Kind) -> Vec<Position> {
        positions(stretch)
            .filter(|at| self.partner(*at).is_none() && self.story.op(*at).class() == kind)
            .collect()
    }

    pub(super) fn body(&self, node: Position) -> Stretch {
        let ops = &self.story.node_op(node).ops;
        (node.unit, ops.start + 1..ops.end)
    }

    pub(super) fn ops(&self, (unit, ops): &Stretch) -> &'a [Op] {
        &self.story.units[*unit as usize].ops[ops.start as usize..ops.end as usize]
    }
}

pub(super) fn positions((unit, ops): &Stretch) -> impl Iterator<Item = Position> + Clone {
    ops.clone().map(|op| Position { unit: *unit, op })
}
