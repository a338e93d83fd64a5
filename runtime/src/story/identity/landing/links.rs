//! Nodes that new links or jumps have moved across a conversation's place, with their commands.

use foldhash::{HashMap, HashSet};

use super::{Arrival, Doubt, WasPlayed};
use crate::base::value::Name;
use crate::story::identity::matching::{Evidence, Side};
use crate::story::identity::{Carry, Label};
use crate::story::{Destination, Kind, Node, Position};

/// Nodes that one search follows. A conversation is far smaller.
const NODES: usize = 4096;
/// Nodes with commands that are looked into.
const SUSPECTS: usize = 32;

/// The nodes that links lead to from `start`, at any distance.
fn reached(start: &Name, links: &dyn Fn(&Name) -> Vec<Name>) -> HashSet<Name> {
    let (mut reached, mut pending) =
        (HashSet::default(), std::collections::VecDeque::from([start.clone()]));
    while let Some(entry) = pending.pop_front().filter(|_| reached.len() < NODES) {
        pending.extend(links(&entry).into_iter().filter(|next| reached.insert(next.clone())));
    }
    reached
}

impl Carry<'_> {
    /// Finds the commands of nodes that led to a place and now follow it, and doubts an arrival
    /// that misses any. Round a loop a node does both, and is meant to run again.
    pub(super) fn check_links(&self, arrival: &mut Arrival, was_played: WasPlayed<'_>) {
        let (story, old) = (self.story, &self.matching.old);
        let has_changed = |side: &Side, label: Label| {
            let is_kept =
                |way: usize| side.pairs[way].is_some_and(|it| it.evidence >= Evidence::Content);
            side.all().any(|step| side.label(step) == label && !is_kept(step))
        };
        let sides = [old, &self.matching.new];
        let is_rerouted = match story.node_op(arrival.landing.at()).head.is_entry {
            true => sides.iter().any(|side| has_changed(side, Label::Link)),
            false => sides.iter().all(|side| has_changed(side, Label::Jump)),
        };
        if !is_rerouted {
            return;
        }
        let address = |node: Position| story.address(Destination::Node(node));
        let now = |entry: &Name| {
            let next = story.node_at_address(entry).map(|at| Node { story, at }.successors());
            next.into_iter().flatten().map(|node| address(node.at)).collect()
        };
        // Each old entry goes by the address that it has now, as its links do.
        let renamed = |root: usize| {
            old.partner(root)
                .map_or_else(|| old.node(root).address.clone(), |new| address(self.position(new)))
        };
        let changed = HashMap::from_iter(old.roots().iter().map(|root| (renamed(*root), *root)));
        let before = |entry: &Name| match changed.get(entry) {
            Some(root) => {
                old.inside(*root).filter_map(|step| old.steps[step].target.clone()).collect()
            }
            None => now(entry),
        };
        let place = address(story.entrance(arrival.landing.at()));
        let (was_ahead, is_ahead) = (reached(&place, &before), reached(&place, &now));
        let scripts = |entry: &Name| {
            let node = story.node_at_address(entry);
            let ops = node
                .into_iter()
                .flat_map(|node| story.node_op(node).ops.clone().map(move |op| node.with(op)));
            Vec::from_iter(ops.filter(|at| story.op(*at).class() == Kind::Action))
        };
        let mut suspects = Vec::from_iter(
            is_ahead.symmetric_difference(&was_ahead).filter(|it| !scripts(it).is_empty()),
        );
        suspects.sort_unstable();
        for entry in suspects.into_iter().take(SUSPECTS) {
            let (led_here, leads_here) =
                (reached(entry, &before).contains(&place), reached(entry, &now).contains(&place));
            let ran = scripts(entry).into_iter().filter(|at| was_played(*at));
            let repeats =
                Vec::from_iter(ran.filter(|_| is_ahead.contains(entry) && led_here && !leads_here));
            if !repeats.is_empty() || was_ahead.contains(entry) && !led_here && leads_here {
                arrival.add_doubt(Doubt::CommandsMoved);
            }
            arrival.repeats.extend(repeats);
        }
    }
}
