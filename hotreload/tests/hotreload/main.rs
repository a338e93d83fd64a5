//! The tests of the watcher and the library loader, as one binary.

mod library;
mod watcher;
