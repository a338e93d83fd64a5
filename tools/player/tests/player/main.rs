//! Plays the player by its buttons, with no window.

mod notes;
mod pictures;
mod released;
mod saves;
mod screens;
mod tester;
