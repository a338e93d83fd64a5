//! Drives the real `cueline`, as one test binary.

mod check;
mod play;
mod saves;
mod shot;
mod support;
mod test;
mod tools;
mod watch;
