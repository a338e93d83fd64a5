//! A blocking command that a save cut into, and issuing it again.

use serde::{Deserialize, Serialize};

use super::{Activity, Conversation};
use crate::base::time::Micros;
use crate::base::value::{Name, Value};
use crate::host::Blocking;
use crate::model::command::{Command, Mode, Wait};
use crate::play::playback::Playback;

/// A blocking command with its arguments as they were evaluated. Saves hold this.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Interrupted {
    name: Name,
    named: Vec<(Name, Value)>,
    positional: Vec<Value>,
    written: Option<Name>,
    /// What is left of its time, if it lasts for a time.
    left: Option<Micros>,
}

impl Interrupted {
    pub(super) fn of(Blocking { command, wait, .. }: &Blocking) -> Self {
        Self {
            name: command.name.clone(),
            named: command.named.iter().map(|(name, value)| (name.into(), value.clone())).collect(),
            positional: command.positional.to_vec(),
            written: command.written.clone(),
            left: wait.due(),
        }
    }
}

impl Conversation {
    /// The blocking command that it waits for, whether that is a step of its own or a line's.
    pub(super) fn blocking(&self) -> Option<&Blocking> {
        match &self.activity {
            Activity::Blocked(blocking) => Some(blocking),
            Activity::Speaking(speaking) => speaking.blocked.as_deref(),
            _ => None,
        }
    }

    /// Issues the command again that it waited for when it was saved, if the game wants that.
    pub(super) fn reissue(&mut self, playback: &mut Playback<'_>) {
        let Some(saved) = self.interrupted.take().filter(|_| playback.settings.resumes_commands)
        else {
            return;
        };
        let Interrupted { name, named, positional, written, left } = *saved;
        let (named, positional) = (named.into_iter().collect(), positional.into());
        let command = Command {
            named,
            positional,
            written,
            is_resumed: true,
            ..Command::new(name, Mode::Play)
        };
        let Some(mut blocking) =
            playback.host.issue(command, playback.host.story.span(self.runner.at))
        else {
            return;
        };
        if let (Wait::Time(time), Some(left)) = (&mut blocking.wait, left) {
            *time = left.min(*time);
        }
        match &mut self.activity {
            Activity::Speaking(speaking) => speaking.blocked = Some(blocking),
            activity => *activity = Activity::Blocked(blocking),
        }
    }
}
