//! Finds, with no window and without playing, what would look or sound wrong in a project.

mod accessibility;
mod damaged;
mod fit;
mod fonts;
mod references;
mod speakers;

pub use accessibility::accessibility;
pub use damaged::damaged_assets;
pub use fit::{fit, fit_until};
pub use fonts::fonts;
pub use references::references;

/// The effects that need no theme.
#[doc(hidden)]
pub const EFFECTS: &[&str] = &crate::effects::NAMES;
/// What a line's `view` can be.
#[doc(hidden)]
pub const VIEWS: &[&str] = &["box", "bubble", "log", "chat"];
