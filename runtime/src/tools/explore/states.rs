//! The variables and counts of every state of a search. Each is kept as its difference from the one
//! before, so a move costs what it changes, however much the story remembers.

use foldhash::HashMap;

use super::relevance::{Fact, Relevance};
use crate::base::key::{Key, KeyMap};
use crate::base::value::{Name, Value};
use crate::host::state::{Counts, State};

/// A variable or a count, before and after.
enum Change {
    Variable(Name, [Option<Value>; 2]),
    Count(Key, [Counts; 2]),
}

/// The sum of a state's facts. Two states with one `exact` have the same future.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Digest {
    pub(super) exact: u64,
    /// With each counter that is far beyond the numbers that it is compared with taken as one value.
    pub(super) coarse: u64,
    /// How far beyond them those counters are.
    pub(super) excess: i64,
}

impl Digest {
    fn replace(&mut self, old: Fact, new: Fact) {
        self.exact = self.exact.wrapping_sub(old.exact).wrapping_add(new.exact);
        self.coarse = self.coarse.wrapping_sub(old.coarse).wrapping_add(new.coarse);
        self.excess = self.excess.wrapping_sub(old.excess).wrapping_add(new.excess);
    }
}

/// Names one state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(usize);

struct Node {
    parent: Version,
    changes: Box<[Change]>,
    digest: Digest,
}

pub(super) struct States {
    nodes: Vec<Node>,
    /// The state that the director has, of which `variables` and `counts` are a copy.
    current: Version,
    pub(super) variables: HashMap<Name, Value>,
    /// Only those that can steer play.
    pub(super) counts: KeyMap<Counts>,
    /// About how much memory the differences take.
    pub(super) bytes: usize,
}

impl States {
    /// The state before anything is played.
    pub(super) const FIRST: Version = Version(0);

    pub(super) fn new(live: &State) -> Self {
        let first = Node { parent: Self::FIRST, changes: Box::new([]), digest: Digest::default() };
        Self {
            nodes: vec![first],
            current: Self::FIRST,
            variables: live.variables.clone().into_iter().collect(),
            counts: live.counts.clone(),
            bytes: 0,
        }
    }

    pub(super) fn current(&self) -> (Version, Digest) {
        (self.current, self.nodes[self.current.0].digest)
    }

    /// Makes `live` the state `to`, by way of the last one that both come from.
    pub(super) fn go_to(&mut self, to: Version, live: &mut State) {
        let (mut ancestor, mut way_down) = (to, Vec::new());
        // A state is always younger than its parent.
        while self.current != ancestor {
            if self.current > ancestor {
                self.apply(self.current, 0, live);
                self.current = self.nodes[self.current.0].parent;
            } else {
                way_down.push(ancestor);
                ancestor = self.nodes[ancestor.0].parent;
            }
        }
        way_down.into_iter().rev().for_each(|version| self.apply(version, 1, live));
        self.current = to;
    }

    fn apply(&mut self, version: Version, side: usize, live: &mut State) {
        for change in &self.nodes[version.0].changes {
            match change {
                Change::Variable(name, values) if let Some(value) = &values[side] => {
                    live.variables.insert(name.clone(), value.clone());
                    self.variables.insert(name.clone(), value.clone());
                }
                Change::Variable(name, _) => {
                    live.variables.remove(name);
                    self.variables.remove(name);
                }
                Change::Count(key, counts) => {
                    live.counts.insert(*key, counts[side]);
                    self.counts.insert(*key, counts[side]);
                }
            }
        }
    }

    /// Takes in what play has changed in `live`: the variables `written`, and the counts in its
    /// touched keys. Returns the facts that are new.
    pub(super) fn commit(
        &mut self,
        written: Vec<Name>,
        live: &mut State,
        relevance: &Relevance<'_>,
    ) -> Vec<Fact> {
        let (mut digest, mut changes, mut facts) = (self.current().1, Vec::new(), Vec::new());
        let mut replace = |old: Fact, new: Fact| {
            digest.replace(old, new);
            facts.extend((old.exact != new.exact).then_some(new));
        };
        for name in written {
            let new = live.variables.get(&name).cloned();
            let old = match new.clone() {
                Some(value) => self.variables.insert(name.clone(), value),
                None => self.variables.remove(&name),
            };
            if old != new {
                let [was, is] = [&old, &new].map(|it| relevance.of_variable(&name, it.as_ref()));
                replace(was, is);
                let texts = [&old, &new].into_iter().flatten().filter_map(Value::as_str);
                self.bytes += texts.map(str::len).sum::<usize>();
                changes.push(Change::Variable(name, [old, new]));
            }
        }
        for key in live.touched.replace(Vec::new()).unwrap_or_default() {
            let (old, new) = (self.counts.get(&key).copied().unwrap_or_default(), live.counts(key));
            if old != new && relevance.is_counted(key) {
                let was = relevance.of_count(key, &self.counts);
                self.counts.insert(key, new);
                replace(was, relevance.of_count(key, &self.counts));
                changes.push(Change::Count(key, [old, new]));
            }
        }
        if !changes.is_empty() {
            self.bytes += 2 * size_of::<Node>() + changes.len() * size_of::<Change>();
            self.nodes.push(Node { parent: self.current, changes: changes.into(), digest });
            self.current = Version(self.nodes.len() - 1);
        }
        facts
    }
}
