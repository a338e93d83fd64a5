//! The parts of a panel that a game can paint itself.

use cueline::{Line, View};

use super::geometry::{OptionRow, PlacedText};
use super::{PartTheme, Shape};
use crate::canvas::Canvas;
use crate::math::{Rect, Vec2};

/// A part of a box or bubble. See [`Presenter::replace`](crate::Presenter::replace).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The background, its border and a bubble's tail.
    Frame,
    /// The words of the line or the prompt. In a log or a chat, all of the messages.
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
    /// The whole box or bubble. A part's inset lies along its edges.
    pub frame: Rect,
    /// What the line is shown in.
    pub shape: Shape,
    /// Whether the panel is a bark's.
    pub is_bark: bool,
    /// Whether the layout is mirrored, for a locale that runs from right to left.
    pub is_mirrored: bool,
    /// The theme's styles, and a way to paint text as a line is painted.
    pub theme: PartTheme<'a>,
    /// Where the pointer finds the options.
    pub options: OptionAreas<'a>,
}

impl Piece<'_> {
    /// This piece for a shorter time, so that a back end can keep it in a type of its own.
    pub fn reborrow(&mut self) -> Piece<'_> {
        Piece { options: OptionAreas(self.options.0), theme: self.theme.reborrow(), ..*self }
    }
}

/// The options of a menu that are in view: each one's row in the menu, and its area.
#[derive(Debug)]
pub struct OptionAreas<'a>(pub(super) &'a mut Vec<OptionRow>);

impl OptionAreas<'_> {
    /// The options as the theme would place them. A menu that the game has
    /// [measured](crate::Presenter::measure) has none until they are [set](Self::set).
    pub fn iter(&self) -> impl Iterator<Item = (usize, Rect)> {
        self.0.iter().map(|row| (row.index, row.area))
    }

    /// Says where the options were painted instead, so that the pointer finds them there.
    pub fn set(&mut self, options: impl IntoIterator<Item = (usize, Rect)>) {
        let row = |(index, area)| OptionRow { index, area, label: PlacedText::default() };
        self.0.clear();
        self.0.extend(options.into_iter().map(row));
    }
}

pub(crate) type Replacements = Vec<(Part, Box<dyn FnMut(&mut Piece<'_>, &mut Canvas)>)>;
