//! Staging in a project: the manifest's `[staging]`, and the files that its names mean.

mod art;
mod read;

pub use art::Art;
