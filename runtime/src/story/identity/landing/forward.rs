//! The way forward from a step that is gone: what followed it, or where its scene led.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;

use foldhash::HashMap;

use super::{Landing, Spot, WasPlayed};
use crate::base::value::Name;
use crate::model::script::Role;
use crate::story::identity::{Carry, Label};
use crate::story::{Destination, OpKind, Position};

/// Nodes that are gone, and that a search follows one after another.
const CUT_NODES: usize = 256;

/// What searches have worked out, so that those from many lost places stay linear together.
#[derive(Default)]
pub(crate) struct Ways {
    /// The old nodes that are gone, by address.
    cut_nodes: OnceCell<HashMap<Name, usize>>,
    /// Where each of them led.
    landings: RefCell<HashMap<usize, Option<Landing>>>,
    /// The new forks that link to each address.
    forks: OnceCell<HashMap<Name, Vec<usize>>>,
}

/// What comes next in an old node.
enum Next<'a> {
    /// This step of the new side.
    Step(usize),
    /// The end of a branch or node, at this position.
    End(Position),
    /// Nothing that survives, but it led to these addresses.
    Leads(Vec<&'a Name>),
}

impl Carry<'_> {
    /// Where play goes on from the old step `from`, which is gone. `None` if its scene just ended.
    pub(super) fn forward(
        &self,
        from: usize,
        spot: Spot<()>,
        was_played: WasPlayed<'_>,
    ) -> Option<Landing> {
        let (new, is_on) = (&self.matching.new, spot == Spot::On(()));
        if let Some(merged) = self.merged_line(from).filter(|_| is_on) {
            return Some(Landing::Instead(self.position(merged)));
        }
        match self.next_in_node(from, !is_on) {
            Next::Step(step) if is_on && new.is_free(step) && new.label(step) == Label::Line => {
                Some(Landing::Instead(self.position(step)))
            }
            next => self.land(next, from, 0, was_played),
        }
    }

    fn land(
        &self,
        next: Next<'_>,
        from: usize,
        depth: usize,
        was_played: WasPlayed<'_>,
    ) -> Option<Landing> {
        let old = &self.matching.old;
        let leads = match next {
            Next::Step(step) => return Some(Landing::Before(self.position(step))),
            Next::End(at) => return Some(Landing::Before(at)),
            Next::Leads(leads) => leads,
        };
        let found = Vec::from_iter(leads.iter().filter_map(|it| self.story.at_address(it)));
        let cut_nodes = self.ways.cut_nodes.get_or_init(|| {
            let cut = old.roots().iter().filter(|root| old.pairs[**root].is_none());
            cut.map(|root| (old.node(*root).address.clone(), *root)).collect()
        });
        let beyond = |root: usize| {
            if let Some(known) = self.ways.landings.borrow().get(&root) {
                return *known;
            }
            // While it is followed, a loop back to it leads nowhere.
            self.ways.landings.borrow_mut().insert(root, None);
            let landing = self.land(self.next_in_node(root, true), root, depth + 1, was_played);
            self.ways.landings.borrow_mut().insert(root, landing);
            landing
        };
        self.choose(&found, old.node(from).is_entry, was_played).or_else(|| {
            leads
                .iter()
                .filter_map(|lead| cut_nodes.get(*lead).copied())
                .filter(|_| depth < CUT_NODES)
                .find_map(beyond)
        })
    }

    /// The neighbouring line that now holds the words of a line that is gone.
    fn merged_line(&self, from: usize) -> Option<usize> {
        let (old, new) = (&self.matching.old, &self.matching.new);
        let words = old.steps[from].sketch;
        let holds_it = |neighbour: usize| {
            let now = old.partner(neighbour).filter(|it| new.label(*it) == Label::Line)?;
            (new.steps[now].sketch.contains(words) && !old.steps[neighbour].sketch.contains(words))
                .then_some(now)
        };
        [old.previous_sibling(from), old.next_sibling(from)]
            .into_iter()
            .flatten()
            .find_map(holds_it)
    }

    /// The first of what followed a step that survives; or else the addresses that it led to.
    fn next_in_node(&self, from: usize, is_own_done: bool) -> Next<'_> {
        let old = &self.matching.old;
        let mut leads = Vec::new();
        let (mut block, mut next) = match old.parent(from) {
            Some(parent) => (parent, if is_own_done { old.next_sibling(from) } else { Some(from) }),
            None => (from, old.inside(from).next()),
        };
        loop {
            for step in std::iter::successors(next, |it| old.next_sibling(*it)) {
                match (self.survivor(step).filter(|_| step != from), old.label(step)) {
                    (Some(new), _) => return Next::Step(self.with_new_steps_before(new, step)),
                    (None, Label::Jump | Label::Flow) => {
                        leads.splice(..0, &old.steps[step].target);
                        // Where the block is still there, what ends it now decides.
                        return self.end_of(block).unwrap_or(Next::Leads(leads));
                    }
                    (None, Label::Fork)
                        if let Some(new) = old
                            .inside(step)
                            .filter(|it| !old.label(*it).is_branch())
                            .find_map(|it| self.survivor(it)) =>
                    {
                        return Next::Step(new);
                    }
                    // One option of a menu has become the only way on.
                    (None, Label::Menu)
                        if let Some(new) = old
                            .inside(step)
                            .filter_map(|it| self.survivor(it))
                            .find(|it| self.matching.new.parent(*it) == old.partner(block)) =>
                    {
                        return Next::Step(new);
                    }
                    (None, _) => {
                        let ways = old.inside(step).filter(|it| old.label(*it) != Label::Call);
                        leads.extend(ways.filter_map(|it| old.steps[it].target.as_ref()));
                    }
                }
            }
            if let Some(end) = self.end_of(block) {
                return end;
            }
            // Out of the branch, and past its fork.
            let Some(fork) = old.parent(block) else { return Next::Leads(leads) };
            block = old.parent(fork).unwrap_or(fork);
            next = old.next_sibling(fork);
        }
    }

    /// The partner of an old step that still stands among the same steps.
    fn survivor(&self, old: usize) -> Option<usize> {
        self.matching.old.partner(old).filter(|_| !self.matching.is_displaced[old])
    }

    /// A new step, or the first of the steps that were put in just before it.
    fn with_new_steps_before(&self, step: usize, old: usize) -> usize {
        let new = &self.matching.new;
        // In another node, what is unpaired may always have been there.
        let most = if self.matching.has_left_node(old, step) { 1 } else { usize::MAX };
        let before =
            std::iter::successors(new.previous_sibling(step), |it| new.previous_sibling(*it));
        before.take(most).take_while(|it| self.is_all_new(*it)).last().unwrap_or(step)
    }

    fn is_all_new(&self, step: usize) -> bool {
        let new = &self.matching.new;
        (step..new.inside(step).end).all(|it| new.is_free(it))
    }

    /// The end of what an old branch or node became, before any steps that were added there.
    fn end_of(&self, block: usize) -> Option<Next<'_>> {
        let (new, block) = (&self.matching.new, self.matching.old.partner(block)?);
        let last = new.children(block).last();
        let added = std::iter::successors(last, |it| new.previous_sibling(*it))
            .take_while(|it| self.is_all_new(*it));
        let at = self.position(block);
        let end = match &self.story.op(at).kind {
            OpKind::Enter(node) => node.ops.end - 1,
            OpKind::Branch(branch)
                if let OpKind::Fork(fork) = &self.story.op(at.with(branch.fork)).kind =>
            {
                fork.after
            }
            _ => return None,
        };
        Some(added.last().map_or(Next::End(at.with(end)), Next::Step))
    }

    /// Picks among the nodes that a scene led to: one that the player has not been in, if there is one.
    fn choose(
        &self,
        leads: &[Destination<'_>],
        is_entry: bool,
        was_played: WasPlayed<'_>,
    ) -> Option<Landing> {
        let first = leads.first()?;
        let is_choice = leads.len() > 1
            || self.story.op(first.first()).gate().is_some_and(|gate| gate.role != Role::Spoken);
        if is_entry
            && is_choice
            && let Some(fork) = self.fork_of_links(leads)
        {
            return Some(Landing::Before(fork));
        }
        Some(Landing::start_of(*leads.iter().find(|to| !was_played(to.first())).unwrap_or(first)))
    }

    /// The fork that now links to most of these entries, so that nothing is chosen for the player.
    fn fork_of_links(&self, entries: &[Destination<'_>]) -> Option<Position> {
        let new = &self.matching.new;
        let forks = self.ways.forks.get_or_init(|| {
            let mut forks = HashMap::<_, Vec<_>>::default();
            for link in new.all().filter(|it| new.label(*it) == Label::Link) {
                forks
                    .entry(new.steps[link].target.clone().unwrap_or_default())
                    .or_default()
                    .extend(new.parent(link));
            }
            forks
        });
        let mut counts = HashMap::<usize, usize>::default();
        let linking = entries.iter().filter_map(|to| forks.get(&self.story.address(*to))).flatten();
        linking.for_each(|fork| *counts.entry(*fork).or_default() += 1);
        let (fork, _) = counts.into_iter().max_by_key(|(fork, count)| (*count, Reverse(*fork)))?;
        Some(self.position(fork))
    }
}
