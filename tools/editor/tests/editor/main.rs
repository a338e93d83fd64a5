//! The editor as its user meets it: by what is written on the screen, the mouse and the keys.

mod editing;
mod files;
mod map;
mod rig;
#[cfg(target_os = "linux")]
mod window;
