//! Gamepads, through gilrs.

use gilrs::{Axis, EventType, Gilrs};

use crate::{Keys, Presses};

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
    /// Left on the direction pad.
    Left,
    /// Right on the direction pad.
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
    fn set(&mut self, button: Button, is_down: bool) {
        if is_down && !self.down.contains(&button) {
            self.pressed.push(button);
        }
        self.down.retain(|other| *other != button);
        self.down.extend(is_down.then_some(button));
    }

    /// The left stick is a second direction pad. It lets go nearer the middle than it takes hold, so it does not chatter.
    fn tilt(&mut self, up: f32) {
        for (button, towards) in [(Button::Up, up), (Button::Down, -up)] {
            self.set(button, towards > if self.down.contains(&button) { 0.35 } else { 0.6 });
        }
    }

    fn read(&mut self, buttons: &Keys<Button>, presses: &mut Presses) {
        buttons.read(
            presses,
            |button| self.pressed.contains(&button),
            |button| self.down.contains(&button),
        );
        self.pressed.clear();
    }
}

pub(crate) struct Gamepads {
    /// `None` where the system has no way to reach any.
    system: Option<Gilrs>,
    state: State,
    pub(crate) buttons: Option<Keys<Button>>,
}

impl Gamepads {
    pub(crate) fn new() -> Self {
        let system = Gilrs::new()
            .inspect_err(|error| log::warn!("gamepads are not available: {error}"))
            .ok();
        Self { system, state: State::default(), buttons: Some(Keys::default()) }
    }

    pub(crate) fn add_to(&mut self, mut presses: Presses) -> Presses {
        while let Some(event) = self.system.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                EventType::ButtonPressed(button, _) if let Some(button) = Button::of(button) => {
                    self.state.set(button, true);
                }
                EventType::ButtonReleased(button, _) if let Some(button) = Button::of(button) => {
                    self.state.set(button, false);
                }
                EventType::AxisChanged(Axis::LeftStickY, up, _) => self.state.tilt(up),
                EventType::Disconnected => self.state.down.clear(),
                _ => {}
            }
        }
        match &self.buttons {
            Some(buttons) => self.state.read(buttons, &mut presses),
            None => self.state.pressed.clear(),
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
    fn a_stick_moves_one_row_for_each_push() {
        let mut state = State::default();
        let moves = [-0.3, -0.7, -0.55, -0.9, 0.0, -0.7, 0.8].map(|up| {
            state.tilt(up);
            frame(&mut state).moved
        });
        assert_eq!(moves, [0, 1, 0, 0, 0, 1, -1]);
    }
}
