//! Finds, with no window and without playing, what would look or sound wrong in a project.

mod damaged;
mod fit;
mod references;
mod speakers;

pub use damaged::damaged_assets;
pub use fit::fit;
pub use references::references;
