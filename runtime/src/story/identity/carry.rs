//! Carries outlined steps into a story: the one answer to "where is this step now?".

use foldhash::{HashMap, HashSet};

use super::landing::Ways;
use super::matching::{Evidence, Matching, Side};
use super::patch::{Certainty, Route, Trace, Traced};
use super::{Label, NodeMove, Outline, Step, StepRef};
use crate::base::key::Key;
use crate::base::value::Name;
use crate::story::{Position, Story};

/// How much is known of the story that the outlines are from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Knowledge {
    /// Every node that has changed is outlined, so whatever else is unpaired is new.
    Whole,
    /// Only some nodes are outlined, so an unpaired node may always have been there.
    Partial,
}

/// Where an old step is now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Partner {
    pub(crate) at: Position,
    /// Whether no other reading of the edit is as likely.
    pub(crate) is_sure: bool,
}

/// What says where a save goes on whose node is cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Manifest,
    Record,
}

/// What became of an outline.
#[derive(Debug, Clone, Copy)]
enum Fate {
    /// The story has the node as it was, starting here.
    Unchanged(Position),
    /// Its steps are on the old side of the matching, from this index on.
    Compared(usize),
    /// It is no outline of a node, as in a damaged save.
    Invalid,
}

/// The steps of some outlines, found in a story.
pub(crate) struct Carry<'a> {
    pub(crate) outlines: &'a [Outline],
    pub(crate) story: &'a Story,
    fates: Vec<Fate>,
    pub(super) matching: Matching,
    /// The start of each node on the new side of the matching.
    entrances: Vec<Position>,
    route: Route<'a>,
    pub(super) ways: Ways,
}

impl<'a> Carry<'a> {
    /// Finds `outlines` among the nodes that are `candidates`, for an edit to a running story.
    pub(crate) fn after_edit(
        outlines: &'a [Outline],
        story: &'a Story,
        candidates: impl Iterator<Item = Position>,
        knowledge: Knowledge,
    ) -> Self {
        Self::new(outlines, story, candidates, knowledge, Route::default())
    }

    /// Finds `outlines` of an earlier release among `candidates`, by way of the recorded patches.
    ///
    /// A save of format 1 does not name its release, so each patch is tried on it in turn.
    pub(crate) fn from_release(
        outlines: &'a [Outline],
        release: Option<Key>,
        story: &'a Story,
        candidates: impl IntoIterator<Item = Position>,
        knowledge: Knowledge,
    ) -> Self {
        let route = release.map(|release| story.migrations.route(release, story));
        let route = route.unwrap_or_else(|| story.migrations.every_patch());
        Self::new(outlines, story, candidates.into_iter(), knowledge, route)
    }

    fn new(
        outlines: &'a [Outline],
        story: &'a Story,
        candidates: impl Iterator<Item = Position>,
        knowledge: Knowledge,
        route: Route<'a>,
    ) -> Self {
        let matching = Matching::new(Side::default(), Side::default(), knowledge);
        let (fates, entrances) = Default::default();
        let mut carry =
            Self { outlines, story, fates, matching, entrances, route, ways: Ways::default() };
        // Set aside the nodes that are as they were, and bring the others up to date from the records.
        let mut traces = Vec::new();
        carry.fates = outlines.iter().map(|outline| carry.add_old(outline, &mut traces)).collect();
        if traces.is_empty() && knowledge == Knowledge::Partial {
            return carry;
        }
        // Compare those with the nodes that are left.
        let mut seen = HashSet::from_iter(carry.fates.iter().filter_map(|fate| match fate {
            Fate::Unchanged(node) => Some(*node),
            _ => None,
        }));
        let listed = traces.iter().flatten().filter(|trace| trace.is_listed);
        let listed = listed.filter_map(|trace| story.node_at_address(&trace.node));
        carry.entrances = candidates.chain(listed).filter(|node| seen.insert(*node)).collect();
        for node in &carry.entrances {
            carry.matching.new.push(Outline::of(*node, story));
        }
        carry.pair_recorded(&traces);
        carry.matching.run(|script| story.script_meta(script).is_some());
        carry
    }

    fn add_old(&mut self, outline: &Outline, traces: &mut Vec<Option<Trace>>) -> Fate {
        let story = self.story;
        let is_node = |(index, step): (usize, &Step)| (index == 0) == (step.label == Label::Node);
        if outline.steps.is_empty() || !outline.steps.iter().enumerate().all(is_node) {
            return Fate::Invalid;
        }
        let unchanged = story
            .node_at_address(&outline.address)
            .filter(|node| outline.digest == Some(story.digest(*node)));
        let is_listed = |moves: &&super::Moves| {
            moves.steps.contains_key(&outline.address)
                || moves.address(&outline.address).as_ref() != Some(&outline.address)
        };
        if let Some(node) = unchanged.filter(|_| !self.route.patches.iter().any(is_listed)) {
            return Fate::Unchanged(node);
        }
        let mut traced = Traced::new(outline.clone());
        let lacks = |node: &Name, step: &Step| match story.node_at_address(node) {
            Some(_) if step.label == Label::Node => false,
            Some(node) => {
                Outline::of(node, story).steps.iter().all(|it| it.content != step.content)
            }
            None => true,
        };
        let mut was_cut = Vec::new();
        for moves in &self.route.patches {
            was_cut = traced.cut_steps();
            // An outline that names no release may be from after the patch.
            traced.apply(moves, |node, step| {
                self.route.certainty != Certainty::Unknown || lacks(node, step)
            });
        }
        // What one patch cut, a later one may have put back.
        was_cut.retain(|it| {
            !outline.steps[*it].has_twin && !lacks(&outline.address, &outline.steps[*it])
        });
        traced.restore(&was_cut);
        traced.apply(&story.migrations.moves, lacks);
        if let Some(node) = unchanged.filter(|_| !traced.is_touched()) {
            return Fate::Unchanged(node);
        }
        let Traced { mut outline, traces: mut own } = traced;
        if let Some(trace) = &own[0] {
            outline.address = trace.node.clone();
        }
        let old = &mut self.matching.old;
        let start = old.push(outline);
        own.iter()
            .zip(&mut old.is_gone[start..])
            .for_each(|(trace, is_gone)| *is_gone = trace.is_none());
        traces.append(&mut own);
        Fate::Compared(start)
    }

    /// Pairs each old step with the one at the address that the records give it.
    fn pair_recorded(&mut self, traces: &[Option<Trace>]) {
        let is_complete = self.is_recorded();
        let known = Vec::from_iter((0..).zip(traces).filter_map(|(old, it)| {
            let is_known = |trace: &&Trace| {
                trace.is_listed || is_complete && self.matching.old.label(old).is_recorded()
            };
            Some((old, it.as_ref().filter(is_known)?))
        }));
        let nodes = HashSet::from_iter(known.iter().map(|(_, trace)| &trace.node));
        let address = |node: &Name, step: &Step| {
            (node.clone(), (step.label != Label::Node).then_some((step.content, step.repeat)))
        };
        let new = &self.matching.new;
        let roots = new.roots().iter().filter(|root| nodes.contains(&new.node(**root).address));
        let steps = roots.flat_map(|root| *root..new.inside(*root).end);
        let steps = HashMap::from_iter(
            steps.map(|it| (address(&new.node(it).address, &new.steps[it]), it)),
        );
        // What a record names goes first, since it may take the address of what no record names.
        let (listed, unlisted): (Vec<_>, Vec<_>) =
            known.into_iter().partition(|(_, it)| it.is_listed);
        for (old, trace) in listed.into_iter().chain(unlisted) {
            let found = steps.get(&address(&trace.node, &self.matching.old.steps[old]));
            if let Some(new) = found.filter(|new| self.matching.new.is_free(**new)) {
                self.matching.force(old, *new, Evidence::Id, trace.is_sure);
            }
        }
    }

    /// Whether recorded patches lead all the way from the outlines' release to the story.
    pub(crate) fn is_recorded(&self) -> bool {
        self.route.certainty == Certainty::Complete
    }

    pub(crate) fn step(&self, StepRef(node, offset): StepRef) -> Option<&'a Step> {
        self.outlines.get(node as usize)?.step(offset)
    }

    /// Where a step is now, if it survives.
    pub(crate) fn partner(&self, step: StepRef) -> Option<Partner> {
        if let Fate::Unchanged(node) = self.fates.get(step.0 as usize)? {
            let op = node
                .op
                .checked_add(step.1)
                .filter(|op| self.story.node_op(*node).ops.contains(op))?;
            return Some(Partner { at: node.with(op), is_sure: true });
        }
        let pair = self.matching.old.pairs[self.old_index(step)?]?;
        Some(Partner { at: self.position(pair.other), is_sure: pair.is_sure })
    }

    /// Where a step is now as a place: a guess at its node gives way to the manifest's `resume`.
    pub(crate) fn followed(&self, step: StepRef) -> Option<Partner> {
        let node = self.outlines.get(step.0 as usize)?;
        let is_redirected = || {
            self.story.at_address(&node.address).is_none()
                && matches!(self.redirection(node), Some((_, Source::Manifest)))
        };
        self.partner(step).filter(|partner| partner.is_sure || !is_redirected())
    }

    /// What a step of a node that has changed is now, if it survives.
    pub(crate) fn new_step(&self, step: StepRef) -> Option<&Step> {
        Some(&self.matching.new.steps[self.matching.old.partner(self.old_index(step)?)?])
    }

    /// How many steps before the one at `at` have its content, in its node of the story.
    pub(crate) fn repeat_at(&self, at: Position) -> u32 {
        let node = self.story.entrance(at);
        Outline::of(node, self.story).step(at.op - node.op).map_or(0, |step| step.repeat)
    }

    /// Whether the story has a node just as it is outlined.
    pub(crate) fn is_unchanged(&self, node: u32) -> bool {
        matches!(self.fates.get(node as usize), Some(Fate::Unchanged(_)))
    }

    /// Whether a step has changed places with others, or has gone to another node by itself.
    pub(crate) fn is_displaced(&self, step: StepRef) -> bool {
        self.old_index(step).is_some_and(|old| self.matching.is_displaced[old])
    }

    /// Whether a step was found by its id or its unchanged words.
    pub(crate) fn is_exact(&self, step: StepRef) -> bool {
        let (old, new) = (&self.matching.old, &self.matching.new);
        self.old_index(step).is_none_or(|was| {
            old.pairs[was].is_some_and(|pair| {
                pair.evidence >= Evidence::Content
                    || pair.is_sure && old.steps[was].content == new.steps[pair.other].content
            })
        })
    }

    /// The steps of the story that come from nowhere, with their labels.
    pub(crate) fn added(&self) -> impl Iterator<Item = (Position, Label)> {
        let new = &self.matching.new;
        new.free(new.all()).map(|step| (self.position(step), new.label(step)))
    }

    /// Each new once-block that is made of part of something that played once, with that.
    pub(crate) fn offshoots(&self) -> Vec<(Position, StepRef)> {
        let old = &self.matching.old;
        let compared = (0..).zip(&self.fates).filter(|(_, fate)| matches!(fate, Fate::Compared(_)));
        let outlines = Vec::from_iter(compared.map(|(index, _)| index));
        let origin = |from: usize| StepRef(outlines[old.node_index(from)], old.steps[from].offset);
        let offshoots = self.matching.offshoots().into_iter();
        offshoots.map(|(block, from)| (self.position(block), origin(from))).collect()
    }

    /// The old and the new id of each script that was renamed.
    pub(crate) fn renamed_scripts(&self) -> impl Iterator<Item = (&Name, &Name)> {
        self.route.patches.iter().flat_map(|moves| &moves.scripts).chain(&self.matching.scripts)
    }

    /// Where the records, or else the manifest, say that a save goes on whose node is cut.
    pub(super) fn redirection(&self, outline: &Outline) -> Option<(Name, Source)> {
        let resume = &self.story.migrations.resume;
        let chosen = |address: &str| {
            let in_script = || resume.get(format!("{}/{address}", outline.script).as_str());
            let by_name = || resume.get(address.rsplit_once('/')?.1);
            resume.get(address).or_else(in_script).or_else(by_name).cloned()
        };
        let (mut address, mut is_cut) = (outline.address.clone(), false);
        for moves in &self.route.patches {
            address = match moves.nodes.get(&address) {
                Some(NodeMove::Cut(_)) if let Some(chosen) = chosen(&address) => {
                    return Some((chosen, Source::Manifest));
                }
                Some(NodeMove::Cut(next)) => {
                    is_cut = true;
                    next.clone()?
                }
                _ => moves.address(&address)?,
            };
        }
        chosen(&address)
            .map(|chosen| (chosen, Source::Manifest))
            .or(is_cut.then_some((address, Source::Record)))
    }

    /// The index of a step on the old side of the matching, unless its node is unchanged.
    pub(super) fn old_index(&self, StepRef(node, offset): StepRef) -> Option<usize> {
        let Fate::Compared(start) = self.fates.get(node as usize)? else { return None };
        Some(start + self.outlines[node as usize].index(offset)?)
    }

    /// The position of a step on the new side of the matching.
    pub(super) fn position(&self, new: usize) -> Position {
        let node = self.entrances[self.matching.new.node_index(new)];
        node.with(node.op + self.matching.new.steps[new].offset)
    }
}
