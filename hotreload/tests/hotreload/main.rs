//! The tests of the watcher and the library loader, as one binary.

mod building;
mod library;
mod link;
mod support;
mod swapping;
mod watcher;
