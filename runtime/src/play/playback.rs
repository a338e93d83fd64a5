//! What a conversation is lent for the length of one update.

use super::reveal::Pace;
use super::runner::{Decision, Halt, Runner};
use super::settings::Settings;
use super::wording::{TextSetup, Wording};
use crate::host::Host;
use crate::host::outbox::Outbox;
use crate::model::command::Wait;
use crate::model::controls::ConversationId;
use crate::story::Position;

/// How play relates to time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tempo {
    /// Text types, and cues and commands last, as the game lets time pass.
    Timed,
    /// Nothing waits for time, and play halts after the next thing that is shown.
    Stepping,
}

impl Tempo {
    /// Whether an update was to show one thing, and has.
    pub(crate) fn is_halted(self, outbox: &Outbox) -> bool {
        self == Self::Stepping && outbox.has_shown()
    }
}

/// The host, and how the game wants its conversations played.
pub(crate) struct Playback<'a> {
    pub(crate) host: Host<'a>,
    pub(crate) settings: &'a Settings,
    pub(crate) text: &'a TextSetup,
    pub(crate) tempo: Tempo,
    /// The pace of the conversation that plays, if it has one of its own.
    pub(crate) own_pace: Option<&'a Pace>,
}

impl<'a> Playback<'a> {
    /// Playback for one conversation, through its own bindings.
    pub(crate) fn of(&mut self, conversation: ConversationId) -> Playback<'_> {
        Playback { host: self.host.reborrow().of(conversation), ..*self }
    }

    /// Goes to the step at `at`. Plugins that hear its events see the names of its script.
    pub(crate) fn move_to(&mut self, at: Position) {
        self.host.unit = at.unit;
    }

    pub(crate) fn wording(&mut self) -> Wording<'_> {
        Wording::new(self.text, self.settings, self.host.reborrow())
    }

    /// Takes a runner to the next thing to show or do.
    pub(crate) fn run(&mut self, runner: &mut Runner) -> Halt<'a> {
        runner.run(&self.settings.saliency, &mut self.host)
    }

    /// What the fork that a runner stands at comes to.
    pub(crate) fn decide(&mut self, runner: &Runner) -> Decision {
        runner.decide(&self.settings.saliency, &mut self.host)
    }

    /// Runs `again` with the random numbers that it had the first time, and leaves the generator as it is.
    pub(crate) fn replay<T>(&mut self, seed: u64, again: impl FnOnce(&mut Playback<'_>) -> T) -> T {
        let Self { settings, text, tempo, own_pace, .. } = *self;
        self.host.replay(seed, |host| {
            again(&mut Playback { host: host.reborrow(), settings, text, tempo, own_pace })
        })
    }

    /// Runs logic that has run before, or is about to be undone. It does not stop going back.
    pub(crate) fn unbarred<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.host.services.journal.is_unbarred, true);
        let result = run(self);
        self.host.services.journal.is_unbarred = before;
        result
    }

    /// How fast lines appear. The player's speed applies to a conversation's own pace too.
    pub(crate) fn pace(&self) -> Pace {
        let shared = self.settings.pace;
        self.own_pace.map_or(shared, |own| Pace { speed: own.speed * shared.speed, ..*own })
    }

    /// Whether nothing waits for time.
    pub(crate) fn is_instant(&self) -> bool {
        self.tempo == Tempo::Stepping
    }

    /// Whether this update was to show one thing, and has.
    pub(crate) fn is_halted(&self) -> bool {
        self.tempo.is_halted(&self.host.services.outbox)
    }

    pub(crate) fn is_over(&self, wait: Wait) -> bool {
        self.is_instant()
            || match wait {
                Wait::Time(left) => left.is_zero(),
                Wait::Ticket(ticket) => self.host.services.finished.contains(&ticket),
            }
    }
}
