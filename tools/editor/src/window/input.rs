//! macroquad's events as egui's.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect, vec2};
use macroquad::input::utils;
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};

const IS_MAC: bool = cfg!(target_os = "macos");
/// What one notch of a wheel is reported as.
const NOTCH: f32 = if cfg!(windows) {
    120.0
} else if IS_MAC {
    10.0
} else {
    1.0
};

pub(super) struct Input {
    subscriber: usize,
    /// Each event, and the modifiers that were held at its time.
    queue: VecDeque<(Event, Modifiers)>,
    modifiers: Modifiers,
    pixels_per_point: f32,
    opened: Instant,
    touched: Instant,
}

impl Input {
    pub(super) fn new() -> Self {
        Self {
            subscriber: utils::register_input_subscriber(),
            queue: VecDeque::new(),
            modifiers: Modifiers::NONE,
            pixels_per_point: 1.0,
            opened: Instant::now(),
            touched: Instant::now(),
        }
    }

    /// The input of one frame.
    pub(super) fn take(&mut self, zoom: f32) -> RawInput {
        self.pixels_per_point = window::dpi_scale() * zoom;
        utils::repeat_all_miniquad_input(self, self.subscriber);
        // macroquad would keep every character for ever.
        macroquad::input::clear_input_queue();
        let (events, modifiers): (Vec<_>, Vec<_>) = self.queue.drain(..batch(&self.queue)).unzip();
        if !events.is_empty() {
            self.touched = Instant::now();
        }
        let size = egui::Vec2::from(window::screen_size()) / self.pixels_per_point;
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)),
            time: Some(self.opened.elapsed().as_secs_f64()),
            modifiers: modifiers.last().copied().unwrap_or(self.modifiers),
            max_texture_side: Some(4096),
            events,
            ..RawInput::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(window::dpi_scale());
        input
    }

    pub(super) fn quiet_for(&self) -> Duration {
        self.touched.elapsed()
    }

    pub(super) fn paste(&mut self) {
        if let Some(text) = window::clipboard_get() {
            self.push(Event::Paste(text.replace("\r\n", "\n")));
        }
    }

    fn push(&mut self, event: Event) {
        self.queue.push_back((event, self.modifiers));
    }

    fn button(&mut self, button: MouseButton, x: f32, y: f32, pressed: bool) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            MouseButton::Unknown => return,
        };
        let pos = Pos2::new(x, y) / self.pixels_per_point;
        self.push(Event::PointerButton { pos, button, pressed, modifiers: self.modifiers });
    }

    fn key(&mut self, code: KeyCode, mut held: KeyMods, pressed: bool) {
        // X11 gives the modifiers as they were before the event.
        match code {
            KeyCode::LeftShift | KeyCode::RightShift => held.shift = pressed,
            KeyCode::LeftControl | KeyCode::RightControl => held.ctrl = pressed,
            KeyCode::LeftAlt => held.alt = pressed,
            KeyCode::LeftSuper | KeyCode::RightSuper => held.logo = pressed,
            _ => {}
        }
        let KeyMods { shift, ctrl, alt, logo } = held;
        let command = if IS_MAC { logo } else { ctrl };
        let modifiers = Modifiers { alt, ctrl, shift, mac_cmd: IS_MAC && logo, command };
        self.modifiers = modifiers;
        match (key(code), pressed && command && !alt) {
            (Some(Key::X), true) => self.push(Event::Cut),
            (Some(Key::C), true) => self.push(Event::Copy),
            (Some(Key::V), true) => self.paste(),
            (Some(key), _) => {
                self.push(Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                });
            }
            (None, _) => {}
        }
    }
}

/// How many events go into the next frame. One that can move the cursor to another field gets a
/// frame to itself, so that nothing typed right after it lands in the old one, however slow a frame is.
fn batch(queue: &VecDeque<(Event, Modifiers)>) -> usize {
    let is_decisive = |(event, held): &(Event, Modifiers)| match event {
        Event::PointerButton { .. } | Event::Cut | Event::Copy | Event::Paste(_) => true,
        Event::Key { key, pressed: true, .. } => {
            held.command
                || held.alt
                || (key.symbol_or_name().len() > 1 && !matches!(key, Key::Space | Key::Backspace))
        }
        _ => false,
    };
    queue.iter().position(is_decisive).map_or(queue.len(), |index| index.max(1))
}

fn key(code: KeyCode) -> Option<Key> {
    match code {
        KeyCode::KpEnter => Some(Key::Enter),
        KeyCode::Equal => Some(Key::Equals),
        KeyCode::Key0 => Some(Key::Num0),
        // The letters, the function keys and the keys for editing have the same names in both.
        _ => Key::from_name(&format!("{code:?}")),
    }
}

impl EventHandler for Input {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.push(Event::PointerMoved(Pos2::new(x, y) / self.pixels_per_point));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.push(Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: vec2(x, y) / NOTCH,
            modifiers: self.modifiers,
        });
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.button(button, x, y, true);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        // macroquad also says this of a button that is still held when the pointer enters the window.
        if !macroquad::input::is_mouse_button_down(button)
            || macroquad::input::is_mouse_button_released(button)
        {
            self.button(button, x, y, false);
        }
    }

    fn char_event(&mut self, character: char, held: KeyMods, _: bool) {
        // Windows reports AltGr as Ctrl and Alt, and macOS its arrow keys as private characters.
        let is_shortcut = (held.ctrl && !held.alt) || held.logo;
        if !is_shortcut
            && !character.is_control()
            && !('\u{f700}'..='\u{f8ff}').contains(&character)
        {
            self.push(Event::Text(character.into()));
        }
    }

    fn key_down_event(&mut self, code: KeyCode, held: KeyMods, _: bool) {
        self.key(code, held, true);
    }

    fn key_up_event(&mut self, code: KeyCode, held: KeyMods) {
        self.key(code, held, false);
    }

    /// It has lost the focus, and will not hear of keys being let go.
    fn window_minimized_event(&mut self) {
        self.modifiers = Modifiers::NONE;
    }
}
