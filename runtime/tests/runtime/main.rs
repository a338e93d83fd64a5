//! The runtime's tests, as one binary. Run them with `cargo test -p cueline --all-features`.

mod cases;
#[cfg(feature = "chatmapper")]
mod chatmapper;
mod plans;
#[cfg(any(feature = "yarn", feature = "talks", feature = "lua"))]
mod resuming;
#[cfg(feature = "rhai")]
mod rhai_plugins;
mod support;
#[cfg(feature = "talks")]
mod talks;
#[cfg(feature = "yarn")]
mod yarn;
