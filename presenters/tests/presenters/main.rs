//! The macroquad back end, as one test binary. Only `window` needs a display.

mod types;
#[cfg(target_os = "linux")]
mod window;
