//! Carrying the state and the conversations across an edit, as if by a save of what it changed.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::Strays;
use super::memory::Outliner;
use super::notes::{self, Audience};
use super::variables::Standing;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::key::Key;
use crate::base::value::Name;
use crate::host::journal::Journal;
use crate::host::state::State;
use crate::play::conversation::{Conversation, Progress};
use crate::play::transcript::Transcripts;
use crate::story::identity::{Arrival, Carry, Knowledge, Label, Landing, Spot};
use crate::story::{Destination, Position, Story};

/// The addresses of the nodes that the latest edits added, oldest first.
///
/// A node may be moved in two saves: pasted into one file, and only later cut from the other. Only
/// one of these is taken for such a copy, so two nodes that were always alike stay apart.
#[derive(Debug, Default)]
pub(crate) struct RecentNodes(VecDeque<Name>);

/// How many of them are remembered. A move is finished within a few saves.
const RECENT: usize = 64;

/// What a conversation needs to know of an edit.
pub(crate) struct Edit<'a> {
    pub(crate) old: &'a Story,
    pub(crate) new: &'a Story,
    outliner: &'a Outliner<'a>,
    carry: &'a Carry<'a>,
    state: &'a mut State,
    pub(crate) journal: &'a mut Journal,
}

impl Edit<'_> {
    /// Where a step that a conversation holds is now, if it survives.
    pub(crate) fn position(&self, at: Position) -> Option<Position> {
        Some(self.carry.partner(self.outliner.step_at(at)?)?.at)
    }

    /// What the option with this key has for a key now, if it survives.
    pub(crate) fn key(&self, key: Key) -> Option<Key> {
        key_after(key, self.outliner, self.carry)
    }

    /// Where a step and the calls that led to it are now, if they all survive. It changes nothing.
    pub(crate) fn same_place(&self, at: Position, stack: &[Position]) -> Option<Arrival> {
        let calls = Vec::from_iter(stack.iter().filter_map(|call| self.outliner.step_at(*call)));
        let was_played = |at| self.state.was_played(self.new.op(at).key);
        let arrival = self.carry.arrival(Spot::On(self.outliner.step_at(at)?), &calls, &was_played);
        arrival.filter(|it| matches!(it.landing, Landing::Same(_)) && it.stack.len() == stack.len())
    }

    /// How a conversation goes on, and what to say of that. `None` if it cannot.
    pub(crate) fn arrival(
        &mut self,
        spot: Spot<Position>,
        stack: &[Position],
        progress: &Progress,
    ) -> Option<(Arrival, Option<Diagnostic>)> {
        let step = self.outliner.step_at(spot.step())?;
        let calls = Vec::from_iter(stack.iter().filter_map(|call| self.outliner.step_at(*call)));
        let was_played = |at| self.state.was_played(self.new.op(at).key);
        let mut arrival = self.carry.arrival(spot.map(|_| step), &calls, &was_played)?;
        progress.add_repeats(&mut arrival, self.new);
        arrival.repeats.iter().for_each(|at| self.state.mark_ran_early(self.new.op(*at).key));
        let note = notes::of_arrival(&arrival, &self.carry.outlines[step.0 as usize], self.new);
        Some((arrival, note))
    }
}

/// What the counted step with this key has for a key after an edit, if it survives.
fn key_after(key: Key, outliner: &Outliner<'_>, carry: &Carry<'_>) -> Option<Key> {
    let Some(step) = outliner.step_with(key) else { return Some(key) };
    Some(carry.story.op(carry.partner(step)?.at).key)
}

impl RecentNodes {
    /// Those that have the name of a node that is gone from `new`.
    fn copies_of(&self, changed: &[Position], old: &Story, new: &Story) -> Vec<Position> {
        let is_gone =
            |node: &&Position| new.at_address(&old.address(Destination::Node(**node))).is_none();
        let gone = HashSet::from_iter(
            changed.iter().filter(is_gone).map(|node| &old.node_op(*node).head.id.name),
        );
        let recent = self.0.iter().filter_map(|address| new.node_at_address(address));
        recent.filter(|node| gone.contains(&new.node_op(*node).head.id.name)).collect()
    }

    fn add(&mut self, carry: &Carry<'_>) {
        let added = carry.added().filter(|(_, label)| *label == Label::Node);
        self.0.extend(added.map(|(node, _)| carry.story.address(Destination::Node(node))));
        self.0.drain(..self.0.len().saturating_sub(RECENT));
    }
}

/// All that outlives an edit.
pub(crate) struct Reload<'a> {
    pub(crate) state: &'a mut State,
    pub(crate) journal: &'a mut Journal,
    pub(crate) strays: &'a mut Strays,
    pub(crate) recent: &'a mut RecentNodes,
    pub(crate) transcripts: &'a mut Transcripts,
    /// One that has nowhere to go is taken out, and returned.
    pub(crate) conversations: Vec<&'a mut Option<Conversation>>,
}

impl Reload<'_> {
    /// Moves it all from `old` into `new`. Returns the notes, and the conversations that cannot go on.
    pub(crate) fn run(self, old: &Story, new: &Story) -> (Vec<Diagnostic>, Vec<Conversation>) {
        let Self { state, journal, strays, recent, transcripts, conversations } = self;
        let mut notes = Vec::new();
        if !old.units.is_empty() {
            notes = Standing::for_edit(&state.variables, old).migrate(&mut state.variables, new);
        }
        // Outline what has changed, and where the conversations are.
        let (changed, mut candidates) = (old.nodes_changed_in(new), new.nodes_changed_in(old));
        let (mut outliner, mut spent) = (Outliner::new(old), Vec::new());
        let copies = recent.copies_of(&changed, old, new);
        for node in changed {
            outliner.refer(node);
            outliner.take_counts(node, &mut state.counts);
        }
        for conversation in
            conversations.iter().filter_map(|it| it.as_ref().filter(|it| it.is_scripted()))
        {
            conversation.positions(old).for_each(|at| _ = outliner.refer(at));
            spent.extend(
                conversation.runner.spent.iter().filter_map(|key| outliner.step_with(*key)),
            );
        }
        transcripts.positions().for_each(|at| _ = outliner.refer(at));
        // Find those steps again.
        candidates.extend(copies);
        let memory = &outliner.memory;
        // The first load is no edit, and adds nothing that is worth comparing.
        let compared = candidates.iter().copied().filter(|_| !old.units.is_empty());
        let carry = Carry::after_edit(&memory.nodes, new, compared, Knowledge::Whole);
        let lost = memory.settle(&carry, state);
        strays.settle(&candidates, &carry, &mut state.counts);
        strays.absorb(lost, Vec::new());
        notes.extend(notes::of_counts(memory, &spent, &carry, Audience::Writer));
        recent.add(&carry);
        // Move the conversations.
        journal.rekey(|key| key_after(key, &outliner, &carry));
        let mut edit = Edit { old, new, outliner: &outliner, carry: &carry, state, journal };
        transcripts.carry(|at| edit.position(at));
        let stopped =
            conversations.into_iter().filter_map(|slot| slot.take_if(|it| !it.carry(&mut edit)));
        let stopped = Vec::from_iter(stopped);
        notes.extend(stopped.iter().map(|conversation| {
            let at = conversation.runner.at;
            let message =
                format!("the node `{}`, which was playing, is gone", old.node_op(at).head.id.name);
            let address = old.address(Destination::Node(old.entrance(at)));
            Diagnostic::new(Severity::Note, Code::PlaceLost, old.unit(at).source.path(), message)
                .with_subject(&address)
        }));
        (notes, stopped)
    }
}
