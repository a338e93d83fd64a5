//! Going back to an earlier line, menu or question, and forward again.
//!
//! Going back undoes the journal to just before that stop was shown, and plays the stop afresh.
//! Going forward replies as the player did. So either is play like any other.

use super::history::{Opening, Reach, Reply, Stop};
use super::resume::Pending;
use super::speaking::Visit;
use super::{Activity, Conversation, Phase};
use crate::base::value::{Fields, Value};
use crate::host::journal::Mark;
use crate::model::barrier::Barrier;
use crate::model::command::Mode;
use crate::model::event::EventKind;
use crate::play::playback::Playback;
use crate::play::runner::Decision;

/// Whether hashtags or custom fields say `fixed`. A graph's fields may be text, in any letter case.
fn is_fixed(meta: &Fields) -> bool {
    let is_set = |value: &Value| match value.as_str() {
        Some(text) => !["", "false", "0"].iter().any(|no| text.trim().eq_ignore_ascii_case(no)),
        None => value.is_truthy(),
    };
    meta.iter().any(|(name, value)| name.eq_ignore_ascii_case("fixed") && is_set(value))
}

/// Makes all so far final, if the step with this metadata is `#fixed`.
#[inline]
pub(super) fn fix_if_marked(meta: &Fields, playback: &mut Playback<'_>) {
    if playback.host.is_recorded() && is_fixed(meta) {
        playback.host.bar(Barrier::Fixed);
    }
}

impl Conversation {
    /// Notes that the step at the runner is on screen. `mark` is from before anything of it was done.
    #[inline]
    pub(super) fn arrive(
        &mut self,
        mark: Option<Mark>,
        opening: Opening,
        playback: &Playback<'_>,
    ) -> Visit {
        let is_retracing = std::mem::take(&mut self.is_retracing);
        if !playback.host.is_recorded() {
            return Visit::First;
        }
        self.note(mark, opening);
        match (is_retracing, self.reply_before()) {
            (true, Some(_)) => Visit::Again,
            (true, None) => Visit::CaughtUp,
            (false, _) => Visit::First,
        }
    }

    fn note(&mut self, mark: Option<Mark>, opening: Opening) {
        let spent = std::mem::take(&mut self.runner.spent);
        let stop = mark.map(|mark| Stop {
            mark,
            runner: self.runner.clone(),
            spent: spent.len(),
            previous: self.previous.as_ref().map(|shown| (shown.at, shown.memo.clone())),
            opening,
            said: self.history.said,
        });
        self.runner.spent = spent;
        self.history.arrive(self.runner.at, stop);
    }

    /// Notes that the player leaves the step at the runner.
    #[inline]
    pub(super) fn depart(&mut self, reply: impl FnOnce() -> Reply, playback: &mut Playback<'_>) {
        self.history.depart(self.runner.at, reply, &mut playback.host);
    }

    /// What the player did here, if they have gone back to what is on screen.
    pub(super) fn reply_before(&self) -> Option<&Reply> {
        self.history.reply_at(self.runner.at)
    }

    pub(super) fn go_back(&mut self, reach: Reach, playback: &mut Playback<'_>) -> Option<()> {
        if !playback.host.is_recorded() {
            return None;
        }
        self.history.prune(&mut playback.host.services.journal);
        let target = self.history.target(reach).filter(|mark| playback.host.can_undo(*mark));
        let Some(mark) = target else {
            let barrier = playback.host.services.journal.barrier().clone();
            playback.host.emit(EventKind::BackRefused(barrier));
            return Some(());
        };
        let Stop { runner, spent, previous, opening, said, .. } = self.history.go_back(mark)?;
        self.break_off(playback);
        playback.host.undo(mark);
        let said = std::mem::replace(&mut self.history.said, said) - said;
        playback.host.emit(EventKind::WentBack { said });

        self.runner.spent.truncate(spent);
        let spent = std::mem::take(&mut self.runner.spent);
        self.runner = runner;
        self.runner.spent = spent;
        self.previous = None;
        self.pending.extend(previous.map(|(at, memo)| Pending::ShowPrevious(at, memo)));
        self.went_back = Some(mark);
        self.skipping = None;
        self.is_retracing = true;
        self.activity = match opening {
            Opening::Fresh => Activity::Running,
            Opening::Menu(seed) => Activity::Reoffering(seed),
            Opening::Resumed(progress) => Activity::Resuming(progress),
        };
        Some(())
    }

    /// Ends what is on screen without finishing it. Whatever still runs is told to cut short.
    fn break_off(&mut self, playback: &mut Playback<'_>) {
        // What plugins do when they hear of it is undone next, so it must raise no barrier.
        playback.unbarred(|playback| match &mut self.activity {
            Activity::Speaking(speaking) => {
                speaking.forget_cues();
                speaking.abandon(playback);
                speaking.blocked.iter_mut().for_each(|it| it.cut_short(&mut playback.host));
                if speaking.is_current() {
                    playback.host.emit(EventKind::Left);
                }
            }
            Activity::Blocked(blocking) => blocking.cut_short(&mut playback.host),
            _ => {}
        });
    }

    /// Opens the menu that the player has gone back to. Its conditions are asked again, with the
    /// dice that they had, since the game may have changed what they read.
    pub(super) fn reoffer(&mut self, seed: u64, playback: &mut Playback<'_>) {
        self.activity = Activity::Running;
        self.passed = Some(self.runner.at);
        let decide = |playback: &mut Playback<'_>| playback.decide(&self.runner);
        match playback.unbarred(|playback| playback.replay(seed, decide)) {
            Decision::Offer(candidates) => self.open_menu(candidates, seed, playback),
            Decision::Take(candidate) => self.runner.take(candidate, &mut playback.host),
            Decision::Nothing => self.runner.pass(playback.host.story),
        }
    }

    /// Does again what the player did at the stop that they have gone back to.
    pub(super) fn go_forward(&mut self, playback: &mut Playback<'_>) -> Option<()> {
        let reply = self.reply_before().filter(|_| self.can_go_forward())?.clone();
        match (&mut self.activity, reply) {
            (Activity::Speaking(speaking), Reply::Read) => speaking.leave(Mode::Skip),
            (Activity::Choosing(choosing), Reply::Chose(option)) => {
                let row = choosing.row_of(option)?;
                self.choose(row, playback);
            }
            (Activity::Asking(..), Reply::Answered(answer)) => self.answer(&answer, playback),
            _ => return None,
        }
        self.is_retracing = !matches!(self.activity, Activity::Choosing(_));
        Some(())
    }

    pub(super) fn can_go_back(&self) -> bool {
        self.history.target(Reach::OneStop).is_some()
    }

    pub(super) fn can_go_forward(&self) -> bool {
        match (&self.activity, self.reply_before()) {
            (Activity::Speaking(speaking), Some(Reply::Read)) => speaking.phase() != Phase::Busy,
            (Activity::Choosing(menu), Some(Reply::Chose(option))) => {
                menu.row_of(*option).is_some()
            }
            (Activity::Asking(..), Some(Reply::Answered(_))) => true,
            _ => false,
        }
    }
}
