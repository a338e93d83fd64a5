//! Reads the devices, and shares their presses between the screens, the bar and the story.

use cueline_presenters::cueline_view::math::Vec2;
use cueline_presenters::{Keys, Presses};
use macroquad::input::{KeyCode, is_key_pressed};

use super::Player;
use crate::screens::{Action, Screen};
use crate::settings::Nudge;
use crate::ui::Page;

/// What the tester did in one frame.
#[derive(Debug, Clone, Default)]
pub struct Input {
    /// What any dialogue listens to.
    pub presses: Presses,
    /// Steps to change the selected setting by. Negative is to the left.
    pub sideways: i32,
    /// The key that opens the menu, or closes a screen, was pressed.
    pub cancel: bool,
    /// The key for a note was pressed.
    pub note: bool,
}

/// What lasts from one frame's input to the next.
#[derive(Debug, Default)]
pub(super) struct Devices {
    /// Where the pointer was. One that rests over a row does not undo a selection by key.
    pub(super) pointer: Option<Vec2>,
    /// The part of a row that has been scrolled by, and has not moved the selection yet.
    scrolled: f32,
    was_writing: bool,
}

impl Player {
    /// Reads macroquad's keyboard, mouse and touches.
    pub(crate) fn read_input(&mut self) -> Input {
        let is_writing = matches!(self.screens.last(), Some((Screen::Note(..), _)));
        if !std::mem::replace(&mut self.devices.was_writing, is_writing) && is_writing {
            Keys::begin_typing();
        }
        let presses = match is_writing {
            true => Keys::default().read_devices(true),
            false => self.dialogue.read_presses(),
        };
        let is_asked = self.dialogue.views().any(|view| view.question().is_some());
        let [left, right] = [KeyCode::Left, KeyCode::Right].map(is_key_pressed).map(i32::from);
        Input {
            presses,
            sideways: right - left,
            cancel: is_key_pressed(KeyCode::Escape),
            note: is_key_pressed(KeyCode::F2) || (is_key_pressed(KeyCode::N) && !is_asked),
        }
    }

    /// Acts on what is the player's own, and returns what is left for the story.
    pub(super) fn press(&mut self, input: &Input) -> Presses {
        let Input { presses, cancel, note, .. } = input;
        let before = std::mem::replace(&mut self.devices.pointer, presses.pointer);
        let has_moved = before.is_some() && before != presses.pointer;
        let pointed =
            presses.pointer.and_then(|at| self.targets.iter().rfind(|it| it.area.contains(at)));
        let index = pointed.and_then(|it| it.index).filter(|_| has_moved || presses.click);
        let clicked = pointed.filter(|_| presses.click).map(|it| it.action.clone());

        let action = match self.page() {
            Some(page) => {
                let by_keys = self.steer(&page, input, index);
                clicked.flatten().or(by_keys)
            }
            None if *cancel && self.dialogue.presenter().is_backlog_open() => Some(Action::Backlog),
            None if *cancel => Some(Action::Open(Screen::Paused)),
            None if *note => Some(Action::BeginNote),
            None => match clicked {
                Some(action) => action,
                None => return presses.clone(),
            },
        };
        let mut for_story = Presses::default();
        for_story.device = presses.device;
        if let Some(action) = action {
            self.act(action);
        }
        for_story
    }

    /// Moves the selection of the topmost screen, types into it, and returns what the keys chose.
    fn steer(&mut self, page: &Page, input: &Input, pointed: Option<usize>) -> Option<Action> {
        let (screen, cursor) = self.screens.last_mut()?;
        let presses = &input.presses;
        let scrolled = self.devices.scrolled + presses.scroll;
        self.devices.scrolled = scrolled.fract();
        let moved = presses.moved.saturating_add(scrolled as i32);
        cursor.selected = page.moved(pointed.unwrap_or(cursor.selected), moved);
        cursor.is_turned &= moved == 0;
        if let Screen::Note(_, field) = screen
            && field.edit(&presses.typed)
        {
            return Some(Action::KeepNote);
        }
        match page.actions().nth(cursor.selected).flatten() {
            _ if input.cancel => screen.can_close().then_some(Action::Close),
            Some(Action::Change(choice, _)) if input.sideways != 0 => Some(Action::Change(
                *choice,
                if input.sideways > 0 { Nudge::Up } else { Nudge::Down },
            )),
            selected => selected.filter(|_| presses.advance).cloned(),
        }
    }
}
