//! The sequencer: timed cues that play while a line is on screen.

use std::time::Duration;

use ecow::EcoVec;

use crate::command::{Command, WAIT, Wait};
use crate::event::{EventKind, Mode};
use crate::plugin::Duty;
use crate::source::Span;
use crate::time::Micros;
use crate::value::{Name, Value};
use crate::world::World;

/// The built-in cue that fires a message.
pub(crate) const EMIT: &str = "emit";

/// One timed instruction in a line's sequence.
///
/// ```
/// use std::time::Duration;
/// use cueline::Cue;
///
/// let cues = [
///     Cue::new("zoom").arg("closeup").at(Duration::from_millis(500)).emits("zoomed"),
///     Cue::new("gasp").after("zoomed"),
///     Cue::new("reset_camera").at(Duration::from_secs(3)).required(),
/// ];
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Cue {
    name: Name,
    arguments: EcoVec<Value>,
    at: Micros,
    after: Option<Name>,
    emits: Option<Name>,
    is_required: bool,
}

impl Cue {
    /// The cue that the game or a plugin has registered under `name`. It starts with the line.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            arguments: EcoVec::new(),
            at: Micros::ZERO,
            after: None,
            emits: None,
            is_required: false,
        }
    }

    /// A cue that only lasts.
    pub fn wait(time: Duration) -> Self {
        Self::new(WAIT).arg(time.as_secs_f64())
    }

    /// A cue that fires `message` at once.
    pub fn emit(message: &str) -> Self {
        Self::new(EMIT).arg(message)
    }

    /// Adds an argument.
    pub fn arg(mut self, value: impl Into<Value>) -> Self {
        self.arguments.push(value.into());
        self
    }

    /// Starts it no sooner than this, counted from the start of the line.
    pub fn at(self, time: Duration) -> Self {
        Self { at: time.into(), ..self }
    }

    /// Starts it no sooner than `message` is fired.
    pub fn after(self, message: &str) -> Self {
        Self { after: Some(message.into()), ..self }
    }

    /// Fires `message` when it is over.
    pub fn emits(self, message: &str) -> Self {
        Self { emits: Some(message.into()), ..self }
    }

    /// Makes it run even if the line is skipped before it starts.
    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Status {
    Pending,
    /// With a ticket where the game knows of it, and so must hear if it is cut short.
    Running(Wait, Option<crate::Ticket>),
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
    pub(crate) span: Span,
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
    pub(crate) fn settle(&mut self, world: &mut World<'_>) {
        if !self.cues.is_empty() {
            self.settle_cues(world);
        } else if world.is_instant() {
            self.reading = Micros::ZERO;
        }
    }

    fn settle_cues(&mut self, world: &mut World<'_>) {
        self.advance_all(world);
        if world.is_instant() && !self.is_over() {
            while let Some(time) = self.due() {
                self.elapse(time);
                self.advance_all(world);
            }
            self.skip(world);
        }
    }

    fn advance_all(&mut self, world: &mut World<'_>) {
        while (0..self.cues.len()).fold(false, |moved, index| self.advance(index, world) | moved) {}
    }

    /// Drops the cues that have not started, required or not.
    pub(crate) fn drop_pending(&mut self) {
        self.cues.retain(|(_, status)| *status != Status::Pending);
    }

    /// Ends the sequence in the state that playing it would have reached.
    pub(crate) fn skip(&mut self, world: &mut World<'_>) {
        self.reading = Micros::ZERO;
        for index in 0..self.cues.len() {
            if self.cues[index].1 == Status::Pending && self.cues[index].0.is_required {
                self.start(index, Mode::Skip, world);
            }
        }
        for (_, status) in &mut self.cues {
            if let Status::Running(_, Some(ticket)) = std::mem::replace(status, Status::Over) {
                world.emit(EventKind::CueSkipped(ticket));
            }
        }
    }

    fn advance(&mut self, index: usize, world: &mut World<'_>) -> bool {
        match &self.cues[index] {
            (cue, Status::Pending)
                if cue.at <= self.clock
                    && cue.after.as_ref().is_none_or(|it| self.fired.contains(it)) =>
            {
                self.start(index, Mode::Play, world);
            }
            (_, Status::Running(wait, _)) if world.is_over(*wait) => self.end(index),
            _ => return false,
        }
        true
    }

    fn start(&mut self, index: usize, mode: Mode, world: &mut World<'_>) {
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
                world.emit(EventKind::Cue(command.clone()));
                world
                    .perform(Duty::Cue, &command, self.span)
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
