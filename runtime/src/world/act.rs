//! Actions: setting variables, running scripts, and handing commands and cues to the game.

use super::{Pacing, World, guarded};
use crate::command::{Command, Failure, Life, WAIT, Wait};
use crate::diagnostic::Code;
use crate::director::Call;
use crate::event::{EventKind, Mode};
use crate::plugin::Duty;
use crate::script::{Action, CommandStep, Invocation, Logic};
use crate::source::Span;

impl World<'_> {
    /// Does an action, and returns what the conversation must wait for.
    pub(crate) fn act(&mut self, action: &Action, mode: Mode) -> Option<Wait> {
        let outcome = match action {
            Action::Command(step) => return self.command(step, mode),
            Action::Set(set) => {
                set.value.evaluate(self).and_then(|value| self.set(&set.variable.name, value))
            }
            Action::Run(logic) => self.as_script(|world| match logic {
                Logic::Expr(expr) => expr.evaluate(world).map(drop),
                Logic::Foreign(foreign) => {
                    world.run_foreign(foreign);
                    Ok(())
                }
                Logic::Predicate(..) => Ok(()),
            }),
        };
        if let Err(fault) = outcome {
            self.fail(fault, action.span(), "the step is skipped");
        }
        None
    }

    fn as_script<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let mark = |world: &mut Self, inside| {
            if let Pacing::Rehearsing { is_in_script, .. } = &mut world.commons.pacing {
                *is_in_script = inside;
            }
        };
        mark(self, true);
        let result = run(self);
        mark(self, false);
        result
    }

    fn command(&mut self, step: &CommandStep, mode: Mode) -> Option<Wait> {
        let mut command = match &step.invocation {
            Invocation::Named(name, arguments) => {
                let named =
                    arguments.iter().map(|(name, value)| (name, self.value(value))).collect();
                Command { named, ..Command::new(name.clone(), mode) }
            }
            #[cfg(feature = "yarn")]
            Invocation::Words(words) => {
                crate::script::Word::spell_out(words, mode, |expr| self.value(expr))
            }
        };
        if matches!(self.commons.pacing, Pacing::Rehearsing { .. }) {
            return None;
        }
        command.is_blocking = step.is_blocking || command.name == WAIT;
        self.emit(EventKind::Command(command.clone()));
        self.perform(Duty::Command, &command, step.span).filter(|_| command.is_blocking)
    }

    /// Whether something would take a command or cue of this name.
    pub(crate) fn handles(&mut self, duty: Duty, name: &str) -> bool {
        let by_game = self.handlers().0.any(|handlers| {
            handlers.performer(duty, name).is_some() || handlers.fallback(duty).is_some()
        });
        by_game || name == WAIT || self.commons.plugins.with_duty(duty, name).is_some()
    }

    /// Whether the game or a plugin has a cue of this very name.
    #[cfg(feature = "rhai")]
    pub(crate) fn names_cue(&mut self, name: &str) -> bool {
        let by_game =
            self.handlers().0.any(|handlers| handlers.performer(Duty::Cue, name).is_some());
        by_game || self.commons.plugins.with_duty(Duty::Cue, name).is_some()
    }

    /// Hands a command or cue to its handler. One that fails is reported, and is over at once.
    pub(crate) fn perform(&mut self, duty: Duty, command: &Command, span: Span) -> Option<Wait> {
        let name = command.name();
        let mut call = Call::new(command.clone());
        let outcome = self.dispatch(duty, &mut call);
        for (variable, value) in call.into_writes() {
            if let Err(fault) = self.set(&variable, value) {
                self.fail(fault, span, "the handler's write is ignored");
            }
        }
        match outcome {
            Some(Ok(life)) => return Wait::of(life, command.ticket),
            Some(Err(failure)) => {
                self.warn(Code::Logic, span, format!("the {duty} `{name}` failed: {failure}"));
            }
            None => self.warn(
                Code::UnknownCommand,
                span,
                format!("nothing handles the {duty} `{name}`"),
            ),
        }
        None
    }

    /// Tries the game's handler, a plugin's, the built-in `wait` and the fallback, in that order.
    fn dispatch(&mut self, duty: Duty, call: &mut Call) -> Option<Result<Life, Failure>> {
        let command = Command::clone(call);
        let (mut handlers, game) = self.handlers();
        if let Some(handler) = handlers.find_map(|handlers| handlers.performer(duty, &command.name))
        {
            return Some(guarded(|| (handler.run)(game, call)));
        }
        drop(handlers);
        if let Some(plugin) = self.commons.plugins.with_duty(duty, &command.name) {
            return Some(self.perform_in_plugin(plugin, duty, &command));
        }
        if command.name == WAIT {
            return Some(command.wait());
        }
        let (mut handlers, game) = self.handlers();
        let fallback = handlers.find_map(|handlers| handlers.fallback(duty))?;
        Some(guarded(|| fallback(game, call)))
    }
}
