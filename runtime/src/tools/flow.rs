//! Where play can go from each step, whatever the conditions come to.

use std::collections::{HashMap, HashSet};

use crate::model::script::{Rule, Starts, Target};
use crate::project::Project;
use crate::story::{ForkOp, OpKind, Position, Story, UseKind};

/// How play gets from one step to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Onward,
    /// Into a node from which it comes back.
    Call,
    /// Past a fork, because none of its branches is open.
    Default,
}

pub(super) fn successors(at: Position, story: &Story) -> Vec<(Position, Way)> {
    let named =
        |name: &str| story.resolve(at.unit, name).map_or(Vec::new(), |to| to.nodes().to_vec());
    let aimed = |target: &Target, way| {
        let nodes = match target {
            Target::Named(node) => named(&node.name),
            Target::Computed(_) => story.entrances().collect(),
        };
        nodes.into_iter().map(move |node| (node, way))
    };
    match &story.op(at).kind {
        OpKind::Return | OpKind::End => Vec::new(),
        OpKind::Jump(target) => aimed(target, Way::Onward).collect(),
        OpKind::Call(target) => {
            aimed(target, Way::Call).chain([(at.next(), Way::Onward)]).collect()
        }
        OpKind::Goto(to) => vec![(at.with(*to), Way::Onward)],
        OpKind::Branch(branch) if let Some(link) = &branch.link => {
            named(&link.name).into_iter().map(|node| (node, Way::Onward)).collect()
        }
        OpKind::Fork(fork) => {
            let branches = fork.branches.iter().map(|branch| (at.with(*branch), Way::Onward));
            let past =
                (!is_always_open(at, fork, story)).then(|| (at.with(fork.after), Way::Default));
            branches.chain(past).collect()
        }
        _ => vec![(at.next(), Way::Onward)],
    }
}

fn is_always_open(at: Position, fork: &ForkOp, story: &Story) -> bool {
    let mut gates =
        fork.branches.iter().filter_map(|it| crate::play::runner::follow(at.with(*it), story));
    // The game's own strategy may pick nothing.
    fork.rule != Rule::Saliency
        && gates.any(|(_, gate)| gate.condition.is_none() && gate.once.is_none())
}

/// Some of a story's steps.
pub(super) struct Steps(Vec<Vec<bool>>);

impl Steps {
    pub(super) fn contains(&self, at: &Position) -> bool {
        self.0[at.unit as usize][at.op as usize]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Position> {
        self.0.iter().zip(0..).flat_map(|(ops, unit)| {
            ops.iter()
                .zip(0..)
                .filter(|(is_in, _)| **is_in)
                .map(move |(_, op)| Position { unit, op })
        })
    }

    /// Returns whether it is new.
    fn insert(&mut self, at: Position) -> bool {
        !std::mem::replace(&mut self.0[at.unit as usize][at.op as usize], true)
    }
}

/// Every step that these ways lead to from `starts`.
pub(super) fn reachable(starts: Vec<Position>, ways: &[Way], story: &Story) -> Steps {
    let mut reached = Steps(story.units.iter().map(|unit| vec![false; unit.ops.len()]).collect());
    let mut pending = Vec::from_iter(starts.into_iter().filter(|at| reached.insert(*at)));
    // Every computed jump leads to every node, so only the first finds anything new.
    let mut has_gone_everywhere = !ways.contains(&Way::Onward);
    while let Some(at) = pending.pop() {
        if matches!(&story.op(at).kind, OpKind::Jump(to) if matches!(**to, Target::Computed(_)))
            && std::mem::replace(&mut has_gone_everywhere, true)
        {
            continue;
        }
        if let OpKind::Line(_) = story.op(at).kind {
            let is_new = ways.contains(&Way::Onward) && reached.insert(at.next());
            pending.extend(is_new.then(|| at.next()));
            continue;
        }
        let next = successors(at, story).into_iter().filter(|(_, way)| ways.contains(way));
        pending.extend(next.map(|(to, _)| to).filter(|to| reached.insert(*to)));
    }
    reached
}

/// The nodes that `starts` name.
pub(super) fn entrances(starts: &[String], story: &Story) -> Vec<Position> {
    starts
        .iter()
        .filter_map(|name| story.start(name).ok())
        .flat_map(|to| to.nodes().to_vec())
        .collect()
}

/// The conversations that the game starts: the manifest's `start`, and its `entries` or else a guess at them.
///
/// The guess follows the [`Starts`] of each script.
pub(super) fn starts(project: &Project) -> Vec<String> {
    let (story, game) = (project.story(), &project.manifest().game);
    let mut starts: Vec<_> = game.starts().map(|entry| entry.name.to_string()).collect();
    if game.entries.is_empty() {
        starts.extend(guessed_starts(story));
    }
    // Two names may mean one node.
    let mut seen = HashSet::new();
    starts.retain(|start| story.start(start).is_ok_and(|to| seen.insert(to.first())));
    starts
}

fn guessed_starts(story: &Story) -> Vec<String> {
    let uses = story.units.iter().flat_map(|unit| &unit.uses);
    let aimed: HashSet<_> =
        uses.filter(|it| it.kind == UseKind::Node).map(|it| it.named.name.as_str()).collect();
    let (mut starts, mut titles) = (Vec::new(), HashMap::new());
    let mut exists = |title| *titles.entry(title).or_insert_with(|| story.start(title).is_ok());
    for unit in story.script_units() {
        let heads = unit.entrances.iter().map(|op| &unit.node(*op).head);
        match unit.head.rules.starts {
            Starts::Script => starts.push(unit.id().to_string()),
            Starts::Title(title) if exists(title) => starts.push(title.to_owned()),
            Starts::Title(_) => {
                let titles: Vec<_> =
                    heads.map(|it| it.group.as_ref().unwrap_or(&it.id.name).as_str()).collect();
                let roots: Vec<_> = titles.iter().filter(|title| !aimed.contains(*title)).collect();
                let roots =
                    if roots.is_empty() { titles.first().into_iter().collect() } else { roots };
                starts.extend(roots.into_iter().map(|title| (*title).to_owned()));
            }
            Starts::Conversations => {
                starts.extend(
                    heads
                        .filter(|it| !it.is_entry)
                        .map(|it| format!("{}/{}", unit.id(), it.id.name)),
                );
            }
        }
    }
    starts
}
