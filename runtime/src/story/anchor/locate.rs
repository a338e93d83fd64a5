//! Anchors: what a save writes down about a step, and the search for that step in a later story.

use std::cell::OnceCell;
use std::cmp::Reverse;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{Landing, REWORDED, similar, words};
use crate::base::key::{Key, KeyMap};
use crate::story::{Kind, OpKind, Position, Story};

/// Neighbours that an anchor keeps on each side.
const NEIGHBOURS: usize = 3;
/// How far from a candidate its neighbours may have been pushed by insertions.
const REACH: usize = 8;
/// Candidates that one source of evidence may bring, so that a search stays short.
const CANDIDATES: usize = 256;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    pub(crate) key: Key,
    kind: Kind,
    /// The key of its node.
    node: Key,
    #[serde(rename = "print")]
    fingerprint: Key,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    words: String,
    /// The fingerprints of its neighbours, nearest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    before: Vec<Key>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    after: Vec<Key>,
}

impl Anchor {
    pub(crate) fn of(at: Position, story: &Story) -> Self {
        let fingerprints = |side: &mut dyn Iterator<Item = Position>| {
            side.take(NEIGHBOURS).map(|at| story.op(at).fingerprint).collect()
        };
        let (before, after) =
            (fingerprints(&mut before(at, story)), fingerprints(&mut after(at, story)));
        Self { words: words(story.op(at)).to_owned(), before, after, ..Self::brief(at, story) }
    }

    /// One that follows a step wherever it moves, but not through a rewording.
    pub(crate) fn brief(at: Position, story: &Story) -> Self {
        let (op, node) = (story.op(at), story.op(story.entrance(at)).key);
        Self {
            key: op.key,
            kind: op.class(),
            node,
            fingerprint: op.fingerprint,
            words: String::new(),
            before: Vec::new(),
            after: Vec::new(),
        }
    }

    fn is_brief(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }
}

fn is_landmark(at: Position, story: &Story) -> bool {
    !matches!(story.op(at).class(), Kind::Flow | Kind::Fork)
}

fn before(at: Position, story: &Story) -> impl Iterator<Item = Position> {
    (story.op(at).node..at.op).rev().map(move |op| at.with(op)).filter(|at| is_landmark(*at, story))
}

/// What follows a step in its node. A fork is known by its branches instead.
fn after(at: Position, story: &Story) -> Box<dyn Iterator<Item = Position> + '_> {
    match &story.op(at).kind {
        OpKind::Fork(fork) => Box::new(fork.branches.iter().map(move |op| at.with(*op))),
        _ => Box::new(
            (at.op + 1..story.node_op(at).ops.end)
                .map(move |op| at.with(op))
                .filter(|at| is_landmark(*at, story)),
        ),
    }
}

/// An index of some of a story's units, in which anchors are looked for.
pub(crate) struct Locator<'a> {
    story: &'a Story,
    keys: KeyMap<Position>,
    positions: Vec<Position>,
    /// Only an anchor whose step has changed needs this.
    fingerprints: OnceCell<KeyMap<Vec<Position>>>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(story: &'a Story) -> Self {
        Self::over(story, story.positions())
    }

    pub(crate) fn over(story: &'a Story, positions: impl Iterator<Item = Position>) -> Self {
        let positions = Vec::from_iter(positions);
        // Of two with one key, the first stays.
        let keys = positions.iter().rev().map(|at| (story.op(*at).key, *at)).collect();
        Self { story, keys, positions, fingerprints: OnceCell::new() }
    }

    /// The step that an anchor was taken of, if nothing about it has changed.
    pub(crate) fn exact(&self, anchor: &Anchor) -> Option<Position> {
        let at =
            *self.keys.get(&anchor.key).filter(|at| self.story.op(**at).class() == anchor.kind)?;
        let is_named = anchor.kind == Kind::Node || self.story.op(at).has_id();
        (is_named || anchor.is_brief() || Anchor::of(at, self.story) == *anchor).then_some(at)
    }

    /// The step that an anchor most likely means, apart from those that are `taken`.
    pub(crate) fn find(&self, anchor: &Anchor, taken: &HashSet<Position>) -> Option<Position> {
        self.exact(anchor).or_else(|| {
            let candidates = self
                .candidates(anchor)
                .filter(|at| self.story.op(*at).class() == anchor.kind && !taken.contains(at));
            let mut candidates: Vec<_> = candidates.collect();
            candidates.sort_unstable_by(|one, other| other.cmp(one));
            candidates.dedup();
            let scored =
                candidates.into_iter().filter_map(|at| Some((self.evidence(anchor, at)?, at)));
            scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, at)| at)
        })
    }

    /// Where play goes on: at the same step, after what stood before it, or at the top of its node.
    pub(crate) fn landing(&self, anchor: &Anchor) -> Option<Landing> {
        if let Some(same) = self.find(anchor, &HashSet::default()) {
            return Some(Landing::Same(same));
        }
        let node = self.keys.get(&anchor.node).copied();
        let at = self.predecessor(anchor, node).or(node)?.next();
        // The ends of branches and nodes all look alike, so one is known by what it follows.
        let is_same = anchor.kind == Kind::Flow && self.story.op(at).class() == Kind::Flow;
        Some(if is_same { Landing::Same(at) } else { Landing::Before(at) })
    }

    /// The nearest surviving step that stood before an anchor's, in its `node` if that survives.
    ///
    /// Steps that look alike, as commands of one name do, are told apart by their own neighbours.
    fn predecessor(&self, anchor: &Anchor, node: Option<Position>) -> Option<Position> {
        let story = self.story;
        let agreement = |was: &[Key], now: &mut dyn Iterator<Item = Position>| {
            let now: Vec<_> = now.take(REACH).map(|at| story.op(at).fingerprint).collect();
            let in_place = was.iter().zip(&now).filter(|(was, now)| was == now).count();
            in_place + was.iter().filter(|fingerprint| now.contains(fingerprint)).count()
        };
        let scored = anchor.before.iter().enumerate().flat_map(|(distance, fingerprint)| {
            let alike = self.with_fingerprint(*fingerprint);
            let near =
                alike.iter().filter(move |at| node.is_none_or(|node| story.entrance(**at) == node));
            near.take(CANDIDATES).filter_map(move |at| {
                let score = agreement(&anchor.before[distance + 1..], &mut before(*at, story))
                    + agreement(&anchor.after, &mut after(*at, story));
                let is_sure = node.is_some() || alike.len() == 1 || score > 0;
                is_sure.then_some((score + 2 * (NEIGHBOURS.saturating_sub(distance)), Reverse(*at)))
            })
        });
        scored.max().map(|(_, Reverse(at))| at)
    }

    fn with_fingerprint(&self, fingerprint: Key) -> &[Position] {
        let fingerprints = self.fingerprints.get_or_init(|| {
            let mut fingerprints = KeyMap::<Vec<_>>::default();
            for at in self.positions.iter().filter(|at| is_landmark(**at, self.story)) {
                fingerprints.entry(self.story.op(*at).fingerprint).or_default().push(*at);
            }
            fingerprints
        });
        fingerprints.get(&fingerprint).map_or(&[], Vec::as_slice)
    }

    /// What has its key or its content, what is near its neighbours, and what is in its node.
    fn candidates(&self, anchor: &Anchor) -> impl Iterator<Item = Position> {
        let story = self.story;
        let neighbours = anchor
            .before
            .iter()
            .chain(&anchor.after)
            .flat_map(|fingerprint| self.with_fingerprint(*fingerprint).iter().take(REACH));
        let near = neighbours.flat_map(move |at| {
            let node = &story.node_op(*at).ops;
            let around = at.op.saturating_sub(REACH as u32).max(node.start)
                ..(at.op + REACH as u32).min(node.end);
            let owner = if let OpKind::Branch(branch) = &story.op(*at).kind {
                branch.fork
            } else {
                node.start
            };
            around.chain([owner]).map(|op| at.with(op))
        });
        let node = self.keys.get(&anchor.node).filter(|_| !anchor.is_brief());
        let in_node = node.into_iter().flat_map(move |node| {
            story.node_op(*node).ops.clone().take(CANDIDATES).map(|op| node.with(op))
        });
        let same = self
            .keys
            .get(&anchor.key)
            .into_iter()
            .chain(self.with_fingerprint(anchor.fingerprint).iter().take(CANDIDATES));
        same.copied().chain(near).chain(in_node)
    }

    /// How well a step fits an anchor. `None` if there is too little to go by.
    fn evidence(&self, anchor: &Anchor, at: Position) -> Option<f64> {
        let (story, op) = (self.story, self.story.op(at));
        let fingerprints = |side: &mut dyn Iterator<Item = Position>| {
            side.take(REACH).map(|at| story.op(at).fingerprint).collect::<Vec<_>>()
        };
        let sides = [
            (&anchor.before, fingerprints(&mut before(at, story))),
            (&anchor.after, fingerprints(&mut after(at, story))),
        ];
        let [kept_before, kept_after] = sides
            .each_ref()
            .map(|(was, now)| was.iter().filter(|fingerprint| now.contains(fingerprint)).count());
        let adjacent = sides.iter().filter(|(was, now)| was.first() == now.first()).count();
        let in_node = story.op(story.entrance(at)).key == anchor.node;
        let is_same = op.fingerprint == anchor.fingerprint && anchor.kind != Kind::Fork;
        let is_a_neighbour = !is_same && sides.iter().any(|(was, _)| was.contains(&op.fingerprint));
        let likeness = if is_same { 1.5 } else { similar(&anchor.words, words(op)) };
        let has_context = in_node || kept_before + kept_after > 0;
        let fits = match anchor.kind {
            _ if is_a_neighbour => false,
            Kind::Node => kept_after * 2 > anchor.after.len() || (is_same && kept_after > 0),
            Kind::Fork => {
                kept_after > 0 && has_context
                    || in_node && (op.key == anchor.key || sides[0].0.first() == sides[0].1.first())
            }
            Kind::Flow => false,
            _ if is_same => {
                has_context || anchor.is_brief() || self.with_fingerprint(op.fingerprint).len() == 1
            }
            _ => !anchor.is_brief() && has_context && (likeness >= REWORDED || adjacent == 2),
        };
        let bonus = |holds: bool, worth: f64| if holds { worth } else { 0.0 };
        let weight = if anchor.kind == Kind::Fork { 2.0 } else { 0.5 };
        let context = 0.5 * (kept_before + adjacent) as f64 + weight * kept_after as f64;
        fits.then(|| {
            3.0 * likeness + context + bonus(in_node, 1.0) + bonus(op.key == anchor.key, 0.25)
        })
    }
}
