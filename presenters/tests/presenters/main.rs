//! The presenters' tests. None needs a window: they look at the quads that would be drawn.

mod effects;
mod input;
mod layout;
mod stage;
mod theme;
