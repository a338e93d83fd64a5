//! The player's devices, read once a frame into plain data.

use macroquad::input::{self, KeyCode, MouseButton};
use macroquad::math::Vec2;

/// Which keys do what. Any key of a list will do, and an empty list turns its action off.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Keys {
    /// Completes a line, leaves it, or confirms a menu.
    pub advance: Vec<KeyCode>,
    /// Moves the selection up.
    pub up: Vec<KeyCode>,
    /// Moves the selection down.
    pub down: Vec<KeyCode>,
    /// Types faster while it is held.
    pub fast_forward: Vec<KeyCode>,
    /// Skips to the next menu.
    pub skip: Vec<KeyCode>,
}

impl Default for Keys {
    fn default() -> Self {
        use KeyCode::{Down, E, Enter, KpEnter, LeftShift, RightShift, S, Space, Tab, Up, W};
        Self {
            advance: vec![Space, Enter, KpEnter, E],
            up: vec![Up, W],
            down: vec![Down, S],
            fast_forward: vec![LeftShift, RightShift],
            skip: vec![Tab],
        }
    }
}

/// What the player did in one frame. A game with its own input system fills this in itself.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Presses {
    /// The button that advances was pressed.
    pub advance: bool,
    /// Rows to move the selection by. Negative is up.
    pub moved: i32,
    /// The button that fast-forwards is down.
    pub fast_forward: bool,
    /// The button that skips was pressed.
    pub skip: bool,
    /// Where the pointer is, in the window's logical pixels.
    pub pointer: Option<Vec2>,
    /// It was clicked there.
    pub click: bool,
    /// Text for a text field. `\u{8}` erases, and `\n` submits.
    pub typed: String,
}

impl Presses {
    pub(crate) const ERASE: char = '\u{8}';
    pub(crate) const SUBMIT: char = '\n';

    /// Reads the keyboard and the mouse. Text is taken from the game only while `is_typing`.
    pub(crate) fn read(keys: &Keys, is_typing: bool) -> Self {
        let pressed = |keys: &[KeyCode]| keys.iter().copied().any(input::is_key_pressed);
        let wheel = input::mouse_wheel().1;
        let mut presses = Self {
            advance: pressed(&keys.advance),
            moved: i32::from(pressed(&keys.down) || wheel < 0.0)
                - i32::from(pressed(&keys.up) || wheel > 0.0),
            fast_forward: keys.fast_forward.iter().copied().any(input::is_key_down),
            skip: pressed(&keys.skip),
            pointer: Some(input::mouse_position().into()),
            click: input::is_mouse_button_pressed(MouseButton::Left),
            typed: String::new(),
        };
        if is_typing {
            presses
                .typed
                .extend(std::iter::from_fn(input::get_char_pressed).filter(|c| !c.is_control()));
            presses.typed.extend(pressed(&[KeyCode::Backspace]).then_some(Self::ERASE));
            presses
                .typed
                .extend(pressed(&[KeyCode::Enter, KeyCode::KpEnter]).then_some(Self::SUBMIT));
        }
        presses
    }
}
