//! What a project says about its own past: recorded patches, and the manifest's `[migrate]`.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Label, Outline, Step};
use crate::base::key::{Key, KeyMap};
use crate::base::value::Name;
use crate::story::Story;

/// How saves from earlier releases carry over.
#[derive(Debug, Clone, Default)]
pub(crate) struct Migrations {
    /// Each variable whose value moves to another name.
    pub(crate) variables: Vec<(Name, Name)>,
    /// Where a save goes on whose node is gone, by that node's old address.
    pub(crate) resume: HashMap<Name, Name>,
    /// Moves that hold for a save from any release, as long as the story lacks what they move.
    pub(crate) moves: Moves,
    /// Oldest first.
    pub(crate) patches: Arc<[Patch]>,
}

/// What became of each node and step between two [releases](Story::release).
#[derive(Debug, Clone)]
pub(crate) struct Patch {
    pub(crate) from: Key,
    pub(crate) to: Key,
    pub(crate) moves: Moves,
}

/// Whatever is not listed here keeps its address.
#[derive(Debug, Clone, Default)]
pub(crate) struct Moves {
    pub(crate) scripts: HashMap<Name, Name>,
    pub(crate) nodes: HashMap<Name, NodeMove>,
    /// By the old address of the step's node, then by the step's content and repeat.
    pub(crate) steps: HashMap<Name, HashMap<(Key, u32), Option<StepMove>>>,
}

#[derive(Debug, Clone)]
pub(crate) enum NodeMove {
    Renamed {
        to: Name,
        is_sure: bool,
    },
    /// It is gone, and a save in it goes on at this address.
    Cut(Option<Name>),
}

/// What a step is now.
#[derive(Debug, Clone)]
pub(crate) struct StepMove {
    /// Its node, where that is not the one that its old node became.
    pub(crate) node: Option<Name>,
    pub(crate) label: Label,
    pub(crate) words: String,
    pub(crate) repeat: u32,
    pub(crate) is_sure: bool,
}

impl Moves {
    /// The address that a node has afterwards. `None` if it is cut.
    pub(crate) fn address(&self, old: &Name) -> Option<Name> {
        match self.nodes.get(old) {
            Some(NodeMove::Renamed { to, .. }) => Some(to.clone()),
            Some(NodeMove::Cut(_)) => None,
            None => {
                let in_script = old.rsplit_once('/').and_then(|(script, node)| {
                    Some(ecow::eco_format!("{}/{node}", self.scripts.get(script)?))
                });
                in_script.or_else(|| Some(old.clone()))
            }
        }
    }

    /// Points a jump, call or link at the new address of its node.
    pub(crate) fn retarget(&self, step: &mut Step) {
        if let Some(now) = step.target.as_ref().and_then(|target| self.address(target)) {
            step.reword(step.label, &now);
        }
    }
}

/// An outline, with what the records say has become of it. Its steps have their new words.
#[derive(Debug)]
pub(super) struct Traced {
    pub(super) outline: Outline,
    /// For each step. `None` if it is gone.
    pub(super) traces: Vec<Option<Trace>>,
}

#[derive(Debug, Clone)]
pub(super) struct Trace {
    /// The address of the node that the step is in.
    pub(super) node: Name,
    pub(super) is_sure: bool,
    /// Whether a record names it, rather than leaving it as it was.
    pub(super) is_listed: bool,
}

impl Traced {
    pub(super) fn new(outline: Outline) -> Self {
        let trace = Trace { node: outline.address.clone(), is_sure: true, is_listed: false };
        Self { traces: vec![Some(trace); outline.steps.len()], outline }
    }

    /// Applies `moves` to the nodes and steps that `may_move`.
    pub(super) fn apply(&mut self, moves: &Moves, may_move: impl Fn(&Name, &Step) -> bool) {
        let node = self.outline.steps[0].clone();
        for (step, slot) in self.outline.steps.iter_mut().zip(&mut self.traces) {
            let Some(trace) = slot else { continue };
            let listed = moves
                .steps
                .get(&trace.node)
                .and_then(|steps| steps.get(&(step.content, step.repeat)));
            let listed = listed.filter(|_| may_move(&trace.node, step));
            let mut home = Some(trace.node.clone());
            if may_move(&trace.node, &node) {
                home = moves.address(&trace.node);
                let is_guess = matches!(
                    moves.nodes.get(&trace.node),
                    Some(NodeMove::Renamed { is_sure: false, .. })
                );
                trace.is_sure &= !is_guess;
                trace.is_listed |=
                    step.label == Label::Node && (is_guess || home.as_ref() != Some(&trace.node));
            }
            match listed {
                Some(Some(now)) => {
                    step.reword(now.label, &now.words);
                    step.repeat = now.repeat;
                    trace.is_sure &= now.is_sure;
                    trace.is_listed = true;
                    home = now.node.clone().or(home);
                }
                Some(None) => home = None,
                None => moves.retarget(step),
            }
            match home {
                Some(home) => trace.node = home,
                None => *slot = None,
            }
        }
    }

    /// The indexes of the steps that are gone.
    pub(super) fn cut_steps(&self) -> Vec<usize> {
        (0..self.traces.len()).filter(|step| self.traces[*step].is_none()).collect()
    }

    /// Has these steps looked for where they first were.
    pub(super) fn restore(&mut self, steps: &[usize]) {
        for step in steps {
            let node = self.outline.address.clone();
            self.traces[*step] = Some(Trace { node, is_sure: true, is_listed: false });
        }
    }

    /// Whether any record has said something of it.
    pub(super) fn is_touched(&self) -> bool {
        self.traces.iter().any(|trace| trace.as_ref().is_none_or(|trace| trace.is_listed))
    }
}

/// The patches to apply to a save, in order.
#[derive(Default)]
pub(super) struct Route<'a> {
    pub(super) patches: Vec<&'a Moves>,
    pub(super) certainty: Certainty,
}

/// How well a [`Route`] is known.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Certainty {
    /// The save names no release, so any of the patches may be from before it.
    Unknown,
    /// The story has been edited since the last of them.
    #[default]
    Partial,
    /// They lead all the way from the save's release to the story.
    Complete,
}

impl Migrations {
    /// The name that a variable has now. `next` gives the name that one rename leads to.
    pub(crate) fn renamed<'a>(
        &self,
        old: &'a Name,
        next: impl Fn(&Name) -> Option<&'a Name>,
        story: &Story,
    ) -> &'a Name {
        // A name that the story does not have was renamed again by a later patch.
        let again = |name: &&'a Name| next(name).filter(|_| !story.knows_variable(name));
        std::iter::successors(next(old), again).take(self.variables.len()).last().unwrap_or(old)
    }

    pub(super) fn every_patch(&self) -> Route<'_> {
        Route {
            patches: self.patches.iter().map(|patch| &patch.moves).collect(),
            certainty: Certainty::Unknown,
        }
    }

    /// The shortest way from a release to `story`; without one, to the release that was recorded last.
    pub(super) fn route(&self, from: Key, story: &Story) -> Route<'_> {
        let (mut arrivals, mut pending) = (KeyMap::<usize>::default(), VecDeque::from([from]));
        while let Some(release) = pending.pop_front() {
            for (index, patch) in self.patches.iter().enumerate().rev() {
                if patch.from == release && patch.to != from && !arrivals.contains_key(&patch.to) {
                    arrivals.insert(patch.to, index);
                    pending.push_back(patch.to);
                }
            }
        }
        if arrivals.is_empty() || from == story.release() {
            return Route::default();
        }
        let last = arrivals.get(&story.release());
        let back = std::iter::successors(last.or(arrivals.values().max()), |index| {
            arrivals.get(&self.patches[**index].from)
        });
        let mut patches = Vec::from_iter(back.map(|index| &self.patches[*index].moves));
        patches.reverse();
        Route {
            patches,
            certainty: if last.is_some() { Certainty::Complete } else { Certainty::Partial },
        }
    }
}
