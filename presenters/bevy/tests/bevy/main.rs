//! The tests run apps with no window. Those that are ignored need what `.ci/full bevy` installs.

mod actors;
mod assets;
mod conversations;
mod input;
#[cfg(all(feature = "render", target_os = "linux"))]
mod pictures;
mod rig;
mod saves;
#[cfg(all(feature = "audio", target_os = "linux"))]
mod sound;
mod systems;
#[cfg(target_os = "linux")]
mod windows;
