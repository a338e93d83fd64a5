//! What dialogue remembers. It lives apart from the story, so it outlives reloads.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::base::key::{Key, KeyMap};
use crate::base::value::{Name, Value};
use crate::story::Story;

#[derive(Debug, Clone)]
pub(crate) struct State {
    /// The variables that none of the game's storage holds.
    pub(crate) variables: BTreeMap<Name, Value>,
    /// Once flags, seen lines, visits and the history that saliency needs are all counts.
    pub(crate) counts: KeyMap<Counts>,
    /// What foreign logic has changed beside the variables, by script and path.
    pub(crate) tables: BTreeMap<Name, Value>,
    pub(crate) rng: Rng,
}

impl Default for State {
    fn default() -> Self {
        Self {
            variables: BTreeMap::new(),
            counts: KeyMap::default(),
            tables: BTreeMap::new(),
            rng: Rng::with_seed(0),
        }
    }
}

impl State {
    pub(crate) fn counts(&self, key: Key) -> Counts {
        self.counts.get(&key).copied().unwrap_or_default()
    }

    /// The counts of a node, by any name that play can start at.
    pub(crate) fn counts_of_node(&self, node: &str, story: &Story) -> Counts {
        story.start(node).map(|node| self.counts(story.visit_key(node))).unwrap_or_default()
    }

    pub(crate) fn count(&mut self, key: Key, which: fn(&mut Counts) -> &mut u32) {
        let count = which(self.counts.entry(key).or_default());
        *count = count.saturating_add(1);
    }
}

/// How often play has come to a node, line or option.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Counts {
    /// The times that a menu offered it.
    #[serde(skip_serializing_if = "is_zero")]
    pub offered: u32,
    /// The times that it was entered, shown or chosen.
    #[serde(skip_serializing_if = "is_zero")]
    pub displayed: u32,
    /// The times that the node was left, which is what `visited_count` gives.
    #[serde(skip_serializing_if = "is_zero")]
    pub visited: u32,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}
