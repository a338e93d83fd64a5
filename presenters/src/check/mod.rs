//! Finds, with no window and without playing, what would look or sound wrong in a project.

mod fit;
mod references;

use cueline::tools::Shown;
use cueline::{Choice, Line};
pub use fit::fit;
pub use references::references;

/// The line or the prompt of what is shown, and its options.
fn parts(shown: &Shown) -> (&Line, &[Choice]) {
    match shown {
        Shown::Line(line) => (line, &[]),
        Shown::Menu(menu) => (&menu.prompt, &menu.choices),
        Shown::Question(question) => (&question.prompt, &[]),
    }
}
