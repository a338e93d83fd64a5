//! The typewriter's clock: when each grapheme of a line appears, and what happens in between.

mod appearances;
mod plan;

use std::ops::Range;
use std::time::Duration;

use appearances::Appearances;
use plan::{Step, Steps, plan};

use crate::base::time::{Clock, Micros};
use crate::model::command::Mode;
use crate::model::markup::{RichText, Tag};

/// How fast text appears.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pace {
    /// Graphemes a second. Infinity shows text at once, though its pauses still hold.
    pub rate: f32,
    /// Extra time after the end of a sentence, unless it ends the text.
    pub sentence_pause: Duration,
    /// Extra time after a comma, colon, semicolon or dash.
    pub clause_pause: Duration,
    /// The player's text speed: a multiple of the rate, of any rate that markup sets with `<sp:5>`,
    /// and of how fast punctuation passes. Infinity shows text at once. Written pauses keep their length.
    pub speed: f32,
}

impl Pace {
    /// So many graphemes a second, with no pauses at punctuation.
    pub const fn new(rate: f32) -> Self {
        Self { rate, sentence_pause: Duration::ZERO, clause_pause: Duration::ZERO, speed: 1.0 }
    }
}

impl Default for Pace {
    fn default() -> Self {
        Self::new(45.0)
    }
}

/// What a [`Reveal`] reports as it goes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum RevealEvent<'a> {
    /// The grapheme with this index appeared. Skipping reports none.
    Tick(usize),
    /// A marker was reached, in play or by skipping.
    Marker(&'a Tag, Mode),
    /// The reveal stopped at a `[wait/]` or the end of a page, until [`Reveal::resume`].
    Waiting,
    /// All of the text is shown. This comes once.
    Completed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Status {
    Running,
    Waiting,
    Complete,
}

/// A speed at which time counts in full. Speeds are whole numbers so that time stays exact.
const NORMAL_SPEED: u64 = 100;

/// The clock of one line's typewriter, counted in graphemes.
///
/// A conversation has one for each line. It is public for text outside conversations.
///
/// ```
/// use std::time::Duration;
/// use cueline::{Pace, Reveal, parse_markup};
///
/// let (text, _) = parse_markup("Hi[pause=1/] you");
/// let mut reveal = Reveal::new(&text, Pace::new(10.0));
/// reveal.update(Duration::from_millis(900), |_| {});
/// assert_eq!(text.slice(0..reveal.revealed()), "Hi");
/// ```
#[derive(Debug, Clone)]
pub struct Reveal {
    steps: Steps,
    next: usize,
    /// Time spent on the next step, times the speed.
    progress: u64,
    speed: u64,
    status: Status,
    frames: Clock,
    now: Micros,
    appeared: Appearances,
    page: Range<usize>,
    len: usize,
}

impl Reveal {
    /// A reveal of `text` that has not begun.
    pub fn new(text: &RichText, pace: Pace) -> Self {
        let mut reveal = Self::paged(text, pace, 1.0, &[]);
        reveal.reserve();
        reveal
    }

    /// Makes room, so that typing allocates nothing.
    pub(crate) fn reserve(&mut self) {
        self.appeared.reserve(self.len);
    }

    /// A reveal at a multiple of the pace, with a new page at each of the ascending `breaks`.
    #[inline]
    pub(crate) fn paged(text: &RichText, pace: Pace, speed: f32, breaks: &[usize]) -> Self {
        let mut reveal = Self {
            steps: plan(text, pace, speed, breaks),
            next: 0,
            progress: 0,
            speed: NORMAL_SPEED,
            status: Status::Running,
            frames: Clock::default(),
            now: Micros::ZERO,
            appeared: Appearances::default(),
            page: 0..0,
            len: text.len(),
        };
        reveal.turn_page();
        reveal
    }

    /// Lets time pass. Any split of the same time into calls reports the same events.
    pub fn update(&mut self, elapsed: Duration, mut report: impl FnMut(RevealEvent<'_>)) {
        let mut left = self.frames.advance(elapsed);
        self.settle(&mut report);
        while !left.is_zero() {
            let slice = self.due().map_or(left, |due| due.min(left));
            self.elapse(slice);
            self.settle(&mut report);
            left -= slice;
        }
    }

    /// Shows the text at once as far as the next wait, or else to its end. Markers are still reported.
    pub fn complete(&mut self, mut report: impl FnMut(RevealEvent<'_>)) {
        while self.status == Status::Running {
            self.take_step(Mode::Skip, self.len, &mut report);
        }
    }

    /// Goes on after a `[wait/]` or the end of a page.
    pub fn resume(&mut self) {
        if self.status == Status::Waiting {
            self.status = Status::Running;
            self.next += 1;
            if let Some(Step::Page) = self.steps.get(self.next - 1) {
                self.turn_page();
            }
        }
    }

    /// Makes graphemes appear so many times faster, and never slower. Pauses keep their length.
    pub fn set_speed(&mut self, factor: f32) {
        self.speed = ((factor * NORMAL_SPEED as f32) as u64).clamp(NORMAL_SPEED, 1_000_000);
    }

    /// How many graphemes have appeared.
    pub fn revealed(&self) -> usize {
        self.appeared.len()
    }

    /// The graphemes of the page that is on screen.
    pub fn page(&self) -> Range<usize> {
        self.page.clone()
    }

    /// How long ago a grapheme appeared, if it has.
    #[inline]
    pub fn age(&self, grapheme: usize) -> Option<Duration> {
        self.appeared.get(grapheme).map(|appeared| (self.now - appeared).into())
    }

    /// How long the text has been on screen.
    pub fn elapsed(&self) -> Duration {
        self.now.into()
    }

    /// Whether it stands at a `[wait/]` or the end of a page.
    pub fn is_waiting(&self) -> bool {
        self.status == Status::Waiting
    }

    /// Whether all of the text is shown.
    pub fn is_complete(&self) -> bool {
        self.status == Status::Complete
    }

    /// The time until the next step, if time is what it waits for.
    pub(crate) fn due(&self) -> Option<Micros> {
        (self.status == Status::Running).then(|| {
            let (cost, speed) = self.cost();
            Micros(cost.saturating_sub(self.progress).div_ceil(speed))
        })
    }

    /// Lets time pass, no further than [`due`](Self::due).
    pub(crate) fn elapse(&mut self, time: Micros) {
        self.now += time;
        if self.status == Status::Running {
            self.progress = self.progress.saturating_add(time.0.saturating_mul(self.cost().1));
        }
    }

    /// Takes every step whose time has come.
    pub(crate) fn settle(&mut self, report: &mut impl FnMut(RevealEvent<'_>)) {
        while self.due() == Some(Micros::ZERO) {
            self.take_step(Mode::Play, self.revealed() + 1, report);
        }
    }

    /// Shows all the text, through any waits.
    pub(crate) fn finish(&mut self, mut report: impl FnMut(RevealEvent<'_>)) {
        while !self.is_complete() {
            self.resume();
            self.complete(|event| {
                if !matches!(event, RevealEvent::Waiting) {
                    report(event);
                }
            });
        }
    }

    /// Takes the place of `old`, a reveal of this line before it was edited or laid out anew.
    ///
    /// It goes as far as `old` had got, and reports nothing on the way.
    pub(crate) fn catch_up(&mut self, old: &Self) {
        let is_beat = |step: &&Step| !matches!(step, Step::Ticks(..) | Step::Page);
        let (passed, ahead) = old.steps.split_at(old.next.min(old.steps.len()));
        let is_amid_ticks =
            matches!(ahead.first(), Some(Step::Ticks(ticks, _)) if ticks.start < old.revealed());
        let here = passed.iter().rev().take_while(|step| !matches!(step, Step::Ticks(..)));
        let mut beats_here = if is_amid_ticks { 0 } else { here.filter(is_beat).count() };
        let goal = if old.is_complete() { self.len } else { old.revealed() };
        while let Some(step) = self.steps.get(self.next) {
            if !old.is_complete() && self.revealed() >= old.revealed() {
                if beats_here == 0 || !is_beat(&step) {
                    break;
                }
                beats_here -= 1;
            }
            self.take_step(Mode::Skip, goal, &mut |_| {});
            self.resume();
        }
        if old.is_complete() {
            self.status = Status::Complete;
        } else if old.page.start == self.revealed()
            && matches!(self.steps.get(self.next), Some(Step::Page))
        {
            self.status = Status::Waiting;
            self.resume();
        } else if old.is_waiting()
            && matches!(self.steps.get(self.next), Some(Step::Wait | Step::Page))
        {
            self.status = Status::Waiting;
        }
        (self.now, self.speed, self.progress) = (old.now, old.speed, old.progress);
        self.appeared.copy_times(&old.appeared);
    }

    /// What the next step costs, and the speed at which time pays for it.
    fn cost(&self) -> (u64, u64) {
        match self.steps.get(self.next) {
            Some(Step::Ticks(_, time)) => (time.0.saturating_mul(NORMAL_SPEED), self.speed),
            Some(Step::Pause(time)) => (time.0.saturating_mul(NORMAL_SPEED), NORMAL_SPEED),
            _ => (0, NORMAL_SPEED),
        }
    }

    /// No more than `limit` graphemes will have appeared afterwards.
    fn take_step(&mut self, mode: Mode, limit: usize, report: &mut impl FnMut(RevealEvent<'_>)) {
        self.progress = 0;
        match self.steps.get(self.next) {
            None => {
                self.status = Status::Complete;
                return report(RevealEvent::Completed);
            }
            Some(Step::Wait | Step::Page) => {
                self.status = Status::Waiting;
                return report(RevealEvent::Waiting);
            }
            Some(Step::Ticks(ticks, _)) => {
                self.appeared.extend_to(ticks.end.min(limit), self.now);
                if mode == Mode::Play {
                    report(RevealEvent::Tick(self.appeared.len() - 1));
                }
                if limit < ticks.end {
                    return;
                }
            }
            Some(Step::Marker(tag)) => report(RevealEvent::Marker(tag, mode)),
            Some(Step::Pause(_)) => {}
        }
        self.next += 1;
    }

    fn turn_page(&mut self) {
        let page = self.steps[self.next..].iter().take_while(|step| !matches!(step, Step::Page));
        let ends = page.filter_map(|step| match step {
            Step::Ticks(ticks, _) => Some(ticks.end),
            _ => None,
        });
        self.page = self.revealed()..ends.last().unwrap_or(self.revealed());
    }
}
