//! Shows [Cueline](cueline) conversations in any engine: text, glyph effects, themes, boxes, bubbles
//! and menus. It takes [`Presses`] and gives a [`Frame`] of meshes and textures, and needs no window.
//!
//! A macroquad game uses the crate `cueline-presenters`, which is a back end of this one.
//!
//! ```
//! use std::time::Duration;
//!
//! use cueline::{Changes, Project};
//! use cueline_view::{Dialogue, Presses, UploadedTextures, Viewport};
//!
//! # fn main() -> Result<(), cueline::Errors> {
//! let project = Project::new(Changes::new().write("hello.dlg", ":: start\n[wave]Hello![/wave]"))?;
//! let (mut dialogue, mut uploaded) = (Dialogue::new(project)?, UploadedTextures::default());
//! dialogue.play("hello", &mut ())?;
//!
//! // Each frame:
//! dialogue.update(Duration::from_millis(16), &Presses::default(), Viewport::default(), &mut ());
//! let frame = dialogue.paint().frame();
//! for change in frame.texture_changes(&mut uploaded) {
//!     // Make, update or free one of the engine's textures.
//! }
//! for batch in frame.batches() {
//!     // Draw `batch.vertices()` and `batch.indices()` with `batch.texture()`.
//! }
//! # Ok(())
//! # }
//! ```
//!
//! | A back end | Through |
//! |---|---|
//! | Loads and reloads files | [`Dialogue::load_with`] and [`Dialogue::watch`], or [`Dialogue::new`] and [`Dialogue::apply`] |
//! | Reads devices | [`Presses`] and [`Dialogue::is_typing`] |
//! | Says where speakers are | [`Actors`] |
//! | Gives dialogue a rectangle or a render target | [`Surface`] |
//! | Draws | [`Frame`], which includes the error overlay and the inspector |
//! | Plays sounds and voice | [`AudioOutput`] |
//! | Speaks for a player who cannot see | [`Speech`], or [`Presenter::announcements`] |
//!
//! Under [`Dialogue`], a [`Presenter`] lays conversations out on a [`Canvas`], as a [`Theme`] says.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `watch` | Live reload, in debug builds for native targets |
//! | `tools-in-release` | Live reload and the inspector in release builds too, as for writers |
//! | `inspector` | A panel over the game that shows and changes the state of its dialogue |
//! | `dictionaries` | Rows of Thai, Lao, Khmer and Burmese break between words |
//! | `one-web-font` | In a browser, only the regular face of the built-in font is compiled in |
//! | `speech` | `SystemVoice`, which speaks announcements on Linux, Windows and macOS |
//! | `check` | The checks of `cueline check` that need a theme |

mod actors;
mod assets;
mod backlog;
mod barks;
mod canvas;
#[cfg(feature = "check")]
pub mod check;
mod dialogue;
mod drag;
mod effects;
mod frame;
mod input;
#[cfg(feature = "inspector")]
mod inspector;
mod keyboard;
mod labels;
pub mod math;
mod origin;
mod overlay;
mod panel;
mod presenter;
mod scenery;
mod sound;
mod surface;
mod text;
mod text_field;
mod theme;
mod voicing;
mod words;

pub use actors::{Actors, Figure, Who};
pub use backlog::BacklogPiece;
pub use barks::{Bark, BarkOutcome, BarkRules};
pub use canvas::{Canvas, Quad, Viewport};
pub use cueline;
pub use dialogue::Dialogue;
pub use frame::{
    Batch, BatchId, Filter, Frame, Screenshot, Texture, TextureChange, TextureId, UploadedTextures,
    Vertex,
};
pub use input::{InputDevice, Presses};
pub use labels::{Label, LabelId, Labels};
pub use panel::{Measure, Measuring, OptionAreas, Palette, Part, PartTheme, Piece, Shape};
pub use presenter::Presenter;
pub use sound::{
    AudioOutput, Channel, Loop, LoopingSound, Sound, SoundError, Sounds, Tone, Volumes,
};
pub use surface::Surface;
pub use text::{Align, Font, TextBlock, TextStyle};
pub use theme::{FontFile, Preferences, Theme};
#[cfg(all(feature = "speech", any(target_os = "linux", target_os = "macos", windows)))]
pub use voicing::SystemVoice;
pub use voicing::{Announcement, AnnouncementKind, Speech, Urgency};
pub use words::Words;
// For the player of `cueline export`, and no part of the stable API.
#[doc(hidden)]
pub use {
    text_field::TextField,
    theme::{PlayerLabel, PlayerLook},
};
