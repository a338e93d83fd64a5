//! The parts of a panel that a game can paint itself.

use cueline::{Line, View};

use super::geometry::{OptionRow, PlacedText};
use crate::canvas::Canvas;
use crate::math::{Rect, Vec2};

/// A part of a box or bubble. See [`Presenter::replace`](crate::Presenter::replace).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The background, its border and a bubble's tail.
    Frame,
    /// The words of the line or the prompt.
    Text,
    /// The options, their highlight and the countdown.
    Menu,
    /// The portrait.
    Portrait,
    /// The speaker's name, and its plate.
    Name,
    /// The sign that a line waits for a press.
    Caret,
}

/// What the game's own painter of a [`Part`] is given, in the canvas's units.
#[derive(Debug)]
#[non_exhaustive]
pub struct Piece<'a> {
    /// The conversation.
    pub view: View<'a>,
    /// The line or the prompt that the panel shows.
    pub line: &'a Line,
    /// The room that the part has.
    pub area: Rect,
    /// Where a bubble's tail points.
    pub tail: Option<Vec2>,
    pub(super) rows: &'a mut Vec<OptionRow>,
}

impl Piece<'_> {
    /// This piece for a shorter time, so that a back end can keep it in a type of its own.
    pub fn reborrow(&mut self) -> Piece<'_> {
        Piece { rows: self.rows, ..*self }
    }

    /// The options that are in view: each one's row in the menu, and its area.
    pub fn options(&self) -> impl Iterator<Item = (usize, Rect)> {
        self.rows.iter().map(|row| (row.index, row.area))
    }

    /// Says where the options were painted instead, so that the pointer finds them there.
    pub fn set_options(&mut self, options: impl IntoIterator<Item = (usize, Rect)>) {
        self.rows.clear();
        self.rows.extend(options.into_iter().map(|(index, area)| OptionRow {
            index,
            area,
            label: PlacedText::default(),
        }));
    }
}

pub(crate) type Replacements = Vec<(Part, Box<dyn FnMut(&mut Piece<'_>, &mut Canvas)>)>;
