//! Playing a story: control flow, wording, reveal, conversations, saves, and the director over them.

pub(crate) mod conversation;
pub(crate) mod director;
pub(crate) mod plan;
pub(crate) mod playback;
mod replies;
pub(crate) mod reveal;
pub(crate) mod runner;
pub(crate) mod save;
mod sequencer;
pub(crate) mod settings;
pub(crate) mod transcript;
mod turn;
pub(crate) mod wording;
