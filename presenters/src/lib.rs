//! Draws [Cueline](cueline) conversations in macroquad, with glyphs that move and a look that
//! comes from a TOML theme. It needs no asset files.
//!
//! ```no_run
//! use cueline_presenters::Dialogue;
//! use macroquad::prelude::*;
//!
//! # async fn game() -> Result<(), cueline::Errors> {
//! let mut dialogue = Dialogue::load("dialogue-data").await?;
//! # #[cfg(feature = "watch")]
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

mod canvas;
mod dialogue;
mod input;
mod overlay;
mod panel;
mod presenter;
mod text;
mod theme;

pub use canvas::{Canvas, Quad, Viewport};
pub use cueline;
pub use dialogue::Dialogue;
pub use input::{Keys, Presses};
pub use presenter::Presenter;
pub use text::{Align, Face, TextBlock, TextStyle};
pub use theme::Theme;
