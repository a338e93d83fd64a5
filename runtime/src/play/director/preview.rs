//! Looking ahead without side effects.

use std::any::Any;

use super::core::Core;
use crate::base::diagnostic::Errors;
use crate::host::Rehearsal;
use crate::model::command::Mode;
use crate::model::controls::{ConversationId, Stage};
use crate::model::line::Line;
use crate::model::script::LineStep;
use crate::play::conversation::{LineProgress, Progress};
use crate::play::playback::{Playback, Tempo};
use crate::play::runner::{Halt, Runner};
use crate::play::wording::{Cast, Memo};
use crate::story::{OpKind, Position};

impl Core {
    pub(super) fn preview(
        &mut self,
        start: &str,
        limit: usize,
        game: &mut dyn Any,
    ) -> Result<Vec<Line>, Errors> {
        let runner = Runner::new(self.project.story().start(start)?);
        Ok(self.rehearse(None, game, |playback| lines(runner, &Cast::new(), limit, playback)))
    }

    pub(super) fn upcoming(&mut self, stage: Stage, limit: usize, game: &mut dyn Any) -> Vec<Line> {
        let Some(conversation) = self.scripted(stage) else { return Vec::new() };
        let (id, cast, mut bookmark) =
            (conversation.id, conversation.cast.clone(), conversation.bookmark());
        self.rehearse(Some(id), game, |playback| {
            match (&bookmark.progress, &playback.host.story.op(bookmark.runner.at).kind) {
                (Progress::Menu { .. }, _) => return Vec::new(),
                (Progress::Line(progress), OpKind::Line(step)) => {
                    act_out(bookmark.runner.at, step, progress, playback);
                    bookmark.runner.pass(playback.host.story);
                }
                _ => {}
            }
            lines(bookmark.runner, &cast, limit, playback)
        })
    }

    /// Runs `play` on a copy of the state, with the game's variables shielded from writes.
    pub(super) fn rehearse<T>(
        &mut self,
        conversation: Option<ConversationId>,
        game: &mut dyn Any,
        play: impl FnOnce(&mut Playback<'_>) -> T,
    ) -> T {
        let state = self.services.state.clone();
        self.services.rehearsal = Some(Rehearsal::default());
        let (mut playback, _) = self.playback(Tempo::Stepping, game);
        let mut playback = match conversation {
            Some(id) => playback.of(id),
            None => playback,
        };
        playback.host.services.must_stop = false;
        playback.host.seed();
        let result = play(&mut playback);
        self.services.state = state;
        self.services.rehearsal = None;
        result
    }
}

fn lines(mut runner: Runner, cast: &Cast, limit: usize, playback: &mut Playback<'_>) -> Vec<Line> {
    let mut lines = Vec::new();
    while lines.len() < limit {
        match playback.run(&mut runner) {
            Halt::Line(step) => {
                let line = playback.wording().line(runner.at, step, cast, &mut Memo::default());
                playback.host.count(line.id.key, |counts| &mut counts.displayed);
                act_out(runner.at, step, &LineProgress::default(), playback);
                if !(step.hints().is_optional && line.text.is_empty()) {
                    runner.silent = 0;
                    lines.push(line);
                }
            }
            Halt::Command(command) => _ = playback.host.act(runner.at, command, Mode::Skip),
            Halt::Menu(candidates, _)
                if !candidates.iter().any(|candidate| candidate.is_enabled) => {}
            Halt::Menu(..) | Halt::Ask(_) | Halt::End | Halt::Stuck(_) | Halt::Failed => break,
        }
        runner.pass(playback.host.story);
    }
    lines
}

fn act_out(at: Position, step: &LineStep, progress: &LineProgress, playback: &mut Playback<'_>) {
    progress.unfired(step).for_each(|action| _ = playback.host.act(at, action, Mode::Skip));
}
