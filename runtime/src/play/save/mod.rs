//! Saves: the state and the place of each conversation, in terms that survive a patch.

mod load;
mod memory;
mod notes;
mod place;
pub(crate) mod reload;
mod strays;
#[cfg(feature = "talks")]
pub(crate) mod talks;
mod variables;
mod version1;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use load::{Loaded, Places};
use memory::Memory;
pub(crate) use place::Place;
pub(crate) use strays::Strays;
use variables::Standing;
use version1::{AnchoredPlace, Record};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Source;
use crate::base::value::{Name, Value};
use crate::base::version::too_new;
use crate::model::expr::variable_name;
use crate::play::transcript::Transcripts;
use crate::story::identity::StepRef;

/// What the `format` key of every save says.
const FORMAT: &str = "cueline-save";
/// The format version that this release writes.
const VERSION: u64 = 2;

/// Everything that dialogue remembers, as one versioned value.
///
/// It serializes as a single string, so it fits inside a game's own save in any serde format, and
/// its version is checked when that is read.
///
/// ```
/// # use cueline::{Changes, Director, Project};
/// # let files = Changes::new().write("quay.dlg", ":: quay\ndeclare coins = 0\nFog.");
/// # let mut director: Director = Director::new(Project::new(files)?);
/// director.variables(&mut ()).set("coins", 4)?;
/// let text = director.save().to_json();
///
/// director.variables(&mut ()).set("coins", 0)?;
/// let notes = director.restore(&cueline::Save::from_json("slot 1", text.as_bytes())?);
/// assert!(notes.is_empty());
/// assert_eq!(director.variables(&mut ()).number("coins"), 4.0);
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Save(pub(crate) Contents);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub(crate) variables: BTreeMap<Name, Value>,
    /// The counts that are tied to no outline, which in format 1 is all of them.
    counts: Vec<Record>,
    pub(crate) tables: BTreeMap<Name, Value>,
    /// The state of the random generator. An imported save has none.
    pub(crate) random: Option<u64>,
    pub(crate) plugins: BTreeMap<String, serde_json::Value>,
    /// The conversations of format 1.
    conversations: Vec<AnchoredPlace>,
    /// What format 2 adds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    story: Option<Remembered>,
}

/// What a save knows of the story that it was made in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Remembered {
    memory: Memory,
    places: Vec<Place>,
    strays: Strays,
    variables: Standing,
    #[serde(default, skip_serializing_if = "Transcripts::is_empty")]
    transcripts: Transcripts<StepRef>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
}

impl Save {
    /// This save without the place of any conversation, as between conversations.
    #[must_use]
    pub fn without_conversations(mut self) -> Self {
        self.0.conversations.clear();
        self.0.story.iter_mut().for_each(|story| story.places.clear());
        self
    }

    /// The value of a variable as it was saved, whatever the story has since made of that variable.
    /// With the notes of [`restore`](crate::Director::restore), a game can run a migration of its own.
    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.0.variables.get(&variable_name(name))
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
        // One that was read in format 1, and has not been restored, is written as it was.
        let version = if self.0.story.is_some() { VERSION } else { 1 };
        serde_json::to_string(&File { format: FORMAT, version, contents: &self.0 })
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
            Header { version: version @ 1..=VERSION, .. } => {
                let contents: Contents = serde_json::from_str(source.text()).map_err(damaged)?;
                if contents.story.is_some() != (version == VERSION) {
                    return Err(refuse(format!(
                        "the save is damaged: it is not of format version {version}"
                    )));
                }
                Ok(Self(contents))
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
