//! The player that `cueline export` puts around a story. It is a part of the command line, and its
//! API changes with any release.
//!
//! An export is this player with a [`Bundle`] after it. A [`Player`] takes [`Input`] and paints a
//! canvas, and needs no window. All that it keeps goes through a [`Platform`].

mod bundle;
mod notes;
mod platform;
mod player;
mod replay;
mod route;
mod screens;
mod settings;
mod stored;
mod ui;
mod window;
mod words;

pub use bundle::{Bundle, BundleError};
#[cfg(target_arch = "wasm32")]
pub use platform::browser::play_in_page;
#[cfg(not(target_arch = "wasm32"))]
pub use platform::desktop::{Desktop, play_in_window};
pub use platform::{Platform, Prompted};
pub use player::{Input, Player};
pub use words::labels;

/// The folder that this crate was compiled from. The web player is built from the same one.
pub const SOURCE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// The script that gives the web player its story, its storage and its downloads, and starts it.
pub const PAGE_SCRIPT: &str = include_str!("platform/browser.js");
