//! Gamepads, through gilrs.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};

use gilrs::{Axis, EventType, Gilrs, GilrsBuilder};

use crate::{InputDevice, Keys, Presses};

/// A button of a gamepad, by its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The lowest of the four on the right: A on an Xbox pad.
    South,
    /// The rightmost of the four on the right: B on an Xbox pad.
    East,
    /// The highest of the four on the right: Y on an Xbox pad.
    North,
    /// The leftmost of the four on the right: X on an Xbox pad.
    West,
    /// The front button on the left shoulder.
    LeftBumper,
    /// The front button on the right shoulder.
    RightBumper,
    /// The button behind the left bumper.
    LeftTrigger,
    /// The button behind the right bumper.
    RightTrigger,
    /// The left stick, pressed in.
    LeftStick,
    /// The right stick, pressed in.
    RightStick,
    /// Select, Back or View.
    Select,
    /// Start, or Menu.
    Start,
    /// Up on the direction pad or the left stick.
    Up,
    /// Down on the direction pad or the left stick.
    Down,
    /// Left on the direction pad or the left stick.
    Left,
    /// Right on the direction pad or the left stick.
    Right,
}

impl Button {
    fn of(button: gilrs::Button) -> Option<Self> {
        use gilrs::Button as Theirs;
        Some(match button {
            Theirs::South => Self::South,
            Theirs::East => Self::East,
            Theirs::North => Self::North,
            Theirs::West => Self::West,
            Theirs::LeftTrigger => Self::LeftBumper,
            Theirs::RightTrigger => Self::RightBumper,
            Theirs::LeftTrigger2 => Self::LeftTrigger,
            Theirs::RightTrigger2 => Self::RightTrigger,
            Theirs::LeftThumb => Self::LeftStick,
            Theirs::RightThumb => Self::RightStick,
            Theirs::Select => Self::Select,
            Theirs::Start => Self::Start,
            Theirs::DPadUp => Self::Up,
            Theirs::DPadDown => Self::Down,
            Theirs::DPadLeft => Self::Left,
            Theirs::DPadRight => Self::Right,
            _ => return None,
        })
    }
}

impl Default for Keys<Button> {
    fn default() -> Self {
        use Button::{Down, East, LeftBumper, North, RightBumper, South, Up, West};
        let (fast_forward, backlog) = (vec![East, RightBumper], vec![LeftBumper]);
        Self {
            advance: vec![South],
            up: vec![Up],
            down: vec![Down],
            fast_forward,
            skip: vec![West],
            auto: vec![North],
            backlog,
            back: vec![Button::LeftTrigger],
            forward: vec![Button::RightTrigger],
            inspector: Vec::new(),
            pointer: false,
        }
    }
}

/// The state of every pad, taken together.
#[derive(Debug, Default)]
struct State {
    pressed: Vec<Button>,
    down: Vec<Button>,
}

impl State {
    fn take(&mut self, event: EventType) {
        match event {
            EventType::ButtonPressed(button, _) if let Some(button) = Button::of(button) => {
                self.set(button, true);
            }
            EventType::ButtonReleased(button, _) if let Some(button) = Button::of(button) => {
                self.set(button, false);
            }
            EventType::AxisChanged(Axis::LeftStickY, up, _) => {
                self.tilt([Button::Up, Button::Down], up);
            }
            EventType::AxisChanged(Axis::LeftStickX, right, _) => {
                self.tilt([Button::Right, Button::Left], right);
            }
            EventType::Disconnected => self.down.clear(),
            _ => {}
        }
    }

    fn set(&mut self, button: Button, is_down: bool) {
        if is_down && !self.down.contains(&button) && !self.pressed.contains(&button) {
            self.pressed.push(button);
        }
        self.down.retain(|other| *other != button);
        self.down.extend(is_down.then_some(button));
    }

    /// The left stick is a second direction pad. It lets go nearer the middle than it takes hold, so it does not chatter.
    fn tilt(&mut self, [positive, negative]: [Button; 2], tilt: f32) {
        for (button, towards) in [(positive, tilt), (negative, -tilt)] {
            self.set(button, towards > if self.down.contains(&button) { 0.35 } else { 0.6 });
        }
    }

    fn read(&mut self, buttons: &Keys<Button>, presses: &mut Presses) {
        buttons.read(
            presses,
            |button| self.pressed.contains(&button),
            |button| self.down.contains(&button),
        );
        let pressed = |button| i32::from(self.pressed.contains(&button));
        presses.sideways += pressed(Button::Right) - pressed(Button::Left);
        if !self.pressed.is_empty() {
            presses.device = Some(InputDevice::Gamepad);
        }
        self.pressed.clear();
    }
}

thread_local! {
    /// gilrs never ends the threads that it starts, so all dialogues share one connection to the system.
    static SYSTEM: RefCell<System> = RefCell::new(System::open());
}

struct System {
    /// `None` where there is no way to reach any gamepad. Dropping it as the program ends could wait
    /// for a thread that is gone.
    gilrs: Option<ManuallyDrop<Gilrs>>,
    listeners: Vec<Weak<RefCell<State>>>,
}

impl System {
    fn open() -> Self {
        let gilrs = GilrsBuilder::new().with_force_feedback(false).build();
        let gilrs = gilrs.inspect_err(|error| log::warn!("gamepads are not available: {error}"));
        Self { gilrs: gilrs.ok().map(ManuallyDrop::new), listeners: Vec::new() }
    }

    /// Tells every dialogue what has happened.
    fn poll(&mut self) {
        while let Some(event) = self.gilrs.as_mut().and_then(|gilrs| gilrs.next_event()) {
            for state in self.listeners.iter().filter_map(Weak::upgrade) {
                state.borrow_mut().take(event.event);
            }
        }
    }
}

pub(crate) struct Gamepads {
    state: Rc<RefCell<State>>,
    pub(crate) buttons: Option<Keys<Button>>,
}

impl Gamepads {
    pub(crate) fn new() -> Self {
        let state = Rc::default();
        SYSTEM.with_borrow_mut(|system| {
            // What was pressed before this dialogue was made is not for it.
            system.poll();
            system.listeners.retain(|listener| listener.strong_count() > 0);
            system.listeners.push(Rc::downgrade(&state));
        });
        Self { state, buttons: Some(Keys::default()) }
    }

    pub(crate) fn add_to(&mut self, mut presses: Presses) -> Presses {
        SYSTEM.with_borrow_mut(System::poll);
        let mut state = self.state.borrow_mut();
        match &self.buttons {
            Some(buttons) => state.read(buttons, &mut presses),
            None => state.pressed.clear(),
        }
        presses
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(state: &mut State) -> Presses {
        let mut presses = Presses::default();
        state.read(&Keys::default(), &mut presses);
        presses
    }

    #[test]
    fn a_press_counts_once_and_a_hold_for_as_long_as_it_lasts() {
        let mut state = State::default();
        state.set(Button::South, true);
        state.set(Button::East, true);
        assert_eq!(
            [(); 2].map(|()| frame(&mut state)).map(|it| (it.advance, it.fast_forward)),
            [(true, true), (false, true)]
        );
    }

    #[test]
    fn the_triggers_go_back_and_forward() {
        let mut state = State::default();
        let presses = [Button::LeftTrigger, Button::RightTrigger].map(|trigger| {
            state.set(trigger, true);
            frame(&mut state)
        });
        assert_eq!(presses.map(|it| (it.back, it.forward)), [(true, false), (false, true)]);
    }

    #[test]
    fn a_stick_moves_one_row_for_each_push() {
        let mut state = State::default();
        let moves = [-0.3, -0.7, -0.55, -0.9, 0.0, -0.7, 0.8].map(|up| {
            state.tilt([Button::Up, Button::Down], up);
            frame(&mut state).moved
        });
        assert_eq!(moves, [0, 1, 0, 0, 0, 1, -1]);
    }

    #[test]
    fn the_stick_moves_sideways_and_says_that_a_gamepad_is_in_use() {
        let mut state = State::default();
        assert_eq!(frame(&mut state).device, None);
        state.tilt([Button::Right, Button::Left], -0.9);
        let presses = frame(&mut state);
        assert_eq!((presses.sideways, presses.device), (-1, Some(InputDevice::Gamepad)));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn more_dialogues_start_no_more_threads() {
        let threads = || {
            let tasks = std::fs::read_dir("/proc/self/task").unwrap().flatten();
            let names = tasks.filter_map(|it| std::fs::read_to_string(it.path().join("comm")).ok());
            names.filter(|name| name.starts_with("gilrs")).count()
        };
        let all = [(); 100].map(|()| Gamepads::new());
        // Each test that makes a dialogue has a thread of gilrs's that watches for new pads.
        assert!(threads() < 10, "{} for {}", threads(), all.len());
    }
}
