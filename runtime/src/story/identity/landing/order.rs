//! Commands that an edit has moved across a conversation's place, so that none runs twice.

use foldhash::HashSet;

use super::{Arrival, Doubt, WasPlayed};
use crate::model::script::Target;
use crate::story::identity::{Carry, Label, StepRef};
use crate::story::{OpKind, Position};

/// What play can come to without entering a node that it has been in.
#[derive(Default)]
pub(super) struct Ahead {
    pub(super) steps: HashSet<Position>,
    /// Whether it can go on into such a node.
    meets_played_node: bool,
}

impl Carry<'_> {
    /// Finds the commands that have run and are now ahead, and doubts an arrival that misses any.
    pub(super) fn check_order(
        &self,
        at: StepRef,
        calls: &[StepRef],
        arrival: &mut Arrival,
        was_played: WasPlayed<'_>,
    ) {
        let matching = &self.matching;
        let frames = Vec::from_iter(calls.iter().chain([&at]).filter_map(|it| self.old_index(*it)));
        let is_in_frame =
            |old: usize| frames.iter().any(|it| matching.old.root(*it) == matching.old.root(old));
        let has_moved = |old: usize, new: usize| {
            let mut blocks = [old].into_iter().chain(matching.old.ancestors(old));
            matching.has_left_node(old, new) || blocks.any(|it| matching.is_displaced[it])
        };
        let is_place_moved = frames
            .iter()
            .any(|old| matching.old.partner(*old).is_some_and(|new| has_moved(*old, new)));
        let runs = |label: Label| label.is_action() || label == Label::Call;
        let commands = matching.old.paired().filter(|(old, _)| runs(matching.old.label(*old)));
        let commands = Vec::from_iter(
            commands
                .filter(|(old, new)| is_place_moved && is_in_frame(*old) || has_moved(*old, *new)),
        );
        if commands.is_empty() {
            return;
        }
        let outlines = calls.iter().chain([&at]).filter_map(|it| self.outlines.get(it.0 as usize));
        let next_nodes = HashSet::from_iter(
            outlines.flat_map(|it| &it.steps).filter_map(|it| it.target.as_ref()),
        );
        let ahead = self.ahead(arrival, was_played);
        let mut is_missed = false;
        for (old, new) in commands {
            let (at, node) = (self.position(new), &matching.old.node(old).address);
            let was_next = frames.iter().any(|frame| self.follows(old, *frame));
            let was_ahead = was_next || !is_in_frame(old) && next_nodes.contains(node);
            match ahead.steps.contains(&at) {
                true if !was_ahead && was_played(at) => arrival.repeats.push(at),
                false => is_missed |= was_next,
                true => {}
            }
        }
        if is_missed || !arrival.repeats.is_empty() {
            arrival.add_doubt(Doubt::CommandsMoved);
        }
    }

    /// Whether play could come to an old step from another without leaving their node.
    pub(super) fn follows(&self, step: usize, from: usize) -> bool {
        let old = &self.matching.old;
        // The innermost block that holds both must not be a fork, of whose branches only one is taken.
        let common = old.ancestors(from).find(|block| old.inside(*block).contains(&step));
        old.inside(from).contains(&step)
            || step > from && common.is_some_and(|it| !old.label(it).is_fork())
    }

    /// Whether going on from an arrival would repeat a command, or a node that has been played.
    pub(super) fn leads_back(&self, arrival: &Arrival, was_played: WasPlayed<'_>) -> bool {
        let is_in_played_node = was_played(self.story.entrance(arrival.landing.at()));
        is_in_played_node
            && (!arrival.repeats.is_empty() || self.ahead(arrival, was_played).meets_played_node)
    }

    pub(super) fn ahead(&self, arrival: &Arrival, was_played: WasPlayed<'_>) -> Ahead {
        let (story, mut ahead) = (self.story, Ahead::default());
        let mut pending = Vec::from_iter(
            arrival.stack.iter().map(|call| call.next()).chain([arrival.landing.at()]),
        );
        while let Some(at) = pending.pop() {
            if !ahead.steps.insert(at) {
                continue;
            }
            let kind = &story.op(at).kind;
            let name = match kind {
                OpKind::Jump(to) | OpKind::Call(to) if let Target::Named(node) = &**to => {
                    Some(node)
                }
                OpKind::Branch(branch) => branch.link.as_ref(),
                _ => None,
            };
            let to = name.and_then(|node| story.resolve(at.unit, &node.name));
            for node in to.iter().flat_map(|to| to.nodes()) {
                ahead.meets_played_node |= was_played(*node);
                pending.extend(Some(*node).filter(|node| !was_played(*node)));
            }
            match kind {
                OpKind::Jump(_) | OpKind::Return | OpKind::End => {}
                OpKind::Branch(_) if name.is_some() => {}
                OpKind::Goto(to) => pending.push(at.with(*to)),
                OpKind::Fork(fork) => {
                    pending
                        .extend(fork.branches.iter().chain([&fork.after]).map(|op| at.with(*op)));
                }
                _ => pending.push(at.next()),
            }
        }
        ahead
    }
}
