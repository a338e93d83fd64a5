//! Whose turn it is among the alternatives of a text, as in `{cycle: a | b}`.
//!
//! A turn follows from the counts in the state, so that it needs nothing of its own in a save.

use crate::base::key::Key;
use crate::base::value::Value;
use crate::host::Host;
use crate::model::markup::Turn;
use crate::story::{OpKind, Position};

/// The entry of the state's tables that makes shuffles differ between play-throughs.
const SHUFFLE_SEED: &str = "/shuffle";

/// The turn of the text at `at`. A line or a question is counted after it is worded, and a menu
/// and its options before.
pub(super) fn of(at: Position, host: &mut Host<'_>) -> Turn {
    let (story, state) = (host.story, host.state());
    let (op, rng) = (story.op(at), state.rng.get_seed());
    let counts = state.counts(op.key);
    let (times, key) = match op.kind {
        OpKind::Line(_) | OpKind::Ask(_) => (counts.displayed, op.key),
        OpKind::Fork(_) => (counts.offered.saturating_sub(1), op.key),
        // An option's own key changes with its words, and its shuffle must not.
        _ => (counts.offered.saturating_sub(1), story.op(story.entrance(at)).key),
    };
    let seed = state.tables.get(SHUFFLE_SEED).cloned().unwrap_or_else(|| {
        let drawn = Value::from(Key::of(rng.to_le_bytes()).short());
        host.put_in_table(SHUFFLE_SEED.into(), drawn.clone());
        drawn
    });
    Turn { times, seed: key.and(seed.coerce().to_le_bytes()).short().into() }
}
