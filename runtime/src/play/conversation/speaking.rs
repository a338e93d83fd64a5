//! The life of one line: its commands, its reveal, its cues, and moving on by itself.

use serde::{Deserialize, Serialize};

use super::shown::{Shown, step_at};
use super::{Flow, Phase};
use crate::base::key::{Key, KeyMap};
use crate::base::time::Micros;
use crate::host::Blocking;
use crate::model::command::Mode;
use crate::model::controls::{AutoAdvance, Controls};
use crate::model::cue::Cue;
use crate::model::event::EventKind;
use crate::model::script::{Action, LineStep, Sequence, Timing};
use crate::play::playback::Playback;
use crate::play::reveal::RevealEvent;
use crate::play::sequencer::Sequencer;
use crate::play::settings::DefaultSequence;
use crate::play::wording::Memo;
use crate::story::{OpKind, Position, Story, action_fingerprint};

#[derive(Debug)]
pub(super) struct Speaking {
    pub(super) shown: Shown,
    part: Part,
    attention: Attention,
    visit: Visit,
    sequencer: Sequencer,
    /// The random generator as it was before the sequence ran.
    seed: u64,
    /// The line's own actions that have fired.
    fired: Vec<Key>,
    /// The blocking command among them that is not over.
    pub(super) blocked: Option<Box<Blocking>>,
    /// How long auto-advance has counted. `None` while something holds it.
    idle: Option<Micros>,
}

/// The parts of a line's life, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Showing,
    Typing,
    AfterReveal,
    Revealed,
    Finished,
    Leaving,
}

/// Whether the player is with the line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Attention {
    Reading,
    /// It goes through the rest of its parts at once, and its commands fire in this mode.
    Leaving(Mode),
    /// It is never on screen, and its commands fire at once in this mode.
    Unseen(Mode),
}

/// How the player has come to a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Visit {
    /// By playing on.
    First,
    /// By going back or forward. It appears at once, and never moves on by itself.
    Again,
    /// By going forward as far as they had read. It appears at once.
    CaughtUp,
}

/// How far a line has got, as a save holds it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LineProgress {
    pub(crate) values: Memo,
    pub(crate) fired: Vec<Key>,
    pub(crate) seed: u64,
    pub(crate) is_left: bool,
}

impl LineProgress {
    /// The progress of a line which has been played through, and is shown once more.
    pub(crate) fn spent(step: &LineStep) -> Self {
        Self { fired: keyed_actions(step).map(|(key, ..)| key).collect(), ..Self::default() }
    }

    /// Takes the line's actions with these indexes as fired.
    pub(crate) fn pass_over(&mut self, indexes: &[usize], step: &LineStep) {
        let actions = keyed_actions(step).enumerate().filter(|(index, _)| indexes.contains(index));
        self.fired.extend(actions.map(|(_, (key, ..))| key));
    }

    /// The steps straight after the line at `at` that were its own actions, and have fired as such.
    pub(crate) fn fired_after(&self, at: Position, story: &Story) -> Vec<Position> {
        let OpKind::Line(step) = &story.op(at).kind else { return Vec::new() };
        let after = std::iter::successors(Some(at.next()), |it| Some(it.next()));
        let keys = after.map_while(|at| match &story.op(at).kind {
            OpKind::Act(action) => Some((at, action_fingerprint(action).and(0_u32.to_le_bytes()))),
            _ => None,
        });
        let is_moved =
            |key: &Key| self.fired.contains(key) && keyed_actions(step).all(|own| own.0 != *key);
        keys.filter(|(_, key)| is_moved(key)).map(|(at, _)| at).collect()
    }

    /// The line's actions that are still to fire, in the order that they will.
    pub(crate) fn unfired<'a>(&self, step: &'a LineStep) -> impl Iterator<Item = &'a Action> {
        let mut left: Vec<_> =
            keyed_actions(step).filter(|(key, ..)| !self.fired.contains(key)).collect();
        left.sort_by_key(|(_, timing, _)| *timing);
        left.into_iter().map(|(.., action)| action)
    }
}

/// A line's actions, each with a key that survives edits to the others.
fn keyed_actions(step: &LineStep) -> impl Iterator<Item = (Key, Timing, &Action)> {
    let mut occurrences = KeyMap::<u32>::default();
    step.hints().actions.iter().map(move |(timing, action)| {
        let fingerprint = action_fingerprint(action);
        let nth = occurrences.entry(fingerprint).and_modify(|seen| *seen += 1).or_default();
        (fingerprint.and(nth.to_le_bytes()), *timing, action)
    })
}

impl Speaking {
    /// Begins a line, or takes one up again from `progress`.
    #[inline(always)]
    pub(super) fn begin(
        shown: Shown,
        attention: Attention,
        visit: Visit,
        progress: Option<LineProgress>,
        playback: &mut Playback<'_>,
    ) -> Box<Self> {
        let seed = progress
            .as_ref()
            .map_or(playback.host.state().rng.get_seed(), |progress| progress.seed);
        let sequencer = match &progress {
            None => sequence(&shown, playback),
            Some(progress) if progress.is_left => Sequencer::default(),
            Some(_) => playback.replay(seed, |playback| sequence(&shown, playback)),
        };
        let is_resumed = progress.is_some();
        let fired = progress.map(|progress| progress.fired).unwrap_or_default();
        let speaking = Box::new(Self {
            shown,
            part: Part::Showing,
            attention,
            visit,
            sequencer,
            seed,
            fired,
            blocked: None,
            idle: None,
        });
        if speaking.is_visible() {
            playback.host.emit(EventKind::Line(speaking.shown.line.clone()));
        } else if !is_resumed {
            playback.host.emit_unseen(EventKind::Line(speaking.shown.line.clone()));
        }
        speaking
    }

    pub(super) fn progress(&self) -> LineProgress {
        let is_left = self.attention != Attention::Reading;
        LineProgress {
            values: self.shown.memo.clone(),
            fired: self.fired.clone(),
            seed: self.seed,
            is_left,
        }
    }

    pub(super) fn is_visible(&self) -> bool {
        !matches!(self.attention, Attention::Unseen(_))
    }

    /// Whether the game has heard of the line, and not yet that it is left.
    pub(super) fn is_current(&self) -> bool {
        self.is_visible() && self.part < Part::Leaving
    }

    pub(super) fn phase(&self) -> Phase {
        match self.part {
            _ if self.attention != Attention::Reading => Phase::Busy,
            Part::Typing if self.shown.reveal.is_waiting() => Phase::Waiting,
            Part::Typing => Phase::Typing,
            Part::Revealed | Part::Finished => Phase::Revealed,
            Part::Showing | Part::AfterReveal | Part::Leaving => Phase::Busy,
        }
    }

    pub(super) fn schedule(&mut self, cue: Cue) {
        self.sequencer.add([cue]);
        self.sequencer.is_authored = true;
    }

    /// Shows the text up to its next wait. If that is all of it, the cues end too.
    pub(super) fn complete(&mut self, playback: &mut Playback<'_>) {
        if self.part == Part::Typing || !self.sequencer.is_over() {
            playback.host.emit(EventKind::Hurried);
        }
        self.shown.reveal.resume();
        self.shown.reveal.complete(|event| relay(event, playback));
        if self.shown.reveal.is_complete() {
            self.sequencer.skip(playback);
        }
    }

    pub(super) fn resume(&mut self) {
        self.shown.reveal.resume();
        self.idle = None;
    }

    pub(super) fn leave(&mut self, mode: Mode) {
        self.attention =
            if self.is_visible() { Attention::Leaving(mode) } else { Attention::Unseen(mode) };
    }

    /// Ends the cues of a line whose conversation is stopped, or whose step is gone.
    pub(super) fn abandon(&mut self, playback: &mut Playback<'_>) {
        self.sequencer.skip(playback);
    }

    /// Follows its step to a place in an edited story.
    pub(super) fn move_to(&mut self, at: Position, story: &Story) {
        self.shown.at = at;
        self.sequencer.span = story.span(at);
    }

    pub(super) fn forget_cues(&mut self) {
        self.sequencer.drop_pending();
    }

    pub(super) fn blocked(&self) -> Option<Box<Blocking>> {
        self.blocked.clone()
    }

    pub(super) fn elapse(&mut self, time: Micros) {
        if self.part > Part::Showing {
            self.shown.reveal.elapse(time);
        }
        self.sequencer.elapse(time);
        if let Some(blocking) = &mut self.blocked {
            blocking.wait.elapse(time);
        }
        if let Some(idle) = &mut self.idle {
            *idle += time;
        }
    }

    /// Goes through the parts that need no time, as far as a command. `None` when the line is over.
    pub(super) fn step(&mut self, controls: Controls, playback: &mut Playback<'_>) -> Option<Flow> {
        let step = step_at(self.shown.at, playback)?;
        loop {
            let part = self.part;
            let flow = self.step_part(step, controls, playback)?;
            if self.part == part || playback.host.services.must_stop || playback.is_halted() {
                return Some(flow);
            }
        }
    }

    #[inline(always)]
    fn step_part(
        &mut self,
        step: &LineStep,
        controls: Controls,
        playback: &mut Playback<'_>,
    ) -> Option<Flow> {
        let is_reading = self.attention == Attention::Reading;
        if is_reading {
            self.sequencer.settle(playback);
        } else {
            self.sequencer.skip(playback);
        }
        if let Some(blocking) = &self.blocked {
            if !playback.is_over(blocking.wait) {
                return Some(self.rest(blocking.wait.due()));
            }
            self.blocked = None;
        }
        let part = self.part;
        self.part = match part {
            Part::Showing if self.fire(step, Timing::Show, playback) => return Some(Flow::Moved),
            Part::Showing => Part::Typing,
            Part::Typing => match self.type_on(step, controls, playback) {
                Some(flow) => return Some(flow),
                None => Part::AfterReveal,
            },
            Part::AfterReveal if self.fire(step, Timing::AfterReveal, playback) => {
                return Some(Flow::Moved);
            }
            Part::AfterReveal => self.announce(
                EventKind::Revealed(self.shown.line.clone()),
                Part::Revealed,
                playback,
            ),
            Part::Revealed | Part::Finished if !is_reading => {
                self.announce(EventKind::Left, Part::Leaving, playback)
            }
            Part::Revealed if self.sequencer.is_over() => self.announce(
                EventKind::Finished(self.shown.line.clone()),
                Part::Finished,
                playback,
            ),
            Part::Revealed | Part::Finished => match self.countdown(step, controls, playback) {
                Some(Micros::ZERO) => {
                    self.leave(Mode::Play);
                    self.announce(EventKind::AutoAdvanced, self.part, playback)
                }
                due => return Some(self.rest(due)),
            },
            Part::Leaving if self.fire(step, Timing::Advance, playback) => {
                return Some(Flow::Moved);
            }
            Part::Leaving => return None,
        };
        Some(Flow::Moved)
    }

    #[inline(always)]
    fn announce(&self, event: EventKind, next: Part, playback: &mut Playback<'_>) -> Part {
        if self.is_visible() {
            playback.host.emit(event);
        } else if matches!(event, EventKind::Left) {
            playback.host.emit_unseen(event);
        }
        next
    }

    fn rest(&self, due: Option<Micros>) -> Flow {
        Flow::Resting(Micros::sooner(due, self.sequencer.due()))
    }

    /// Fires the next action of this timing, if one is left.
    #[inline(always)]
    fn fire(&mut self, step: &LineStep, now: Timing, playback: &mut Playback<'_>) -> bool {
        step.has_actions() && self.fire_next(step, now, playback)
    }

    fn fire_next(&mut self, step: &LineStep, now: Timing, playback: &mut Playback<'_>) -> bool {
        let next = keyed_actions(step)
            .find(|(key, timing, _)| *timing == now && !self.fired.contains(key));
        let Some((key, _, action)) = next else { return false };
        let mode = match (self.attention, self.visit) {
            (Attention::Leaving(mode) | Attention::Unseen(mode), _) => mode,
            (Attention::Reading, Visit::First) => Mode::Play,
            (Attention::Reading, Visit::Again | Visit::CaughtUp) => Mode::Skip,
        };
        self.fired.push(key);
        self.blocked = playback.host.act(self.shown.at, action, mode);
        true
    }

    /// `None` when all of the text is shown.
    fn type_on(
        &mut self,
        step: &LineStep,
        controls: Controls,
        playback: &mut Playback<'_>,
    ) -> Option<Flow> {
        let reveal = &mut self.shown.reveal;
        reveal.set_speed(if controls.fast_forward { playback.settings.fast_forward } else { 1.0 });
        match self.attention {
            Attention::Reading if !playback.is_instant() && self.visit != Visit::First => {
                reveal.complete(|event| relay(event, playback));
            }
            Attention::Reading if !playback.is_instant() => {
                reveal.settle(&mut |event| relay(event, playback));
            }
            Attention::Unseen(_) => reveal.finish(|event| {
                if let RevealEvent::Marker(tag, mode) = event {
                    playback.host.emit_unseen(EventKind::Marker { tag: tag.clone(), mode });
                }
            }),
            _ => reveal.finish(|event| relay(event, playback)),
        }
        if !reveal.is_waiting() {
            self.idle = None;
            let due = reveal.due()?;
            return Some(self.rest(Some(due)));
        }
        let due = self.countdown(step, controls, playback);
        if due == Some(Micros::ZERO) {
            self.resume();
            return Some(Flow::Moved);
        }
        Some(self.rest(due))
    }

    /// The time until auto-advance acts or must look again. `None` if only an input or a cue can end the wait.
    fn countdown(
        &mut self,
        step: &LineStep,
        controls: Controls,
        playback: &mut Playback<'_>,
    ) -> Option<Micros> {
        let idle = self.idle.take().unwrap_or_default();
        if playback.is_instant() || self.visit == Visit::Again {
            return None;
        }
        let is_players = controls.focused && !controls.hidden && !self.shown.line.text.is_empty();
        let is_forced = playback.settings.lines_force_advance || !is_players;
        let own = step.hints().auto_advance.filter(|_| is_forced);
        let (delay, waits_for_cues) = match (own, controls.auto_advance) {
            (Some(delay), _) => (delay, self.sequencer.is_authored),
            (None, AutoAdvance::After(delay)) => (delay.into(), self.sequencer.is_authored),
            (None, AutoAdvance::WhenFinished) => (Micros::ZERO, true),
            (None, AutoAdvance::Off) => return None,
        };
        if self.part == Part::Typing {
            // In mid-line there is more to come, so the player needs time to read what is there.
            self.idle = Some(idle);
            return Some(delay.max(playback.settings.least_reading_time.into()) - idle);
        }
        if waits_for_cues && !self.sequencer.is_over() {
            return None;
        }
        let held = playback.host.plugin_hold();
        if held.is_zero() {
            self.idle = Some(idle);
            return Some(delay - idle);
        }
        Some(held)
    }
}

pub(super) fn relay(event: RevealEvent<'_>, playback: &mut Playback<'_>) {
    match event {
        RevealEvent::Tick(grapheme) => playback.host.emit(EventKind::Tick(grapheme)),
        RevealEvent::Marker(tag, mode) => {
            playback.host.emit(EventKind::Marker { tag: tag.clone(), mode });
        }
        RevealEvent::Waiting => playback.host.emit(EventKind::Waiting),
        RevealEvent::Completed => {}
    }
}

/// The line's own sequence, or the default one if it has none or its own fails.
fn sequence(shown: &Shown, playback: &mut Playback<'_>) -> Sequencer {
    let line_end = playback.settings.line_end(&shown.line.text);
    let mut sequencer = Sequencer::default();
    sequencer.span = playback.host.story.span(shown.at);
    let authored =
        step_at(shown.at, playback).and_then(|step| match step.hints().sequence.as_ref()? {
            Sequence::Cues(cues) => Some(cues.clone()),
            Sequence::Foreign(foreign) => {
                playback.host.schedule_foreign(shown.at, foreign, line_end)
            }
        });
    sequencer.is_authored = authored.is_some();
    match (authored, &playback.settings.default_sequence) {
        (Some(cues), _) => sequencer.add(cues),
        (None, DefaultSequence::Cues(cues)) => sequencer.add(cues.iter().cloned()),
        (None, DefaultSequence::ReadingTime) => sequencer.reading = line_end,
        #[cfg(feature = "rhai")]
        (None, DefaultSequence::Rhai(sequence)) => {
            let foreign = sequence.at(sequencer.span.span);
            sequencer.add(
                playback.host.schedule_foreign(shown.at, &foreign, line_end).unwrap_or_default(),
            );
        }
    }
    sequencer
}
