//! The demo's tests. Those that need a display are ignored; `.ci/run` runs them under Xvfb.

#[cfg(target_os = "linux")]
mod code;
#[cfg(target_os = "linux")]
mod rules;
#[cfg(target_os = "linux")]
mod soak;
#[cfg(target_os = "linux")]
mod speech;
mod story;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod x11;
