//! Staging as data: its commands, its part of the manifest, and what is on stage.

mod direction;
mod scene;
mod setup;
mod verb;

pub(crate) use direction::Direction;
pub use scene::{Channel, Figure, Scene, Track};
pub(crate) use setup::{FigureSetup, Folders, Place, Setup};
pub(crate) use verb::{ALL, Arguments, Mistake, NONE, Verb, art_name};
