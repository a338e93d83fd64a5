//! The way that a tester has taken: all that is needed to play the same story again.

use cueline::{Context, Declaration, Event, EventKind, Failure, Plugin, Stage};
use serde::{Deserialize, Serialize};

/// The seed of a play-through, and what the tester has decided in it.
///
/// It is a plugin, so that a load or going back takes it to the same moment as the story.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Route {
    pub(crate) seed: u32,
    pub(crate) decisions: Vec<Decision>,
    /// How many lines were left since the last decision. It tells a repeated line's showings apart.
    #[serde(default)]
    pub(crate) lines: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decision {
    Chose {
        /// The option's id, which is the same in every locale.
        id: String,
        /// Its row, from 0.
        row: usize,
        /// How many rows the menu had.
        rows: usize,
        /// Its words, as the tester read them.
        text: String,
    },
    Answered(String),
}

impl Decision {
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Chose { text, .. } | Self::Answered(text) => text,
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Chose { id, row, .. }, Self::Chose { id: other, row: other_row, .. }) => {
                (id, row) == (other, other_row)
            }
            _ => self == other,
        }
    }
}

impl Route {
    /// Whether `later` is this route, or goes on from it.
    pub(crate) fn leads_to(&self, later: &Self) -> bool {
        self.seed == later.seed
            && self.decisions.len() <= later.decisions.len()
            && self.decisions.iter().zip(&later.decisions).all(|(one, other)| one.is_same(other))
    }
}

/// What [`Route::lines`] becomes after an event.
pub(crate) fn lines_after(event: &EventKind, lines: usize) -> usize {
    match event {
        EventKind::Left => lines.saturating_add(1),
        EventKind::Chosen { .. } | EventKind::Answered { .. } => 0,
        _ => lines,
    }
}

impl Plugin for Route {
    fn declare(&self) -> Declaration {
        Declaration::new("cueline-player-route")
    }

    fn event(&mut self, event: &Event, _: &mut Context<'_>) -> Result<(), Failure> {
        if event.conversation.is_some_and(|id| id.stage() == Stage::MAIN) {
            self.decisions.extend(match &event.kind {
                EventKind::Chosen { menu, row, .. } => {
                    menu.options.get(*row).map(|option| Decision::Chose {
                        id: option.id.to_string(),
                        row: *row,
                        rows: menu.options.len(),
                        text: option.text.as_str().to_owned(),
                    })
                }
                EventKind::Answered { answer, .. } => Some(Decision::Answered(answer.clone())),
                _ => None,
            });
            self.lines = lines_after(&event.kind, self.lines);
        }
        Ok(())
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        Ok(serde_json::to_value(self)?)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        *self = serde_json::from_value::<Option<Self>>(state)?.unwrap_or_default();
        Ok(())
    }

    fn checkpoint(&self, _: Stage) -> Result<serde_json::Value, Failure> {
        Ok(serde_json::to_value((self.decisions.len(), self.lines))?)
    }

    fn go_back(&mut self, checkpoint: serde_json::Value) -> Result<(), Failure> {
        let (decisions, lines): (usize, usize) = serde_json::from_value(checkpoint)?;
        self.decisions.truncate(decisions);
        self.lines = lines;
        Ok(())
    }
}
