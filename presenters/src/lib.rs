//! Draws [Cueline](cueline) conversations in macroquad, with glyphs that move and a look that
//! comes from a TOML theme. It needs no asset files.
//!
//! ```no_run
//! use cueline_presenters::Dialogue;
//! use macroquad::prelude::*;
//!
//! # async fn game() -> Result<(), cueline::Errors> {
//! let mut dialogue = Dialogue::load("dialogue-data").await?;
//! dialogue.watch()?;
//! dialogue.play("harbour", &mut ())?;
//! loop {
//!     dialogue.update(get_frame_time(), &mut ());
//!     dialogue.draw();
//!     next_frame().await;
//! }
//! # }
//! ```
//!
//! [`Dialogue`] is all that most games need. Under it, a [`Presenter`] lays conversations out on a
//! [`Canvas`], and neither needs a window until [`Canvas::draw`].
//!
//! This crate is the macroquad back end of [`cueline_view`], which does all that needs no engine.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `watch` (default) | Live reload, in debug builds for native targets |
//! | `tools-in-release` | Live reload and the inspector in release builds too, as for writers |
//! | `audio` | Typing blips, `[sfx=…/]` markers and voice clips |
//! | `audio-on-request` | The same, only in a dialogue whose `enable_audio` is called |
//! | `gamepad` | Gamepads |
//! | `speech` | The system's voice for self-voicing, on Linux, Windows and macOS |
//! | `inspector` | A panel over the game that shows and changes the state of its dialogue |
//! | `dictionaries` | Rows of Thai, Lao, Khmer and Burmese break between words |
//! | `one-web-font` | In a browser, only the regular face of the built-in font is compiled in |
//! | `check` | The checks of `cueline check` that need a theme |

mod actors;
#[cfg(feature = "audio-on-request")]
mod audio;
mod canvas;
mod dialogue;
mod draw;
mod files;
#[cfg(feature = "gamepad")]
mod gamepad;
mod geometry;
mod key_names;
mod keys;
mod presenter;
mod surface;
mod typing;

pub use actors::Actors;
pub use canvas::Canvas;
pub use cueline;
pub use cueline_view;
#[cfg(feature = "check")]
pub use cueline_view::check;
pub use cueline_view::{
    Align, BacklogPiece, Bark, BarkOutcome, BarkRules, Figure, Font, Label, LabelId, Labels,
    Measure, Measuring, Palette, Part, PartTheme, Preferences, Presses, Screenshot, Shape,
    TextBlock, TextStyle, Theme, Who, Words,
};
pub use cueline_view::{
    Announcement, AnnouncementKind, Channel, FontFile, InputDevice, Speech, Urgency, Volumes,
};
pub use dialogue::Dialogue;
pub use draw::DrawPath;
#[cfg(feature = "gamepad")]
pub use gamepad::Button;
pub use geometry::{Quad, Viewport};
pub use keys::Keys;
pub use macroquad;
pub use presenter::{Piece, Presenter};
pub use surface::Surface;

/// The script that a web page runs after miniquad's `gl.js`, and before it loads the game. It plays
/// the sounds of the feature `audio`, and supplies the imports that Rhai's dependencies link.
pub const PAGE_SCRIPT: &str = include_str!("../web/cueline.js");
