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
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `watch` (default) | Live reload, in debug builds for native targets |
//! | `tools-in-release` | Live reload and the inspector in release builds too, as for writers |
//! | `audio` | Typing blips, `[sfx=…/]` markers and voice clips |
//! | `gamepad` | Gamepads |
//! | `inspector` | A panel over the game that shows and changes the state of its dialogue |
//! | `check` | The checks of `cueline check` that need a theme |

mod actors;
mod assets;
mod canvas;
#[cfg(feature = "check")]
pub mod check;
mod dialogue;
mod effects;
#[cfg(feature = "gamepad")]
mod gamepad;
mod history;
mod input;
#[cfg(feature = "inspector")]
mod inspector;
mod origin;
mod overlay;
mod panel;
mod presenter;
#[cfg(feature = "audio")]
mod sound;
mod text;
mod theme;

pub use actors::{Actors, Figure, Who};
pub use canvas::{Canvas, Quad, Screenshot, Viewport};
pub use cueline;
pub use dialogue::Dialogue;
#[cfg(feature = "gamepad")]
pub use gamepad::Button;
pub use input::{Keys, Presses};
pub use macroquad;
pub use panel::{Part, Piece, Shape};
pub use presenter::Presenter;
pub use text::{Align, Font, TextBlock, TextStyle};
pub use theme::{Preferences, Theme};
