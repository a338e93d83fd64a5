//! A conversation: the runner, with time added. It is a synchronous state machine.

mod choosing;
mod going_back;
mod history;
mod input;
mod interrupted;
mod remark;
mod resume;
mod shown;
mod speaking;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;

use choosing::Choosing;
use going_back::fix_if_marked;
pub(crate) use history::History;
use history::{Opening, Reply};
pub(crate) use interrupted::Interrupted;
pub(crate) use resume::{Bookmark, Progress};
use shown::Shown;
pub(crate) use speaking::LineProgress;
use speaking::{Attention, Speaking};
pub use view::{Paginator, Phase, View};

use crate::base::diagnostic::{Code, Severity};
use crate::base::limits;
use crate::base::time::Micros;
use crate::base::value::Name;
use crate::host::Blocking;
use crate::host::journal::Mark;
use crate::model::command::Mode;
use crate::model::controls::{Controls, ConversationId, Stage};
use crate::model::cue::Cue;
use crate::model::event::EventKind;
use crate::model::line::Question;
use crate::model::script::{Ask, LineStep};
use crate::play::playback::Playback;
use crate::play::reveal::Pace;
use crate::play::runner::{Candidate, Halt, Runner};
use crate::play::transcript::{Said, SaidKind};
use crate::play::wording::{Cast, Memo};
use crate::story::Position;

#[derive(Debug)]
pub(crate) struct Conversation {
    pub(crate) id: ConversationId,
    pub(crate) runner: Runner,
    pub(crate) cast: Cast,
    /// The pace that it has in place of the director's.
    pub(crate) pace: Option<Pace>,
    /// The id of the script that it started or resumed in.
    pub(crate) script: Name,
    activity: Activity,
    /// The line before, which stays on screen above a menu or through a blocking command.
    previous: Option<Shown>,
    /// What it is done with, until the director has offered that to the transcripts.
    pub(crate) said: VecDeque<Said>,
    skipping: Option<Skip>,
    /// What must happen before anything else does.
    pending: Vec<resume::Pending>,
    /// Lines since time last passed or the player last acted. One with heavy logic counts as several.
    rush: u32,
    clock: Micros,
    /// The step that it last showed or did, where the runner has gone past that.
    pub(crate) passed: Option<Position>,
    /// The blocking command of the save that it is about to resume from.
    interrupted: Option<Box<Interrupted>>,
    pub(crate) history: History,
    /// Where it has gone back to, until the director has taken the transcripts back there.
    pub(crate) went_back: Option<Mark>,
    /// Whether it is on its way to a stop that the player has been at, by going back or forward.
    is_retracing: bool,
}

#[derive(Debug)]
enum Activity {
    /// The runner has steps to take.
    Running,
    /// What the runner stands at was on screen before, and is to be shown again.
    Resuming(Box<Progress>),
    /// The player has gone back to the menu that the runner stands at, whose conditions had this seed.
    Reoffering(u64),
    Speaking(Box<Speaking>),
    Choosing(Box<Choosing>),
    /// A question, with the values in its prompt.
    Asking(Arc<Question>, Memo),
    Remarking(Box<remark::Remark>),
    /// A command that the runner has passed is not over.
    Blocked(Box<Blocking>),
    Over,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Skip {
    Section,
    SeenLines,
}

/// What one step of a conversation came to.
enum Flow {
    Moved,
    /// Nothing happens for so long, or until the game acts.
    Resting(Option<Micros>),
}

/// Where a line is to be shown.
struct Placement<'a> {
    stage: Stage,
    cast: &'a Cast,
    paginator: &'a mut dyn Paginator,
}

impl Conversation {
    pub(crate) fn new(id: ConversationId, runner: Runner, cast: Cast) -> Self {
        let pending = vec![resume::Pending::Announce];
        Self {
            id,
            runner,
            cast,
            pace: None,
            script: Name::new(),
            activity: Activity::Running,
            previous: None,
            said: VecDeque::new(),
            skipping: None,
            pending,
            rush: 0,
            clock: Micros::ZERO,
            passed: None,
            interrupted: None,
            history: History::default(),
            went_back: None,
            is_retracing: false,
        }
    }

    /// Whether it has yet to have its first update.
    pub(crate) fn is_new(&self) -> bool {
        self.pending.iter().any(|work| matches!(work, resume::Pending::Announce))
    }

    pub(crate) fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    pub(crate) fn is_over(&self) -> bool {
        matches!(self.activity, Activity::Over)
    }

    /// Does all that needs no time, and returns how long it will then rest.
    pub(crate) fn settle(
        &mut self,
        controls: Controls,
        paginator: &mut dyn Paginator,
        playback: &mut Playback<'_>,
    ) -> Option<Micros> {
        self.stop_if_failed(playback);
        while !playback.is_halted() {
            playback.move_to(self.runner.at);
            let (flow, weight) =
                crate::base::effort::weigh(|| self.step(controls, paginator, playback));
            self.rush += weight.min(limits::SILENT_STEPS.saturating_sub(self.rush));
            self.stop_if_failed(playback);
            if let Flow::Resting(due) = flow {
                return due;
            }
        }
        None
    }

    /// Lets time pass, no further than [`settle`](Self::settle) said.
    pub(crate) fn elapse(&mut self, time: Micros) {
        (self.clock, self.rush, self.runner.silent) = (self.clock + time, 0, 0);
        if let Some(previous) = &mut self.previous {
            previous.reveal.elapse(time);
        }
        match &mut self.activity {
            Activity::Speaking(speaking) => speaking.elapse(time),
            Activity::Choosing(choosing) => choosing.elapse(time),
            Activity::Remarking(remark) => remark.elapse(time),
            Activity::Blocked(blocking) => blocking.wait.elapse(time),
            _ => {}
        }
    }

    /// Adds a cue to the sequence of the line on screen.
    pub(crate) fn schedule(&mut self, cue: Cue) {
        match &mut self.activity {
            Activity::Speaking(speaking) => speaking.schedule(cue),
            _ => log::warn!("ignored {cue:?}: no line is on screen"),
        }
    }

    /// Ends it before its time. Its required cues still run.
    pub(crate) fn stop(&mut self, playback: &mut Playback<'_>) {
        if let Activity::Speaking(speaking) = &mut self.activity {
            speaking.abandon(playback);
        }
        self.abandon_lost_line(playback);
        self.finish(EventKind::Stopped, playback);
    }

    /// Stops if its logic has just failed, and the game asks for that.
    #[inline]
    fn stop_if_failed(&mut self, playback: &mut Playback<'_>) {
        if playback.host.services.must_stop {
            playback.host.services.must_stop = false;
            if !self.is_over() {
                self.stop(playback);
            }
        }
    }

    /// Keeps [`stop`](Self::stop) from running any cue.
    pub(crate) fn forget_cues(&mut self) {
        if let Activity::Speaking(speaking) = &mut self.activity {
            speaking.forget_cues();
        }
    }

    fn finish(&mut self, how: EventKind, playback: &mut Playback<'_>) {
        self.activity = Activity::Over;
        playback.host.emit_of_script(how, &self.script);
    }

    fn step(
        &mut self,
        controls: Controls,
        paginator: &mut dyn Paginator,
        playback: &mut Playback<'_>,
    ) -> Flow {
        if let Activity::Choosing(choosing) = &mut self.activity {
            choosing.is_timed = playback.settings.menus_time_out;
        }
        match &mut self.activity {
            Activity::Running => self.run(paginator, playback),
            Activity::Resuming(_) => {
                self.resume(paginator, playback);
                self.reissue(playback);
            }
            &mut Activity::Reoffering(seed) => self.reoffer(seed, playback),
            Activity::Speaking(speaking) => match speaking.step(controls, playback) {
                Some(flow) => return flow,
                None => self.end_line(playback),
            },
            Activity::Choosing(choosing)
                if choosing.due() == Some(Micros::ZERO) && !playback.is_instant() =>
            {
                let row = choosing.default_row();
                playback.host.emit(EventKind::TimedOut);
                self.choose(row, playback);
            }
            Activity::Choosing(choosing) => return Flow::Resting(choosing.due()),
            Activity::Blocked(blocking) if playback.is_over(blocking.wait) => {
                self.activity = Activity::Running;
            }
            Activity::Blocked(blocking) => return Flow::Resting(blocking.wait.due()),
            Activity::Remarking(remark) => match remark.step(playback) {
                Some(flow) => return flow,
                None => self.finish(EventKind::Ended, playback),
            },
            Activity::Asking(..) | Activity::Over => return Flow::Resting(None),
        }
        Flow::Moved
    }

    fn run(&mut self, paginator: &mut dyn Paginator, playback: &mut Playback<'_>) {
        let story = playback.host.story;
        let halt = playback.run(&mut self.runner);
        playback.move_to(self.runner.at);
        self.passed = Some(self.runner.at);
        match halt {
            Halt::Line(_) | Halt::Menu(..)
                if self.rush > limits::SILENT_STEPS && self.skipping.is_none() =>
            {
                let message = format!(
                    "more than the limit of {} lines or menus went by with no time to read any",
                    limits::SILENT_STEPS
                );
                playback.host.report(story.diagnostic(
                    Severity::Error,
                    Code::SilentLoop,
                    self.runner.at,
                    message,
                ));
                self.finish(EventKind::Stopped, playback);
            }
            Halt::Line(step) => self.begin_line(step, paginator, playback),
            Halt::Command(command) => {
                let blocking = playback.host.act(
                    self.runner.at,
                    command,
                    if self.skipping.is_some() || self.is_retracing {
                        Mode::Skip
                    } else {
                        Mode::Play
                    },
                );
                self.runner.pass(story);
                self.activity = blocking.map_or(Activity::Running, Activity::Blocked);
            }
            Halt::Ask(ask) => {
                let mark = playback.host.mark();
                self.arrive(mark, Opening::Fresh, playback);
                self.ask(ask, playback);
            }
            Halt::Menu(candidates, seed) => self.open_menu(candidates, seed, playback),
            Halt::End => self.finish(EventKind::Ended, playback),
            Halt::Failed => self.stop_if_failed(playback),
            Halt::Stuck(why) => {
                playback.host.report(*why);
                self.finish(EventKind::Stopped, playback);
            }
        }
    }

    fn begin_line(
        &mut self,
        step: &LineStep,
        paginator: &mut dyn Paginator,
        playback: &mut Playback<'_>,
    ) {
        let hints = step.hints();
        fix_if_marked(&hints.meta, playback);
        let mark = playback.host.mark();
        let placement = &mut Placement { stage: self.id.stage, cast: &self.cast, paginator };
        let shown = Shown::of(self.runner.at, step, Memo::default(), placement, playback);
        if hints.is_optional && shown.line.text.is_empty() {
            return self.runner.pass(playback.host.story);
        }
        self.skipping.take_if(|skip| *skip == Skip::SeenLines && !shown.line.was_seen);
        // Skipping round a loop of lines stops on one, where playing it would not stop at all.
        self.skipping.take_if(|_| self.rush >= limits::SKIPPED_LINES);
        /// Silent steps that take as long as a line.
        const LINE: u32 = 100;
        self.rush += 1 + std::mem::take(&mut self.runner.silent) / LINE;
        playback.host.count(shown.line.id.key, |counts| &mut counts.displayed);
        let attention = if self.skipping.is_some() {
            Attention::Unseen(Mode::Skip)
        } else {
            Attention::Reading
        };
        let visit = self.arrive(mark, Opening::Fresh, playback);
        let speaking = Speaking::begin(shown, attention, visit, None, playback);
        self.history.said += usize::from(speaking.is_visible());
        self.activity = Activity::Speaking(speaking);
    }

    fn end_line(&mut self, playback: &mut Playback<'_>) {
        self.depart(|| Reply::Read, playback);
        if let Activity::Speaking(speaking) =
            std::mem::replace(&mut self.activity, Activity::Running)
        {
            let Shown { at, line, memo, .. } = self.previous.insert(speaking.shown);
            // Stepping has no presenter, and so no transcript.
            if !playback.is_instant() {
                self.said.push_back(Said {
                    at: *at,
                    values: memo.clone(),
                    kind: SaidKind::Line(line.clone()),
                    previous: None,
                    mark: playback.host.next_mark(),
                });
            }
        }
        self.runner.pass(playback.host.story);
    }

    /// A question's words, and the values in them.
    fn prompt(&self, ask: &Ask, playback: &mut Playback<'_>) -> (crate::model::line::Line, Memo) {
        let (seed, mut values) = (playback.question_seed(), Memo::default());
        let line = playback.replay(seed, |playback| {
            playback.wording().line(self.runner.at, &ask.prompt, &self.cast, &mut values)
        });
        (line, values)
    }

    fn ask(&mut self, ask: &Ask, playback: &mut Playback<'_>) {
        let (prompt, values) = self.prompt(ask, playback);
        let current = playback
            .host
            .store()
            .get(&ask.variable.name)
            .filter(|value| *value != crate::base::value::Value::Null)
            .map(|value| value.to_string());
        let question = Arc::new(Question {
            prompt,
            variable: ask.variable.name.to_string(),
            current: current.unwrap_or_default(),
        });
        (self.skipping, self.runner.silent) = (None, 0);
        self.activity = Activity::Asking(question.clone(), values);
        playback.host.emit(EventKind::Question(question));
    }

    fn open_menu(&mut self, candidates: Vec<Candidate>, seed: u64, playback: &mut Playback<'_>) {
        let story = playback.host.story;
        // Going back from a timed menu would give the player all the time that they like.
        if let Some(hints) =
            choosing::hints(self.runner.at, story).filter(|it| it.timeout.is_some())
        {
            let options = candidates.iter().filter_map(|it| story.op(it.at).gate());
            for meta in options.map(|gate| &gate.meta).chain([&hints.prompt.hints().meta]) {
                fix_if_marked(meta, playback);
            }
        }
        let mark = playback.host.mark();
        playback.count_offers(self.runner.at, &candidates);
        let mut choosing = Choosing::new(self.runner.at, candidates, seed, &self.cast, playback);
        if choosing.is_enabled(choosing.selected) {
            self.arrive(mark, Opening::Menu(seed), playback);
            if let Some(Reply::Chose(option)) = self.reply_before() {
                choosing.selected = choosing.row_of(*option).unwrap_or(choosing.selected);
            }
            (self.skipping, self.rush, self.runner.silent) = (None, self.rush + 1, 0);
            playback.host.emit(EventKind::Menu(choosing.menu.clone()));
            self.activity = Activity::Choosing(Box::new(choosing));
            return;
        }
        if self.skipping.is_none() {
            playback.host.emit(EventKind::Menu(choosing.menu));
        }
        self.runner.pass(playback.host.story);
    }
}
