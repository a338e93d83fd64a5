//! bevy_talks databases (`.dialogue.ron`).

mod comments;
mod document;
mod lower;
mod pieces;
mod read;
mod split;
mod write;

pub use document::{Actor, Conversation, Database, Entry, Field, FieldValue, Link, Variable};
pub(crate) use read::options as ron_options;
pub use write::{Place, Written, rhai_string};

use crate::base::diagnostic::{Diagnostic, Report};
use crate::model::script::Script;

pub(super) fn read(options: &super::Options, report: &mut Report<'_>) -> Option<Script> {
    let database = read::database(report)?;
    // A value with an error reads as its default, and checks of the graph would be misled by that.
    let is_whole = !report.found.iter().any(Diagnostic::is_error);
    is_whole.then(|| lower::script(&database, options, report))
}
