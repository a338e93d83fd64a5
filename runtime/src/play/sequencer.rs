//! The sequencer: timed cues that play while a line is on screen.

use crate::base::time::Micros;
use crate::base::value::Name;
use crate::model::command::{Command, HandlerKind, Mode, WAIT, Wait};
use crate::model::cue::{Cue, EMIT};
use crate::model::event::EventKind;
use crate::play::playback::Playback;
use crate::story::FileSpan;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Status {
    Pending,
    /// With a ticket where the game knows of it, and so must hear if it is cut short.
    Running(Wait, Option<crate::model::command::Ticket>),
    Over,
}

/// The cues of one line, as they play.
#[derive(Debug, Default)]
pub(crate) struct Sequencer {
    cues: Vec<(Cue, Status)>,
    /// The messages fired so far, which no other sequence hears.
    fired: Vec<Name>,
    clock: Micros,
    /// What is left of the time to read the line, where that is its whole sequence.
    pub(crate) reading: Micros,
    /// Whether a script or the game asked for these cues, rather than the default sequence.
    pub(crate) is_authored: bool,
    /// Where a failing cue is reported.
    pub(crate) span: FileSpan,
}

impl Sequencer {
    pub(crate) fn add(&mut self, cues: impl IntoIterator<Item = Cue>) {
        self.cues.extend(cues.into_iter().map(|cue| (cue, Status::Pending)));
    }

    pub(crate) fn is_over(&self) -> bool {
        self.reading.is_zero() && self.cues.iter().all(|(_, status)| *status == Status::Over)
    }

    /// The time until a cue starts or ends, if one waits for time.
    pub(crate) fn due(&self) -> Option<Micros> {
        let times = self.cues.iter().filter_map(|(cue, status)| match status {
            Status::Pending => Some(cue.at - self.clock).filter(|left| !left.is_zero()),
            Status::Running(wait, _) => wait.due(),
            Status::Over => None,
        });
        times.chain(Some(self.reading).filter(|left| !left.is_zero())).min()
    }

    pub(crate) fn elapse(&mut self, time: Micros) {
        self.clock += time;
        self.reading -= time;
        for (_, status) in &mut self.cues {
            if let Status::Running(wait, _) = status {
                wait.elapse(time);
            }
        }
    }

    /// Starts and ends every cue whose moment has come, in the order written.
    #[inline]
    pub(crate) fn settle(&mut self, playback: &mut Playback<'_>) {
        if !self.cues.is_empty() {
            self.settle_cues(playback);
        } else if playback.is_instant() {
            self.reading = Micros::ZERO;
        }
    }

    fn settle_cues(&mut self, playback: &mut Playback<'_>) {
        self.advance_all(playback);
        if playback.is_instant() && !self.is_over() {
            while let Some(time) = self.due() {
                self.elapse(time);
                self.advance_all(playback);
            }
            self.skip(playback);
        }
    }

    fn advance_all(&mut self, playback: &mut Playback<'_>) {
        while (0..self.cues.len()).fold(false, |moved, index| self.advance(index, playback) | moved)
        {
        }
    }

    /// Drops the cues that have not started, required or not.
    pub(crate) fn drop_pending(&mut self) {
        self.cues.retain(|(_, status)| *status != Status::Pending);
    }

    /// Ends the sequence in the state that playing it would have reached.
    #[inline]
    pub(crate) fn skip(&mut self, playback: &mut Playback<'_>) {
        self.reading = Micros::ZERO;
        if !self.cues.is_empty() {
            self.skip_cues(playback);
        }
    }

    fn skip_cues(&mut self, playback: &mut Playback<'_>) {
        // Staging's cues always run, and in the order of their times, or the stage would be wrong.
        let is_staged = |(cue, status): &(Cue, Status)| {
            *status == Status::Pending && playback.host.is_staging_cue(&cue.name)
        };
        let mut staged =
            Vec::from_iter((0..self.cues.len()).filter(|it| is_staged(&self.cues[*it])));
        staged.sort_by_key(|index| self.cues[*index].0.at);
        staged.into_iter().for_each(|index| self.start(index, Mode::Skip, playback));
        for index in 0..self.cues.len() {
            if self.cues[index].1 == Status::Pending && self.cues[index].0.is_required {
                self.start(index, Mode::Skip, playback);
            }
        }
        for (_, status) in &mut self.cues {
            if let Status::Running(_, Some(ticket)) = std::mem::replace(status, Status::Over) {
                playback.host.emit(EventKind::CueSkipped(ticket));
            }
        }
    }

    fn advance(&mut self, index: usize, playback: &mut Playback<'_>) -> bool {
        match &self.cues[index] {
            (cue, Status::Pending)
                if cue.at <= self.clock
                    && cue.after.as_ref().is_none_or(|it| self.fired.contains(it)) =>
            {
                self.start(index, Mode::Play, playback);
            }
            (_, Status::Running(wait, _)) if playback.is_over(*wait) => self.end(index),
            _ => return false,
        }
        true
    }

    fn start(&mut self, index: usize, mode: Mode, playback: &mut Playback<'_>) {
        let cue = &self.cues[index].0;
        let command =
            Command { positional: cue.arguments.clone(), ..Command::new(cue.name.clone(), mode) };
        let running = match cue.name.as_str() {
            EMIT => {
                self.fired
                    .extend(cue.arguments.first().map(|message| Name::from(message.to_string())));
                None
            }
            WAIT => command
                .wait()
                .ok()
                .and_then(|life| Some(Status::Running(Wait::of(life, command.ticket)?, None))),
            _ => {
                playback.host.emit(EventKind::Cue(command.clone()));
                playback
                    .host
                    .perform(HandlerKind::Cue, &command, self.span)
                    .map(|wait| Status::Running(wait, Some(command.ticket)))
            }
        };
        match running {
            Some(status) => self.cues[index].1 = status,
            None => self.end(index),
        }
    }

    fn end(&mut self, index: usize) {
        let (cue, status) = &mut self.cues[index];
        *status = Status::Over;
        self.fired.extend(cue.emits.take());
    }
}
