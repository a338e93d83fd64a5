//! What writers, translators and CI run. It needs the `tools` feature, which a game leaves off.
//!
//! No tool writes a file. It returns a [`Draft`], which the caller can write, compare or drop.

mod check;
mod convert;
mod diff;
mod explore;
mod flow;
mod graph;
// For Cueline's own editors, and no part of the stable API.
#[doc(hidden)]
pub mod ide;
#[doc(hidden)]
pub mod outline;
mod passage;
mod proof;
mod rewrite;
mod scaffold;
mod stand_in;
mod starts;
// For the language server, and no part of the stable API.
#[doc(hidden)]
pub mod story_map;
mod tables;
mod tag;
mod takes;
mod trial;
mod voice;

pub use check::check;
pub use convert::{Converted, ScriptFormat, convert};
pub use diff::{Diff, Fate, PlaceChange, diff};
pub use explore::{
    Coverage, Ending, Exploration, Exploring, Finding, Limit, Progress, Route, Tally, explore,
};
pub use graph::{MapFormat, map};
pub use proof::{LineTimer, Proof, Shown, proofs};
pub use rewrite::Draft;
pub use scaffold::{new_novel, new_project};
pub use starts::{check_default_start, starts};
pub use tables::{TableFormat, Updated, update_tables};
pub use tag::{Tagged, Tagging, tag, tag_each};
pub use voice::{WordCount, recording_scripts, recording_scripts_since, word_counts};
// For Cueline's own crates, and no part of the stable API.
#[doc(hidden)]
pub use {
    check::{check_story, check_with, undescribed_staging, unknown_case, unknown_stub},
    explore::route_to,
    rewrite::{write_atomically, write_over},
    scaffold::new_game,
    stand_in::stand_in,
    trial::failing_conditions,
};
