//! Actions: setting variables, running scripts, and handing commands and cues to the game.

use super::{Blocking, Host, guarded};
use crate::base::diagnostic::Code;
use crate::base::value::Value;
use crate::host::bindings::{Call, Closure};
use crate::model::command::{Command, Failure, HandlerKind, Life, Mode, WAIT, Wait};
use crate::model::event::EventKind;
use crate::model::expr::Expr;
use crate::model::script::{Action, CommandStep, Invocation, Logic};
use crate::story::{FileSpan, Position};

impl Host<'_> {
    /// Does an action of the step at `at`, and returns what the conversation must wait for.
    pub(crate) fn act(
        &mut self,
        at: Position,
        action: &Action,
        mode: Mode,
    ) -> Option<Box<Blocking>> {
        self.in_unit(at.unit).do_action(action, mode)
    }

    fn do_action(&mut self, action: &Action, mode: Mode) -> Option<Box<Blocking>> {
        if self.services.must_stop {
            return None;
        }
        let outcome = match action {
            Action::Command(step) => return self.command(step, mode),
            Action::Set(set) => {
                set.value.evaluate(self).and_then(|value| self.set(&set.variable.name, value))
            }
            Action::Run(logic) => self.as_script(|host| match logic {
                Logic::Expr(expr) => expr.evaluate(host).map(drop),
                Logic::Foreign(foreign) => {
                    if let Err(fault) = host.run_foreign(foreign) {
                        host.fail_step(fault, host.own(foreign.span), "the script is skipped");
                    }
                    Ok(())
                }
                Logic::Predicate(..) => Ok(()),
            }),
        };
        if let Err(fault) = outcome {
            self.fail_step(fault, self.own(action.span()), "the step is skipped");
        }
        None
    }

    fn as_script<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let mark = |host: &mut Self, inside| {
            if let Some(rehearsal) = &mut host.services.rehearsal {
                rehearsal.is_in_script = inside;
            }
        };
        mark(self, true);
        let result = run(self);
        mark(self, false);
        result
    }

    /// The command of a step, with its arguments evaluated.
    pub(crate) fn spell_out(&mut self, step: &CommandStep, mode: Mode) -> Command {
        match &step.invocation {
            Invocation::Named(name, arguments) => {
                let named = arguments.iter().map(|(name, value)| (name, self.argument(value)));
                Command::with_named(name.clone(), named.collect(), mode)
            }
            Invocation::Words(words) => {
                crate::model::script::Word::spell_out(words, mode, |expr| self.argument(expr))
            }
        }
    }

    fn command(&mut self, step: &CommandStep, mode: Mode) -> Option<Box<Blocking>> {
        let mut command = self.spell_out(step, mode);
        if self.services.rehearsal.is_some() || self.services.must_stop {
            return None;
        }
        command.is_blocking = step.is_blocking || command.name == WAIT;
        self.issue(command, self.own(step.span))
    }

    /// Tells the game of a command and hands it over. Returns it if the conversation must wait for it.
    pub(crate) fn issue(&mut self, command: Command, span: FileSpan) -> Option<Box<Blocking>> {
        self.record_command(&command);
        self.emit(EventKind::Command(command.clone()));
        let wait = self.perform(HandlerKind::Command, &command, span)?;
        command.is_blocking.then(|| Box::new(Blocking::new(command, wait)))
    }

    /// The value of a command's argument. One that fails is null, unless it stops the conversation.
    fn argument(&mut self, expr: &Expr) -> Value {
        expr.evaluate(self).unwrap_or_else(|fault| {
            self.fail_step(fault, self.own(expr.span), "the value is null");
            Value::Null
        })
    }

    /// Whether something would take a command or cue of this name.
    pub(crate) fn handles(&mut self, kind: HandlerKind, name: &str) -> bool {
        let by_game = self.services.handlers.of(self.conversation).any(|handlers| {
            handlers.handler(kind, name).is_some() || handlers.fallback(kind).is_some()
        });
        by_game || name == WAIT || self.services.plugins.with_handler(kind, name).is_some()
    }

    /// Whether the game or a plugin has a cue of this very name.
    #[cfg(feature = "rhai")]
    pub(crate) fn names_cue(&mut self, name: &str) -> bool {
        let by_game = self
            .services
            .handlers
            .of(self.conversation)
            .any(|handlers| handlers.handler(HandlerKind::Cue, name).is_some());
        by_game || self.services.plugins.with_handler(HandlerKind::Cue, name).is_some()
    }

    /// Whether the project has staging, and this is one of its cues.
    pub(crate) fn is_staging_cue(&self, name: &str) -> bool {
        let staging = self.services.plugins.find::<super::plugin::Staging>();
        staging.is_some_and(|staging| staging.setup.verb(HandlerKind::Cue, name).is_some())
    }

    /// Hands a command or cue to its handler. One that fails is reported, and is over at once.
    pub(crate) fn perform(
        &mut self,
        kind: HandlerKind,
        command: &Command,
        span: FileSpan,
    ) -> Option<Wait> {
        let name = command.name();
        let mut call = Call::new(command.clone());
        let outcome = self.in_unit(span.unit).dispatch(kind, &mut call);
        if kind == HandlerKind::Command && !matches!(outcome, Some(Err(_))) {
            self.record_done(command);
        }
        for (variable, value) in call.into_writes() {
            if let Err(fault) = self.set(&variable, value) {
                // A cue only shows things, so it never stops a conversation.
                let fail = if kind == HandlerKind::Command { Self::fail_step } else { Self::fail };
                fail(self, fault, span, "the handler's write is ignored");
            }
        }
        let (code, message) = match outcome {
            Some(Ok(life)) => return Wait::of(life, command.ticket),
            Some(Err(failure)) => (Code::Logic, format!("the {kind} `{name}` failed: {failure}")),
            None => (Code::UnknownCommand, format!("nothing handles the {kind} `{name}`")),
        };
        match kind {
            HandlerKind::Command => self.fail_command(code, span, message),
            HandlerKind::Cue => self.warn(code, span, message),
        }
        None
    }

    /// Tries the game's handler, a plugin's, the built-in `wait` and the fallback, in that order.
    fn dispatch(&mut self, kind: HandlerKind, call: &mut Call) -> Option<Result<Life, Failure>> {
        let command = Command::clone(call);
        let mut handlers = self.services.handlers.of(self.conversation);
        if let Some(handler) = handlers.find_map(|handlers| handlers.handler(kind, &command.name)) {
            return Some(match &mut handler.run {
                Closure::OverGame(run) => guarded(|| run(self.game, call)),
                Closure::OverHost(run) => {
                    let run = run.clone();
                    drop(handlers);
                    run.call(|run| run(self.reborrow(), call))
                }
            });
        }
        drop(handlers);
        if let Some(plugin) = self.services.plugins.with_handler(kind, &command.name) {
            return Some(self.perform_in_plugin(plugin, kind, &command));
        }
        if command.name == WAIT {
            return Some(command.wait());
        }
        let mut handlers = self.services.handlers.of(self.conversation);
        let fallback = handlers.find_map(|handlers| handlers.fallback(kind))?;
        Some(guarded(|| fallback(self.game, call)))
    }
}
