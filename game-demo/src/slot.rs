//! A saved game: the game's own state beside its dialogue's.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use cueline::{Code, Diagnostic, Director, Save, Severity};
use serde::{Deserialize, Serialize};

use crate::Game;

/// Everything that is needed to go on, in the middle of a line too.
#[derive(Debug, Serialize, Deserialize)]
pub struct Slot {
    game: Game,
    dialogue: Save,
}

fn refusal(file: &Path, why: impl Display) -> Diagnostic {
    Diagnostic::new(Severity::Warning, Code::Save, &file.to_string_lossy(), why.to_string())
}

impl Slot {
    /// The game as it is now.
    pub fn of(game: &Game, director: &mut Director<Game>) -> Self {
        Self { game: game.clone(), dialogue: director.save() }
    }

    /// Goes back to it. Returns a note for each place in the scripts that is gone since.
    pub fn restore(&self, game: &mut Game, director: &mut Director<Game>) -> Vec<Diagnostic> {
        game.clone_from(&self.game);
        director.restore(&self.dialogue)
    }

    /// Replaces a file with it.
    ///
    /// # Errors
    /// It cannot be written. What the file held is still there.
    pub fn write(&self, file: &Path) -> Result<(), Diagnostic> {
        let (draft, json) = (file.with_added_extension("new"), serde_json::to_vec(self));
        let written = json.map_err(Into::into).and_then(|json| fs::write(&draft, json));
        written.and_then(|()| fs::rename(draft, file)).map_err(|error| refusal(file, error))
    }

    /// Reads one.
    ///
    /// # Errors
    /// The file is missing or damaged.
    pub fn read(file: &Path) -> Result<Self, Diagnostic> {
        let json = fs::read(file).map_err(|error| refusal(file, error))?;
        serde_json::from_slice(&json).map_err(|error| refusal(file, error))
    }
}
