//! Where a conversation goes on in an edited story: at the same step, or else forward from there.

mod copies;
mod forward;
mod links;
mod order;

use serde::{Deserialize, Serialize};

pub(super) use forward::Ways;

use super::carry::Source;
use super::{Carry, Knowledge, Label, StepRef};
use crate::story::{Destination, OpKind, Position, Story};

/// Where a conversation stood: on a step, or just past it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Spot<T = StepRef> {
    On(T),
    Past(T),
}

impl<T: Copy> Spot<T> {
    pub(crate) fn step(self) -> T {
        let (Self::On(step) | Self::Past(step)) = self;
        step
    }

    pub(crate) fn map<U>(self, to: impl FnOnce(T) -> U) -> Spot<U> {
        match self {
            Self::On(step) => Spot::On(to(step)),
            Self::Past(step) => Spot::Past(to(step)),
        }
    }
}

impl Spot<Position> {
    /// The spot of an operation. One that only closes a branch or a node is past what it closes.
    pub(crate) fn of(at: Position, story: &Story) -> Self {
        let ops = story.node_op(at).ops.clone();
        let end = match story.op(at).kind {
            OpKind::Goto(after) => after,
            OpKind::Return if at.op + 1 == ops.end => at.op,
            _ => return Self::On(at),
        };
        let ends_there = |op: &u32| matches!(&story.op(at.with(*op)).kind, OpKind::Fork(fork) if fork.after == end);
        Self::Past(at.with((ops.start..at.op).find(ends_there).unwrap_or(at.op - 1)))
    }
}

/// Where a place has gone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Landing {
    /// Its step is here now, though it may read differently.
    Same(Position),
    /// Play goes on with this step, which has not run yet.
    Before(Position),
    /// Its step is gone, and this new line, which stands where it stood or holds its words, is shown.
    Instead(Position),
    /// Play goes on with whichever node of this one's group is picked.
    AtGroup(Position),
}

impl Landing {
    pub(crate) fn at(self) -> Position {
        let (Self::Same(at) | Self::Before(at) | Self::Instead(at) | Self::AtGroup(at)) = self;
        at
    }

    fn start_of(to: Destination<'_>) -> Self {
        match to {
            Destination::Node(node) => Self::Before(node),
            Destination::Group(_) => Self::AtGroup(to.first()),
        }
    }
}

/// Why a conversation may not go on just as it would have. The later ones matter more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    /// Commands have changed places with its step.
    CommandsMoved,
    /// A command that has run is gone, and one of its name is ahead.
    CommandsChanged,
    /// Its step, or a call that led there, was matched by a guess.
    Unsure,
    /// A call that led there is gone.
    CallLost,
    /// Its node is gone, and the manifest says where to go on.
    Redirected,
    /// Its step is gone.
    Lost,
}

/// How a conversation goes on.
#[derive(Debug)]
pub(crate) struct Arrival {
    pub(crate) landing: Landing,
    /// The operation before the one to return to, for each call that is open.
    pub(crate) stack: Vec<Position>,
    pub(crate) doubt: Option<Doubt>,
    /// The commands that have run, and that the edit has put ahead.
    pub(crate) repeats: Vec<Position>,
    /// Those that the edit has put on the line where it lands, by their places among that line's.
    pub(crate) repeats_on_line: Vec<usize>,
}

impl Arrival {
    fn new(landing: Landing, stack: Vec<Position>, doubt: Option<Doubt>) -> Self {
        Self { landing, stack, doubt, repeats: Vec::new(), repeats_on_line: Vec::new() }
    }

    pub(crate) fn add_doubt(&mut self, doubt: Doubt) {
        self.doubt = self.doubt.max(Some(doubt));
    }
}

/// Says whether play has come to the node, or has run the command, at a position of the new story.
pub(crate) type WasPlayed<'a> = &'a dyn Fn(Position) -> bool;

impl Carry<'_> {
    /// How a conversation that stood at `spot` inside `calls` goes on. `None` if it cannot.
    pub(crate) fn arrival(
        &self,
        spot: Spot,
        calls: &[StepRef],
        was_played: WasPlayed<'_>,
    ) -> Option<Arrival> {
        let followed = self
            .follow(spot)
            .map(|(landing, doubt)| self.arrive(spot, landing, doubt, calls, was_played));
        // A step that has gone alone into a scene that is over must not take the player back there.
        let goes_back = |arrival: &Arrival| {
            self.is_displaced(spot.step())
                && self.has_left_node(spot.step())
                && self.leads_back(arrival, was_played)
        };
        let (followed, fallback) = match followed {
            Some(arrival) if !goes_back(&arrival) => return Some(arrival),
            followed => (followed, self.go_on(spot, was_played)),
        };
        if let Some((landing, doubt)) = fallback {
            return Some(self.arrive(spot, landing, doubt, calls, was_played));
        }
        let in_caller = calls
            .split_last()
            .and_then(|(call, outer)| self.arrival(Spot::Past(*call), outer, was_played));
        let arrival = in_caller.or(followed).or_else(|| {
            // The start of its script will do, unless the player has been there.
            let script = self.outlines.get(spot.step().0 as usize)?.script();
            let start = self.story.start(script).ok().filter(|_| !script.is_empty());
            let landing = Landing::start_of(
                start.filter(|start| !start.nodes().iter().any(|it| was_played(*it)))?,
            );
            let is_saved = self.matching.knowledge == Knowledge::Partial;
            is_saved.then(|| Arrival::new(landing, Vec::new(), None))
        });
        arrival.map(|arrival| Arrival { doubt: Some(Doubt::Lost), ..arrival })
    }

    /// The same spot in the new story, if its step survives.
    fn follow(&self, spot: Spot) -> Option<(Landing, Option<Doubt>)> {
        let partner = self.followed(spot.step())?;
        let landing = match (spot, &self.story.op(partner.at).kind) {
            (Spot::On(_), _) => Landing::Same(partner.at),
            // What has been done may be anywhere now: the scene goes on where it stood.
            (Spot::Past(step), OpKind::Act(_)) if self.is_displaced(step) => return None,
            (Spot::Past(_), OpKind::Fork(fork)) => Landing::Before(partner.at.with(fork.after)),
            (Spot::Past(_), _) if self.story.node_op(partner.at).ops.end == partner.at.op + 1 => {
                return None;
            }
            (Spot::Past(_), _) => Landing::Before(partner.at.next()),
        };
        Some((landing, (!partner.is_sure).then_some(Doubt::Unsure)))
    }

    /// Where a save on a step that is gone goes on, for a player who has been nowhere else.
    pub(crate) fn lost(&self, step: StepRef) -> Option<(Landing, Option<Doubt>)> {
        self.go_on(Spot::On(step), &|_| false)
    }

    /// Where play goes on from a spot whose step is gone, short of returning to a caller.
    fn go_on(&self, spot: Spot, was_played: WasPlayed<'_>) -> Option<(Landing, Option<Doubt>)> {
        let node = self.outlines.get(spot.step().0 as usize)?;
        let is_cut = self.story.at_address(&node.address).is_none()
            && self.partner(StepRef(spot.step().0, 0)).is_none_or(|it| !it.is_sure);
        let redirection = self.redirection(node).filter(|_| is_cut);
        let redirected = redirection
            .as_ref()
            .and_then(|(to, _)| self.story.start(to).ok())
            .map(Landing::start_of);
        if let (Some(landing), Some((_, Source::Manifest))) = (redirected, redirection) {
            return Some((landing, Some(Doubt::Redirected)));
        }
        let old = self.old_index(spot.step())?;
        let landing = match (self.forward(old, spot.map(drop), was_played), redirected) {
            // A record knows where the scene led, but a step that was moved out of it is nearer.
            (Some(near), Some(_)) if self.story.entrance(near.at()) != near.at() => near,
            (near, redirected) => redirected.or(near)?,
        };
        // Between two steps of a node that is still there, nothing is lost.
        let is_harmless = matches!(spot, Spot::Past(_))
            && !is_cut
            && self.story.entrance(landing.at()) != landing.at();
        Some((landing, (!is_harmless).then_some(Doubt::Lost)))
    }

    /// Adds the calls to a landing, and finds the commands that it would repeat or miss.
    fn arrive(
        &self,
        spot: Spot,
        landing: Landing,
        mut doubt: Option<Doubt>,
        calls: &[StepRef],
        was_played: WasPlayed<'_>,
    ) -> Arrival {
        let (mut stack, mut inner) = (Vec::new(), (spot.step(), landing.at()));
        for call in calls.iter().rev() {
            stack.extend(self.extracted_call(inner.0, inner.1));
            let (back, lost) = match self.partner(*call) {
                Some(partner) => (Some(partner.at), (!partner.is_sure).then_some(Doubt::Unsure)),
                // The node that was called has been written out in its caller, or is jumped to.
                None if self.is_inlined(*call, inner.1) => (None, None),
                None => (self.return_address(*call, was_played), Some(Doubt::CallLost)),
            };
            // A damaged save must not send a return past the end of its node.
            let back = back.filter(|at| at.op + 1 < self.story.node_op(*at).ops.end);
            doubt = doubt.max(lost);
            stack.extend(back);
            inner = (*call, back.unwrap_or(inner.1));
        }
        let outermost = self.extracted_call(inner.0, inner.1).or_else(|| {
            let call = self.former_jump(inner.1, was_played)?;
            doubt = doubt.max(Some(Doubt::Unsure));
            Some(call)
        });
        stack.extend(outermost);
        stack.reverse();
        let mut arrival = Arrival::new(landing, stack, doubt);
        self.check_order(spot.step(), calls, &mut arrival, was_played);
        self.check_copies(spot.step(), calls, &mut arrival, was_played);
        self.check_links(&mut arrival, was_played);
        arrival
    }

    fn has_left_node(&self, step: StepRef) -> bool {
        let old = self.old_index(step);
        old.and_then(|old| Some(self.matching.has_left_node(old, self.matching.old.partner(old)?)))
            == Some(true)
    }

    /// The new call in a step's old node, if the step is now at `at`, in a node that was made of part of that one.
    fn extracted_call(&self, step: StepRef, at: Position) -> Option<Position> {
        let old = &self.matching.old;
        let home = old.partner(old.root(self.old_index(step)?))?;
        self.new_way(home, Label::Call, at)
            .filter(|_| self.position(home) != self.story.entrance(at))
    }

    /// The new call that has taken the place of a jump to the node of `at`, in a node that has been played.
    fn former_jump(&self, at: Position, was_played: WasPlayed<'_>) -> Option<Position> {
        let old = &self.matching.old;
        let address = self.story.address(Destination::Node(self.story.entrance(at)));
        let mut jumps = old.free(old.all()).filter(|it| {
            old.label(*it) == Label::Jump && old.steps[*it].target.as_ref() == Some(&address)
        });
        jumps.find_map(|jump| {
            let home = old.partner(old.root(jump)).filter(|it| was_played(self.position(*it)))?;
            self.new_way(home, Label::Call, at)
        })
    }

    fn is_inlined(&self, call: StepRef, inner: Position) -> bool {
        let caller = StepRef(call.0, 0);
        let home = self.old_index(caller).and_then(|old| self.matching.old.partner(old));
        self.partner(caller).is_some_and(|caller| caller.at == self.story.entrance(inner))
            || home.is_some_and(|home| self.new_way(home, Label::Jump, inner).is_some())
    }

    /// A jump or call that the edit has put into the new node `home`, and that leads to the node of `to`.
    fn new_way(&self, home: usize, label: Label, to: Position) -> Option<Position> {
        let new = &self.matching.new;
        let address = self.story.address(Destination::Node(self.story.entrance(to)));
        let mut ways = new.free(new.inside(home)).filter(|it| new.label(*it) == label);
        ways.find(|it| new.steps[*it].target.as_ref() == Some(&address)).map(|it| self.position(it))
    }

    /// What to keep on the stack for a call that is gone: the operation before the step that followed it.
    fn return_address(&self, call: StepRef, was_played: WasPlayed<'_>) -> Option<Position> {
        let next = self.forward(self.old_index(call)?, Spot::Past(()), was_played)?.at();
        (self.story.entrance(next) != next).then(|| next.with(next.op - 1))
    }
}
