//! Counts whose steps the story lacks. They are saved, and placed if their steps come back.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::memory::Memory;
use super::version1::{Finder, Record};
use crate::base::key::KeyMap;
use crate::host::state::{Counts, State};
use crate::story::Position;
use crate::story::identity::{Carry, Knowledge, StepRef};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Strays {
    pub(super) outlined: Memory,
    /// Those from saves of format 1, and from other programs' saves.
    pub(super) records: Vec<Record>,
}

impl Strays {
    /// Adds more, in place of any of the same steps.
    pub(super) fn absorb(&mut self, outlined: Memory, records: Vec<Record>) {
        self.outlined.absorb(outlined);
        let replaced = HashSet::from_iter(records.iter().map(Record::subject_key));
        self.records.retain(|record| !replaced.contains(&record.subject_key()));
        self.records.extend(records);
    }

    /// Places those whose steps are surely among `nodes`, and are not those that `carry` has found.
    pub(super) fn settle(
        &mut self,
        nodes: &[Position],
        carry: &Carry<'_>,
        counts: &mut KeyMap<Counts>,
    ) {
        let (story, mut found) = (carry.story, State::default());
        self.records = Finder::new(story, nodes).settle(&self.records, &mut found, &mut Vec::new());
        if !self.outlined.nodes.is_empty() {
            let steps = carry.outlines.iter().zip(0..).flat_map(|(node, index)| {
                node.steps.iter().map(move |it| StepRef(index, it.offset))
            });
            let taken = HashSet::from_iter(steps.filter_map(|step| Some(carry.partner(step)?.at)));
            let own = Carry::after_edit(
                &self.outlined.nodes,
                story,
                nodes.iter().copied(),
                Knowledge::Partial,
            );
            let is_back = |step: StepRef, at| {
                let is_whole = self.outlined.nodes[step.0 as usize].digest.is_some();
                !taken.contains(&at)
                    && (is_whole || own.is_exact(step))
                    && own.partner(step).is_some_and(|it| it.is_sure)
            };
            self.outlined = self.outlined.settle_where(&own, &mut found.counts, is_back);
        }
        // A step that has counts has newer ones than any stray's.
        found.counts.into_iter().for_each(|(key, own)| _ = counts.entry(key).or_insert(own));
    }
}
