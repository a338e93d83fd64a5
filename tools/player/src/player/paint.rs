//! Paints the story, and over it the bar or the topmost screen.

use cueline::{AutoAdvance, Color, Stage};
use cueline_presenters::Canvas;
use cueline_presenters::cueline_view::PlayerLabel as Label;
use cueline_presenters::cueline_view::math::Rect;

use super::Player;
use crate::screens::{Action, Screen};
use crate::ui::{BarButton, Painter};

impl Player {
    /// Paints a frame, to be drawn over the [background](Self::background).
    pub fn paint(&mut self) -> &mut Canvas {
        self.dialogue.paint();
        self.targets.clear();
        let page = self.page();
        // The on-screen keyboard may reach the top of the screen.
        let has_bar = page.is_none() && !self.dialogue.presenter().is_keyboard_open();
        let bar = if has_bar { self.bar() } else { Vec::new() };
        let is_over_story = !bar.is_empty() && !self.dialogue.presenter().is_backlog_open();
        let direction = self.dialogue.locale_info().map(|it| it.direction()).unwrap_or_default();
        let is_at_title = matches!(self.screens.first(), Some((Screen::Title, _)));
        let is_shaded = self.screens.len() > usize::from(is_at_title);
        self.dialogue.presenter_mut().paint_over(|theme, canvas| {
            let mut painter =
                Painter::new(theme, canvas, &mut self.targets, self.window.size.x, direction);
            self.background = painter.background();
            if is_at_title {
                painter.title_backdrop();
            }
            if is_shaded {
                painter.shade();
            }
            let bar_height = painter.bar(&bar, self.devices.pointer);
            if is_over_story {
                self.bar_height = bar_height;
            }
            if let Some((page, (_, cursor))) = page.as_ref().zip(self.screens.last_mut()) {
                cursor.selected = page.moved(cursor.selected, 0);
                painter.page(page, cursor, &self.words.get(Label::More));
            }
            if let Some((text, _)) = &self.toast {
                painter.toast(text);
            }
        });
        self.dialogue.presenter_mut().canvas_mut()
    }

    /// The colour behind the story.
    pub fn background(&self) -> Color {
        self.background
    }

    /// The text and the area, in the window's logical pixels, of each row and button that was last painted.
    pub fn buttons(&self) -> impl Iterator<Item = (&str, Rect)> {
        self.targets.iter().map(|target| (target.text.as_str(), target.area))
    }

    fn bar(&self) -> Vec<BarButton> {
        let Some(view) = self.dialogue.view(Stage::MAIN) else { return Vec::new() };
        let button =
            |label, action| BarButton { text: self.words.get(label), action, is_on: false };
        if self.dialogue.presenter().is_backlog_open() {
            return vec![button(Label::Close, Some(Action::Backlog))];
        }
        let is_waiting = view.menu().is_some() || view.question().is_some();
        let is_auto = view.controls().auto_advance != AutoAdvance::Off;
        let goes_back = self.dialogue.allows_going_back();
        let buttons = [
            goes_back.then(|| button(Label::GoBack, view.can_go_back().then_some(Action::GoBack))),
            goes_back.then(|| {
                button(Label::GoForward, view.can_go_forward().then_some(Action::GoForward))
            }),
            Some(button(Label::Backlog, Some(Action::Backlog))),
            Some(BarButton { is_on: is_auto, ..button(Label::Auto, Some(Action::Auto)) }),
            Some(button(Label::Skip, (!is_waiting).then_some(Action::Skip))),
            Some(button(Label::Note, Some(Action::BeginNote))),
            Some(button(Label::Menu, Some(Action::Open(Screen::Paused)))),
        ];
        buttons.into_iter().flatten().collect()
    }
}
