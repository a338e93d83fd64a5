//! Plays and draws [Cueline](cueline) conversations in Bevy.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use cueline_bevy::prelude::*;
//!
//! App::new()
//!     // The project is the folder `assets/dialogue`.
//!     .add_plugins((DefaultPlugins, CuelinePlugin::new("dialogue")))
//!     .add_systems(Startup, |mut commands: Commands| {
//!         commands.spawn(Camera2d);
//!         commands.spawn(Conversation::new("harbour"));
//!     })
//!     .add_observer(|started: On<LineStarted>| info!("{}", started.line))
//!     .run();
//! ```
//!
//! This crate is the Bevy back end of [`cueline_view`], which does all the layout.
//!
//! | To | Use |
//! |---|---|
//! | Load a project | [`CuelinePlugin`], [`DialogueProject`], [`ActiveProject`] |
//! | Play, and hear what happens | [`Conversation`], [`events`] |
//! | Let scripts call systems and use resources | [`DialogueAppExt`], [`Caller`], [`CurrentCommand`] |
//! | Read and set the scripts' variables | [`Variables`] |
//! | Put bubbles over entities | [`Actor`], [`DialogueCamera`] |
//! | Change the controls | [`DialogueKeys`], [`PlayerInput`] |
//! | Save, restore and bark | [`DialogueCommandsExt`] |
//! | Reach locales, themes, labels and the rest | [`Dialogue`] |
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `render` (default) | Drawing, over a 2D or 3D camera's picture |
//! | `ui` (default) | That drawing comes before Bevy UI's |
//! | `audio` (default) | Typing blips, `[sfx=…/]` markers, voice clips and music |
//! | `watch` (default) | Live reload of a folder, in debug builds for native targets |
//! | `tools-in-release` | Live reload and the inspector in release builds too, as for writers |
//! | `inspector` | A panel over the game that shows and changes the state of its dialogue |

mod actors;
#[cfg(feature = "audio")]
mod audio;
mod bindings;
mod camera;
mod commands;
mod conversation;
mod dialogue;
pub mod events;
mod input;
mod plugin;
mod project;
#[cfg(feature = "render")]
mod render;
mod update;
mod variables;

pub use actors::{Actor, Speaking};
#[cfg(feature = "audio")]
pub use audio::DialogueSound;
pub use bindings::{Caller, CurrentCommand, DialogueAppExt};
pub use camera::{ActorCamera, DialogueCamera};
pub use commands::{DialogueCommandsExt, DialogueSave};
pub use conversation::{Barking, Conversation};
pub use cueline;
pub use cueline_view;
pub use dialogue::Dialogue;
pub use input::{DialogueKeys, Keys, PlayerInput, dialogue_has_input};
pub use plugin::{CuelinePlugin, DialogueSystems};
pub use project::{ActiveProject, DialogueProject};
pub use variables::Variables;

/// What most games use.
pub mod prelude {
    pub use cueline::{Input, Life, Stage};
    pub use cueline_view::Bark;

    pub use crate::events::*;
    pub use crate::{
        ActiveProject, Actor, ActorCamera, Barking, Caller, Conversation, CuelinePlugin,
        CurrentCommand, Dialogue, DialogueAppExt, DialogueCamera, DialogueCommandsExt,
        DialogueKeys, DialogueProject, DialogueSave, DialogueSystems, PlayerInput, Speaking,
        Variables, dialogue_has_input,
    };
}

/// Only this crate implements the extension traits, so that they can gain methods.
mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy::prelude::App {}
    impl Sealed for bevy::prelude::Commands<'_, '_> {}
}

/// The manual's samples compile.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
