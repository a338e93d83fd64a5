//! bevy_talks databases (`.dialogue.ron`): the document, for tools that edit one, and its saves.
//!
//! To play a database, put it in a project like any other script.

mod document;
mod lower;
mod read;
mod split;
mod write;

use std::collections::BTreeMap;

pub use document::{Actor, Conversation, Database, Entry, Field, FieldValue, Link, Variable};
use serde::Deserialize;
// For the editor, and no part of the stable API.
#[doc(hidden)]
pub use write::{Place, Written, rhai_string};

#[cfg(feature = "chatmapper")]
pub use super::chatmapper::convert::from_chatmapper;
use crate::diagnostic::{Code, Diagnostic, Report, Severity};
use crate::save::{Contents, Record, Subject};
use crate::script::Script;
use crate::source::Source;
use crate::{Counts, Save};

pub(super) fn read(report: &mut Report<'_>) -> Option<Script> {
    let database = read::database(report)?;
    // A value with an error reads as its default, and checks of the graph would be misled by that.
    let is_whole = !report.found.iter().any(Diagnostic::is_error);
    is_whole.then(|| lower::script(&database, report))
}

/// Reads a save that bevy_talks wrote. Give it to [`Director::merge`](crate::Director::merge).
///
/// # Errors
/// It is not one. `name` is what the diagnostic calls it.
pub fn import_save(name: &str, bytes: &[u8]) -> Result<Save, Diagnostic> {
    #[derive(Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct DialogueSave {
        variables: BTreeMap<String, FieldValue>,
        visits: BTreeMap<(i32, i32), VisitCount>,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct VisitCount {
        offered: u32,
        displayed: u32,
    }

    let source = Source::decode(name, bytes)?;
    let DialogueSave { variables, visits } =
        read::options().from_str(source.text()).map_err(|error| {
            let at = source.offset(error.span.start.line, error.span.start.col);
            source.diagnostic(
                Severity::Error,
                Code::Save,
                at..at,
                format!("this is not a bevy_talks save: {}", error.code),
            )
        })?;
    let record =
        |((conversation, entry), VisitCount { offered, displayed }): ((i32, i32), _)| Record {
            counts: Counts { offered, displayed, visited: displayed },
            of: Subject::Entry(super::graph::node_name((conversation.into(), entry.into())).into()),
        };
    let variables =
        variables.into_iter().map(|(name, value)| (name.into(), (&value).into())).collect();
    Ok(Save(Contents {
        variables,
        counts: visits.into_iter().map(record).collect(),
        ..Contents::default()
    }))
}
