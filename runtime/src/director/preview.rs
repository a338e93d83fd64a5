//! Looking ahead without side effects.

use std::any::Any;

use super::core::Core;
use crate::conversation::{LineProgress, Progress};
use crate::runner::{Halt, Runner};
use crate::script::LineStep;
use crate::story::OpKind;
use crate::world::{Cast, Memo, Pacing, World};
use crate::{ConversationId, Errors, Line, Mode, Stage};

impl Core {
    pub(super) fn preview(
        &mut self,
        start: &str,
        limit: usize,
        game: &mut dyn Any,
    ) -> Result<Vec<Line>, Errors> {
        let runner = Runner::new(self.project.story().start(start)?);
        Ok(self.rehearse(None, game, |world| lines(runner, &Cast::new(), limit, world)))
    }

    pub(super) fn upcoming(&mut self, stage: Stage, limit: usize, game: &mut dyn Any) -> Vec<Line> {
        let Some(conversation) =
            self.stages.get(&stage).and_then(|slot| slot.conversation.as_ref())
        else {
            return Vec::new();
        };
        let (id, cast, mut bookmark) =
            (conversation.id, conversation.cast.clone(), conversation.bookmark());
        self.rehearse(Some(id), game, |world| {
            match (&bookmark.progress, &world.story.op(bookmark.runner.at).kind) {
                (Progress::Menu { .. }, _) => return Vec::new(),
                (Progress::Line(progress), OpKind::Line(step)) => {
                    world.unit = bookmark.runner.at.unit;
                    act_out(step, progress, world);
                    bookmark.runner.pass(world.story);
                }
                _ => {}
            }
            lines(bookmark.runner, &cast, limit, world)
        })
    }

    /// Runs `play` on a copy of the state, with the game's variables shielded from writes.
    pub(super) fn rehearse<T>(
        &mut self,
        conversation: Option<ConversationId>,
        game: &mut dyn Any,
        play: impl FnOnce(&mut World<'_>) -> T,
    ) -> T {
        let state = self.commons.state.clone();
        self.commons.pacing =
            Pacing::Rehearsing { written: Default::default(), is_in_script: false };
        let mut world = self.world(game);
        world.conversation = conversation;
        world.seed();
        let result = play(&mut world);
        (self.commons.state, self.commons.pacing) = (state, Pacing::Timed);
        result
    }
}

fn lines(mut runner: Runner, cast: &Cast, limit: usize, world: &mut World<'_>) -> Vec<Line> {
    let mut lines = Vec::new();
    while lines.len() < limit {
        match runner.run(world) {
            Halt::Line(step) => {
                let line = world.line(runner.at, step, cast, &mut Memo::default());
                world.state().count(line.id.key, |counts| &mut counts.displayed);
                act_out(step, &LineProgress::default(), world);
                if !(step.hints().is_optional && line.text.is_empty()) {
                    runner.silent = 0;
                    lines.push(line);
                }
            }
            Halt::Command(command) => _ = world.act(command, Mode::Skip),
            Halt::Menu(candidates, _)
                if !candidates.iter().any(|candidate| candidate.is_enabled) => {}
            Halt::Menu(..) | Halt::Ask(_) | Halt::End | Halt::Stuck(_) => break,
        }
        runner.pass(world.story);
    }
    lines
}

fn act_out(step: &LineStep, progress: &LineProgress, world: &mut World<'_>) {
    progress.unfired(step).for_each(|action| _ = world.act(action, Mode::Skip));
}
