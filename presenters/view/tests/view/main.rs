//! The view, as one test binary. None of it needs a display.

mod bubbles;
mod check;
mod damage;
mod effects;
mod frame;
mod input;
mod inspector;
mod layout;
mod looks;
mod pictures;
mod portraits;
mod scripts;
mod sound;
mod stage;
mod theme;
