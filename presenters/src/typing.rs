//! Turns miniquad's key events into the text and the edits of a text field.
//!
//! macroquad's own functions lose the order of a frame's keys, their repeats and their modifiers.

use std::cell::RefCell;

use cueline_view::Presses;
use macroquad::input::{self, KeyCode, utils};
use macroquad::miniquad::{self, EventHandler, KeyMods};

/// Stands for the clipboard, which is read only when a field takes the text.
const PASTE: char = '\u{19}';
/// The most bytes that wait for a field.
const MOST: usize = 4096;

thread_local! {
    /// macroquad keeps every event for a subscriber and cannot drop one, so all dialogues share
    /// this one. It starts with the first question.
    static SUBSCRIBER: RefCell<Option<(usize, Typist)>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Typist {
    typed: String,
    /// Whether a key has gone down since the field opened. One that was held from before types nothing.
    has_begun: bool,
    /// Whether the last key event was a repeat. A browser does not say so of a character.
    is_repeating: bool,
    /// Whether Command is down. A browser does not give it as a modifier.
    has_command: bool,
}

/// Whether keys are commands, and not text. Windows gives AltGr as Ctrl with Alt.
fn is_shortcut(mods: KeyMods) -> bool {
    (mods.ctrl && !mods.alt) || mods.logo
}

impl EventHandler for Typist {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn char_event(&mut self, c: char, mods: KeyMods, repeat: bool) {
        // macOS gives the arrows and the function keys as characters of a private range.
        let is_text = !c.is_control() && !('\u{f700}'..='\u{f7ff}').contains(&c);
        self.has_begun |= !repeat && !self.is_repeating;
        if is_text && self.has_begun && !is_shortcut(mods) && !self.has_command {
            self.typed.push(c);
        }
    }

    fn key_down_event(&mut self, key: KeyCode, mods: KeyMods, repeat: bool) {
        self.is_repeating = repeat;
        self.has_begun |= !repeat;
        let is_shortcut = is_shortcut(mods) || self.has_command;
        let edit = match key {
            _ if !self.has_begun => return,
            KeyCode::Enter | KeyCode::KpEnter if !repeat => Presses::SUBMIT,
            KeyCode::Backspace if is_shortcut || mods.alt => Presses::ERASE_WORD,
            KeyCode::Backspace => Presses::ERASE,
            KeyCode::Delete => Presses::DELETE,
            KeyCode::Left if mods.logo => Presses::HOME,
            KeyCode::Right if mods.logo => Presses::END,
            KeyCode::Left => Presses::LEFT,
            KeyCode::Right => Presses::RIGHT,
            KeyCode::Home => Presses::HOME,
            KeyCode::End => Presses::END,
            KeyCode::A if is_shortcut => Presses::SELECT_ALL,
            KeyCode::V if is_shortcut => PASTE,
            KeyCode::Insert if mods.shift => PASTE,
            _ => return,
        };
        self.typed.push(edit);
    }

    fn key_up_event(&mut self, _: KeyCode, _: KeyMods) {
        self.is_repeating = false;
    }
}

impl Typist {
    fn take(&mut self, clipboard: impl FnOnce() -> Option<String>) -> String {
        let typed = std::mem::take(&mut self.typed);
        if !typed.contains(PASTE) {
            return typed;
        }
        // A pasted line break must not submit the answer.
        let pasted = clipboard().unwrap_or_default();
        let lines = pasted.split(char::is_control).filter(|line| !line.is_empty());
        typed.replace(PASTE, &Vec::from_iter(lines).join(" "))
    }
}

fn catch_up((subscriber, typist): &mut (usize, Typist)) -> &mut Typist {
    let command = [KeyCode::LeftSuper, KeyCode::RightSuper];
    typist.has_command =
        cfg!(target_arch = "wasm32") && command.into_iter().any(input::is_key_down);
    utils::repeat_all_miniquad_input(typist, *subscriber);
    typist
}

fn with_typist<T>(read: impl FnOnce(&mut Typist) -> T) -> T {
    // These characters are the field's, and not the game's.
    while input::get_char_pressed().is_some() {}
    SUBSCRIBER.with_borrow_mut(|slot| {
        let subscribe = || (utils::register_input_subscriber(), Typist::default());
        read(catch_up(slot.get_or_insert_with(subscribe)))
    })
}

/// Drops what was typed before a field opened. None of it is an answer.
pub(crate) fn begin() {
    with_typist(|typist| *typist = Typist::default());
}

/// What has been typed since the last call, for [`Presses::typed`].
pub(crate) fn read() -> String {
    with_typist(|typist| typist.take(miniquad::window::clipboard_get))
}

/// Keeps events from piling up in a frame with no field. Another dialogue may still have one.
pub(crate) fn idle() {
    SUBSCRIBER.with_borrow_mut(|slot| {
        if let Some(typist) = slot.as_mut().map(catch_up).filter(|it| it.typed.len() > MOST) {
            typist.typed.clear();
        }
    });
}

/// These give the events in the order of miniquad's source for each system.
#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: KeyMods = KeyMods { shift: false, ctrl: false, alt: false, logo: false };

    fn on_x11(typist: &mut Typist, key: KeyCode, c: char, mods: KeyMods, repeat: bool) {
        typist.char_event(c, mods, repeat);
        typist.key_down_event(key, mods, repeat);
    }

    /// Windows has this order too.
    fn on_macos(typist: &mut Typist, key: KeyCode, c: char, mods: KeyMods, repeat: bool) {
        typist.key_down_event(key, mods, repeat);
        typist.char_event(c, mods, repeat);
    }

    fn in_a_browser(typist: &mut Typist, key: KeyCode, c: char, mods: KeyMods, repeat: bool) {
        typist.key_down_event(key, mods, repeat);
        if !mods.ctrl && !c.is_control() {
            typist.char_event(c, PLAIN, false);
        }
    }

    #[test]
    fn on_each_system_keys_repeat_paste_and_keep_their_order() {
        for press in [on_x11, on_macos, in_a_browser] {
            let typist = &mut Typist::default();
            // These were held to advance the line before the question.
            press(typist, KeyCode::Enter, '\r', PLAIN, true);
            press(typist, KeyCode::Space, ' ', PLAIN, true);
            typist.key_up_event(KeyCode::Space, PLAIN);
            press(typist, KeyCode::A, 'a', PLAIN, false);
            for repeat in [false, true, true] {
                press(typist, KeyCode::Backspace, '\u{8}', PLAIN, repeat);
            }
            press(typist, KeyCode::V, 'v', KeyMods { ctrl: true, ..PLAIN }, false);
            press(typist, KeyCode::Enter, '\r', PLAIN, false);
            let typed = typist.take(|| Some("Ida\r\nLune\n".into()));
            assert_eq!(typed, "a\u{8}\u{8}\u{8}Ida Lune\n");
        }
    }

    #[test]
    fn macos_arrows_move_and_command_pastes() {
        let typist = &mut Typist::default();
        on_macos(typist, KeyCode::Up, '\u{f700}', PLAIN, false);
        on_macos(typist, KeyCode::Left, '\u{f702}', PLAIN, false);
        on_macos(typist, KeyCode::V, 'v', KeyMods { logo: true, ..PLAIN }, false);
        assert_eq!(typist.take(|| Some("x".into())), format!("{}x", Presses::LEFT));
    }

    #[test]
    fn altgr_and_what_the_system_composed_from_a_dead_key_are_text() {
        let typist = &mut Typist::default();
        on_macos(typist, KeyCode::V, '@', KeyMods { ctrl: true, alt: true, ..PLAIN }, false);
        typist.key_down_event(KeyCode::Unknown, PLAIN, false);
        on_macos(typist, KeyCode::E, 'é', PLAIN, false);
        assert_eq!(typist.take(|| None), "@é");
    }
}
