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
    /// The key of every count that is changed, while a tool wants to know.
    pub(crate) touched: Option<Vec<Key>>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            variables: BTreeMap::new(),
            counts: KeyMap::default(),
            tables: BTreeMap::new(),
            rng: Rng::with_seed(0),
            touched: None,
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

    pub(crate) fn counts_mut(&mut self, key: Key) -> &mut Counts {
        if let Some(touched) = &mut self.touched {
            touched.push(key);
        }
        self.counts.entry(key).or_default()
    }

    /// Whether play has come to the node, or has run the command, with this key.
    pub(crate) fn was_played(&self, key: Key) -> bool {
        let counts = self.counts(key);
        counts.displayed > 0 || counts.visited > 0
    }

    /// Has play pass over a command once: it has run, and an edit has put it ahead again.
    pub(crate) fn mark_ran_early(&mut self, key: Key) {
        self.counts.entry(key).or_default().ran_early = true;
    }

    /// Moves what foreign logic has kept for each script to that script's new id.
    pub(crate) fn rename_tables<'a>(
        &mut self,
        scripts: impl Iterator<Item = (&'a Name, &'a Name)>,
    ) {
        for (old, new) in scripts {
            let prefix = format!("{old}/");
            let moved =
                Vec::from_iter(self.tables.extract_if(.., |path, _| path.starts_with(&prefix)));
            let renamed = moved
                .into_iter()
                .map(|(path, value)| (ecow::eco_format!("{new}{}", &path[old.len()..]), value));
            self.tables.extend(renamed);
        }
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
    /// For a command: whether play is to pass over it the next time.
    #[serde(skip)]
    pub(crate) ran_early: bool,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}
