//! Everything outside the story that play can touch: variables, the game's bindings, plugins, Rhai
//! and Lua, and the outbox.
//!
//! These call each other: a write is an event, a plugin hears it, and may call a function. So they
//! are lent together, as one [`Host`], for the length of a call.

pub(crate) mod bindings;
mod blocking;
mod commands;
mod evaluate;
mod failure;
mod gate;
pub(crate) mod journal;
pub(crate) mod logic;
mod needs;
pub(crate) mod outbox;
pub(crate) mod plugin;
pub(crate) mod state;
mod store;
mod variables;

use std::any::Any;
use std::collections::BTreeMap;

use bindings::BoundHandlers;
pub(crate) use blocking::Blocking;
pub use failure::{FailedCondition, FailedStep, OnFailure};
pub(crate) use gate::GateStatus;
use journal::Journal;
use logic::Engines;
use outbox::Outbox;
use plugin::Plugins;
use state::State;
pub use variables::{Variable, Variables};

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::effort;
use crate::base::source::Span;
use crate::base::value::{Name, Value};
use crate::model::command::{Failure, Ticket};
use crate::model::controls::ConversationId;
use crate::model::event::{Event, EventKind};
use crate::model::expr::Fault;
use crate::story::{FileSpan, Story};

/// The part of a [`Host`] that lasts from one call to the next.
#[derive(Default)]
pub(crate) struct Services {
    pub(crate) state: State,
    pub(crate) handlers: BoundHandlers,
    pub(crate) plugins: Plugins,
    pub(crate) engines: Engines,
    pub(crate) outbox: Outbox,
    pub(crate) journal: Journal,
    /// The tickets that were finished since the last update ended.
    pub(crate) finished: Vec<Ticket>,
    /// Present while play is only tried out, as for a preview.
    pub(crate) rehearsal: Option<Rehearsal>,
    /// The game's setting, as of this call.
    pub(crate) on_failure: OnFailure,
    /// Whether logic has failed in a way that stops its conversation. Whoever plays one clears it first.
    pub(crate) must_stop: bool,
    /// How many computed variables and gates have been evaluated for the outermost of them.
    nested_evaluations: u32,
}

/// Play that nobody is told of, and that leaves the game as it is.
#[derive(Debug, Default)]
pub(crate) struct Rehearsal {
    /// The variables that it has set.
    written: BTreeMap<Name, Value>,
    /// Whether a script is running, whose calls into the game would have effects.
    is_in_script: bool,
}

/// The story, the [`Services`] and the game, as one conversation and one script see them.
pub(crate) struct Host<'a> {
    pub(crate) story: &'a Story,
    pub(crate) services: &'a mut Services,
    game: &'a mut dyn Any,
    conversation: Option<ConversationId>,
    /// The unit in which a node's name is looked up. Each method that runs logic is told where that
    /// is written, and runs it with a host [of that unit](Self::in_unit).
    pub(crate) unit: u32,
    /// How many computed variables are being evaluated, one inside another.
    depth: u32,
}

impl<'a> Host<'a> {
    pub(crate) fn new(story: &'a Story, services: &'a mut Services, game: &'a mut dyn Any) -> Self {
        Self { story, services, game, conversation: None, unit: 0, depth: 0 }
    }

    /// This host as one conversation sees it, through its own bindings.
    pub(crate) fn of(self, conversation: ConversationId) -> Self {
        Self { conversation: Some(conversation), ..self }
    }

    /// This host as one script sees it.
    pub(crate) fn in_unit(&mut self, unit: u32) -> Host<'_> {
        Host { services: self.services, game: self.game, unit, ..*self }
    }

    pub(crate) fn reborrow(&mut self) -> Host<'_> {
        self.in_unit(self.unit)
    }

    pub(crate) fn state(&mut self) -> &mut State {
        &mut self.services.state
    }

    /// Tells the game and every plugin.
    #[inline(always)]
    pub(crate) fn emit(&mut self, kind: EventKind) {
        self.send(Event { conversation: self.conversation, kind, script: None });
    }

    /// Tells the game and every plugin, and names the conversation's script.
    pub(crate) fn emit_of_script(&mut self, kind: EventKind, script: &Name) {
        self.send(Event { conversation: self.conversation, kind, script: Some(script.clone()) });
    }

    /// Tells only the plugins, of a line that a skip passes over.
    pub(crate) fn emit_unseen(&mut self, kind: EventKind) {
        if self.services.rehearsal.is_none() && !self.services.plugins.is_empty() {
            let kind = EventKind::Unseen(Box::new(kind));
            self.tell_plugins(&Event { conversation: self.conversation, kind, script: None });
        }
    }

    /// An event is large, so this is inlined for it to be written only once.
    #[inline(always)]
    fn send(&mut self, event: Event) {
        if self.services.rehearsal.is_none() && self.services.plugins.is_empty() {
            self.services.outbox.push(event);
        } else {
            self.send_to_all(event);
        }
    }

    fn send_to_all(&mut self, event: Event) {
        if self.services.rehearsal.is_none() {
            self.services.outbox.push(event.clone());
            self.tell_plugins(&event);
        }
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) {
        effort::spend(effort::REPORT);
        log::warn!("{diagnostic}");
        self.emit(EventKind::Diagnostic(diagnostic));
    }

    /// Reports a problem after which play goes on.
    pub(crate) fn warn(&mut self, code: Code, at: FileSpan, message: String) {
        self.report_at(Severity::Warning, code, at, message);
    }

    fn report_at(&mut self, severity: Severity, code: Code, at: FileSpan, message: String) {
        self.report(self.diagnostic(severity, code, at, message));
    }

    fn diagnostic(
        &self,
        severity: Severity,
        code: Code,
        at: FileSpan,
        message: String,
    ) -> Diagnostic {
        // A cue may outlive the story that it was written in.
        match self.story.units.get(at.unit as usize) {
            Some(unit) => unit.diagnostic(severity, code, at.span, message),
            None => Diagnostic::new(severity, code, "", message),
        }
    }

    /// Reports logic that failed, and what play does instead.
    pub(crate) fn fail(&mut self, fault: Fault, at: FileSpan, instead: &str) {
        let at = FileSpan { span: fault.span.unwrap_or(at.span), ..at };
        let mut warning = self.diagnostic(
            Severity::Warning,
            fault.code,
            at,
            format!("{}; {instead}", fault.message),
        );
        if let Some(address) = fault.address {
            warning.locate(*address);
        }
        self.report(warning);
    }

    /// A span of the script whose logic is running.
    fn own(&self, span: Span) -> FileSpan {
        FileSpan { unit: self.unit, span }
    }

    /// Runs `again` with the random numbers that it had the first time, and leaves the generator as it is.
    pub(crate) fn replay<T>(&mut self, seed: u64, again: impl FnOnce(&mut Self) -> T) -> T {
        let now = std::mem::replace(&mut self.state().rng, fastrand::Rng::with_seed(seed));
        let result = again(self);
        self.state().rng = now;
        result
    }
}

/// How the failure that a panic becomes starts. Only its text crosses from a plugin library.
const PANICKED: &str = "it panicked: ";

/// Runs a handler or a plugin, and turns its panic into a failure.
pub(crate) fn guarded<T>(run: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| panic.downcast_ref::<&str>().copied());
        Err(format!("{PANICKED}{}", message.unwrap_or("no message")).into())
    })
}
