//! Pairs steps by what they are, wherever they stand.

use foldhash::{HashMap, HashSet};

use super::{COMPARISONS, Evidence, Matching, Side};
use crate::base::key::{Key, KeyMap};
use crate::story::identity::{Label, Step};

/// Whether a step that is in its node once is known by its content alone. A short line is not.
pub(super) fn is_anchor(step: &Step) -> bool {
    match step.label {
        Label::Line => step.sketch.is_distinctive(),
        Label::Option | Label::Link => true,
        label => !label.is_block() && label != Label::Flow,
    }
}

/// Each key that only one of the free `steps` has, with that step.
fn unique(
    side: &Side,
    steps: impl Iterator<Item = usize>,
    key: impl Fn(&Step) -> Option<Key>,
) -> KeyMap<Option<usize>> {
    let mut found = KeyMap::default();
    for step in steps.filter(|step| side.is_free(*step)) {
        if let Some(key) = key(&side.steps[step]) {
            found.entry(key).and_modify(|only| *only = None).or_insert(Some(step));
        }
    }
    found
}

impl Matching {
    /// The steps that are alone with their `key` on both sides, in the order of the old ones.
    fn unique_pairs(
        &self,
        olds: impl Iterator<Item = usize>,
        news: impl Iterator<Item = usize>,
        key: impl Fn(&Step) -> Option<Key>,
    ) -> Vec<(usize, usize)> {
        let olds = unique(&self.old, olds, &key);
        if olds.is_empty() {
            return Vec::new();
        }
        let news = unique(&self.new, news, &key);
        let mut pairs =
            Vec::from_iter(olds.into_iter().filter_map(|(key, old)| old.zip(*news.get(&key)?)));
        pairs.sort_unstable();
        pairs
    }

    pub(super) fn by_id(&mut self) {
        for (old, new) in self.unique_pairs(self.old.all(), self.new.all(), |step| step.id) {
            self.pair(old, new, Evidence::Id, true);
        }
    }

    pub(super) fn unique_in_node(&mut self, counts: impl Fn(&Step) -> bool) {
        for (from, to) in self.node_pairs() {
            // An id that a copy of the node has too is still the only one in its own node.
            let (olds, news) = (self.old.inside(from), self.new.inside(to));
            for (old, new) in self.unique_pairs(olds.clone(), news.clone(), |step| step.id) {
                self.pair(old, new, Evidence::Id, true);
            }
            // What an outline leaves out may hold the twin of a step that it has.
            let is_partial = self.old.node(from).is_partial;
            let content = |step: &Step| {
                (counts(step) && !(is_partial && step.has_twin)).then_some(step.content)
            };
            for (old, new) in self.unique_pairs(olds, news, content) {
                self.pair(old, new, Evidence::Content, true);
            }
        }
    }

    /// Pairs what is gone from one node and has come to another, unless that node is a copy.
    pub(super) fn moved_between_nodes(&mut self) {
        let can_move = |step: &Step| step.sketch.is_distinctive() || step.label.is_action();
        let mut moves = self
            .unique_pairs(self.old.all(), self.new.all(), |it| can_move(it).then_some(it.content));
        moves.retain(|(old, _)| !self.old.steps[*old].has_twin);
        let mut is_copy = HashMap::default();
        for (old, new) in &moves {
            let nodes = (self.old.root(*old), self.new.root(*new));
            is_copy.entry(nodes).or_insert_with(|| self.is_copy(nodes.0, nodes.1));
        }
        for (old, new) in moves {
            if !is_copy[&(self.old.root(old), self.new.root(new))] {
                self.pair(old, new, Evidence::Content, true);
            }
        }
    }

    /// Whether a new node repeats steps of an old one that are still in another.
    fn is_copy(&self, old: usize, new: usize) -> bool {
        let contents = HashSet::from_iter(
            self.new.free(self.new.inside(new)).map(|it| self.new.steps[it].content),
        );
        let kept = self.old.inside(old).filter(|step| self.old.pairs[*step].is_some());
        let mut kept = kept.map(|step| &self.old.steps[step]);
        kept.any(|step| {
            step.sketch.is_distinctive() && !step.has_twin && contents.contains(&step.content)
        })
    }

    /// Pairs the texts of a node that are much alike, whatever their order.
    pub(super) fn reworded_in_node(&mut self, label: Label) {
        /// With no help from the neighbours, texts must be more alike than usual.
        const ALIKE: f32 = 0.55;
        /// A second text that is less than this behind makes the first a guess.
        const LEAD: f32 = 0.1;
        for (from, to) in self.node_pairs() {
            let free = |side: &Side, root| {
                Vec::from_iter(side.free(side.inside(root)).filter(|it| side.label(*it) == label))
            };
            let (olds, news) = (free(&self.old, from), free(&self.new, to));
            let is_partial = self.old.node(from).is_partial && label == Label::Line;
            if is_partial || olds.len().saturating_mul(news.len()) > COMPARISONS {
                continue;
            }
            let mut alike = Vec::new();
            for (old, new) in olds.iter().flat_map(|old| news.iter().map(move |new| (*old, *new))) {
                let (was, now) = (&self.old.steps[old], &self.new.steps[new]);
                let likeness = was.sketch.likeness(now.sketch);
                // Twins are left to their neighbours, and so is a short line.
                if likeness >= ALIKE && was.content != now.content && is_anchor(was) {
                    alike.push((likeness, old, new));
                }
            }
            alike.sort_by(|one, other| other.0.total_cmp(&one.0));
            for (index, (likeness, old, new)) in alike.iter().copied().enumerate() {
                if self.can_pair(old, new) {
                    let close = alike[index + 1..].iter().take_while(|it| likeness - it.0 < LEAD);
                    let mut rivals = close.filter(|it| it.1 == old || it.2 == new);
                    let is_sure = !rivals.any(|it| self.can_pair(it.1, it.2));
                    self.pair(old, new, Evidence::Likeness, is_sure);
                }
            }
        }
    }

    /// Pairs the neighbours of what has moved to another node, for as long as they agree.
    pub(super) fn beside_moves(&mut self, least: Evidence) {
        type Sibling = fn(&Side, usize) -> Option<usize>;
        let moved =
            Vec::from_iter(self.old.paired().filter(|(old, new)| self.has_left_node(*old, *new)));
        for sibling in [Side::next_sibling as Sibling, Side::previous_sibling] {
            for mut last in moved.iter().copied() {
                while let Some((old, new)) =
                    sibling(&self.old, last.0).zip(sibling(&self.new, last.1))
                {
                    let evidence = self.evidence(old, new);
                    let is_enclosed = match (sibling(&self.old, old), sibling(&self.new, new)) {
                        (Some(old), Some(new)) => self.old.partner(old) == Some(new),
                        (old, new) => old == new,
                    };
                    let fits = evidence >= least && (evidence > Evidence::Place || is_enclosed);
                    if !(fits && self.pair(old, new, evidence, true)) {
                        break;
                    }
                    last = (old, new);
                }
            }
        }
    }
}
