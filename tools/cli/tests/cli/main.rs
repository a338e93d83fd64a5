//! Drives the real `cueline`, as one test binary.

mod check;
mod diff;
mod export;
#[cfg(target_os = "linux")]
mod exported;
mod live;
mod lsp;
#[cfg(target_os = "linux")]
mod mishaps;
mod novel;
mod pack;
mod play;
mod released;
mod rename;
mod saves;
mod shot;
mod support;
mod test;
mod text;
mod tools;
mod tutorials;
mod watch;
