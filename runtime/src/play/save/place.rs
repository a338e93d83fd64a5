//! The place of one conversation in a save.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::memory::Outliner;
use super::notes;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::time::Micros;
use crate::host::state::State;
use crate::model::controls::{AutoAdvance, Controls, ConversationId, Stage};
use crate::model::line::ActorId;
use crate::play::conversation::{Bookmark, Conversation, Interrupted, Progress};
use crate::play::reveal::Pace;
use crate::play::runner::Runner;
use crate::play::wording::Memo;
use crate::story::Position;
use crate::story::identity::{Carry, Spot, StepRef};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) stage: Stage,
    pub(super) at: Spot,
    pub(super) progress: Progress,
    /// The option that is selected in an open menu.
    pub(super) selected: Option<StepRef>,
    /// Whether it has yet to pick a member of the group that `at` is in.
    pub(super) is_at_group: bool,
    pub(super) calls: Vec<StepRef>,
    /// The options that are spent for this conversation.
    pub(super) spent: Vec<StepRef>,
    /// The line that is on screen above it.
    pub(super) previous: Option<(StepRef, Memo)>,
    pub(super) cast: BTreeMap<String, ActorId>,
    pub(super) manner: Option<Manner>,
    pub(super) pace: Option<OwnPace>,
    /// The blocking command that it waits for.
    pub(super) command: Option<Box<Interrupted>>,
}

/// The controls that make a conversation what it is, such as a bark. Pausing and hiding are the
/// game's state, and often that of its own save screen.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Manner {
    focused: bool,
    auto_advance: AutoAdvance,
}

/// The pace that a conversation has of its own. The player's text speed is no part of it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct OwnPace {
    /// `None` shows text at once.
    rate: Option<f32>,
    sentence_pause: Micros,
    clause_pause: Micros,
}

impl From<Pace> for OwnPace {
    fn from(pace: Pace) -> Self {
        let rate = Some(pace.rate).filter(|rate| rate.is_finite());
        Self {
            rate,
            sentence_pause: pace.sentence_pause.into(),
            clause_pause: pace.clause_pause.into(),
        }
    }
}

impl From<OwnPace> for Pace {
    fn from(OwnPace { rate, sentence_pause, clause_pause }: OwnPace) -> Self {
        let (sentence_pause, clause_pause) = (sentence_pause.into(), clause_pause.into());
        Self { sentence_pause, clause_pause, ..Self::new(rate.unwrap_or(f32::INFINITY)) }
    }
}

impl Place {
    pub(super) fn of(
        conversation: &Conversation,
        controls: Controls,
        spot: Spot<Position>,
        outliner: &mut Outliner<'_>,
    ) -> Self {
        let Bookmark { runner, progress, previous, command } = conversation.bookmark();
        let (stage, Controls { focused, auto_advance, .. }) = (conversation.id.stage, controls);
        // On the main stage these are the player's settings, unless a bark plays there.
        let is_own = stage != Stage::MAIN || !focused && auto_advance != AutoAdvance::Off;
        let selected = if let Progress::Menu { selected, .. } = progress { selected } else { None };
        Self {
            stage,
            at: spot.map(|at| outliner.refer(at)),
            progress,
            selected: selected.and_then(|key| outliner.step_with(key)),
            is_at_group: runner.is_at_group,
            calls: runner.stack.iter().map(|call| outliner.refer(*call)).collect(),
            spent: runner.spent.iter().filter_map(|key| outliner.step_with(*key)).collect(),
            previous: previous.map(|(at, memo)| (outliner.refer(at), memo)),
            cast: conversation.cast.clone().into_iter().collect(),
            manner: is_own.then_some(Manner { focused, auto_advance }),
            pace: conversation.pace.map(OwnPace::from),
            command,
        }
    }

    /// The conversation that goes on from `bookmark`, which is this place in today's story.
    pub(crate) fn conversation(&self, id: ConversationId, bookmark: Bookmark) -> Conversation {
        let mut conversation =
            Conversation::from_bookmark(id, bookmark, self.cast.clone().into_iter().collect());
        conversation.pace = self.pace.map(Pace::from);
        conversation
    }

    /// Sets the controls of its stage as they were.
    pub(crate) fn set_controls(&self, controls: &mut Controls) {
        if let Some(Manner { focused, auto_advance }) = self.manner {
            *controls = Controls { focused, auto_advance, ..*controls };
        }
    }

    /// The place in the story of `carry`. Where that is not surely the same step, `notes` says so.
    pub(super) fn find(
        &self,
        carry: &Carry<'_>,
        state: &mut State,
        notes: &mut Vec<Diagnostic>,
    ) -> Option<Bookmark> {
        let (story, node) = (carry.story, carry.outlines.get(self.at.step().0 as usize)?);
        let Some(mut arrival) =
            carry.arrival(self.at, &self.calls, &|at| state.was_played(story.op(at).key))
        else {
            let name = &node.address;
            let message = format!(
                "a conversation was saved in `{name}`, which is gone with all that it led to, so it is not resumed"
            );
            let help = format!(
                "say where it goes on, with `resume = {{ \"{name}\" = \"…\" }}` under `[migrate]` in cueline.toml"
            );
            notes.push(
                Diagnostic::new(Severity::Warning, Code::PlaceLost, "", message)
                    .with_help(help)
                    .with_subject(name),
            );
            return None;
        };
        self.progress.add_repeats(&mut arrival, story);
        notes.extend(notes::of_arrival(&arrival, node, story));
        arrival.repeats.iter().for_each(|at| state.mark_ran_early(story.op(*at).key));
        let position = |step: &StepRef| Some(carry.partner(*step)?.at);
        let key = |step: &StepRef| Some(story.op(position(step)?).key);
        let mut runner = Runner::default();
        runner.spent = self.spent.iter().filter_map(key).collect();
        runner.is_at_group = self.is_at_group;
        let mut progress = self.progress.clone();
        if let Progress::Menu { selected, .. } = &mut progress {
            *selected = self.selected.as_ref().and_then(key).or(*selected);
        }
        let previous =
            self.previous.as_ref().and_then(|(line, memo)| Some((position(line)?, memo.clone())));
        let mut bookmark = Bookmark { runner, progress, previous, command: self.command.clone() };
        bookmark.arrive(arrival, story);
        Some(bookmark)
    }
}
