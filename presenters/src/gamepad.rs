//! Gamepads, through gilrs.

pub use gilrs::Button;
use gilrs::{Axis, EventType, Gilrs};

use crate::input::{Keys, Presses};

impl Default for Keys<Button> {
    fn default() -> Self {
        use Button::{DPadDown, DPadUp, East, LeftTrigger, North, RightTrigger, South, West};
        let (fast_forward, backlog) = (vec![East, RightTrigger], vec![LeftTrigger]);
        Self {
            advance: vec![South],
            up: vec![DPadUp],
            down: vec![DPadDown],
            fast_forward,
            skip: vec![West],
            auto: vec![North],
            backlog,
            inspector: Vec::new(),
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
        for (button, towards) in [(Button::DPadUp, up), (Button::DPadDown, -up)] {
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
                EventType::ButtonPressed(button, _) => self.state.set(button, true),
                EventType::ButtonReleased(button, _) => self.state.set(button, false),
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
