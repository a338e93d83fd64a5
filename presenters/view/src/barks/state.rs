//! Which barks are playing, and who is cooling down. It is a plugin, so that it is part of a save.

use std::time::Duration;

use cueline::{Context, ConversationId, Declaration, Event, EventKind, Failure, Plugin, Stage};
use serde::{Deserialize, Serialize};

use super::{BarkOutcome, BarkRules};
use crate::actors::Someone;
use crate::{Who, Words};

/// Who is busy during a bark, and cools down after it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Barker {
    Someone(Someone),
    /// The node of a bark that is by nobody in particular.
    Node(String),
}

impl Barker {
    fn is(&self, by: Option<Who<'_>>, node: &str) -> bool {
        match self {
            Self::Someone(someone) => by == Some(someone.who()),
            Self::Node(own) => by.is_none() && own == node,
        }
    }
}

/// What a save holds of a bark, beside the place that the director saves for a node.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct SavedBark {
    pub(super) stage: Stage,
    pub(super) barker: Barker,
    pub(super) priority: i32,
    pub(super) cooldown: Duration,
    /// `None` for a node.
    pub(super) words: Option<Words>,
}

#[derive(Debug)]
pub(crate) struct PlayingBark {
    pub(crate) id: ConversationId,
    /// Whether its speaker was on the surface at the last update.
    pub(crate) is_in_sight: bool,
    saved: SavedBark,
    /// For how much longer its line has to stay.
    linger: Duration,
}

impl PlayingBark {
    pub(crate) fn by(&self) -> Option<Who<'_>> {
        self.saved.barker.who()
    }

    pub(crate) fn priority(&self) -> i32 {
        self.saved.priority
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Cooldown {
    barker: Barker,
    priority: i32,
    left: Duration,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Saved {
    playing: Vec<SavedBark>,
    cooldowns: Vec<Cooldown>,
}

#[derive(Debug, Default)]
pub(crate) struct Barks {
    pub(crate) rules: BarkRules,
    /// The oldest first.
    pub(crate) playing: Vec<PlayingBark>,
    cooldowns: Vec<Cooldown>,
    /// The barks of a save, until they are [resumed](super::resume).
    pub(super) restored: Option<Vec<SavedBark>>,
}

impl Barks {
    pub(crate) fn get(&self, id: ConversationId) -> Option<&PlayingBark> {
        self.playing.iter().find(|bark| bark.id == id)
    }

    /// The bark that has to end for a new one, if any has; or why the new one may not start.
    pub(super) fn admit(
        &self,
        by: Option<Who<'_>>,
        node: &str,
        priority: i32,
        is_in_sight: bool,
    ) -> Result<Option<ConversationId>, BarkOutcome> {
        if let Some(own) = self.playing.iter().find(|bark| bark.saved.barker.is(by, node)) {
            return (priority > own.priority()).then_some(Some(own.id)).ok_or(BarkOutcome::Busy);
        }
        if self.cooldowns.iter().any(|it| it.barker.is(by, node) && priority <= it.priority) {
            return Err(BarkOutcome::CoolingDown);
        }
        if self.playing.len() < self.rules.cap {
            return Ok(None);
        }
        let rank = |bark: &&PlayingBark| (bark.priority(), bark.is_in_sight);
        let least = self.playing.iter().min_by_key(rank);
        let least = least.filter(|least| rank(least) < (priority, is_in_sight));
        least.map(|least| Some(least.id)).ok_or(BarkOutcome::Full)
    }

    pub(super) fn add(&mut self, id: ConversationId, saved: SavedBark, is_in_sight: bool) {
        self.playing.push(PlayingBark { id, is_in_sight, saved, linger: Duration::ZERO });
    }

    /// Forgets a bark, and starts its cooldown.
    pub(crate) fn end(&mut self, id: ConversationId) {
        for PlayingBark { saved, .. } in self.playing.extract_if(.., |bark| bark.id == id) {
            let SavedBark { barker, priority, cooldown: left, .. } = saved;
            // A bark that a restore has stopped belongs to the state that was replaced.
            if !left.is_zero() && self.restored.is_none() {
                self.cooldowns.push(Cooldown { barker, priority, left });
            }
        }
    }
}

impl Plugin for Barks {
    fn declare(&self) -> Declaration {
        Declaration::new("cueline.barks")
    }

    fn event(&mut self, event: &Event, _: &mut Context<'_>) -> Result<(), Failure> {
        match (event.conversation, &event.kind) {
            (Some(id), EventKind::Ended | EventKind::Stopped) => self.end(id),
            (Some(id), EventKind::Revealed(_)) => {
                for bark in self.playing.iter_mut().filter(|bark| bark.id == id) {
                    bark.linger = self.rules.linger;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, elapsed: Duration, _: &mut Context<'_>) -> Result<(), Failure> {
        for bark in &mut self.playing {
            bark.linger = bark.linger.saturating_sub(elapsed);
        }
        self.cooldowns.retain_mut(|cooldown| {
            cooldown.left = cooldown.left.saturating_sub(elapsed);
            !cooldown.left.is_zero()
        });
        Ok(())
    }

    fn hold(&self, conversation: ConversationId) -> Duration {
        self.get(conversation).map_or(Duration::ZERO, |bark| bark.linger)
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        let current = || self.playing.iter().map(|bark| bark.saved.clone()).collect();
        let playing: Vec<_> = self.restored.clone().unwrap_or_else(current);
        if playing.is_empty() && self.cooldowns.is_empty() {
            return Ok(serde_json::Value::Null);
        }
        Ok(serde_json::to_value(Saved { playing, cooldowns: self.cooldowns.clone() })?)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        let saved = serde_json::from_value::<Option<Saved>>(state)?.unwrap_or_default();
        self.restored = Some(saved.playing);
        self.cooldowns = saved.cooldowns;
        Ok(())
    }

    /// Barks go on as they are when the player goes back.
    fn checkpoint(&self, _: Stage) -> Result<serde_json::Value, Failure> {
        Ok(serde_json::Value::Null)
    }
}
