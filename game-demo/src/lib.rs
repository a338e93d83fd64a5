//! The part of Lantern Pier that needs no window. `main.rs` has the loop.

mod game;
mod scene;
mod slot;

pub use game::Game;
pub use scene::{Beam, Glide, Glow, Place, Player, SIZE, Scene, Thing};
pub use slot::Slot;
