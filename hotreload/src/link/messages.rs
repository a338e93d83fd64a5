//! What a game and an editor say to each other. Each message is one line of JSON.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cueline::inspect::Directions;
use serde::{Deserialize, Serialize};

/// The version of these messages. It changes when an older game or editor would misread them.
pub const PROTOCOL: u32 = 1;

/// A line of a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The file, relative to the game's project, with `/` between folders.
    pub file: String,
    /// The line in the editor's text, from 1.
    pub line: u32,
}

/// What an editor says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToGame {
    /// A file has unsaved text.
    Typed {
        /// The file, relative to the game's project.
        file: String,
        /// All of its text.
        text: String,
    },
    /// A file was saved or closed, so what is on disk counts again.
    Released {
        /// The file, relative to the game's project.
        file: String,
    },
    /// The writer wants to see a line.
    Play {
        /// Where it is written.
        place: Place,
        /// The way there from a new game. With `None`, play starts there with the state as it is.
        route: Option<Directions>,
    },
}

/// What a game says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToEditor {
    /// The first message. Its shape is the same in every version of the protocol.
    Hello {
        /// The game's [`PROTOCOL`].
        protocol: u32,
        /// The name of its program.
        name: String,
        /// The canonical folder that its project's paths are relative to.
        root: PathBuf,
        /// Its project: that folder, or one script in it.
        project: PathBuf,
    },
    /// What it shows has changed.
    State(GameState),
    /// The writer wants to edit this line.
    Open(Place),
    /// It could not [play](ToGame::Play), for this reason.
    Refused(String),
}

/// What a game shows, and the state behind it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GameState {
    /// The line or menu of the conversation that the player is in.
    pub place: Option<Place>,
    /// Each variable's value, as an expression would write it.
    pub variables: BTreeMap<String, String>,
    /// The options of the open menu that cannot be chosen.
    pub options: Vec<ClosedOption>,
    /// The files whose latest text is held back as half-typed.
    pub waiting: Vec<String>,
}

/// An option that is hidden or disabled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClosedOption {
    /// Where it is written.
    pub place: Place,
    /// The source of its label.
    pub label: String,
    /// Whether the menu leaves it out, and does not show it disabled.
    pub is_hidden: bool,
    /// Why, such as `coins is 1`.
    pub why: String,
}
