//! Finding things again after the scripts were edited.
//!
//! A reload has the old story and the new, so it compares the two ([`Carry`]). A save has only
//! what it wrote down about each thing and its neighbours ([`Anchor`]).

mod align;
mod arrivals;
mod carry;
mod locate;
mod matching;
mod side;

pub(crate) use arrivals::Arrivals;
pub(crate) use carry::Carry;
pub(crate) use locate::{Anchor, Locator};

use crate::story::{Op, Position};

/// Where a position has gone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Landing {
    /// Its step is here now, though it may read differently.
    Same(Position),
    /// Its step is gone, and play goes on with this one, which has not run yet.
    Before(Position),
    /// Its step is gone and nothing follows it, so the line before it is shown again.
    Again(Position),
}

impl Landing {
    /// The position to keep on the call stack, which is the one before the step to return to.
    pub(crate) fn as_call(self) -> Position {
        match self {
            Self::Same(at) | Self::Again(at) => at,
            Self::Before(at) => at.with(at.op.saturating_sub(1)),
        }
    }
}

/// Pairs of texts that one stretch of changes may compare, so that a rewrite stays linear.
const COMPARISONS: usize = 4096;

/// Texts that are at least this [`similar`] count as one text, reworded.
const REWORDED: f64 = 0.45;

/// The start of what a player reads of an operation: enough to recognise it by.
fn words(op: &Op) -> &str {
    op.text().map_or("", |text| &text.source[..text.source.floor_char_boundary(120)])
}

/// From 0 for texts with nothing in common, to 1.
fn similar(one: &str, other: &str) -> f64 {
    if one.is_empty() || other.is_empty() { 0.0 } else { strsim::sorensen_dice(one, other) }
}
