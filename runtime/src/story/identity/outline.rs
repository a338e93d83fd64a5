//! Outlines: what is kept of a node, so that its steps can be found in a later story.

use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::describe::Description;
use super::{Label, Sketch, describe};
use crate::base::key::{Key, KeyMap};
use crate::base::value::Name;
use crate::model::script::{Action, Once, Scope};
use crate::story::{Destination, OpKind, Position, Story};

/// One node as it was. Saves hold these.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// `script/node`, or the name alone where every script knows the node by it.
    pub(crate) address: Name,
    /// The id of its script, where its address has none.
    #[serde(default, skip_serializing_if = "Name::is_empty")]
    pub(crate) script: Name,
    /// A hash of all its operations. A node that still has it is unchanged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) digest: Option<Key>,
    /// The key under which visits to its group are counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) group: Option<Key>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_entry: bool,
    /// Whether it is unknown which steps are inside which, as in a save of format 1.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_flat: bool,
    /// Whether some of its steps are left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_partial: bool,
    /// In source order. The first stands for the node itself.
    pub(crate) steps: Vec<Step>,
}

/// One step of an [`Outline`].
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Step {
    pub(crate) label: Label,
    /// How many operations after the start of its node it was.
    pub(crate) offset: u32,
    /// The node is at 0 and its own steps at 1. A branch is one deeper than its fork.
    pub(crate) depth: u16,
    /// A hash of its label and words.
    pub(crate) content: Key,
    /// How many steps before it in its node have the same content.
    pub(crate) repeat: u32,
    /// The key of the id that its writer gave it.
    pub(crate) id: Option<Key>,
    /// A short hash of a line's speaker, or of an action's name.
    pub(crate) name: u16,
    pub(crate) sketch: Sketch,
    /// The address that it jumps, calls or links to.
    pub(crate) target: Option<Name>,
    /// Whether another step of its story had the same content, so that finding that proves little.
    pub(crate) has_twin: bool,
    /// Whether it is spent for good once it is taken.
    pub(crate) is_once: bool,
    /// Whether steps that came just before it are left out of the outline.
    pub(crate) follows_gap: bool,
}

/// A step among some outlines: the index of its outline, and its [`offset`](Step::offset).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct StepRef(pub(crate) u32, pub(crate) u32);

impl Step {
    pub(crate) fn new(label: Label, words: &str) -> Self {
        let mut step = Self {
            label,
            offset: 0,
            depth: u16::from(label != Label::Node),
            content: Key::default(),
            repeat: 0,
            id: None,
            name: 0,
            sketch: Sketch::default(),
            target: None,
            has_twin: false,
            is_once: false,
            follows_gap: false,
        };
        step.reword(label, words);
        step
    }

    /// The step at `at`, apart from its place in its node.
    pub(crate) fn of(at: Position, story: &Story) -> Option<Self> {
        let (Description { label, words, name }, op) = (describe(at, story)?, story.op(at));
        let name = if name.is_empty() { 0 } else { Key::of(name).short() };
        let is_once =
            op.gate().and_then(|gate| gate.once).is_some_and(|it| it != Once::PerConversation);
        Some(Self {
            id: story.has_lasting_id(at).then_some(op.key),
            name,
            is_once,
            ..Self::new(label, &words)
        })
    }

    /// A command that is on a line, as if it stood alone.
    pub(super) fn of_action(action: &Action) -> Self {
        let Description { label, words, .. } = super::describe::action(action);
        Self::new(label, &words)
    }

    pub(super) fn reword(&mut self, label: Label, words: &str) {
        self.label = label;
        self.content = label.content(words);
        self.sketch = if label.is_text() { Sketch::of(words) } else { Sketch::default() };
        self.target = label.has_target().then(|| words.into());
    }
}

impl Outline {
    /// The node that starts at `node`.
    pub(crate) fn of(node: Position, story: &Story) -> Self {
        let (head, ops) = (&story.node_op(node).head, story.node_op(node).ops.clone());
        let (mut steps, mut seen) = (Vec::with_capacity(ops.len()), KeyMap::<u32>::default());
        // Where each fork ends that the next operation may be in.
        let mut forks = Vec::new();
        for at in ops.map(|op| node.with(op)) {
            while forks.pop_if(|end| *end <= at.op).is_some() {}
            let Some(mut step) = Step::of(at, story) else { continue };
            step.offset = at.op - node.op;
            step.depth = step.depth + 2 * forks.len() as u16 - u16::from(step.label.is_branch());
            step.repeat = *seen.entry(step.content).and_modify(|count| *count += 1).or_default();
            if let OpKind::Fork(fork) = &story.op(at).kind {
                forks.push(fork.after);
            }
            steps.push(step);
        }
        let unit = story.unit(node);
        let is_shared = unit.head.rules.scope == Scope::Project;
        Self {
            address: story.address(Destination::Node(node)),
            script: if is_shared { unit.id().clone() } else { Name::new() },
            digest: Some(story.digest(node)),
            group: head.group.as_ref().map(|_| story.visit_key(story.destination(node))),
            is_entry: head.is_entry,
            is_flat: false,
            is_partial: false,
            steps,
        }
    }

    /// Marks the steps that have twins in `story`, for a search that will not know the rest of it.
    pub(crate) fn mark_twins(&mut self, story: &Story) {
        let twins = story.index.twins.get_or_init(|| story.twins());
        self.steps.iter_mut().for_each(|step| step.has_twin = twins.contains(&step.content));
    }

    /// Keeps the steps that are `wanted`, those within `reach` of one, and the blocks that they are in.
    pub(crate) fn prune(&mut self, reach: usize, wanted: impl Fn(&Step) -> bool) {
        let mut is_kept = vec![false; self.steps.len()];
        for (index, _) in self.steps.iter().enumerate().filter(|(_, step)| wanted(step)) {
            is_kept[index.saturating_sub(reach)..self.steps.len().min(index + reach + 1)]
                .fill(true);
        }
        // From the end, the block of a step is the next that is less deep.
        let mut depth = 1;
        for (step, is_kept) in self.steps.iter().zip(&mut is_kept).rev() {
            *is_kept |= step.depth < depth;
            depth = if *is_kept { step.depth } else { depth };
        }
        self.is_partial |= is_kept.contains(&false);
        let (mut is_kept, mut follows_gap) = (is_kept.into_iter(), false);
        self.steps.retain_mut(|step| {
            step.follows_gap |= follows_gap;
            follows_gap = is_kept.next() == Some(false);
            !follows_gap
        });
    }

    /// The index of the step with this offset.
    pub(crate) fn index(&self, offset: u32) -> Option<usize> {
        self.steps.binary_search_by_key(&offset, |step| step.offset).ok()
    }

    pub(crate) fn step(&self, offset: u32) -> Option<&Step> {
        self.steps.get(self.index(offset)?)
    }

    /// The id of its script.
    pub(crate) fn script(&self) -> &str {
        self.address
            .rsplit_once('/')
            .filter(|_| self.script.is_empty())
            .map_or(&self.script, |it| it.0)
    }

    /// Its name in its script.
    pub(crate) fn name(&self) -> &str {
        self.address.rsplit_once('/').map_or(&self.address, |it| it.1)
    }
}

/// What is worked out about a whole story when a save first needs it.
#[derive(Debug, Default)]
pub(crate) struct StoryIndex {
    release: OnceLock<Key>,
    twins: OnceLock<HashSet<Key>>,
}

impl Story {
    /// The name by which a node or group is known in saves and patches.
    pub(crate) fn address(&self, to: Destination<'_>) -> Name {
        let (unit, head) = (self.unit(to.first()), &self.node_op(to.first()).head);
        match (to, &head.group) {
            (Destination::Group(_), Some(group)) => group.clone(),
            _ if unit.head.rules.scope == Scope::Project => head.id.name.clone(),
            _ => ecow::eco_format!("{}/{}", unit.id(), head.id.name),
        }
    }

    /// What has exactly this [address](Self::address).
    pub(crate) fn at_address(&self, address: &str) -> Option<Destination<'_>> {
        self.shared(address)
            .or_else(|| self.qualified(address).filter(|to| self.address(*to) == address))
    }

    /// The node, and not the group, that has this address.
    pub(crate) fn node_at_address(&self, address: &str) -> Option<Position> {
        if let Destination::Node(node) = self.at_address(address)? { Some(node) } else { None }
    }

    /// Whether a step has an id from its writer. In a graph's entry, ids only repeat its number.
    pub(crate) fn has_lasting_id(&self, at: Position) -> bool {
        self.op(at).has_id() && !self.node_op(at).head.is_entry
    }

    /// A hash of a node's keys and fingerprints.
    pub(crate) fn digest(&self, node: Position) -> Key {
        let ops = self.node_op(node).ops.clone().map(|op| self.op(node.with(op)));
        ops.fold(Key::default(), |digest, op| digest.and_key(op.key).and_key(op.fingerprint))
    }

    /// The nodes that `other` does not have as they are. Units that the two share are passed over.
    pub(crate) fn nodes_changed_in(&self, other: &Self) -> Vec<Position> {
        let shared = HashSet::from_iter(other.units.iter().map(Arc::as_ptr));
        let edited =
            self.units.iter().zip(0..).filter(|(unit, _)| !shared.contains(&Arc::as_ptr(unit)));
        let mut changed = Vec::new();
        // Most nodes follow the same node as before, and so need not be looked up.
        let mut last: Option<Position> = None;
        for node in edited
            .flat_map(|(own, unit)| own.entrances.iter().map(move |op| Position { unit, op: *op }))
        {
            let next = last
                .map(|last| last.with(other.node_op(last).ops.end))
                .filter(|it| (it.op as usize) < other.unit(*it).ops.len());
            let is_same = |twin: &Position| self.has_same_node(node, other, *twin);
            last = next.filter(is_same).or_else(|| {
                other.node_at_address(&self.address(Destination::Node(node))).filter(is_same)
            });
            changed.extend(last.is_none().then_some(node));
        }
        changed
    }

    /// Whether a node has the same [digest](Self::digest) as one of another story.
    fn has_same_node(&self, node: Position, other: &Self, twin: Position) -> bool {
        let ops = |story: &'_ Self, node: Position| {
            story.node_op(node).ops.start as usize..story.node_op(node).ops.end as usize
        };
        let (own, theirs) =
            (&self.unit(node).ops[ops(self, node)], &other.unit(twin).ops[ops(other, twin)]);
        own.iter()
            .map(|op| (op.key, op.fingerprint))
            .eq(theirs.iter().map(|op| (op.key, op.fingerprint)))
    }

    /// A hash of every node, whatever their order. It names the release that a save was made in.
    pub(crate) fn release(&self) -> Key {
        *self.index.release.get_or_init(|| {
            let mut digests = Vec::from_iter(self.entrances().map(|node| self.digest(node)));
            digests.sort_unstable();
            digests.into_iter().fold(Key::of("release"), Key::and_key)
        })
    }

    /// The contents that several steps have, of the sorts by which a node or a move is recognised.
    fn twins(&self) -> HashSet<Key> {
        let is_evidence = |at: &Position| match &self.op(*at).kind {
            OpKind::Branch(branch) => branch.gate.label.is_some(),
            other => matches!(other, OpKind::Enter(_) | OpKind::Line(_) | OpKind::Act(_)),
        };
        let described = self.positions().filter(is_evidence).filter_map(|at| describe(at, self));
        let mut seen = HashSet::default();
        described.map(|it| it.label.content(&it.words)).filter(|it| !seen.insert(*it)).collect()
    }
}
