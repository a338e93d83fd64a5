//! Live reload for Cueline: turns saved files into [`Changes`](cueline::Changes), shows what is typed
//! in a writer's editor ([`LiveLink`]), and swaps a plugin's code under the running game
//! (`LivePlugin`, with the feature `dylib`).
//!
//! ```no_run
//! use cueline::{Director, Folder, Project};
//! use cueline_hotreload::Watcher;
//!
//! let mut folder = Folder::open("dialogue-data")?;
//! let mut director: Director = Director::new(Project::new(folder.scan())?);
//! let watcher = Watcher::new(folder)?;
//! loop {
//!     if let Some(changes) = watcher.poll()
//!         && let Err(errors) = director.apply(changes)
//!     {
//!         eprintln!("{errors}");
//!     }
//!     // Update and draw.
//! }
//! # Ok::<(), cueline::Errors>(())
//! ```

mod burst;
mod git;
// For the language server, and no part of the stable API.
mod folder_watch;
#[doc(hidden)]
pub mod link;
#[cfg(feature = "dylib")]
mod live;
mod watcher;

pub use link::game::LiveLink;
#[cfg(feature = "dylib")]
pub use live::LivePlugin;
pub use watcher::Watcher;
