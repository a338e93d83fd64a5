//! Pairs old steps with new ones, surest evidence first, and marks each pair that is a guess.

mod align;
mod blocks;
mod doubts;
mod nodes;
mod side;
mod steps;

use foldhash::HashMap;
pub(super) use side::{Evidence, Pair, Side};

use super::{Knowledge, Label};
use crate::base::value::Name;

/// Texts that are at least this [alike](super::Sketch::likeness) count as one text, reworded.
const REWORDED: f32 = 0.45;
/// Pairs of steps that one search may compare, so that a rewrite of everything stays linear.
const COMPARISONS: usize = 1 << 16;

#[derive(Debug)]
pub(super) struct Matching {
    pub(super) old: Side,
    pub(super) new: Side,
    pub(super) knowledge: Knowledge,
    /// The new id of each script that was renamed.
    pub(super) scripts: HashMap<Name, Name>,
    /// The step that stands for each old node, by its address.
    old_nodes: HashMap<Name, usize>,
    /// For each old step, whether it has left the steps that it stood among.
    pub(super) is_displaced: Vec<bool>,
}

impl Matching {
    pub(super) fn new(old: Side, new: Side, knowledge: Knowledge) -> Self {
        let (scripts, old_nodes, is_displaced) = Default::default();
        Self { old, new, knowledge, scripts, old_nodes, is_displaced }
    }

    /// `has_script` says whether the new story still has a script of this id.
    pub(super) fn run(&mut self, has_script: impl Fn(&str) -> bool) {
        if self.knowledge == Knowledge::Whole {
            self.old.mark_twins();
        }
        // An id settles the matter.
        self.by_id();
        // A node is known by its name and by what it holds.
        self.nodes(has_script);
        self.retarget();
        // What is there once before and once after is the same, in its node or in another.
        self.unique_in_node(steps::is_anchor);
        self.moved_between_nodes();
        self.blocks();
        self.reworded_in_node(Label::Option);
        self.blocks();
        // What is there several times, or is reworded, is told apart by its neighbours.
        self.beside_moves(Evidence::Likeness);
        for least in [Evidence::Content, Evidence::Likeness] {
            self.align(least, |label| !label.is_block() || label == Label::Option);
            self.blocks();
        }
        self.reworded_in_node(Label::Line);
        self.blocks();
        // What stands between the same neighbours is rewritten. A command parts the lines around it.
        self.align(Evidence::Place, |label| !label.is_block() && label != Label::Line);
        self.align(Evidence::Place, |label| label == Label::Line);
        self.beside_moves(Evidence::Place);
        self.blocks();
        self.align(Evidence::Place, Label::is_block);
        // Only now may equal words count where the neighbours do not agree.
        self.unique_in_node(|step| !step.label.is_block());
        self.blocks();
        // Look the result over.
        self.prefer_context();
        self.prefer_first_half();
        self.part_replaced_blocks();
        self.doubt();
        self.find_displaced();
    }

    /// Whether two steps are free, of one sort, and do not have two different ids.
    fn can_pair(&self, old: usize, new: usize) -> bool {
        let (was, now) = (&self.old.steps[old], &self.new.steps[new]);
        self.old.is_free(old)
            && self.new.is_free(new)
            && was.label.can_become(now.label)
            && was.id.zip(now.id).is_none_or(|(was, now)| was == now)
    }

    /// Pairs two steps if they can be, and returns whether it did.
    fn pair(&mut self, old: usize, new: usize, evidence: Evidence, is_sure: bool) -> bool {
        let can_pair = self.can_pair(old, new);
        if can_pair {
            self.force(old, new, evidence, is_sure);
        }
        can_pair
    }

    /// Pairs two steps, and frees whatever either was paired with.
    pub(super) fn force(&mut self, old: usize, new: usize, evidence: Evidence, is_sure: bool) {
        if let Some(was) = self.old.pairs[old].replace(Pair { other: new, evidence, is_sure }) {
            self.new.pairs[was.other] = None;
        }
        if let Some(was) = self.new.pairs[new].replace(Pair { other: old, evidence, is_sure }) {
            self.old.pairs[was.other] = None;
        }
    }

    /// What speaks for two steps of one sort being the same, apart from their neighbours.
    fn evidence(&self, old: usize, new: usize) -> Evidence {
        let (was, now) = (&self.old.steps[old], &self.new.steps[new]);
        let is_alike = match was.label {
            _ if was.content == now.content => return Evidence::Content,
            Label::Line | Label::Option => was.sketch.likeness(now.sketch) >= REWORDED,
            label => label.is_action() && label == now.label && was.name == now.name,
        };
        if is_alike { Evidence::Likeness } else { Evidence::Place }
    }

    /// Each pair of nodes, by the steps that stand for them.
    fn node_pairs(&self) -> Vec<(usize, usize)> {
        self.old.roots().iter().filter_map(|old| Some((*old, self.old.partner(*old)?))).collect()
    }

    /// Whether an old step's partner is in another node than the one that its node became.
    pub(super) fn has_left_node(&self, old: usize, new: usize) -> bool {
        self.old.partner(self.old.root(old)) != Some(self.new.root(new))
    }
}
