//! A remark: one line that the game gives, which is in no script and ends by itself.

use std::sync::Arc;

use super::speaking::relay;
use super::{Activity, Conversation, Flow, Phase};
use crate::base::time::Micros;
use crate::model::controls::ConversationId;
use crate::model::event::EventKind;
use crate::model::line::Line;
use crate::play::playback::Playback;
use crate::play::reveal::Reveal;
use crate::play::runner::Runner;
use crate::play::settings::Settings;
use crate::play::wording::Cast;

#[derive(Debug)]
pub(super) struct Remark {
    pub(super) line: Arc<Line>,
    pub(super) reveal: Reveal,
    pub(super) phase: Phase,
    /// What is left of the line's reading time.
    unread: Micros,
}

impl Conversation {
    /// A conversation that is one line. Its runner stands nowhere, and must not be read.
    pub(crate) fn remark(id: ConversationId, line: Line, settings: &Settings) -> Self {
        let remark = Remark {
            reveal: Reveal::new(&line.text, settings.pace),
            unread: settings.line_end(&line.text),
            phase: Phase::Busy,
            line: Arc::new(line),
        };
        let activity = Activity::Remarking(Box::new(remark));
        Self { activity, pending: Vec::new(), ..Self::new(id, Runner::default(), Cast::new()) }
    }

    /// Whether it has a place in the story, which a remark lacks.
    pub(crate) fn is_scripted(&self) -> bool {
        !matches!(self.activity, Activity::Remarking(_))
    }
}

impl Remark {
    pub(super) fn elapse(&mut self, time: Micros) {
        self.reveal.elapse(time);
        self.unread -= time.min(self.unread);
    }

    /// Does what needs no time. `None` once the remark is over.
    pub(super) fn step(&mut self, playback: &mut Playback<'_>) -> Option<Flow> {
        if self.phase == Phase::Busy {
            self.phase = Phase::Typing;
            playback.host.emit(EventKind::Started { script: String::new() });
            playback.host.emit(EventKind::Line(self.line.clone()));
            return Some(Flow::Moved);
        }
        if self.phase == Phase::Typing {
            if playback.is_instant() {
                self.reveal.finish(|event| relay(event, playback));
            }
            self.reveal.settle(&mut |event| relay(event, playback));
            if let Some(due) = self.reveal.due() {
                return Some(Flow::Resting(Some(due)));
            }
            // Nobody presses a key for a remark, so a `[wait/]` holds nothing.
            self.reveal.resume();
            if self.reveal.is_complete() {
                self.phase = Phase::Revealed;
                playback.host.emit(EventKind::Revealed(self.line.clone()));
            }
            return Some(Flow::Moved);
        }
        let left = self.unread.max(playback.host.plugin_hold());
        if !left.is_zero() && !playback.is_instant() {
            return Some(Flow::Resting(Some(left)));
        }
        playback.host.emit(EventKind::Finished(self.line.clone()));
        playback.host.emit(EventKind::Left);
        None
    }
}
