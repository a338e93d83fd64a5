//! Which keys and buttons do what.

use bevy::prelude::*;
use cueline_view::Presses;

/// The controls of dialogue. Remove this resource to leave every device to the game.
///
/// ```
/// use bevy::prelude::*;
/// use cueline_bevy::prelude::*;
///
/// fn rebind(mut keys: ResMut<DialogueKeys>) {
///     keys.keyboard.advance = vec![KeyCode::KeyZ];
///     keys.pointer = false;
/// }
/// ```
#[derive(Resource, Reflect, Debug, Clone, PartialEq, Eq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct DialogueKeys {
    /// The keys.
    pub keyboard: Keys<KeyCode>,
    /// The buttons of every gamepad. The left stick counts as the direction pad.
    pub gamepad: Keys<GamepadButton>,
    /// Whether clicks, taps and the wheel count too.
    pub pointer: bool,
}

/// The keys or buttons of one device. Any one of a list will do, and an empty list turns its action off.
#[derive(Reflect, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Keys<K> {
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
}

impl Default for DialogueKeys {
    fn default() -> Self {
        use {GamepadButton as Pad, KeyCode as Key};
        let keyboard = Keys {
            advance: vec![Key::Space, Key::Enter, Key::NumpadEnter, Key::KeyE],
            up: vec![Key::ArrowUp, Key::KeyW],
            down: vec![Key::ArrowDown, Key::KeyS],
            fast_forward: vec![Key::ShiftLeft, Key::ShiftRight],
            skip: vec![Key::Tab],
            auto: vec![Key::KeyF],
            backlog: vec![Key::KeyH],
            back: vec![Key::PageUp],
            forward: vec![Key::PageDown],
            inspector: vec![Key::F1],
        };
        // Bevy calls a bumper a trigger, and a trigger the second trigger.
        let gamepad = Keys {
            advance: vec![Pad::South],
            up: vec![Pad::DPadUp],
            down: vec![Pad::DPadDown],
            fast_forward: vec![Pad::East, Pad::RightTrigger],
            skip: vec![Pad::West],
            auto: vec![Pad::North],
            backlog: vec![Pad::LeftTrigger],
            back: vec![Pad::LeftTrigger2],
            forward: vec![Pad::RightTrigger2],
            inspector: Vec::new(),
        };
        Self { keyboard, gamepad, pointer: true }
    }
}

impl<K: Copy> Keys<K> {
    /// Adds to `presses` what one device did.
    pub(super) fn read(
        &self,
        presses: &mut Presses,
        is_pressed: impl Fn(K) -> bool,
        is_down: impl Fn(K) -> bool,
    ) {
        let pressed = |keys: &[K]| keys.iter().copied().any(&is_pressed);
        let down = |keys: &[K]| keys.iter().copied().any(&is_down);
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
