//! The tests of the watcher and the library loader, as one binary.

mod building;
mod library;
mod support;
mod swapping;
mod watcher;
