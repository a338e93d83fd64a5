//! The presenters' tests. None needs a window: they look at the quads that would be drawn.

mod check;
mod effects;
mod input;
mod layout;
mod pictures;
mod stage;
mod theme;
