//! A conversation: the runner, with time added. It is a synchronous state machine.

mod choosing;
mod controls;
mod input;
mod resume;
mod shown;
mod speaking;
mod view;

use std::sync::Arc;

use choosing::Choosing;
pub use controls::{AutoAdvance, Controls, ConversationId, Input, Stage};
pub(crate) use resume::{Bookmark, Progress};
use shown::Shown;
pub(crate) use speaking::LineProgress;
use speaking::{Attention, Speaking};
pub use view::{Paginator, Phase, View};

use crate::command::Wait;
use crate::diagnostic::{Code, Severity};
use crate::event::{EventKind, Mode};
use crate::limits;
use crate::line::Question;
use crate::runner::{Candidate, Halt, Runner};
use crate::script::Ask;
use crate::sequence::Cue;
use crate::story::Position;
use crate::time::Micros;
use crate::world::{Cast, Memo, Pacing, World};

#[derive(Debug)]
pub(crate) struct Conversation {
    pub(crate) id: ConversationId,
    pub(crate) runner: Runner,
    pub(crate) cast: Cast,
    activity: Activity,
    /// The line before, which stays on screen above a menu or through a blocking command.
    previous: Option<Shown>,
    skipping: Option<Skip>,
    /// What must happen before anything else does.
    chores: Vec<resume::Chore>,
    /// Lines since time last passed or the player last acted. One with heavy logic counts as several.
    rush: u32,
    clock: Micros,
    /// The step that it last showed or did, where the runner has gone past that.
    pub(crate) passed: Option<Position>,
}

#[derive(Debug)]
enum Activity {
    /// The runner has steps to take.
    Running,
    /// What the runner stands at was on screen before, and is to be shown again.
    Resuming(Box<Progress>),
    Speaking(Box<Speaking>),
    Choosing(Box<Choosing>),
    Asking(Arc<Question>),
    /// A command that the runner has passed is not over.
    Blocked(Wait),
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
struct Setting<'a> {
    stage: Stage,
    cast: &'a Cast,
    paginator: &'a mut dyn Paginator,
}

impl Conversation {
    pub(crate) fn new(id: ConversationId, runner: Runner, cast: Cast) -> Self {
        let chores = vec![resume::Chore::Announce];
        Self {
            id,
            runner,
            cast,
            activity: Activity::Running,
            previous: None,
            skipping: None,
            chores,
            rush: 0,
            clock: Micros::ZERO,
            passed: None,
        }
    }

    /// Whether it has yet to have its first update.
    pub(crate) fn is_new(&self) -> bool {
        self.chores.iter().any(|chore| matches!(chore, resume::Chore::Announce))
    }

    pub(crate) fn is_over(&self) -> bool {
        matches!(self.activity, Activity::Over)
    }

    /// Does all that needs no time, and returns how long it will then rest.
    pub(crate) fn settle(
        &mut self,
        controls: Controls,
        paginator: &mut dyn Paginator,
        world: &mut World<'_>,
    ) -> Option<Micros> {
        while !matches!(world.commons.pacing, Pacing::Halted) {
            let (flow, weight) = crate::effort::weigh(|| self.step(controls, paginator, world));
            self.rush += weight.min(limits::SILENT_STEPS.saturating_sub(self.rush));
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
            Activity::Blocked(wait) => wait.elapse(time),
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
    pub(crate) fn stop(&mut self, world: &mut World<'_>) {
        if let Activity::Speaking(speaking) = &mut self.activity {
            speaking.abandon(world);
        }
        self.abandon_lost_line(world);
        self.finish(EventKind::Stopped, world);
    }

    /// Keeps [`stop`](Self::stop) from running any cue.
    pub(crate) fn forget_cues(&mut self) {
        if let Activity::Speaking(speaking) = &mut self.activity {
            speaking.forget_cues();
        }
    }

    fn finish(&mut self, how: EventKind, world: &mut World<'_>) {
        self.activity = Activity::Over;
        world.emit(how);
    }

    fn step(
        &mut self,
        controls: Controls,
        paginator: &mut dyn Paginator,
        world: &mut World<'_>,
    ) -> Flow {
        match &mut self.activity {
            Activity::Running => self.run(paginator, world),
            Activity::Resuming(_) => self.resume(paginator, world),
            Activity::Speaking(speaking) => match speaking.step(controls, world) {
                Some(flow) => return flow,
                None => self.end_line(world),
            },
            Activity::Choosing(choosing)
                if choosing.due() == Some(Micros::ZERO) && !world.is_instant() =>
            {
                let row = choosing.default_row();
                world.emit(EventKind::TimedOut);
                self.choose(row, world);
            }
            Activity::Choosing(choosing) => return Flow::Resting(choosing.due()),
            Activity::Blocked(wait) if world.is_over(*wait) => self.activity = Activity::Running,
            Activity::Blocked(wait) => return Flow::Resting(wait.due()),
            Activity::Asking(_) | Activity::Over => return Flow::Resting(None),
        }
        Flow::Moved
    }

    fn run(&mut self, paginator: &mut dyn Paginator, world: &mut World<'_>) {
        let story = world.story;
        let halt = self.runner.run(world);
        self.passed = Some(self.runner.at);
        match halt {
            Halt::Line(_) | Halt::Menu(..)
                if self.rush > limits::SILENT_STEPS && self.skipping.is_none() =>
            {
                let message = format!(
                    "more than the limit of {} lines or menus went by with no time to read any",
                    limits::SILENT_STEPS
                );
                world.report(story.diagnostic(
                    Severity::Error,
                    Code::SilentLoop,
                    self.runner.at,
                    message,
                ));
                self.finish(EventKind::Stopped, world);
            }
            Halt::Line(step) => self.begin_line(step.hints().is_optional, paginator, world),
            Halt::Command(command) => {
                let wait = world
                    .act(command, if self.skipping.is_some() { Mode::Skip } else { Mode::Play });
                self.runner.pass(story);
                self.activity = wait.map_or(Activity::Running, Activity::Blocked);
            }
            Halt::Ask(ask) => self.ask(ask, world),
            Halt::Menu(candidates, seed) => self.open_menu(candidates, seed, world),
            Halt::End => self.finish(EventKind::Ended, world),
            Halt::Stuck(why) => {
                world.report(why);
                self.finish(EventKind::Stopped, world);
            }
        }
    }

    fn begin_line(
        &mut self,
        is_optional: bool,
        paginator: &mut dyn Paginator,
        world: &mut World<'_>,
    ) {
        let setting = &mut Setting { stage: self.id.stage, cast: &self.cast, paginator };
        let shown = Shown::new(self.runner.at, Memo::default(), setting, world);
        let Some(shown) = shown.filter(|shown| !(is_optional && shown.line.text.is_empty())) else {
            return self.runner.pass(world.story);
        };
        self.skipping.take_if(|skip| *skip == Skip::SeenLines && !shown.line.was_seen);
        // Skipping round a loop of lines stops on one, where playing it would not stop at all.
        self.skipping.take_if(|_| self.rush >= limits::SKIPPED_LINES);
        /// Silent steps that take as long as a line.
        const LINE: u32 = 100;
        self.rush += 1 + std::mem::take(&mut self.runner.silent) / LINE;
        world.state().count(shown.line.id.key, |counts| &mut counts.displayed);
        let attention = if self.skipping.is_some() {
            Attention::Unseen(Mode::Skip)
        } else {
            Attention::Reading
        };
        self.activity =
            Activity::Speaking(Box::new(Speaking::begin(shown, attention, None, world)));
    }

    fn end_line(&mut self, world: &World<'_>) {
        if let Activity::Speaking(speaking) =
            std::mem::replace(&mut self.activity, Activity::Running)
        {
            self.previous = Some(speaking.shown);
        }
        self.runner.pass(world.story);
    }

    /// A question's words. Their random numbers are drawn beside the generator, which moves on only
    /// with the answer, so they are the same after a reload or a restore.
    fn prompt(&self, ask: &Ask, world: &mut World<'_>) -> crate::Line {
        let seed = !world.state().rng.get_seed();
        world.replay(seed, |world| {
            world.line(self.runner.at, &ask.prompt, &self.cast, &mut Memo::default())
        })
    }

    fn ask(&mut self, ask: &Ask, world: &mut World<'_>) {
        let prompt = self.prompt(ask, world);
        let current = world
            .stored(&ask.variable.name)
            .filter(|value| *value != crate::Value::Null)
            .map(|value| value.to_string());
        let question = Arc::new(Question {
            prompt,
            variable: ask.variable.name.to_string(),
            current: current.unwrap_or_default(),
        });
        (self.skipping, self.runner.silent) = (None, 0);
        self.activity = Activity::Asking(question.clone());
        world.emit(EventKind::Question(question));
    }

    fn open_menu(&mut self, candidates: Vec<Candidate>, seed: u64, world: &mut World<'_>) {
        let choosing = Choosing::new(self.runner.at, candidates, seed, &self.cast, world);
        choosing
            .menu
            .options
            .iter()
            .for_each(|choice| world.state().count(choice.id.key, |counts| &mut counts.offered));
        if choosing.is_enabled(choosing.selected) {
            (self.skipping, self.rush, self.runner.silent) = (None, self.rush + 1, 0);
            world.emit(EventKind::Menu(choosing.menu.clone()));
            self.activity = Activity::Choosing(Box::new(choosing));
            return;
        }
        if self.skipping.is_none() {
            world.emit(EventKind::Menu(choosing.menu));
        }
        self.runner.pass(world.story);
    }
}
