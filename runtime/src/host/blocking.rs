//! A blocking command that is not over, and cutting it short.

use super::Host;
use crate::base::time::Micros;
use crate::model::command::{Command, Wait};
use crate::model::event::EventKind;

/// A command that a conversation waits for.
#[derive(Debug, Clone)]
pub(crate) struct Blocking {
    pub(crate) command: Command,
    pub(crate) wait: Wait,
    is_cut_short: bool,
}

impl Blocking {
    pub(super) fn new(command: Command, wait: Wait) -> Self {
        Self { command, wait, is_cut_short: false }
    }

    /// Tells the game, once, that the player skips the command. A wait for time ends here. A ticket
    /// is still the game's to finish, so that dialogue never runs ahead of a scene that goes on.
    pub(crate) fn cut_short(&mut self, host: &mut Host<'_>) {
        if let Wait::Time(left) = &mut self.wait {
            *left = Micros::ZERO;
        }
        if !std::mem::replace(&mut self.is_cut_short, true) {
            host.emit(EventKind::CommandSkipped(self.command.clone()));
        }
    }
}
