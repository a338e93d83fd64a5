//! Saves: the state and the place of each conversation, in terms that survive a patch.

mod place;
mod records;
#[cfg(feature = "talks")]
pub(crate) mod talks;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use place::Place;
pub(crate) use records::Record;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Source;
use crate::base::value::{Name, Value};
use crate::base::version::too_new;

/// What the `format` key of every save says.
const FORMAT: &str = "cueline-save";
/// The format version that this release writes.
const VERSION: u64 = 1;

/// Everything that dialogue remembers, as one versioned value.
///
/// It serializes as a single string, so it fits inside a game's own save in any serde format, and
/// its version is checked when that is read.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Save(pub(crate) Contents);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub(crate) variables: BTreeMap<Name, Value>,
    pub(crate) counts: Vec<Record>,
    pub(crate) tables: BTreeMap<Name, Value>,
    /// The state of the random generator. An imported save has none.
    pub(crate) random: Option<u64>,
    pub(crate) plugins: BTreeMap<String, serde_json::Value>,
    pub(crate) conversations: Vec<Place>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
}

impl Save {
    /// The same save without the place of any conversation, as between conversations.
    #[must_use]
    pub fn without_conversations(mut self) -> Self {
        self.0.conversations.clear();
        self
    }

    /// The text of a save file. The same state always gives the same text.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            format: &'a str,
            version: u64,
            #[serde(flatten)]
            contents: &'a Contents,
        }
        serde_json::to_string(&File { format: FORMAT, version: VERSION, contents: &self.0 })
            .expect("every map in a save has text keys")
    }

    /// Reads a save file. `name` is what a diagnostic calls it.
    ///
    /// # Errors
    /// It is damaged, is no save, or is of a newer format than this release knows.
    pub fn from_json(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let refuse = |message: String| Diagnostic::error(Code::Save, name, message);
        let damaged = |error: serde_json::Error| {
            let (line, column) = (error.line().max(1) as u32, error.column().max(1) as u32);
            let refusal = refuse(format!("the save is damaged: {error}"));
            Diagnostic { line, column, end_line: line, end_column: column, ..refusal }
        };
        let source = Source::decode(name, bytes)
            .map_err(|error| refuse(format!("the save is damaged: {}", error.message)))?;
        match serde_json::from_str(source.text()).map_err(damaged)? {
            Header { format, .. } if format != FORMAT => {
                Err(refuse("this is not a Cueline save".into()))
            }
            Header { version: VERSION, .. } => {
                serde_json::from_str(source.text()).map(Self).map_err(damaged)
            }
            Header { version: 0, .. } => {
                Err(refuse("the save is damaged: there is no format version 0".into()))
            }
            Header { version, .. } => {
                let refusal = too_new(Code::Save, "save", version, VERSION);
                Err(Diagnostic { file: source.path().to_owned(), ..refusal })
            }
        }
    }
}

impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_json())
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json("", String::deserialize(deserializer)?.as_bytes())
            .map_err(|error| serde::de::Error::custom(error.message))
    }
}
