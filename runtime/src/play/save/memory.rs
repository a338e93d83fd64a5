//! Counts, tied to outlines of their nodes, and brought back to their steps in a later story.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::variables::spend_flag_variable;
use crate::base::key::{Key, KeyMap};
use crate::host::state::{Counts, State};
use crate::story::identity::{Carry, Label, Outline, StepRef};
use crate::story::{OpKind, Position, Story};

/// Steps that a save keeps on each side of one that it remembers. Most nodes are kept whole.
const CONTEXT: usize = 48;

/// What is remembered of some nodes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    /// The [release](Story::release) that the nodes are from, if they are all from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) release: Option<Key>,
    // A JSON file with both `nodes` and `steps` would be taken for a script.
    #[serde(rename = "outlines")]
    pub(super) nodes: Vec<Outline>,
    #[serde(rename = "steps")]
    pub(super) counts: Vec<StepCounts>,
}

/// The counts of one step. There are many, so a save has each as a row of numbers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "[u32; 6]", into = "[u32; 6]")]
pub(super) struct StepCounts(pub(super) StepRef, pub(super) Counts);

impl From<[u32; 6]> for StepCounts {
    fn from([node, offset, offered, displayed, visited, ran_early]: [u32; 6]) -> Self {
        Self(
            StepRef(node, offset),
            Counts { offered, displayed, visited, ran_early: ran_early > 0 },
        )
    }
}

impl From<StepCounts> for [u32; 6] {
    fn from(StepCounts(StepRef(node, offset), counts): StepCounts) -> Self {
        [node, offset, counts.offered, counts.displayed, counts.visited, counts.ran_early.into()]
    }
}

/// Makes a [`Memory`] of a story, node by node.
pub(super) struct Outliner<'a> {
    story: &'a Story,
    pub(super) memory: Memory,
    nodes: HashMap<Position, u32>,
    /// The steps of those nodes that have counts.
    counted: KeyMap<StepRef>,
    /// The steps without counts that something refers to.
    referred: HashSet<StepRef>,
}

impl<'a> Outliner<'a> {
    pub(super) fn new(story: &'a Story) -> Self {
        let (memory, nodes, counted, referred) = Default::default();
        Self { story, memory, nodes, counted, referred }
    }

    /// Outlines the node of a step, unless that is done.
    pub(super) fn refer(&mut self, at: Position) -> StepRef {
        let node = self.story.entrance(at);
        let index = *self.nodes.entry(node).or_insert_with(|| {
            self.memory.nodes.push(Outline::of(node, self.story));
            self.memory.nodes.len() as u32 - 1
        });
        let step = StepRef(index, at.op - node.op);
        self.referred.insert(step);
        step
    }

    /// The step at `at`, if its node is outlined.
    pub(super) fn step_at(&self, at: Position) -> Option<StepRef> {
        let node = self.story.entrance(at);
        Some(StepRef(*self.nodes.get(&node)?, at.op - node.op))
    }

    /// The step with this key, if its counts were taken.
    pub(super) fn step_with(&self, key: Key) -> Option<StepRef> {
        self.counted.get(&key).copied()
    }

    /// Takes the counts of a node's steps out of `counts`. It is outlined if it has any.
    pub(super) fn take_counts(&mut self, node: Position, counts: &mut KeyMap<Counts>) {
        let mut index = None;
        for op in self.story.node_op(node).ops.clone() {
            let key = self.story.op(node.with(op)).key;
            if let Some(counts) = counts.remove(&key) {
                let step = StepRef(*index.get_or_insert_with(|| self.refer(node).0), op - node.op);
                self.memory.counts.push(StepCounts(step, counts));
                self.counted.insert(key, step);
            }
        }
    }

    /// The memory as a save holds it: without the far parts of long nodes, and with twins marked.
    pub(super) fn for_save(mut self) -> Memory {
        for (node, index) in self.memory.nodes.iter_mut().zip(0..) {
            node.mark_twins(self.story);
            if node.steps.len() > CONTEXT {
                self.referred.extend(self.counted.drain().map(|(_, step)| step));
                node.prune(CONTEXT, |step| self.referred.contains(&StepRef(index, step.offset)));
            }
        }
        Memory { release: Some(self.story.release()), ..self.memory }
    }
}

impl Memory {
    /// Puts the counts of each step that survives into `state`, and returns the others.
    pub(super) fn settle(&self, carry: &Carry<'_>, state: &mut State) -> Self {
        state.rename_tables(carry.renamed_scripts());
        let spent =
            self.counts.iter().filter(|it| it.1.displayed > 0 && !carry.is_unchanged(it.0.0));
        for StepCounts(step, _) in
            spent.filter(|it| carry.step(it.0).is_some_and(|step| step.is_once))
        {
            if let Some(now) = carry.partner(*step) {
                spend_flag_variable(now.at, carry.story, &mut state.variables);
            }
        }
        let counts = &mut state.counts;
        let lost = self.settle_where(carry, counts, |_, _| true);
        let story = carry.story;
        let offshoots = carry.offshoots();
        if !offshoots.is_empty() {
            let before = HashMap::from_iter(self.counts.iter().map(|it| (it.0, it.1)));
            let spent = |(block, from)| Some((story.op(block).key, *before.get(&from)?));
            counts.extend(offshoots.into_iter().filter_map(spent));
        }
        let variants = carry.added().filter(|(_, label)| *label == Label::Variant);
        let mut rounds = HashMap::default();
        for (variant, _) in variants {
            join_round(variant, story, &mut rounds, counts);
        }
        lost
    }

    /// Puts into `counts` those of the steps whose partners are `wanted`, and returns the others.
    pub(super) fn settle_where(
        &self,
        carry: &Carry<'_>,
        counts: &mut KeyMap<Counts>,
        wanted: impl Fn(StepRef, Position) -> bool,
    ) -> Self {
        let (story, mut lost) = (carry.story, Vec::new());
        for StepCounts(step, own) in self.counts.iter().copied() {
            match carry.partner(step).filter(|partner| wanted(step, partner.at)) {
                Some(partner) => drop(counts.insert(story.op(partner.at).key, own)),
                None => lost.push(StepCounts(step, own)),
            }
        }
        // The visits to a group follow its members to a new title.
        for (node, index) in self.nodes.iter().zip(0..).filter(|(node, _)| node.group.is_some()) {
            let Some(now) = carry.partner(StepRef(index, 0)).map(|it| story.destination(it.at))
            else {
                continue;
            };
            let is_gone =
                || story.at_address(node.address.split('.').next().unwrap_or_default()).is_none();
            if let Some(visits) =
                node.group.filter(|_| is_gone()).and_then(|group| counts.remove(&group))
            {
                counts.entry(story.visit_key(now)).or_insert(visits);
            }
        }
        self.only(lost, carry)
    }

    /// A memory of these counts alone. A node that is gone stays whole, since it may come back so.
    fn only(&self, mut counts: Vec<StepCounts>, carry: &Carry<'_>) -> Self {
        let mut nodes = Vec::new();
        counts.retain(|StepCounts(step, _)| carry.step(*step).is_some());
        counts.sort_by_key(|StepCounts(step, _)| *step);
        for steps in counts.chunk_by_mut(|one, other| one.0.0 == other.0.0) {
            let index = steps[0].0.0;
            let mut node = self.nodes[index as usize].clone();
            if let Some(now) = carry.partner(StepRef(index, 0)) {
                node.prune(0, |step| steps.binary_search_by_key(&step.offset, |it| it.0.1).is_ok());
                node.address = carry.story.address(crate::story::Destination::Node(now.at));
                node.digest = None;
            }
            steps.iter_mut().for_each(|step| step.0.0 = nodes.len() as u32);
            nodes.push(node);
        }
        Self { release: None, nodes, counts }
    }

    /// Adds another memory's nodes, in place of any that are equal to them.
    pub(super) fn absorb(&mut self, other: Self) {
        let mut known = HashMap::<_, Vec<u32>>::default();
        for (node, index) in self.nodes.iter().zip(0..) {
            known.entry(node.address.clone()).or_default().push(index);
        }
        let mut place = |node: Outline| {
            let mut namesakes = known.get(&node.address).into_iter().flatten().copied();
            namesakes.find(|it| self.nodes[*it as usize] == node).unwrap_or_else(|| {
                self.nodes.push(node);
                self.nodes.len() as u32 - 1
            })
        };
        let indexes = Vec::from_iter(other.nodes.into_iter().map(&mut place));
        let replaced = HashSet::from_iter(&indexes);
        self.counts.retain(|StepCounts(step, _)| !replaced.contains(&step.0));
        self.counts.extend(other.counts.into_iter().filter_map(|StepCounts(step, counts)| {
            Some(StepCounts(StepRef(*indexes.get(step.0 as usize)?, step.1), counts))
        }));
    }
}

/// Has a new variant join the round that the others are in. It would else be shown until it had caught up.
fn join_round(
    variant: Position,
    story: &Story,
    rounds: &mut HashMap<Position, u32>,
    counts: &mut KeyMap<Counts>,
) {
    let OpKind::Branch(branch) = &story.op(variant).kind else { return };
    let OpKind::Fork(fork) = &story.op(variant.with(branch.fork)).kind else { return };
    let round = *rounds.entry(variant.with(branch.fork)).or_insert_with(|| {
        let taken =
            fork.branches.iter().filter_map(|op| counts.get(&story.op(variant.with(*op)).key));
        taken.map(|counts| counts.displayed).max().unwrap_or(0)
    });
    if fork.rule != crate::model::script::Rule::Saliency && round > 1 {
        counts.entry(story.op(variant).key).or_default().displayed = round - 1;
    }
}
