//! What to say when something that was remembered is lost, or is placed by a guess.

use foldhash::HashSet;

use super::memory::{Memory, StepCounts};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::story::identity::{Arrival, Carry, Doubt, Label, Outline, StepRef};
use crate::story::{Position, Story};

/// Who hears the notes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    /// A game that loads a save, which hears of every loss.
    Game,
    /// A writer who has just saved a file, and knows what they have deleted.
    Writer,
}

/// The note for a conversation that stood in `node`, if it does not go on just as it would have.
pub(super) fn of_arrival(arrival: &Arrival, node: &Outline, story: &Story) -> Option<Diagnostic> {
    let name = &node.address;
    let (code, message) = match arrival.doubt? {
        Doubt::Lost => (
            Code::PlaceLost,
            format!(
                "the step of `{name}` that a conversation was at is gone, so it goes on from here"
            ),
        ),
        Doubt::Redirected => (
            Code::PlaceMoved,
            format!(
                "the node `{name}` is gone, so its conversation goes on from here, as `[migrate]` says"
            ),
        ),
        Doubt::CallLost => (
            Code::PlaceLost,
            format!(
                "a call that led a conversation to `{name}` is gone, so it will return to what followed that call"
            ),
        ),
        Doubt::Unsure => (
            Code::PlaceUnsure,
            format!("`{name}` has changed so much that it is a guess that a conversation was here"),
        ),
        Doubt::CommandsChanged => (
            Code::CommandMoved,
            format!(
                "a command of `{name}` that has run is gone, and one like it will run after the step that a conversation was at"
            ),
        ),
        Doubt::CommandsMoved => (
            Code::CommandMoved,
            format!(
                "commands of `{name}` have changed places with the step that a conversation was at; none runs twice, and those now behind it do not run"
            ),
        ),
    };
    Some(story.diagnostic(Severity::Note, code, arrival.landing.at(), message).with_subject(name))
}

/// A note for each node of which a once flag, a variant's turn or the visits are lost or guessed.
/// `spent` has the options that are spent for a conversation.
pub(super) fn of_counts(
    memory: &Memory,
    spent: &[StepRef],
    carry: &Carry<'_>,
    audience: Audience,
) -> Vec<Diagnostic> {
    let (story, mut told, mut notes) = (carry.story, HashSet::default(), Vec::new());
    let added = HashSet::from_iter(carry.added().map(|(_, label)| label));
    for StepCounts(at, counts) in memory.counts.iter().filter(|it| !carry.is_unchanged(it.0.0)) {
        let Some((node, step)) = memory.nodes.get(at.0 as usize).zip(carry.step(*at)) else {
            continue;
        };
        let name = &node.address;
        let what = match step.label {
            Label::Node if node.is_entry => format!("the counts of the entry `{name}`"),
            Label::Node if counts.visited > 0 || step.is_once => format!("the visits to `{name}`"),
            Label::Variant if counts.displayed > 0 => format!("the turns of a variant in `{name}`"),
            _ if step.is_once && counts.displayed > 0 || spent.contains(at) => {
                format!("the uses of a once flag in `{name}`")
            }
            _ => continue,
        };
        let note = |code, at: Option<Position>, message: String| match at {
            Some(at) => story.diagnostic(Severity::Note, code, at, message),
            None => Diagnostic::new(Severity::Note, code, "", message),
        };
        let new_number = |now: Position| {
            Some(&story.node_op(now).head)
                .filter(|it| it.is_entry && node.is_entry && it.id.name != node.name())
        };
        let note = match carry.partner(*at) {
            Some(now) if let (Label::Node, Some(head)) = (step.label, new_number(now.at)) => note(
                Code::EntryRenumbered,
                Some(now.at),
                format!("{what} follow it to its new number, `{}`", head.id.name),
            ),
            Some(now) if now.is_sure => continue,
            Some(now) => note(
                Code::CountUnsure,
                Some(now.at),
                format!("it is a guess that {what} belong here"),
            ),
            None if audience == Audience::Writer
                && !added.iter().any(|it| it.can_become(step.label)) =>
            {
                continue;
            }
            None => {
                let home = carry.partner(StepRef(at.0, 0)).map(|it| it.at);
                note(Code::CountLost, home, format!("{what} belong to something that is gone"))
            }
        };
        if told.insert((at.0, note.code)) {
            notes.push(note.with_subject(name));
        }
    }
    notes
}
