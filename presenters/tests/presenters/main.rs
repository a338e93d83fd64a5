//! The presenters, as one test binary. Only `window` needs a display.

mod bubbles;
mod check;
mod damage;
mod effects;
mod input;
mod inspector;
mod layout;
mod looks;
mod pictures;
mod portraits;
mod scripts;
mod stage;
mod theme;
#[cfg(target_os = "linux")]
mod window;
