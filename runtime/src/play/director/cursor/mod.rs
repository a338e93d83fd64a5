//! Play with no time and no presentation: the same runner, and words that are only borrowed.

mod words;

use std::any::Any;
use std::fmt;

use words::Words;
pub use words::{CursorLine, CursorOption};

use super::Director;
use crate::base::diagnostic::{Diagnostic, Errors};
use crate::host::outbox::Outbox;
use crate::model::command::{Command, Mode};
use crate::model::event::EventKind;
use crate::model::script::{Action, Ask, LineStep, Timing};
use crate::play::playback::{Playback, Tempo};
use crate::play::runner::{Candidate, Halt, Runner};
use crate::play::wording::{Cast, Memo};
use crate::story::OpKind;

/// Plays a script as fast as it can, for simulations, bots, servers and tests.
///
/// It changes the director's variables and counts as a conversation would, and its commands go to
/// the game's handlers and plugins. It is on no stage, so it has no typing, cues or events, nothing
/// waits, and a save does not hold its place. Its words are plain text, which it lends until the next step.
///
/// ```
/// use cueline::{Changes, Director, Next, Project};
///
/// let script = ":: quay\ndeclare fare = 3\nIt is {fare} coins.\n? Pay\n    Welcome.\n? Swim\n";
/// let mut director = Director::new(Project::new(Changes::new().write("quay.dlg", script))?);
/// let (mut game, mut said) = ((), Vec::new());
/// let mut cursor = director.cursor("quay", &mut game)?;
/// loop {
///     match cursor.step() {
///         Next::Line(line) => said.push(line.text.to_owned()),
///         Next::Menu(_) => assert!(cursor.choose(0)),
///         Next::End => break,
///         _ => {}
///     }
/// }
/// assert_eq!(said, ["It is 3 coins.", "Welcome."]);
/// # Ok::<(), cueline::Errors>(())
/// ```
pub struct Cursor<'a> {
    playback: Playback<'a>,
    runner: Runner,
    standing: Standing<'a>,
    words: Words<'a>,
    /// The director's own events, which wait here for its next update.
    held: Outbox,
}

/// What a [`Cursor`] has come to.
#[derive(Debug)]
#[non_exhaustive]
pub enum Next<'a> {
    /// A line.
    Line(CursorLine<'a>),
    /// A menu. It comes again at each step, until an option is [chosen](Cursor::choose).
    Menu(CursorMenu<'a>),
    /// A question's prompt. It comes again at each step, until it is [answered](Cursor::answer).
    Question(CursorLine<'a>),
    /// A command, which its handler has had already.
    Command(Box<Command>),
    /// Something went wrong, as in [`EventKind::Diagnostic`].
    Problem(Box<Diagnostic>),
    /// The script is over, or cannot go on.
    End,
}

/// The menu that a [`Cursor`] stands at.
#[derive(Debug, Clone, Copy)]
pub struct CursorMenu<'a> {
    words: &'a Words<'a>,
}

impl<'a> CursorMenu<'a> {
    /// The words above the options, which may be none.
    pub fn prompt(self) -> CursorLine<'a> {
        self.words.line()
    }

    /// The rows, disabled ones included.
    pub fn options(self) -> impl ExactSizeIterator<Item = CursorOption<'a>> {
        self.words.options()
    }
}

enum Standing<'a> {
    Running,
    /// A line that is still to be told.
    AtLine(&'a LineStep),
    /// A line that has been told, whose commands are still to fire.
    PastLine(&'a LineStep),
    /// The options, and the random generator as it was before their conditions ran.
    AtMenu(Vec<Candidate>, u64),
    AtQuestion(&'a Ask),
    Over,
}

impl<G: Any> Director<G> {
    /// A [`Cursor`] at `start`, which is a name as [`play`](Self::play) takes it.
    ///
    /// # Errors
    /// There is no such start, or the game lacks something that the script needs.
    pub fn cursor<'a>(&'a mut self, start: &str, game: &'a mut G) -> Result<Cursor<'a>, Errors> {
        let (mut playback, _) = self.core.playback(Tempo::Stepping, game);
        let start = playback.host.story.start(start)?;
        Errors::among(playback.host.unmet_needs(start))?;
        let held = std::mem::take(&mut playback.host.services.outbox);
        playback.host.services.must_stop = false;
        playback.host.seed();
        let (runner, standing) = (Runner::new(start), Standing::Running);
        Ok(Cursor { playback, runner, standing, words: Words::default(), held })
    }
}

impl<'a> Cursor<'a> {
    /// Runs to the next line, menu, question or command.
    pub fn step(&mut self) -> Next<'_> {
        loop {
            if !self.playback.host.services.outbox.is_empty()
                && let Some(next) = self.take_event()
            {
                return next;
            }
            if std::mem::take(&mut self.playback.host.services.must_stop) {
                self.standing = Standing::Over;
            }
            match self.standing {
                Standing::Running => self.run(),
                Standing::AtLine(step) => {
                    self.standing = Standing::PastLine(step);
                    if !step.has_actions() {
                        self.runner.at = self.runner.at.next();
                        self.standing = Standing::Running;
                    }
                    return Next::Line(self.words.line());
                }
                Standing::PastLine(step) => self.leave_line(step),
                Standing::AtMenu(..) => return Next::Menu(CursorMenu { words: &self.words }),
                Standing::AtQuestion(_) => return Next::Question(self.words.line()),
                Standing::Over => return Next::End,
            }
        }
    }

    /// Takes a row of the menu, from 0. Returns false, and takes none, if there is no such enabled row.
    pub fn choose(&mut self, row: usize) -> bool {
        let Standing::AtMenu(candidates, seed) = &mut self.standing else { return false };
        let Some(chosen) = candidates.get(row).filter(|it| it.is_enabled).cloned() else {
            return false;
        };
        let seed = *seed;
        self.standing = Standing::Running;
        if self.playback.is_still_offered(&self.runner, &chosen, seed) {
            self.runner.take(chosen, &mut self.playback.host);
            return true;
        }
        false
    }

    /// Answers the question. Returns false if there is none.
    pub fn answer(&mut self, answer: &str) -> bool {
        let Standing::AtQuestion(ask) = self.standing else { return false };
        self.playback.store_answer(self.runner.at, ask, answer);
        self.runner.pass(self.playback.host.story);
        self.standing = Standing::Running;
        true
    }

    /// The first command or problem in the outbox. The events before it are dropped.
    #[inline(never)]
    fn take_event(&mut self) -> Option<Next<'static>> {
        let outbox = &mut self.playback.host.services.outbox;
        std::iter::from_fn(|| outbox.take_first()).find_map(|event| match event {
            EventKind::Command(command) => Some(Next::Command(Box::new(command))),
            EventKind::Diagnostic(problem) => Some(Next::Problem(Box::new(problem))),
            _ => None,
        })
    }

    fn run(&mut self) {
        let halt = self.playback.run(&mut self.runner);
        let (at, story) = (self.runner.at, self.playback.host.story);
        match halt {
            Halt::Line(step) => {
                self.words.set_line(at, step, &mut self.playback);
                if step.hints().is_optional && self.words.line().text.is_empty() {
                    return self.runner.pass(story);
                }
                self.playback.host.count(story.op(at).key, |counts| &mut counts.displayed);
                self.runner.silent = 0;
                self.standing = Standing::AtLine(step);
            }
            Halt::Command(command) => {
                self.act(command);
                self.runner.pass(story);
            }
            Halt::Ask(ask) => {
                let seed = self.playback.question_seed();
                let prompt = self.playback.replay(seed, |playback| {
                    playback.wording().line(at, &ask.prompt, &Cast::new(), &mut Memo::default())
                });
                self.words.copy_line(&prompt);
                self.runner.silent = 0;
                self.standing = Standing::AtQuestion(ask);
            }
            Halt::Menu(candidates, seed) => {
                self.playback.count_offers(at, &candidates);
                let OpKind::Fork(fork) = &story.op(at).kind else { return self.runner.pass(story) };
                let prompt = fork.menu.as_ref().map(|hints| &hints.prompt);
                self.words.set_menu(at, prompt, &candidates, &mut self.playback);
                if candidates.iter().any(|candidate| candidate.is_enabled) {
                    self.runner.silent = 0;
                    self.standing = Standing::AtMenu(candidates, seed);
                } else {
                    self.runner.pass(story);
                }
            }
            Halt::End | Halt::Failed => self.standing = Standing::Over,
            Halt::Stuck(why) => {
                self.playback.host.report(*why);
                self.standing = Standing::Over;
            }
        }
    }

    fn leave_line(&mut self, step: &'a LineStep) {
        let actions = &step.hints().actions;
        for now in [Timing::Show, Timing::AfterReveal, Timing::Advance] {
            actions.iter().filter(|(timing, _)| *timing == now).for_each(|it| self.act(&it.1));
        }
        self.runner.pass(self.playback.host.story);
        self.standing = Standing::Running;
    }

    fn act(&mut self, action: &Action) {
        self.playback.host.act(self.runner.at, action, Mode::Play);
    }
}

impl Drop for Cursor<'_> {
    fn drop(&mut self) {
        self.playback.host.services.outbox = std::mem::take(&mut self.held);
    }
}

impl fmt::Debug for Cursor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cursor").finish_non_exhaustive()
    }
}
