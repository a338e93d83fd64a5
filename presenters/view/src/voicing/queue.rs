//! Hands announcements to a speech engine in order, and holds auto-advance meanwhile.

use std::any::Any;
use std::collections::VecDeque;
use std::time::Duration;

use cueline::{
    Code, Context, ConversationId, Declaration, Director, Event, EventKind, Failure, Plugin,
};

use super::{Announcement, Speech, Urgency};
use crate::assets::Problems;

/// The most announcements that wait. A game that gives more is not keeping pace with speech.
const LONGEST: usize = 256;

pub(crate) struct SpeechQueue {
    engine: Box<dyn Speech>,
    waiting: VecDeque<Announcement>,
    is_speaking: bool,
}

impl SpeechQueue {
    pub(crate) fn new(engine: impl Speech) -> Self {
        Self { engine: Box::new(engine), waiting: VecDeque::new(), is_speaking: false }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_speaking || !self.waiting.is_empty()
    }

    pub(crate) fn stop(&mut self) {
        self.waiting.clear();
        if std::mem::take(&mut self.is_speaking) {
            self.engine.stop();
        }
    }

    /// Takes an update's announcements, and starts the next one if the engine is free.
    pub(crate) fn update(&mut self, announcements: &[Announcement], problems: &mut Problems) {
        let mut or_silent = |outcome: Result<bool, Failure>| {
            outcome.unwrap_or_else(|why| {
                problems.add(Code::Unsupported, "", format!("nothing is spoken: {why}"));
                false
            })
        };
        self.is_speaking = self.is_speaking && or_silent(self.engine.is_speaking());
        for announcement in announcements {
            match announcement.urgency {
                Urgency::Interrupt => self.stop(),
                Urgency::IfIdle if self.is_busy() => continue,
                _ if self.waiting.len() >= LONGEST => _ = self.waiting.pop_front(),
                _ => {}
            }
            self.waiting.push_back(announcement.clone());
        }
        while !self.is_speaking
            && let Some(next) = self.waiting.pop_front()
        {
            self.is_speaking = or_silent(self.engine.speak(&next).map(|()| true));
        }
    }

    /// Tells the director, before its update, whether lines are to wait for speech.
    pub(crate) fn hold_lines<G: Any>(&self, is_on: bool, director: &mut Director<G>) {
        let hold = Hold { is_on, is_holding: is_on && self.is_busy() };
        match director.plugin_mut::<Hold>() {
            Some(known) => *known = hold,
            // It is added even while it is off, since a player cannot go back past a new plugin.
            None => director.add_plugin(hold),
        }
    }
}

impl Drop for SpeechQueue {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The plugin through which auto-advance waits for speech.
struct Hold {
    is_on: bool,
    is_holding: bool,
}

impl Plugin for Hold {
    fn declare(&self) -> Declaration {
        Declaration::new("self-voicing")
    }

    /// A line is announced after the update that reveals it, and must not be left before that.
    fn event(&mut self, event: &Event, _: &mut Context<'_>) -> Result<(), Failure> {
        self.is_holding |= self.is_on && matches!(event.kind, EventKind::Revealed(_));
        Ok(())
    }

    fn hold(&self, _: ConversationId) -> Duration {
        Duration::from_secs(if self.is_holding { 3600 } else { 0 })
    }
}
