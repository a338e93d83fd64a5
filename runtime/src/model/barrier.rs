//! Why the player cannot go back any further.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What stands between the player and an earlier line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Barrier {
    /// The conversation began here, or was restored here.
    #[default]
    Start,
    /// No more is remembered.
    Limit,
    /// The script marks a line, an option or a prompt `#fixed`.
    Fixed,
    /// This command ran, and is not declared reversible.
    Command(String),
    /// This function was called, or this table of Lua's used, and is not declared reversible.
    Function(String),
    /// This variable was set through a setter of the game's, which is not declared reversible.
    Setter(String),
    /// Dialogue set this variable, and the game or another conversation has changed it since.
    Changed(String),
    /// Another conversation has played the same lines since.
    OtherConversation,
    /// This plugin was added or removed, or failed to give its state.
    Plugin(String),
    /// A reload moved a command, or took the earlier lines away.
    Edit,
    /// The game [forgot the history](crate::Director::forget_history), or merged a save.
    Game,
}

/// A clause for writers and programmers, in English.
impl fmt::Display for Barrier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start => f.write_str("the conversation began here"),
            Self::Limit => f.write_str("no more is remembered"),
            Self::Fixed => f.write_str("the script marks this `#fixed`"),
            Self::Command(name) => write!(f, "the command `{name}` is not declared reversible"),
            Self::Function(name) => write!(f, "`{name}` is not declared reversible"),
            Self::Setter(name) => write!(f, "the setter of `{name}` is not declared reversible"),
            Self::Changed(name) => write!(f, "`{name}` was changed outside the conversation"),
            Self::OtherConversation => f.write_str("another conversation played the same lines"),
            Self::Plugin(name) => write!(f, "the plugin `{name}` cannot go back"),
            Self::Edit => f.write_str("the script was edited"),
            Self::Game => f.write_str("the game has moved on"),
        }
    }
}
