//! The live link between a running game and a writer's editor.
//!
//! The editor's language server listens on a Unix socket, in a directory that only its user can
//! enter. Beside the socket it lists the folders that it has open. A game looks there four times a
//! second, and connects to each editor that has its project. So either may start first, a game
//! listens on nothing, and there is no port for a web page or another user to reach.

mod buffers;
mod connection;
mod directory;
mod editor;
pub(crate) mod game;
mod messages;
mod report;

pub use connection::{Connection, ConnectionId, LinkEvent};
pub use directory::Directory;
pub use editor::Listener;
pub use messages::{ClosedOption, GameState, PROTOCOL, Place, ToEditor, ToGame};
