//! Saves that bevy_talks wrote.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::version1::Subject;
use super::{Contents, Record, Save};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::source::Source;
use crate::formats::graph;
use crate::formats::talks::{self, FieldValue};
use crate::host::state::Counts;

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
        talks::ron_options().from_str(source.text()).map_err(|error| {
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
            counts: Counts { offered, displayed, visited: displayed, ran_early: false },
            of: Subject::Entry(graph::node_name((conversation.into(), entry.into())).into()),
        };
    let variables =
        variables.into_iter().map(|(name, value)| (name.into(), (&value).into())).collect();
    Ok(Save(Contents {
        variables,
        counts: visits.into_iter().map(record).collect(),
        ..Contents::default()
    }))
}
