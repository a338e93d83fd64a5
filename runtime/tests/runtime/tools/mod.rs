//! The writers' tools, as library calls.

mod arrivals;
mod cast;
mod check;
mod convert;
mod explore;
mod mistakes;
mod reports;
mod tables;
mod tag;
mod varying;

use cueline::tools::Draft;
use cueline::{Changes, Project};

fn project(files: &[(&str, &str)]) -> Project {
    Project::new(crate::support::changes(files)).unwrap()
}

fn text(draft: &Draft) -> &str {
    str::from_utf8(&draft.bytes).unwrap()
}

fn written<'a>(drafts: impl IntoIterator<Item = &'a Draft>) -> Changes {
    drafts.into_iter().fold(Changes::new(), |all, draft| all.write(&draft.path, &draft.bytes))
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A ChatMapper export with a group, a pass-through, a priority and a translated field.
const EXPORT: &str = r#"{"Assets": {"Actors": [{"ID": 1, "Fields": {"Name": "Old Gull"}}],
"UserVariables": [{"Fields": {"Name": "Fish", "Initial Value": "0"}}],
"Conversations": [{"ID": 1, "Fields": {"Title": "Pier"}, "DialogNodes": [
{"ID": 0, "IsRoot": true, "Fields": {"Dialogue Text": "START"}, "OutgoingLinks": [{"DestinationDialogID": 1}]},
{"ID": 1, "Fields": {"Actor": "1", "Dialogue Text": "I have [var=Fish].|More?", "fr-FR": "J'en ai [var=Fish]."}, "OutgoingLinks": [{"DestinationDialogID": 2}, {"DestinationDialogID": 5}, {"DestinationDialogID": 6}]},
{"ID": 2, "IsGroup": true, "UserScript": "Variable[\"Fish\"] = Variable[\"Fish\"] + 1", "OutgoingLinks": [{"DestinationDialogID": 3}, {"DestinationDialogID": 4}]},
{"ID": 3, "Fields": {"Menu Text": "Feed"}, "OutgoingLinks": [{"DestinationDialogID": 1}]},
{"ID": 4, "ConditionsString": "Variable[\"Fish\"] ~= 1", "FalseConditionAction": "Passthrough", "Fields": {"Menu Text": "Tease"}, "OutgoingLinks": [{"DestinationDialogID": 7}]},
{"ID": 5, "ConditionsString": "Variable[\"Fish\"] >= 3", "ConditionPriority": "High", "Fields": {"Menu Text": "Stop", "Dialogue Text": "Full."}},
{"ID": 6, "Fields": {"Menu Text": "Leave"}},
{"ID": 7, "Fields": {"Menu Text": "Duck", "Dialogue Text": "Missed."}, "OutgoingLinks": [{"DestinationDialogID": 1}]}]}]}}"#;
