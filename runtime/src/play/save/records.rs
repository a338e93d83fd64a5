//! Counts, tied to the steps that they belong to, and brought back to those steps later.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::base::key::{Key, KeyMap};
use crate::host::state::Counts;
use crate::story::anchor::{Anchor, Carry, Locator};
use crate::story::{Kind, Position, Story};

/// The counts of one node, line or option.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    #[serde(flatten)]
    pub(crate) counts: Counts,
    pub(crate) of: Subject,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Subject {
    Step(Anchor),
    /// Something that is no step, such as a group of nodes.
    Key(Key),
    /// An entry in whichever graph has one of this name, as an imported save knows it.
    Entry(String),
}

impl Record {
    fn at(at: Position, counts: Counts, story: &Story) -> Self {
        // There are many seen lines, and one that is reworded is a new line to a reader.
        let anchor = if story.op(at).class() == Kind::Line { Anchor::brief } else { Anchor::of };
        Self { counts, of: Subject::Step(anchor(at, story)) }
    }

    /// Tells records of different things apart.
    pub(crate) fn subject_key(&self) -> Key {
        match &self.of {
            Subject::Step(anchor) => anchor.key,
            Subject::Key(key) => *key,
            Subject::Entry(name) => Key::of(name),
        }
    }

    /// A record for each of `counts`, in the order of the story.
    pub(crate) fn all(counts: &KeyMap<Counts>, story: &Story) -> Vec<Self> {
        let mut left = counts.clone();
        let mut records: Vec<_> = story
            .positions()
            .filter_map(|at| Some(Self::at(at, left.remove(&story.op(at).key)?, story)))
            .collect();
        let mut left: Vec<_> = left.into_iter().collect();
        left.sort_unstable_by_key(|(key, _)| *key);
        records
            .extend(left.into_iter().map(|(key, counts)| Self { counts, of: Subject::Key(key) }));
        records
    }

    /// Puts each record that `locator` can place into `counts`, and returns the others.
    pub(crate) fn settle(
        records: Vec<Self>,
        locator: &Locator<'_>,
        story: &Story,
        counts: &mut KeyMap<Counts>,
    ) -> Vec<Self> {
        let mut taken = HashSet::default();
        let mut place =
            |records: Vec<Self>, find: &dyn Fn(&Anchor, &HashSet<Position>) -> Option<Position>| {
                let unplaced = records.into_iter().filter(|record| {
                    let key = match &record.of {
                        Subject::Key(key) => Some(*key),
                        Subject::Step(anchor) => find(anchor, &taken)
                            .filter(|at| taken.insert(*at))
                            .map(|at| story.op(at).key),
                        Subject::Entry(name) => story.units.iter().find_map(|unit| {
                            Some(unit.ops[*unit.nodes.get(name.as_str())? as usize].key)
                        }),
                    };
                    key.map(|key| counts.insert(key, record.counts)).is_none()
                });
                unplaced.collect()
            };
        // What has not changed goes first, so that a guess never takes its step.
        let changed = place(records, &|anchor, _| locator.exact(anchor));
        place(changed, &|anchor, taken| locator.find(anchor, taken))
    }

    /// Moves `counts` to the keys of an edited story, and returns those whose steps are gone.
    pub(crate) fn carry(counts: &mut KeyMap<Counts>, carry: &Carry<'_>, old: &Story) -> Vec<Self> {
        let mut moved: Vec<_> = carry
            .rekeyed()
            .filter_map(|(was, at, now)| Some((at, now, counts.remove(&was)?)))
            .collect();
        moved.sort_unstable_by_key(|(at, ..)| *at);
        let mut gone = Vec::new();
        for (at, now, record) in moved {
            match now {
                Some(key) => drop(counts.insert(key, record)),
                None => {
                    gone.push(Self { counts: record, of: Subject::Step(Anchor::brief(at, old)) });
                }
            }
        }
        gone
    }
}
