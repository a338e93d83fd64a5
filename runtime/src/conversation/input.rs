//! What each input does in each phase.

use super::choosing::{self, Choosing};
use super::{Activity, Conversation, Input, Phase, Skip};
use crate::event::{EventKind, Mode};
use crate::runner::Decision;
use crate::story::OpKind;
use crate::value::{Type, Value};
use crate::world::World;

impl Conversation {
    pub(crate) fn input(&mut self, input: &Input, world: &mut World<'_>) {
        self.rush = 0;
        if self.try_input(input, world).is_none() {
            log::debug!("ignored {input:?}: it means nothing to the conversation now");
        }
    }

    fn try_input(&mut self, input: &Input, world: &mut World<'_>) -> Option<()> {
        world.unit = self.runner.at.unit;
        match &mut self.activity {
            Activity::Speaking(speaking) => match (input, speaking.phase()) {
                (_, Phase::Busy) => return None,
                (Input::Advance, Phase::Waiting) => speaking.resume(),
                (Input::Advance, Phase::Typing) | (Input::Complete, _) => speaking.complete(world),
                (Input::Advance | Input::Leave, _) => speaking.leave(Mode::Play),
                (Input::SkipSeen, _) if !speaking.shown.line.was_seen => return None,
                (Input::Skip | Input::SkipSeen, _) => {
                    self.skipping =
                        Some(if *input == Input::Skip { Skip::Section } else { Skip::SeenLines });
                    speaking.leave(Mode::Skip);
                    world.emit(EventKind::Skipped);
                }
                _ => return None,
            },
            Activity::Choosing(choosing) => match *input {
                Input::Move(rows) => choosing.move_by(rows, world),
                Input::Select(row) if choosing.is_enabled(row) => choosing.select(row, world),
                Input::Choose(row) if choosing.is_enabled(row) => self.choose(row, world),
                Input::Advance => {
                    let row = choosing.confirm(world)?;
                    self.choose(row, world);
                }
                _ => return None,
            },
            Activity::Asking(_) if let Input::Answer(answer) = input => self.answer(answer, world),
            _ => return None,
        }
        Some(())
    }

    /// Takes an enabled row of the open menu. If its condition has turned false, the menu is shown as it now is.
    pub(super) fn choose(&mut self, row: usize, world: &mut World<'_>) {
        let Activity::Choosing(choosing) = std::mem::replace(&mut self.activity, Activity::Running)
        else {
            return;
        };
        let Some(candidate) = choosing.candidates.get(row).cloned() else { return };
        let story = world.story;
        let has_condition =
            story.op(candidate.at).gate().is_some_and(|gate| gate.condition.is_some());
        if has_condition
            && choosing::hints(self.runner.at, story).is_some_and(|hints| hints.rechecks)
        {
            let now = world.replay(choosing.seed, |world| self.runner.decide(world));
            if !matches!(now, Decision::Offer(open) if open.iter().any(|it| it.at == candidate.at && it.is_enabled))
            {
                return self.reopen_menu(
                    choosing.seed,
                    choosing.selected_key(),
                    choosing.elapsed,
                    None,
                    world,
                );
            }
        }
        let Choosing { menu, .. } = *choosing;
        world.emit(EventKind::Chosen { menu, row });
        self.previous = None;
        self.runner.take(candidate, world);
    }

    /// Stores an answer: as a number or a bool if the variable is one and the answer spells one.
    fn answer(&mut self, answer: &str, world: &mut World<'_>) {
        if let OpKind::Ask(ask) = &world.story.op(self.runner.at).kind {
            let (name, typed) = (&ask.variable.name, Value::from_word(answer.trim()));
            let held = world.stored(name).map_or(Type::String, |value| value.type_of());
            let value = if held != Type::Any && held != Type::String && typed.type_of() == held {
                typed
            } else {
                answer.into()
            };
            if let Err(fault) = world.set(name, value) {
                world.fail(fault, ask.variable.span, "the answer is lost");
            }
        }
        // The next question's words must not draw the same numbers.
        world.state().rng.u64(..);
        self.runner.pass(world.story);
        (self.activity, self.previous) = (Activity::Running, None);
    }
}
