//! Turns Bevy's key events into the text and the edits of a text field.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use cueline_view::Presses;

use super::PlayerInput;
use crate::dialogue::Dialogue;

#[derive(Default)]
pub(super) struct Typist {
    /// Whether a key has gone down since the field opened. One that was held from before types nothing.
    has_begun: bool,
    /// The keys that are down as of the event in hand. Bevy's resource has only the frame's end.
    down: Vec<KeyCode>,
}

pub(super) fn read(
    mut presses: ResMut<PlayerInput>,
    mut events: MessageReader<KeyboardInput>,
    mut input_method: MessageReader<Ime>,
    keyboard: Res<ButtonInput<KeyCode>>,
    dialogue: NonSend<Dialogue>,
    mut typist: Local<Typist>,
) {
    if dialogue.is_typing() {
        events.read().for_each(|event| typist.take(event, &mut presses.typed));
        for event in input_method.read() {
            if let Ime::Commit { value, .. } = event {
                presses.typed.extend(value.chars().filter(|c| !c.is_control()));
            }
        }
    } else {
        events.clear();
        input_method.clear();
        typist.has_begun = false;
    }
    typist.down.clear();
    typist.down.extend(keyboard.get_pressed());
}

impl Typist {
    fn take(&mut self, event: &KeyboardInput, typed: &mut String) {
        use KeyCode::{AltLeft, AltRight, ControlLeft, ControlRight, SuperLeft, SuperRight};
        if !event.state.is_pressed() {
            return self.down.retain(|key| *key != event.key_code);
        }
        self.down.push(event.key_code);
        self.has_begun |= !event.repeat;
        let is_down = |keys: [KeyCode; 2]| keys.iter().any(|key| self.down.contains(key));
        let (alt, command) = (is_down([AltLeft, AltRight]), is_down([SuperLeft, SuperRight]));
        // Windows gives AltGr as Ctrl with Alt.
        let is_shortcut = (is_down([ControlLeft, ControlRight]) && !alt) || command;
        let edit = match &event.logical_key {
            _ if !self.has_begun => return,
            Key::Enter if !event.repeat => Presses::SUBMIT,
            Key::Backspace if is_shortcut || alt => Presses::ERASE_WORD,
            Key::Backspace => Presses::ERASE,
            Key::Delete => Presses::DELETE,
            Key::ArrowLeft if command => Presses::HOME,
            Key::ArrowRight if command => Presses::END,
            Key::ArrowLeft => Presses::LEFT,
            Key::ArrowRight => Presses::RIGHT,
            Key::Home => Presses::HOME,
            Key::End => Presses::END,
            Key::Character(c) if is_shortcut && c.eq_ignore_ascii_case("a") => Presses::SELECT_ALL,
            _ if is_shortcut => return,
            _ => {
                let text = event.text.as_deref().unwrap_or_default();
                return typed.extend(text.chars().filter(|c| !c.is_control()));
            }
        };
        typed.push(edit);
    }
}
