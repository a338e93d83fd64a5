//! What the player did in one frame, as plain data.

use std::time::Duration;

use crate::math::Vec2;

/// What the player did in one frame. A back end, or a game with its own input system, fills it in.
///
/// ```
/// # fn frame(dialogue: &mut cueline_view::Dialogue, was_space_pressed: bool) {
/// use std::time::Duration;
///
/// use cueline_view::{Presses, Viewport};
///
/// let mut presses = Presses::default();
/// presses.advance = was_space_pressed;
/// dialogue.update(Duration::from_millis(16), &presses, Viewport::default(), &mut ());
/// # }
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Presses {
    /// The button that advances was pressed.
    pub advance: bool,
    /// Rows to move the selection by. Negative is up.
    pub moved: i32,
    /// Keys to move by across the on-screen keyboard. Negative is left.
    pub sideways: i32,
    /// Rows that the wheel turned by. They add to [`moved`](Self::moved) while the pointer is over the surface.
    pub wheel: i32,
    /// The distance that a trackpad or a wheel scrolled, in rows. Parts of a row add up over frames,
    /// and then count as [`wheel`](Self::wheel).
    pub scroll: f32,
    /// The button that fast-forwards is down.
    pub fast_forward: bool,
    /// The button that skips is down.
    pub skip: bool,
    /// The button for auto-advance was pressed.
    pub auto: bool,
    /// The button for the backlog was pressed.
    pub backlog: bool,
    /// The button that [goes back](cueline::Input::Back) was pressed. With
    /// [`fast_forward`](Self::fast_forward), it goes back as far as the last choice.
    pub back: bool,
    /// The button that goes forward again was pressed.
    pub forward: bool,
    /// The button for the inspector was pressed.
    pub inspector: bool,
    /// Where the pointer or the finger is, in the window's logical pixels.
    pub pointer: Option<Vec2>,
    /// There was a click or a tap at [`pointer`](Self::pointer).
    pub click: bool,
    /// The finger or the button of the last [`click`](Self::click) is still down, as it is in the
    /// frame of that click. Without this, nothing can be dragged to scroll it.
    pub pointer_down: bool,
    /// Text for a text field, with edits such as [`ERASE`](Self::ERASE) and [`SUBMIT`](Self::SUBMIT) in their places.
    pub typed: String,
    /// What the player used in this frame, if anything. After a touch screen or a gamepad, a
    /// question opens the on-screen keyboard.
    pub device: Option<InputDevice>,
}

impl Presses {
    /// In [`typed`](Self::typed), erases the character before the caret, as Backspace does.
    pub const ERASE: char = '\u{8}';
    /// In [`typed`](Self::typed), submits the text, as Enter does.
    pub const SUBMIT: char = '\n';
    /// In [`typed`](Self::typed), erases the word before the caret.
    pub const ERASE_WORD: char = '\u{17}';
    /// In [`typed`](Self::typed), erases the character after the caret.
    pub const DELETE: char = '\u{4}';
    /// In [`typed`](Self::typed), moves the caret by a character: back, or on in text that runs from the right.
    pub const LEFT: char = '\u{2}';
    /// In [`typed`](Self::typed), moves the caret by a character: on, or back in text that runs from the right.
    pub const RIGHT: char = '\u{6}';
    /// In [`typed`](Self::typed), moves the caret to the start.
    pub const HOME: char = '\u{1}';
    /// In [`typed`](Self::typed), moves the caret to the end.
    pub const END: char = '\u{5}';
    /// In [`typed`](Self::typed), selects the text, so that what comes next replaces it.
    pub const SELECT_ALL: char = '\u{18}';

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

/// What a player plays with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputDevice {
    /// Real keys.
    Keyboard,
    /// A touch screen.
    Touch,
    /// A gamepad.
    Gamepad,
}

/// Adds up [`Presses::scroll`] into whole rows.
#[derive(Debug, Default)]
pub(crate) struct Scrolling {
    /// The distance so far, less the rows that it has moved. `None` between gestures.
    owed: Option<f32>,
    still: Duration,
}

impl Scrolling {
    /// The pause that ends a gesture.
    const PAUSE: Duration = Duration::from_millis(200);

    pub(crate) fn elapse(&mut self, elapsed: Duration) {
        self.still = self.still.saturating_add(elapsed);
    }

    /// Moves the distance in `presses` to its wheel. A gesture's first row comes at once, since a
    /// system may give one notch of a wheel as a few pixels.
    pub(crate) fn count(&mut self, presses: &mut Presses) {
        let distance = std::mem::take(&mut presses.scroll);
        if distance == 0.0 || !distance.is_finite() {
            return;
        }
        let owed = self.owed.filter(|_| self.still < Self::PAUSE);
        let total = owed.unwrap_or(0.0) + distance;
        let is_first_row = owed.is_none() && total.abs() < 1.0;
        let rows = if is_first_row { total.signum() } else { total.trunc() };
        *self = Self { owed: Some(total - rows), still: Duration::ZERO };
        presses.wheel = presses.wheel.saturating_add(rows as i32);
    }
}
