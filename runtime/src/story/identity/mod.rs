//! The identity of a step: finding it again after the scripts were edited.
//!
//! An [`Outline`] is what is kept of a node: its shape, and a hash and a sketch of each step. A
//! reload outlines the nodes that an edit changed, a save those that it remembers something of, and
//! `diff` a whole release. From there on the three are one: recorded [`Patch`]es say what they know,
//! `matching` pairs the rest, and the [`Carry`] that results says where each step and place has gone.

mod carry;
mod describe;
mod encode;
mod landing;
mod matching;
mod outline;
mod patch;
mod sketch;

pub(crate) use carry::{Carry, Knowledge};
pub(crate) use describe::{Label, describe};
pub(crate) use landing::{Arrival, Doubt, Landing, Spot};
pub(crate) use outline::{Outline, Step, StepRef, StoryIndex};
pub(crate) use patch::{Migrations, Moves, NodeMove, Patch, StepMove};
pub(crate) use sketch::Sketch;
