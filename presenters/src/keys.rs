//! Reads macroquad's keyboard, mouse and touches into presses.

use cueline_view::{InputDevice, Presses};
use macroquad::input::{self, KeyCode, MouseButton, TouchPhase};

/// Which keys or buttons do what. Any one of a list will do, and an empty list turns its action off.
///
/// It has serde's traits for a settings file, which holds each key by its name, such as `"Space"`.
///
/// ```
/// use macroquad::input::KeyCode;
///
/// # fn set_up(dialogue: &mut cueline_presenters::Dialogue) {
/// let mut keys = cueline_presenters::Keys::default();
/// keys.advance.push(KeyCode::Z);
/// *dialogue.keys_mut() = Some(keys);
/// # }
/// ```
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
    /// Goes back a line or a choice, if the game [allows](cueline::Director::allows_going_back) that.
    pub back: Vec<K>,
    /// Goes forward again.
    pub forward: Vec<K>,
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
            back: vec![KeyCode::PageUp],
            forward: vec![KeyCode::PageDown],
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
        presses.back |= pressed(&self.back);
        presses.forward |= pressed(&self.forward);
        presses.inspector |= pressed(&self.inspector);
    }
}

impl Keys {
    /// Drops what has been typed so far, for a text field that is not a dialogue's and has just opened.
    #[doc(hidden)]
    pub fn begin_typing() {
        crate::typing::begin();
    }

    /// Reads the keyboard, the mouse and touches. While `is_typing`, keys are text and nothing else.
    pub fn read_devices(&self, is_typing: bool) -> Presses {
        let mut presses = Presses::default();
        presses.device = input::get_last_key_pressed().map(|_| InputDevice::Keyboard);
        if self.pointer {
            read_pointer(&mut presses);
        }
        if is_typing {
            presses.inspector = self.inspector.iter().copied().any(input::is_key_pressed);
            presses.typed = crate::typing::read();
            // A key that types or edits does only that.
            let is_pressed = |keys: &[KeyCode]| keys.iter().copied().any(input::is_key_pressed);
            presses.back = presses.typed.is_empty() && is_pressed(&self.back);
            presses.forward = presses.typed.is_empty() && is_pressed(&self.forward);
        } else {
            crate::typing::idle();
            self.read(&mut presses, input::is_key_pressed, input::is_key_down);
        }
        presses
    }
}

fn read_pointer(presses: &mut Presses) {
    let touches = input::touches();
    if !touches.is_empty() {
        presses.device = Some(InputDevice::Touch);
    }
    let tap = touches.iter().find(|touch| touch.phase == TouchPhase::Started);
    let is_down =
        |touch: &&input::Touch| !matches!(touch.phase, TouchPhase::Ended | TouchPhase::Cancelled);
    let finger = tap.or_else(|| touches.iter().filter(is_down).min_by_key(|touch| touch.id));
    let finger = finger.map(|touch| touch.position / macroquad::window::screen_dpi_scale());
    presses.scroll = WheelUnit::HERE.rows(input::mouse_wheel().1);
    presses.pointer = Some(finger.unwrap_or_else(|| input::mouse_position().into()));
    presses.click = tap.is_some() || input::is_mouse_button_pressed(MouseButton::Left);
    presses.pointer_down = finger.is_some() || input::is_mouse_button_down(MouseButton::Left);
}

/// The systems, by the unit in which miniquad gives their scrolling.
#[derive(Clone, Copy)]
enum WheelUnit {
    /// Windows has 120 to a notch, and less for a step of a trackpad.
    Windows,
    /// X11 has exactly 1 to a notch. Wayland has pixels, and 15 to a notch.
    Linux,
    /// macOS and browsers have pixels.
    Pixels,
}

impl WheelUnit {
    const HERE: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "linux") {
        Self::Linux
    } else {
        Self::Pixels
    };

    /// The rows that a frame's scrolling is worth. Down is positive, and a notch is never more than one.
    fn rows(self, up: f32) -> f32 {
        let row = match self {
            Self::Windows => 120.0,
            Self::Linux if up.abs() == 1.0 => 1.0,
            Self::Linux => 15.0,
            Self::Pixels => 40.0,
        };
        (-up / row).clamp(-1.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::WheelUnit::{Linux, Pixels, Windows};

    #[test]
    fn a_notch_is_a_row_and_a_trackpad_s_step_a_part_of_one() {
        let notches = [(Windows, 120.0), (Linux, 1.0), (Linux, 15.0), (Pixels, 100.0)];
        assert_eq!(notches.map(|(unit, up)| unit.rows(up)), [-1.0; 4]);
        let steps = [(Windows, -12.0), (Linux, -1.5), (Pixels, -4.0)];
        assert_eq!(steps.map(|(unit, up)| unit.rows(up)), [0.1; 3]);
    }
}
