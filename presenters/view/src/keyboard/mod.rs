//! The on-screen keyboard, with which a touch screen or a gamepad answers a question.

mod letters;
mod paint;

use cueline::Locale;

use crate::Presses;
use crate::canvas::Canvas;
use crate::math::{Rect, Vec2};
use crate::text::TextBlock;
use crate::text_field::TextField;
use crate::theme::Look;

/// The letters in a row. Each key of the last row is two wide.
const COLUMNS: usize = 10;
const LAST_ROW: [Key; 5] = [Key::Shift, Key::Page, Key::Space, Key::Erase, Key::Done];

/// What a key does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Key {
    /// Types the character with this index in the page.
    Letter(usize),
    Shift,
    /// Turns to the next page.
    Page,
    Space,
    Erase,
    Done,
}

/// What to call a key aloud.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum KeyName {
    Letter(String),
    /// The key that turns to the page which starts so.
    Page(String),
    /// The key of one of the theme's `[phrases]`.
    Phrase(&'static str),
}

pub(crate) struct Keyboard {
    pages: Vec<Vec<String>>,
    page: usize,
    is_shifted: bool,
    /// Starts on `Done`, so that one press still accepts the answer that is offered.
    selected: Key,
    /// Where it was last painted, which is also what a pointer hits.
    area: Option<Rect>,
    /// The font size that the page's letters are laid out at, their blocks, and last that of [`Key::Page`].
    labels: Option<(f32, Vec<TextBlock>)>,
}

impl Keyboard {
    pub(crate) fn new(
        field: &TextField,
        look: &Look,
        locale: Option<Locale>,
        canvas: &mut Canvas,
    ) -> Self {
        let pages = letters::pages(look, locale, canvas);
        let is_number = field.text.parse::<f64>().is_ok();
        let digits = pages.iter().position(|page| is_number && page.iter().any(|key| key == "1"));
        Self {
            pages,
            page: digits.unwrap_or(0),
            is_shifted: field.is_at_start(),
            selected: Key::Done,
            area: None,
            labels: None,
        }
    }

    /// Forgets what is laid out, as when the theme or the window has changed.
    pub(crate) fn invalidate(&mut self) {
        self.labels = None;
    }

    /// Moves the selection and presses a key. Returns whether that submitted the answer.
    pub(crate) fn press(
        &mut self,
        presses: &Presses,
        pointer: Option<Vec2>,
        field: &mut TextField,
    ) -> bool {
        self.move_by(presses.sideways, presses.moved);
        let tapped = pointer.filter(|_| presses.click).and_then(|point| self.key_at(point));
        let Some(key) = tapped.or(presses.advance.then_some(self.selected)) else { return false };
        self.selected = key;
        match key {
            Key::Done => return true,
            Key::Shift => self.is_shifted = !self.is_shifted,
            Key::Page => self.page = (self.page + 1) % self.pages.len(),
            Key::Letter(_) | Key::Space | Key::Erase => {
                field.edit(&self.typed_by(key));
                self.is_shifted = field.is_at_start();
            }
        }
        self.labels = None;
        false
    }

    pub(crate) fn selected(&self) -> KeyName {
        match self.selected {
            Key::Letter(index) => KeyName::Letter(self.pages[self.page][index].clone()),
            Key::Page => KeyName::Page(self.sample_of_next_page()),
            Key::Shift if self.is_shifted => KeyName::Phrase("key_shift_on"),
            Key::Shift => KeyName::Phrase("key_shift_off"),
            Key::Space => KeyName::Phrase("key_space"),
            Key::Erase => KeyName::Phrase("key_erase"),
            Key::Done => KeyName::Phrase("key_done"),
        }
    }

    /// What a key adds to [`Presses::typed`].
    fn typed_by(&self, key: Key) -> String {
        match key {
            Key::Letter(index) => {
                let letter = &self.pages[self.page][index];
                let capital = letter.to_uppercase();
                // The capital of `ß` is two letters.
                let is_one = capital.chars().count() == letter.chars().count();
                if self.is_shifted && is_one { capital } else { letter.clone() }
            }
            Key::Space => " ".into(),
            Key::Erase => Presses::ERASE.into(),
            Key::Shift | Key::Page | Key::Done => String::new(),
        }
    }

    /// The first few characters of the next page.
    fn sample_of_next_page(&self) -> String {
        self.pages[(self.page + 1) % self.pages.len()].iter().take(3).map(String::as_str).collect()
    }

    fn letters(&self) -> usize {
        self.pages[self.page].len()
    }

    fn rows(&self) -> usize {
        self.letters().div_ceil(COLUMNS) + 1
    }

    fn keys(&self) -> impl Iterator<Item = Key> + use<> {
        (0..self.letters()).map(Key::Letter).chain(LAST_ROW)
    }

    /// A key's first column, its row, and its width in columns.
    fn cell(&self, key: Key) -> [usize; 3] {
        match key {
            Key::Letter(index) => [index % COLUMNS, index / COLUMNS, 1],
            _ => [2 * LAST_ROW.iter().take_while(|it| **it != key).count(), self.rows() - 1, 2],
        }
    }

    /// Moves the selection, round the edges.
    fn move_by(&mut self, across: i32, down: i32) {
        let around = |at: usize, by: i32, count: usize| {
            (at as i64 + i64::from(by)).rem_euclid(count as i64) as usize
        };
        let [column, row, _] = self.cell(self.selected);
        let row = around(row, down, self.rows());
        self.selected = if row + 1 == self.rows() {
            LAST_ROW[around(column / 2, across, LAST_ROW.len())]
        } else {
            let count = (self.letters() - row * COLUMNS).min(COLUMNS);
            Key::Letter(row * COLUMNS + around(column.min(count - 1), across, count))
        };
    }

    fn area_of(&self, key: Key, whole: Rect) -> Rect {
        let [column, row, width] = self.cell(key).map(|it| it as f32);
        let (w, h) = (whole.w / COLUMNS as f32, whole.h / self.rows() as f32);
        Rect::new(whole.x + column * w, whole.y + row * h, width * w, h)
    }

    fn key_at(&self, point: Vec2) -> Option<Key> {
        let whole = self.area?;
        self.keys().find(|key| self.area_of(*key, whole).contains(point))
    }
}
