//! Everything outside the story that play can touch, lent for the length of one call.

mod act;
mod present;
mod read;

use std::any::Any;
use std::collections::BTreeMap;

pub(crate) use present::{Cast, Memo};

use crate::command::{Ticket, Wait};
use crate::conversation::ConversationId;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::director::Handlers;
use crate::event::{Event, EventKind};
use crate::expr::Fault;
use crate::locale::Lookup;
use crate::logic::Engines;
use crate::markup::Tags;
use crate::plugin::Plugins;
use crate::settings::Settings;
use crate::source::Span;
use crate::state::State;
use crate::story::Story;
use crate::value::{Name, Value};

/// What a director's conversations have in common.
#[derive(Default)]
pub(crate) struct Commons {
    pub(crate) state: State,
    pub(crate) settings: Settings,
    /// `None` is the locale that the scripts are written in.
    pub(crate) locale: Option<Name>,
    /// That locale and those that it falls back to, without the source's.
    pub(crate) chain: Vec<String>,
    pub(crate) tags: Tags,
    pub(crate) handlers: Handlers,
    /// The handlers that single conversations have on top.
    pub(crate) overrides: Vec<(ConversationId, Handlers)>,
    pub(crate) plugins: Plugins,
    pub(crate) engines: Engines,
    pub(crate) outbox: Vec<Event>,
    /// The tickets that were finished since the last update ended.
    pub(crate) finished: Vec<Ticket>,
    pub(crate) pacing: Pacing,
    /// Every step that is taken, while a tool wants to know.
    #[cfg(feature = "tools")]
    pub(crate) trail: Option<Vec<crate::story::Position>>,
}

impl Commons {
    /// Works out the chain of locales, after the locale or the story has changed.
    pub(crate) fn chain_locales(&mut self, story: &Story) {
        self.chain = story.locale_chain(self.locale.as_ref().unwrap_or(&story.locale));
        self.chain.pop();
    }

    pub(crate) fn lookup<'a>(&'a self, story: &'a Story) -> Lookup<'a> {
        Lookup { story, chain: &self.chain, translator: self.settings.translator.as_deref() }
    }
}

/// How play relates to time and to the game.
#[derive(Debug, Default, PartialEq)]
pub(crate) enum Pacing {
    #[default]
    Timed,
    /// Nothing waits for time, and play halts after the next thing that is shown.
    Stepping,
    /// That thing has been shown.
    Halted,
    /// A preview. Nobody is told of anything, and variables are written here.
    Rehearsing {
        written: BTreeMap<Name, Value>,
        /// Whether a script is running, whose calls into the game would have effects.
        is_in_script: bool,
    },
}

pub(crate) struct World<'a> {
    pub(crate) story: &'a Story,
    pub(crate) commons: &'a mut Commons,
    pub(crate) game: &'a mut dyn Any,
    pub(crate) conversation: Option<ConversationId>,
    /// The unit whose logic is running.
    pub(crate) unit: u32,
    /// How many computed variables are being evaluated, one inside another.
    depth: usize,
    /// How many have been evaluated for the outermost.
    computed: u32,
}

impl<'a> World<'a> {
    pub(crate) fn new(story: &'a Story, commons: &'a mut Commons, game: &'a mut dyn Any) -> Self {
        Self { story, commons, game, conversation: None, unit: 0, depth: 0, computed: 0 }
    }

    /// The same world, as one conversation sees it.
    pub(crate) fn of(self, conversation: ConversationId) -> Self {
        Self { conversation: Some(conversation), ..self }
    }

    pub(crate) fn reborrow(&mut self) -> World<'_> {
        World { commons: self.commons, game: self.game, ..*self }
    }

    pub(crate) fn state(&mut self) -> &mut State {
        &mut self.commons.state
    }

    /// Whether nothing waits for time.
    pub(crate) fn is_instant(&self) -> bool {
        !matches!(self.commons.pacing, Pacing::Timed)
    }

    pub(crate) fn is_over(&self, wait: Wait) -> bool {
        self.is_instant()
            || match wait {
                Wait::Time(left) => left.is_zero(),
                Wait::Ticket(ticket) => self.commons.finished.contains(&ticket),
            }
    }

    /// Tells the game and every plugin.
    pub(crate) fn emit(&mut self, kind: EventKind) {
        let is_shown = matches!(
            kind,
            EventKind::Line(_)
                | EventKind::Menu(_)
                | EventKind::Question(_)
                | EventKind::Command(_)
        );
        match self.commons.pacing {
            Pacing::Rehearsing { .. } => return,
            Pacing::Stepping if is_shown => self.commons.pacing = Pacing::Halted,
            _ => {}
        }
        let event = Event { conversation: self.conversation, kind };
        if self.commons.plugins.is_empty() {
            self.commons.outbox.push(event);
        } else {
            self.commons.outbox.push(event.clone());
            self.tell_plugins(&event);
        }
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) {
        crate::effort::spend(crate::effort::REPORT);
        log::warn!("{diagnostic}");
        self.emit(EventKind::Diagnostic(diagnostic));
    }

    /// Reports a problem at `span` of the running unit, after which play goes on.
    pub(crate) fn warn(&mut self, code: Code, span: Span, message: String) {
        self.report(match self.story.units.get(self.unit as usize) {
            Some(unit) => unit.diagnostic(Severity::Warning, code, span, message),
            None => Diagnostic::new(Severity::Warning, code, "", message),
        });
    }

    /// Reports logic at `span` that failed, and what play does instead.
    pub(crate) fn fail(&mut self, fault: Fault, span: Span, instead: &str) {
        self.warn(fault.code, fault.span.unwrap_or(span), format!("{}; {instead}", fault.message));
    }

    /// Runs `again` with the random numbers that it had the first time, and leaves the generator as it is.
    pub(crate) fn replay<T>(&mut self, seed: u64, again: impl FnOnce(&mut Self) -> T) -> T {
        let now = std::mem::replace(&mut self.state().rng, fastrand::Rng::with_seed(seed));
        let result = again(self);
        self.state().rng = now;
        result
    }

    /// The conversation's own handlers, if it has any, then the director's.
    fn handlers(&mut self) -> (impl Iterator<Item = &mut Handlers>, &mut dyn Any) {
        let Commons { handlers, overrides, .. } = &mut *self.commons;
        let own = overrides
            .iter_mut()
            .find(|(id, _)| Some(*id) == self.conversation)
            .map(|(_, handlers)| handlers);
        (own.into_iter().chain([handlers]), self.game)
    }
}

/// Runs a handler or a plugin, and turns its panic into a failure.
pub(crate) fn guarded<T>(
    run: impl FnOnce() -> Result<T, crate::Failure>,
) -> Result<T, crate::Failure> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| panic.downcast_ref::<&str>().copied());
        Err(format!("it panicked: {}", message.unwrap_or("no message")).into())
    })
}
