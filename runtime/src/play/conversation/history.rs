//! The stops that a conversation has made: each line, menu and question, and how the player left it.

use std::collections::VecDeque;

use super::Progress;
use crate::base::key::Key;
use crate::host::Host;
use crate::host::journal::{Journal, Mark};
use crate::model::barrier::Barrier;
use crate::play::runner::Runner;
use crate::play::save::reload::Edit;
use crate::play::wording::Memo;
use crate::story::Position;

/// Where the player can go back to, and forward to again. It is empty while going back is off.
#[derive(Debug, Default)]
pub(crate) struct History {
    /// The stops that the player has left, oldest first.
    past: VecDeque<(Stop, Departure)>,
    /// The stop on screen.
    current: Option<Stop>,
    /// How the player left the stops that they have gone back over. The nearest is last.
    future: Vec<Departure>,
    /// How many lines the game has been told of, and choices and answers.
    pub(super) said: usize,
}

/// A line, a menu or a question, just before it was shown.
#[derive(Debug)]
pub(super) struct Stop {
    pub(super) mark: Mark,
    /// It has no spent options. They only grow, so their number is kept in their place.
    pub(super) runner: Runner,
    pub(super) spent: usize,
    /// The line that was on screen above a menu or a question.
    pub(super) previous: Option<(Position, Memo)>,
    pub(super) opening: Opening,
    /// The history's own `said`, as it was then.
    pub(super) said: usize,
}

/// How a stop was shown, and so how it is shown again.
#[derive(Debug)]
pub(super) enum Opening {
    /// The runner came to a line or a question.
    Fresh,
    /// The runner came to a menu, whose conditions had this seed.
    Menu(u64),
    /// It was taken up from a save.
    Resumed(Box<Progress>),
}

#[derive(Debug, Clone)]
struct Departure {
    /// The step that was left.
    step: Position,
    reply: Reply,
    /// The random generator, which other conversations may have moved since the stop was shown.
    seed: u64,
}

/// What the player did to leave a stop.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Reply {
    Read,
    /// The key of the option.
    Chose(Key),
    Answered(String),
}

/// How far one input goes back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    OneStop,
    LastChoice,
}

impl History {
    /// Notes that this step is on screen.
    pub(super) fn arrive(&mut self, step: Position, stop: Option<Stop>) {
        self.current = stop;
        if self.future.last().is_some_and(|next| next.step != step) {
            self.future.clear();
        }
    }

    /// Notes that the player leaves this step. If they have left it before, the dice
    /// are as they were then, whatever they reply now.
    #[inline]
    pub(super) fn depart(
        &mut self,
        step: Position,
        reply: impl FnOnce() -> Reply,
        host: &mut Host<'_>,
    ) {
        if !host.is_recorded() {
            return;
        }
        let (reply, before) = (reply(), self.future.pop().filter(|it| it.step == step));
        if let Some(before) = &before {
            host.state().rng.seed(before.seed);
        }
        if before.is_none_or(|it| it.reply != reply) {
            self.future.clear();
        }
        self.said += usize::from(reply != Reply::Read);
        let departure = Departure { step, reply, seed: host.state().rng.get_seed() };
        self.past.extend(self.current.take().map(|stop| (stop, departure)));
        self.prune(&mut host.services.journal);
    }

    /// Forgets the stops that are behind a barrier or past the limit.
    pub(crate) fn prune(&mut self, journal: &mut Journal) {
        if let Some(over) = self.past.len().checked_sub(journal.limit.saturating_add(1)) {
            journal.cut_before(self.past[over].0.mark.next(), Barrier::Limit);
        }
        while self.past.pop_front_if(|(stop, _)| !journal.reaches(stop.mark)).is_some() {}
        self.current.take_if(|stop| !journal.reaches(stop.mark));
    }

    /// The mark of the stop that going back would come to.
    pub(super) fn target(&self, reach: Reach) -> Option<Mark> {
        let mut stops = self.past.iter().rev();
        let found = stops.find(|(_, left)| reach == Reach::OneStop || left.reply != Reply::Read);
        found.map(|(stop, _)| stop.mark)
    }

    /// Takes out the stop at `mark`. It and those after it become the future.
    pub(super) fn go_back(&mut self, mark: Mark) -> Option<Stop> {
        self.current = None;
        std::iter::from_fn(|| self.past.pop_back()).find_map(|(stop, departure)| {
            self.future.push(departure);
            (stop.mark <= mark).then_some(stop)
        })
    }

    /// What the player did at this step, if they have gone back to it.
    pub(super) fn reply_at(&self, step: Position) -> Option<&Reply> {
        self.future.last().filter(|next| next.step == step).map(|next| &next.reply)
    }

    fn stops(&self) -> impl Iterator<Item = &Stop> {
        self.past.iter().map(|(stop, _)| stop).chain(&self.current)
    }

    /// Every position that [`carry`](Self::carry) will ask about.
    pub(super) fn positions(&self) -> impl Iterator<Item = Position> {
        let stops = self.stops().flat_map(|stop| {
            let previous = stop.previous.as_ref().map(|(at, _)| *at);
            stop.runner.stack.iter().copied().chain(previous).chain([stop.runner.at])
        });
        stops.chain(self.future.iter().map(|left| left.step))
    }

    /// Moves it into an edited story. `spent` has the conversation's spent options in the old one.
    ///
    /// A stop whose step is gone is passed over. One that the edit has put before a command that has
    /// run becomes a barrier, since the command would run again.
    pub(super) fn carry(&mut self, spent: &[Key], edit: &mut Edit<'_>) {
        self.past.retain_mut(|(stop, left)| stop.carry(spent, edit) && left.carry(edit));
        self.current.take_if(|stop| !stop.carry(spent, edit));
        self.future.retain_mut(|left| left.carry(edit));
        self.prune(edit.journal);
    }
}

impl Stop {
    /// Moves it into an edited story. Returns false if play cannot return to it there.
    fn carry(&mut self, spent: &[Key], edit: &mut Edit<'_>) -> bool {
        let Some(arrival) = edit.same_place(self.runner.at, &self.runner.stack) else {
            return false;
        };
        if !arrival.repeats.is_empty() || !arrival.repeats_on_line.is_empty() {
            edit.journal.cut_before(self.mark.next(), Barrier::Edit);
            return false;
        }
        self.runner.at = arrival.landing.at();
        self.runner.stack = arrival.stack;
        self.spent = spent.iter().take(self.spent).filter(|key| edit.key(**key).is_some()).count();
        self.previous =
            self.previous.take().and_then(|(at, memo)| Some((edit.position(at)?, memo)));
        true
    }
}

impl Departure {
    /// Moves it into an edited story. Returns false if its step is gone.
    fn carry(&mut self, edit: &Edit<'_>) -> bool {
        if let Reply::Chose(option) = &mut self.reply {
            *option = edit.key(*option).unwrap_or(*option);
        }
        edit.position(self.step).map(|step| self.step = step).is_some()
    }
}
