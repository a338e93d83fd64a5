//! What the player did in one frame, as plain data.

use crate::math::Vec2;

/// What the player did in one frame. A back end, or a game with its own input system, fills it in.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Presses {
    /// The button that advances was pressed.
    pub advance: bool,
    /// Rows to move the selection by. Negative is up.
    pub moved: i32,
    /// Rows that the wheel turned by. They add to [`moved`](Self::moved) while the pointer is over the surface.
    pub wheel: i32,
    /// The button that fast-forwards is down.
    pub fast_forward: bool,
    /// The button that skips is down.
    pub skip: bool,
    /// The button for auto-advance was pressed.
    pub auto: bool,
    /// The button for the backlog was pressed.
    pub backlog: bool,
    /// The button for the inspector was pressed.
    pub inspector: bool,
    /// Where the pointer or the finger is, in the window's logical pixels.
    pub pointer: Option<Vec2>,
    /// There was a click or a tap at [`pointer`](Self::pointer).
    pub click: bool,
    /// Text for a text field. `\u{8}` erases, and `\n` submits.
    pub typed: String,
}

impl Presses {
    /// In [`typed`](Self::typed), erases the last character, as Backspace does.
    pub const ERASE: char = '\u{8}';
    /// In [`typed`](Self::typed), submits the text, as Enter does.
    pub const SUBMIT: char = '\n';

    /// Whether anything was pressed that a game might otherwise act on.
    pub(crate) fn is_any(&self) -> bool {
        self.advance
            || self.click
            || self.skip
            || self.auto
            || self.backlog
            || self.moved != 0
            || self.wheel != 0
            || !self.typed.is_empty()
    }
}

/// Edits an answer, and returns whether it was submitted.
pub(crate) fn type_into(answer: &mut String, typed: &str) -> bool {
    /// In bytes.
    const LONGEST_ANSWER: usize = 256;
    for c in typed.chars() {
        match c {
            Presses::SUBMIT => return true,
            Presses::ERASE => answer
                .truncate(answer.len() - cueline::graphemes(answer).last().map_or(0, str::len)),
            _ if c.is_control() || answer.len() >= LONGEST_ANSWER => {}
            _ => answer.push(c),
        }
    }
    false
}
