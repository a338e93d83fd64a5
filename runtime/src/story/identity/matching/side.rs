//! One of the two versions that are compared, as one flat list of steps, and what is paired so far.

use std::ops::Range;

use crate::base::key::KeyMap;
use crate::story::identity::{Label, Outline, Step};

/// How a step was recognised.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// It stands where the other stood, and has nothing else in common with it.
    Place,
    /// Its words are much the same, or it holds the same steps.
    Likeness,
    /// It has the same content.
    Content,
    /// It has the same id, or a record says so.
    Id,
}

/// A step's counterpart on the other side.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pair {
    pub(crate) other: usize,
    pub(crate) evidence: Evidence,
    pub(crate) is_sure: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Side {
    /// Each without its steps, which are in `steps`.
    pub(crate) nodes: Vec<Outline>,
    /// The steps of all nodes in a row.
    pub(crate) steps: Vec<Step>,
    pub(crate) pairs: Vec<Option<Pair>>,
    /// The steps that a record says are gone. Nothing is paired with one.
    pub(crate) is_gone: Vec<bool>,
    places: Vec<Place>,
    /// The index in `steps` at which each node starts.
    starts: Vec<usize>,
}

/// Where a step is in the tree of its node.
#[derive(Debug, Clone, Copy)]
struct Place {
    node: usize,
    parent: Option<usize>,
    /// The index just past all that is inside it.
    end: usize,
}

impl Side {
    /// Adds a node whose first step stands for the node itself, and returns the index of that step.
    pub(crate) fn push(&mut self, mut outline: Outline) -> usize {
        let (start, node) = (self.steps.len(), self.nodes.len());
        self.steps.append(&mut outline.steps);
        let end = self.steps.len();
        let mut open: Vec<usize> = Vec::new();
        for index in start..end {
            let depth = self.steps[index].depth;
            while let Some(done) = open.pop_if(|it| *it != start && self.steps[*it].depth >= depth)
            {
                self.places[done].end = index;
            }
            self.places.push(Place { node, parent: open.last().copied(), end });
            open.push(index);
        }
        self.pairs.resize(end, None);
        self.is_gone.resize(end, false);
        self.starts.push(start);
        self.nodes.push(outline);
        start
    }

    /// Marks the steps whose content another has too.
    pub(crate) fn mark_twins(&mut self) {
        let mut counts = KeyMap::<u32>::default();
        self.steps.iter().for_each(|step| *counts.entry(step.content).or_default() += 1);
        self.steps.iter_mut().for_each(|step| step.has_twin = counts[&step.content] > 1);
    }

    /// The index in `nodes` of the node that a step is in.
    pub(crate) fn node_index(&self, step: usize) -> usize {
        self.places[step].node
    }

    pub(crate) fn node(&self, step: usize) -> &Outline {
        &self.nodes[self.node_index(step)]
    }

    /// The step that stands for the node that a step is in.
    pub(crate) fn root(&self, step: usize) -> usize {
        self.starts[self.node_index(step)]
    }

    pub(crate) fn roots(&self) -> &[usize] {
        &self.starts
    }

    pub(crate) fn parent(&self, step: usize) -> Option<usize> {
        self.places[step].parent
    }

    /// The blocks that a step is in, innermost first, and last its node.
    pub(crate) fn ancestors(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(step), |it| self.parent(*it))
    }

    /// All that is inside a step, at any depth.
    pub(crate) fn inside(&self, step: usize) -> Range<usize> {
        step + 1..self.places[step].end
    }

    /// The next step of the same block.
    pub(crate) fn next_sibling(&self, step: usize) -> Option<usize> {
        Some(self.places[step].end).filter(|next| self.inside_parent(step).contains(next))
    }

    /// The step before it in the same block.
    pub(crate) fn previous_sibling(&self, step: usize) -> Option<usize> {
        let (parent, before) = (self.parent(step)?, step - 1);
        [before]
            .into_iter()
            .chain(self.ancestors(before))
            .find(|it| self.parent(*it) == Some(parent))
    }

    fn inside_parent(&self, step: usize) -> Range<usize> {
        self.parent(step).map_or(0..0, |parent| self.inside(parent))
    }

    /// The steps that are straight inside a block.
    pub(crate) fn children(&self, block: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(self.inside(block).next(), |it| self.next_sibling(*it))
    }

    pub(crate) fn label(&self, step: usize) -> Label {
        self.steps[step].label
    }

    pub(crate) fn partner(&self, step: usize) -> Option<usize> {
        self.pairs[step].map(|pair| pair.other)
    }

    pub(crate) fn is_free(&self, step: usize) -> bool {
        self.pairs[step].is_none() && !self.is_gone[step]
    }

    /// Those of `steps` that can still be paired.
    pub(crate) fn free(&self, steps: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        steps.filter(|step| self.is_free(*step))
    }

    pub(crate) fn all(&self) -> Range<usize> {
        0..self.steps.len()
    }

    /// Each step that has a partner, with that partner.
    pub(crate) fn paired(&self) -> impl Iterator<Item = (usize, usize)> {
        self.all().filter_map(|step| Some((step, self.partner(step)?)))
    }
}
