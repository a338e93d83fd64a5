//! Pairs nodes: by name where the content agrees, then by content, then by what leads to them.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::{COMPARISONS, Evidence, Matching, Side};
use crate::base::key::KeyMap;
use crate::base::value::Name;
use crate::story::identity::{Knowledge, Label, Step};

/// Content that more new nodes than this share says nothing about which one is meant.
const COMMON: usize = 8;

/// How much a step says about which node it is in.
fn weight(step: &Step) -> u32 {
    match step.label {
        _ if step.id.is_some() => 4,
        Label::Line | Label::Option if step.sketch.is_distinctive() => 3,
        label => u32::from(!label.is_block() || label.is_text() || label.has_target()),
    }
}

/// What two nodes have in common, by the [`weight`] of their steps.
#[derive(Debug, Clone, Copy, Default)]
struct Overlap {
    shared: u32,
    /// The part of that which is no mere coincidence, as `...` or a jump to the hub may be.
    telling: u32,
    old: u32,
    new: u32,
}

impl Overlap {
    /// Whether so many tenths of the two nodes are shared.
    fn reaches(self, tenths: u32) -> bool {
        self.shared > 0 && 20 * self.shared >= tenths * (self.old + self.new)
    }
}

fn by_address(side: &Side) -> HashMap<Name, usize> {
    side.roots().iter().map(|root| (side.node(*root).address.clone(), *root)).collect()
}

fn targets(side: &Side, root: usize) -> impl Iterator<Item = &Name> {
    side.inside(root).filter_map(|step| side.steps[step].target.as_ref())
}

/// The jumps, calls and links between the nodes of one side.
#[derive(Default)]
struct Links {
    onward: HashMap<usize, Vec<usize>>,
    back: HashMap<usize, Vec<usize>>,
}

impl Links {
    fn of(side: &Side, addresses: &HashMap<Name, usize>) -> Self {
        let mut links = Self::default();
        for from in side.roots().iter().copied() {
            for to in targets(side, from).filter_map(|target| addresses.get(target).copied()) {
                links.onward.entry(from).or_default().push(to);
                links.back.entry(to).or_default().push(from);
            }
        }
        links
    }
}

impl Matching {
    pub(super) fn nodes(&mut self, has_script: impl Fn(&str) -> bool) {
        let addresses = by_address(&self.new);
        self.old_nodes = by_address(&self.old);
        self.agreeing_namesakes(&addresses);
        if self.free_nodes().is_empty() {
            return;
        }
        let votes = self.votes();
        self.renamed_scripts(&votes, has_script);
        self.agreeing_namesakes(&addresses);
        self.by_content(&votes, &addresses);
        // Where a graph was renumbered, an entry's number says little.
        let renumbered = self.renumbered_scripts();
        self.namesakes(&addresses, &renumbered, true);
        self.by_links(&addresses, 9);
        self.by_links(&addresses, 4);
        self.namesakes(&addresses, &HashSet::default(), false);
        self.by_likeness();
    }

    fn free_nodes(&self) -> Vec<usize> {
        self.old.roots().iter().copied().filter(|root| self.old.is_free(*root)).collect()
    }

    /// The new node of the same name, in the same script or in the one that that was renamed to.
    fn namesake(&self, old: usize, addresses: &HashMap<Name, usize>) -> Option<usize> {
        let node = self.old.node(old);
        let renamed = || {
            let script = self.scripts.get(node.script())?;
            addresses.get(format!("{script}/{}", node.name()).as_str())
        };
        addresses.get(&node.address).or_else(renamed).copied().filter(|new| self.new.is_free(*new))
    }

    fn overlap(&self, old: usize, new: usize) -> Overlap {
        let (olds, news) = (self.old.inside(old), self.new.inside(new));
        let mut contents = KeyMap::<u32>::default();
        news.clone()
            .for_each(|step| *contents.entry(self.new.steps[step].content).or_default() += 1);
        let has_ids = self.new.steps[news.clone()].iter().any(|step| step.id.is_some());
        let is_small = olds.len().saturating_mul(news.len()) <= COMPARISONS;
        let mut overlap = Overlap {
            new: self.new.steps[news.clone()].iter().map(weight).sum(),
            ..Overlap::default()
        };
        for index in olds {
            let step = &self.old.steps[index];
            let is_reworded = || {
                let is_it =
                    |it| self.can_pair(index, it) && self.evidence(index, it) > Evidence::Place;
                is_small && step.label.is_text() && news.clone().any(is_it)
            };
            let content = step
                .target
                .as_ref()
                .and_then(|it| self.new_address(it))
                .map_or(step.content, |it| step.label.content(&it));
            let is_shared = match self.old.partner(index) {
                Some(partner) => news.contains(&partner),
                None if step.id.is_some() && has_ids => false,
                None => {
                    contents.get(&content).is_some_and(|count| *count > step.repeat)
                        || is_reworded()
                }
            };
            let is_telling = self.old.pairs[index].is_some()
                || !step.has_twin && (step.sketch.is_distinctive() || step.label.is_action());
            overlap.old += weight(step);
            overlap.shared += weight(step) * u32::from(is_shared);
            overlap.telling += weight(step) * u32::from(is_shared && is_telling);
        }
        if self.old.node(old).is_partial {
            overlap.new = overlap.new.min(overlap.old);
        }
        overlap
    }

    fn agreeing_namesakes(&mut self, addresses: &HashMap<Name, usize>) {
        for old in self.free_nodes() {
            let namesake = self.namesake(old, addresses);
            if let Some(new) = namesake.filter(|new| self.overlap(old, *new).telling > 0) {
                self.pair(old, new, Evidence::Content, true);
            }
        }
    }

    /// For each free old node, the free new ones that have some of its content or its name, best first.
    fn votes(&self) -> Vec<(usize, Vec<usize>)> {
        let mut owners = KeyMap::<Vec<usize>>::default();
        for root in self.new.roots().iter().filter(|root| self.new.is_free(**root)) {
            for step in &self.new.steps[*root..self.new.inside(*root).end] {
                let nodes = owners.entry(step.content).or_default();
                if nodes.len() <= COMMON && nodes.last() != Some(root) {
                    nodes.push(*root);
                }
            }
        }
        let rank = |old: usize| {
            let mut votes = HashMap::<usize, u32>::default();
            for index in old..self.old.inside(old).end {
                let step = &self.old.steps[index];
                let is_evidence = step.label.is_text() || step.label.is_action() || index == old;
                let alike = owners.get(&step.content).filter(|it| it.len() <= COMMON);
                let alike = alike.filter(|_| is_evidence && !step.has_twin).into_iter().flatten();
                let by_id = self.old.partner(index).map(|new| self.new.root(new));
                for new in by_id.into_iter().chain(alike.copied()) {
                    *votes.entry(new).or_default() += weight(step);
                }
            }
            let mut votes = Vec::from_iter(votes);
            votes.sort_unstable_by_key(|(new, votes)| (Reverse(*votes), *new));
            (old, votes.into_iter().take(COMMON).map(|(new, _)| new).collect())
        };
        self.free_nodes().into_iter().map(rank).collect()
    }

    /// A script that is gone is now the one that most of its nodes are in, under their old names.
    fn renamed_scripts(
        &mut self,
        votes: &[(usize, Vec<usize>)],
        has_script: impl Fn(&str) -> bool,
    ) {
        let mut counts = HashMap::<(&str, &str), usize>::default();
        for (old, candidates) in votes {
            let was = self.old.node(*old);
            let namesakes =
                candidates.iter().filter(|new| self.new.node(**new).name() == was.name());
            let agreeing = namesakes.copied().find(|new| self.overlap(*old, *new).telling > 0);
            if let Some(new) = agreeing.filter(|_| !has_script(was.script())) {
                *counts.entry((was.script(), self.new.node(new).script())).or_default() += 1;
            }
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable_by_key(|(scripts, count)| (*count, *scripts));
        self.scripts.extend(counts.into_iter().map(|((was, now), _)| (was.into(), now.into())));
    }

    fn by_content(&mut self, votes: &[(usize, Vec<usize>)], addresses: &HashMap<Name, usize>) {
        let mut ranked = Vec::new();
        for (old, candidates) in votes.iter().filter(|(old, _)| self.old.is_free(*old)) {
            let namesake = self.namesake(*old, addresses);
            let overlaps = candidates.iter().map(|new| (*new, self.overlap(*old, *new)));
            let overlaps = Vec::from_iter(overlaps.filter(|(new, _)| self.new.is_free(*new)));
            for (new, overlap) in overlaps.iter().filter(|(new, _)| Some(*new) != namesake) {
                let (was, now) = (self.old.node(*old), self.new.node(*new));
                let has_name = was.name() == now.name() && !was.is_entry;
                let is_enough = match namesake {
                    // A node that leads on to what it held has been split, and keeps its name.
                    Some(namesake) => {
                        let is_split = targets(&self.new, namesake).any(|it| *it == now.address);
                        overlap.telling > 0 && overlap.reaches(6) && (was.is_entry || !is_split)
                    }
                    None => has_name || overlap.reaches(3),
                };
                let has_rival = overlaps
                    .iter()
                    .any(|(other, it)| other != new && 2 * it.shared > overlap.shared);
                let is_sure = (overlap.reaches(5) || has_name && overlap.shared > 0) && !has_rival;
                if is_enough {
                    let starts_alike =
                        self.old.inside(*old).next().zip(self.new.inside(*new).next());
                    let starts_alike = starts_alike
                        .is_some_and(|(was, now)| self.evidence(was, now) > Evidence::Place);
                    let score =
                        4 * overlap.shared + 2 * u32::from(has_name) + u32::from(starts_alike);
                    ranked.push((Reverse(score), *old, *new, is_sure, namesake));
                }
            }
        }
        ranked.sort_unstable();
        ranked.retain(|(_, old, new, is_sure, _)| {
            self.pair(*old, *new, Evidence::Likeness, *is_sure)
        });
        // A name that nothing else has claimed may yet be the node, rewritten, beside a copy.
        let is_contested = |namesake: Option<usize>| namesake.filter(|it| self.new.is_free(*it));
        let contested =
            Vec::from_iter(ranked.iter().filter_map(|it| Some((it.1, it.2, is_contested(it.4)?))));
        let is_renumbered =
            self.node_pairs().iter().filter(|(old, new)| self.is_renumbered(*old, *new)).count()
                > contested.len();
        for (old, new, namesake) in contested {
            // Unless others were renumbered too, an entry's number outranks its words.
            let keeps_number =
                self.old.node(old).is_entry && !is_renumbered && self.new.is_free(namesake);
            self.force(old, if keeps_number { namesake } else { new }, Evidence::Likeness, false);
        }
    }

    fn is_renumbered(&self, old: usize, new: usize) -> bool {
        self.old.node(old).is_entry && self.old.node(old).name() != self.new.node(new).name()
    }

    fn renumbered_scripts(&self) -> HashSet<Name> {
        let renumbered =
            self.node_pairs().into_iter().filter(|(old, new)| self.is_renumbered(*old, *new));
        renumbered.map(|(old, _)| self.old.node(old).script().into()).collect()
    }

    fn namesakes(
        &mut self,
        addresses: &HashMap<Name, usize>,
        but_in: &HashSet<Name>,
        is_sure: bool,
    ) {
        for old in self.free_nodes() {
            let node = self.old.node(old);
            let is_barred = node.is_entry && but_in.contains(node.script());
            if let Some(new) = self.namesake(old, addresses).filter(|_| !is_barred) {
                // A number or a `when:` is all that these go by, and another scene may have taken it.
                let is_unnamed = node.is_entry && targets(&self.old, old).next().is_some()
                    || node.group.is_some() && self.old.steps[old].is_once;
                let is_other = is_unnamed && !node.is_flat && self.overlap(old, new).shared == 0;
                self.pair(old, new, Evidence::Place, is_sure && !is_other);
            }
        }
    }

    /// Two free nodes that a pair leads to, or that lead to a pair, are a pair too if they share so
    /// many `tenths` of their steps.
    fn by_links(&mut self, addresses: &HashMap<Name, usize>, tenths: u32) {
        /// Neighbours of one node that are compared.
        const MOST: usize = 32;
        if self.free_nodes().is_empty() {
            return;
        }
        let (old_links, new_links) =
            (Links::of(&self.old, &self.old_nodes), Links::of(&self.new, addresses));
        let mut pending = self.node_pairs();
        while let Some((from, to)) = pending.pop() {
            let free = |side: &Side, nodes: Option<&Vec<usize>>| {
                Vec::from_iter(
                    nodes.into_iter().flatten().copied().filter(|it| side.is_free(*it)).take(MOST),
                )
            };
            for (olds, news) in
                [(&old_links.onward, &new_links.onward), (&old_links.back, &new_links.back)]
            {
                for old in free(&self.old, olds.get(&from)) {
                    let overlaps = free(&self.new, news.get(&to))
                        .into_iter()
                        .rev()
                        .map(|new| (new, self.overlap(old, new)));
                    let best = overlaps
                        .filter(|(_, it)| it.reaches(tenths))
                        .max_by_key(|(_, it)| it.shared);
                    if let Some((new, overlap)) = best
                        && self.pair(
                            old,
                            new,
                            Evidence::Likeness,
                            overlap.telling > 0 || overlap.reaches(9),
                        )
                    {
                        pending.push((old, new));
                    }
                }
            }
        }
    }

    /// A node that was renamed and reworded at once is the one of its script that is most like it.
    fn by_likeness(&mut self) {
        let mut budget = 64 * COMPARISONS;
        for old in self.free_nodes() {
            let script = self.old.node(old).script();
            let script = self.scripts.get(script).map_or(script, Name::as_str);
            let mut best = None;
            for new in self.new.roots().iter().copied() {
                budget = budget.saturating_sub(1);
                if budget == 0 {
                    return;
                }
                if self.new.is_free(new) && self.new.node(new).script() == script {
                    let cost = self.old.inside(old).len() * self.new.inside(new).len();
                    budget = budget.saturating_sub(cost.min(COMPARISONS) + 16);
                    let overlap = self.overlap(old, new);
                    // What the old story had twice may be a node that was always like this one.
                    let is_new = overlap.telling > 0 || self.knowledge == Knowledge::Whole;
                    best = best.max(
                        (is_new && overlap.reaches(6)).then_some((overlap.shared, Reverse(new))),
                    );
                }
            }
            if let Some((_, Reverse(new))) = best {
                self.pair(old, new, Evidence::Likeness, false);
            }
        }
    }

    /// The address of what an old address has become, as far as that is known.
    fn new_address(&self, old: &Name) -> Option<Name> {
        let partner = self.old_nodes.get(old).and_then(|root| self.old.partner(*root));
        partner.map(|new| self.new.node(new).address.clone()).or_else(|| {
            let (script, node) = old.rsplit_once('/')?;
            Some(ecow::eco_format!("{}/{node}", self.scripts.get(script)?))
        })
    }

    /// Points each old jump, call and link at the new address of its node, so that it compares equal.
    pub(super) fn retarget(&mut self) {
        for index in self.old.all() {
            if let Some(now) =
                self.old.steps[index].target.as_ref().and_then(|it| self.new_address(it))
            {
                let step = &mut self.old.steps[index];
                step.reword(step.label, &now);
            }
        }
    }
}
