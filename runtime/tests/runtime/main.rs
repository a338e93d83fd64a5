//! The runtime's tests, as one binary. Run them with `cargo test -p cueline --all-features`.

mod access;
mod builder;
mod cases;
#[cfg(feature = "chatmapper")]
mod chatmapper;
mod cldr;
mod cursor;
mod cutscenes;
mod edits;
mod failures;
mod fixes;
mod flow;
mod folders;
#[cfg(all(feature = "yarn", feature = "talks", feature = "any-lua"))]
mod format_pages;
mod game;
#[cfg(feature = "tools")]
mod gettext;
mod going_back;
mod labels;
mod language;
mod large_files;
mod layers;
mod limits;
mod locales;
mod markup;
mod pasted;
#[cfg(all(feature = "tools", feature = "talks"))]
mod patches;
mod plans;
mod plugins;
mod properties;
#[cfg(any(feature = "yarn", feature = "talks", feature = "any-lua"))]
mod resuming;
mod reveal;
#[cfg(feature = "rhai")]
mod rhai_plugins;
mod rig;
mod ruby;
mod saves;
mod sequencer;
mod stages;
mod staging;
mod support;
#[cfg(feature = "talks")]
mod talks;
#[cfg(feature = "tools")]
mod tools;
#[cfg(feature = "tools")]
mod values;
#[cfg(feature = "yarn")]
mod yarn;
