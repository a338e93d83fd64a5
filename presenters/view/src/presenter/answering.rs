//! Answering a question: by typing, or with the on-screen keyboard.

use std::any::Any;

use cueline::{ConversationId, Director, Question, View};

use super::Presenter;
use crate::keyboard::Keyboard;
use crate::text_field::TextField;
use crate::{InputDevice, Presses};

impl Presenter {
    /// Whether the on-screen keyboard is open. It opens for a question when the player last used a
    /// touch screen or a gamepad, and on a click or a direction. Typing on real keys closes it.
    pub fn is_keyboard_open(&self) -> bool {
        self.keyboard.is_some()
    }

    /// Edits the answer to a conversation's question, and returns it once it is submitted.
    pub(super) fn answer(
        &mut self,
        view: View<'_>,
        question: &Question,
        presses: &Presses,
    ) -> Option<String> {
        let pointer = presses.pointer.map(|pointer| self.context.to_units(pointer));
        let panel = self.panels.entry(view.id().stage()).or_default();
        let is_right_to_left = panel.is_answer_right_to_left();
        let field = panel.typed.get_or_insert_with(|| TextField::offering(&question.current));
        let is_pointing = presses.click || presses.moved != 0 || presses.sideways != 0;
        let has_no_keys =
            matches!(self.input.device, Some(InputDevice::Touch | InputDevice::Gamepad));
        self.input.is_used |= presses.sideways != 0;
        let is_submitted = match &mut self.keyboard {
            _ if !presses.typed.is_empty() => {
                self.keyboard = None;
                field.edit(&String::from_iter(presses.typed.chars().map(|key| match key {
                    Presses::LEFT if is_right_to_left => Presses::RIGHT,
                    Presses::RIGHT if is_right_to_left => Presses::LEFT,
                    other => other,
                })))
            }
            Some((id, keyboard)) if *id == view.id() => keyboard.press(presses, pointer, field),
            None if !presses.advance && (is_pointing || has_no_keys) => {
                let (look, locale) = (&self.context.theme.look, question.prompt.text().locale());
                let keyboard = Keyboard::new(field, look, locale, &mut self.context.canvas);
                self.keyboard = Some((view.id(), keyboard));
                false
            }
            _ => presses.advance,
        };
        is_submitted.then(|| field.text.clone())
    }

    /// Closes the on-screen keyboard once its question no longer takes input.
    pub(super) fn follow_keyboard<G: Any>(&mut self, director: &Director<G>) {
        let is_asking = |id: ConversationId| {
            director.view(id.stage()).is_some_and(|view| {
                let controls = view.controls();
                let is_open = self.panels.get(&id.stage()).is_some_and(|it| it.typed.is_some());
                view.id() == id
                    && view.question().is_some()
                    && is_open
                    && controls.takes_input()
                    && controls.is_visible()
            })
        };
        if self.keyboard.as_ref().is_some_and(|(id, _)| !is_asking(*id)) {
            self.keyboard = None;
        }
    }

    pub(super) fn paint_keyboard(&mut self) {
        if let Some((id, keyboard)) = &mut self.keyboard {
            let panel = self.panels.get(&id.stage()).and_then(|panel| panel.footprint());
            keyboard.paint(panel, &self.context.theme.look, &mut self.context.canvas);
        }
    }
}
