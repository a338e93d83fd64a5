//! The text of an answer as it is edited.

use cueline::graphemes;

use crate::Presses;

/// The most that a field holds, in bytes.
const LONGEST: usize = 256;

/// One row of text with a caret.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TextField {
    pub(crate) text: String,
    /// The byte that the caret stands before.
    pub(crate) caret: usize,
    /// Whether all of the text is selected, so that typing replaces it.
    pub(crate) is_selected: bool,
    /// The bytes that it holds beyond the usual most.
    pub(crate) extra_room: usize,
}

impl TextField {
    /// An empty field that holds up to so many bytes, if that is more than an answer has.
    pub fn with_room(bytes: usize) -> Self {
        Self { extra_room: bytes.saturating_sub(LONGEST), ..Self::default() }
    }

    /// The text before the caret, and the text after it.
    pub fn halves(&self) -> [&str; 2] {
        self.text.split_at(self.caret).into()
    }

    /// A field that offers `text`, selected.
    pub(crate) fn offering(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            caret: text.len(),
            is_selected: !text.is_empty(),
            extra_room: 0,
        }
    }

    /// Whether the next letter will be the first.
    pub(crate) fn is_at_start(&self) -> bool {
        self.caret == 0 || self.is_selected
    }

    /// Takes [`Presses::typed`], and returns whether the text was submitted.
    pub fn edit(&mut self, typed: &str) -> bool {
        for c in typed.chars() {
            if c == Presses::SUBMIT {
                return true;
            }
            self.take(c);
        }
        false
    }

    fn take(&mut self, c: char) {
        let (before, after) = self.text.split_at(self.caret);
        let previous = self.caret - graphemes(before).last().map_or(0, str::len);
        let next = self.caret + graphemes(after).next().map_or(0, str::len);
        let word = before.trim_end().trim_end_matches(|c: char| !c.is_whitespace()).len();
        let (caret, end) = (self.caret, self.text.len());
        let (range, inserted) = match c {
            Presses::SELECT_ALL => {
                return *self = Self { extra_room: self.extra_room, ..Self::offering(&self.text) };
            }
            Presses::HOME => (0..0, None),
            Presses::END => (end..end, None),
            Presses::LEFT if self.is_selected => (0..0, None),
            Presses::LEFT => (previous..previous, None),
            Presses::RIGHT => (next..next, None),
            Presses::ERASE | Presses::ERASE_WORD | Presses::DELETE if self.is_selected => {
                (0..end, None)
            }
            Presses::ERASE => (previous..caret, None),
            Presses::ERASE_WORD => (word..caret, None),
            Presses::DELETE => (caret..next, None),
            _ if c.is_control() => return,
            _ if self.is_selected => (0..end, Some(c)),
            _ if end + c.len_utf8() > LONGEST + self.extra_room => return,
            _ => (caret..caret, Some(c)),
        };
        self.caret = range.start + inserted.map_or(0, char::len_utf8);
        self.text.replace_range(range, &String::from_iter(inserted));
        self.is_selected = false;
    }
}
