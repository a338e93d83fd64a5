//! The loop of one play-through: step, print, and wait for an answer.

use cueline::{Changes, Director, EventKind, Input, Phase, Recorder, Stage};

use super::player::{Player, Response};
use super::screen::{Screen, Shown};
use crate::exit::Exit;
use crate::host;
use crate::workspace::Root;

pub(super) struct Session {
    pub(super) director: Director,
    pub(super) root: Root,
    pub(super) player: Player,
    pub(super) screen: Screen,
    pub(super) recorder: Recorder,
    /// How many more events may be shown.
    pub(super) left: Option<u64>,
}

impl Session {
    pub(super) fn play(&mut self) -> Result<(), Exit> {
        while self.left != Some(0) {
            self.step()?;
            let Some(view) = self.director.view(Stage::MAIN) else { return Ok(()) };
            if self.left == Some(0)
                || !matches!(view.phase(), Phase::Revealed | Phase::Choosing | Phase::Asking)
            {
                continue;
            }
            match self.player.respond(view)? {
                Response::Input(input) => {
                    if let Input::Answer(answer) = &input {
                        self.recorder.answer(answer);
                    }
                    self.director.input(Stage::MAIN, input);
                }
                Response::Saved(changes) => self.reload(changes)?,
                Response::Quit => break,
            }
        }
        Ok(self.screen.print(&Shown::Stopped(self.director.variables(&mut ()).all()))?)
    }

    /// Plays on to the next thing that is shown. Returns whether there was one.
    fn step(&mut self) -> Result<bool, Exit> {
        let (mut has_shown, mut is_stuck) = (false, false);
        for event in self.director.step(&mut ()) {
            self.recorder.event(&event.kind);
            let shown = match &event.kind {
                EventKind::Line(line) => Shown::Line(line),
                EventKind::Menu(menu) => Shown::Menu(menu),
                EventKind::Question(question) => Shown::Question(question),
                EventKind::Command(command) => Shown::Command(command),
                EventKind::Ended => Shown::End(self.director.variables(&mut ()).all()),
                EventKind::Stopped => Shown::Stopped(self.director.variables(&mut ()).all()),
                EventKind::Diagnostic(problem) => {
                    self.root.show([problem]);
                    is_stuck |= problem.is_error();
                    continue;
                }
                _ => continue,
            };
            self.screen.print(&shown)?;
            has_shown = true;
            self.left = self
                .left
                .map(|left| left.saturating_sub(u64::from(!matches!(shown, Shown::Question(_)))));
        }
        if is_stuck { Err(Exit::Content) } else { Ok(has_shown) }
    }

    fn reload(&mut self, changes: Changes) -> Result<(), Exit> {
        let outcome = self.director.apply(changes);
        self.root.show(self.director.project().diagnostics());
        if outcome.is_err() {
            return Ok(self.screen.print(&Shown::ReloadFailed)?);
        }
        self.screen.print(&Shown::Reloaded)?;
        host::stand_in(&mut self.director);
        if !self.step()?
            && let Some(view) = self.director.view(Stage::MAIN)
        {
            let question = || view.question().map(|question| Shown::Question(question));
            let waiting = view
                .menu()
                .map(|(menu, _)| Shown::Menu(menu))
                .or_else(question)
                .or_else(|| view.line().map(|(line, _)| Shown::Line(line)));
            waiting.iter().try_for_each(|shown| self.screen.print(shown))?;
        }
        Ok(())
    }
}
