//! The player's devices, read once a frame into plain data.

use macroquad::input::{self, KeyCode, MouseButton, TouchPhase};
use macroquad::math::Vec2;

/// Which keys or buttons do what. Any one of a list will do, and an empty list turns its action off.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Keys<K = KeyCode> {
    /// Completes a line, leaves it, or confirms a menu.
    pub advance: Vec<K>,
    /// Moves the selection up.
    pub up: Vec<K>,
    /// Moves the selection down.
    pub down: Vec<K>,
    /// Types faster while it is held.
    pub fast_forward: Vec<K>,
    /// Skips to the next menu, once it has been held for a moment.
    pub skip: Vec<K>,
    /// Turns auto-advance on and off.
    pub auto: Vec<K>,
    /// Opens and closes the backlog, if the director has a [`Backlog`](cueline::Backlog).
    pub backlog: Vec<K>,
    /// Opens and closes the inspector, in a game that has one.
    pub inspector: Vec<K>,
    /// Whether clicks, taps and the wheel count too. It means nothing for a gamepad.
    pub pointer: bool,
}

impl Default for Keys {
    fn default() -> Self {
        use KeyCode::{Down, E, Enter, F, H, KpEnter, LeftShift, RightShift, S, Space, Tab, Up, W};
        let (advance, fast_forward) = (vec![Space, Enter, KpEnter, E], vec![LeftShift, RightShift]);
        Self {
            advance,
            up: vec![Up, W],
            down: vec![Down, S],
            fast_forward,
            skip: vec![Tab],
            auto: vec![F],
            backlog: vec![H],
            inspector: vec![KeyCode::F1],
            pointer: true,
        }
    }
}

impl<K: Copy> Keys<K> {
    /// Adds to `presses` what one device did.
    pub(crate) fn read(
        &self,
        presses: &mut Presses,
        is_pressed: impl Fn(K) -> bool,
        is_down: impl Fn(K) -> bool,
    ) {
        let (pressed, down) = (
            |keys: &[K]| keys.iter().copied().any(&is_pressed),
            |keys: &[K]| keys.iter().copied().any(&is_down),
        );
        presses.advance |= pressed(&self.advance);
        presses.moved += i32::from(pressed(&self.down)) - i32::from(pressed(&self.up));
        presses.fast_forward |= down(&self.fast_forward);
        presses.skip |= down(&self.skip);
        presses.auto |= pressed(&self.auto);
        presses.backlog |= pressed(&self.backlog);
        presses.inspector |= pressed(&self.inspector);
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
    /// It was clicked or tapped there.
    pub click: bool,
    /// Text for a text field. `\u{8}` erases, and `\n` submits.
    pub typed: String,
}

impl Presses {
    pub(crate) const ERASE: char = '\u{8}';
    pub(crate) const SUBMIT: char = '\n';

    fn of_pointer() -> Self {
        let tap = input::touches().into_iter().find(|touch| touch.phase == TouchPhase::Started);
        Self {
            moved: -(input::mouse_wheel().1.clamp(-1.0, 1.0).round() as i32),
            pointer: Some(tap.as_ref().map_or(input::mouse_position().into(), |tap| {
                tap.position / macroquad::window::screen_dpi_scale()
            })),
            click: tap.is_some() || input::is_mouse_button_pressed(MouseButton::Left),
            ..Self::default()
        }
    }

    /// Reads the keyboard, the mouse and touches. While `is_typing`, keys are text and nothing else.
    pub(crate) fn read(keys: &Keys, is_typing: bool) -> Self {
        let mut presses = if keys.pointer { Self::of_pointer() } else { Self::default() };
        if is_typing {
            presses.inspector = keys.inspector.iter().copied().any(input::is_key_pressed);
            presses
                .typed
                .extend(std::iter::from_fn(input::get_char_pressed).filter(|c| !c.is_control()));
            presses.typed.extend(input::is_key_pressed(KeyCode::Backspace).then_some(Self::ERASE));
            presses.typed.extend(
                [KeyCode::Enter, KeyCode::KpEnter]
                    .into_iter()
                    .any(input::is_key_pressed)
                    .then_some(Self::SUBMIT),
            );
        } else {
            keys.read(&mut presses, input::is_key_pressed, input::is_key_down);
        }
        presses
    }

    /// Whether anything was pressed that a game might otherwise act on.
    pub(crate) fn is_any(&self) -> bool {
        self.advance
            || self.click
            || self.skip
            || self.auto
            || self.backlog
            || self.moved != 0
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
