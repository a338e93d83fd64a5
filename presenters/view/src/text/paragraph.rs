//! A text with all that decides its layout, for either kind of font.

use std::ops::Range;

use cueline::{Direction, Locale, RichText, Style};
use parley::BaseDirection;

use super::unicode::runs_from_right;
use super::{Align, TextStyle};

/// The most that markup can enlarge text, so that one tag cannot fill the atlas or the screen.
const LARGEST: f32 = 4.0;

pub(super) fn font_size(run: &Style, base: &TextStyle) -> f32 {
    run.size.map_or(base.size, |size| size.resolve(base.size).min(base.size * LARGEST)).max(1.0)
}

/// The style of the run that holds a grapheme.
pub(super) fn style_at(text: &RichText, grapheme: usize) -> Option<&Style> {
    let runs = text.runs();
    runs.get(runs.partition_point(|run| run.graphemes.end <= grapheme)).map(|run| &run.style)
}

/// Room that is added to all text, as shares of its size.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Spacing {
    pub(crate) letter: f32,
    pub(crate) word: f32,
}

/// Room on the left and the right of one grapheme, in the canvas's units.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gap {
    pub(super) grapheme: usize,
    pub(super) sides: [f32; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Paragraph<'a> {
    pub(super) text: &'a RichText,
    pub(super) style: &'a TextStyle,
    /// Physical pixels to the unit.
    pub(super) scale: f32,
    /// The text's own locale, or else the one that is playing.
    pub(super) locale: Option<Locale>,
    pub(super) spacing: Spacing,
    /// The width that a row needs to end at a soft hyphen, in the canvas's units.
    pub(super) hyphen_width: f32,
    /// In the order of their graphemes.
    pub(super) gaps: &'a [Gap],
    /// Graphemes that stay on one row, in order.
    pub(super) unbroken: &'a [Range<usize>],
    /// Whether the [cell](super::place::Cell) of each grapheme is wanted.
    pub(super) keeps_cells: bool,
}

impl<'a> Paragraph<'a> {
    pub(super) fn new(
        text: &'a RichText,
        style: &'a TextStyle,
        scale: f32,
        playing: Option<Locale>,
    ) -> Self {
        Self {
            text,
            style,
            scale,
            locale: text.locale().or(playing),
            spacing: Spacing::default(),
            hyphen_width: 0.0,
            gaps: &[],
            unbroken: &[],
            keeps_cells: false,
        }
    }

    /// A short text that is laid out alone, to be added to this one.
    pub(super) fn aside<'b>(&self, text: &'b RichText, style: &'b TextStyle) -> Paragraph<'b> {
        Paragraph { keeps_cells: true, ..Paragraph::new(text, style, self.scale, self.locale) }
    }

    /// The width at which rows wrap, in physical pixels.
    pub(super) fn limit(&self) -> Option<f32> {
        self.style.width.map(|width| (width * self.scale).max(1.0))
    }

    /// The room on the left and the right of a grapheme, in physical pixels.
    #[inline]
    pub(super) fn gap(&self, grapheme: usize) -> [f32; 2] {
        let found = self.gaps.binary_search_by_key(&grapheme, |gap| gap.grapheme);
        found.map_or([0.0; 2], |index| self.gaps[index].sides.map(|side| side * self.scale))
    }

    /// The text's locale sets its direction. Without one its first letter does, and without a
    /// letter the locale that is playing.
    pub(super) fn direction(&self) -> BaseDirection {
        let is_rtl = |locale: Locale| locale.direction() == Direction::RightToLeft;
        let mut letters = self.text.as_str().chars().filter_map(runs_from_right);
        let is_rtl = match (self.text.locale().map(is_rtl), letters.next()) {
            (Some(true), _) => true,
            // A line that is all Hebrew in an English script is a quotation, and keeps its own order.
            (Some(false), first) => first == Some(true) && letters.all(|is_rtl| is_rtl),
            (None, first) => first.unwrap_or_else(|| self.locale.is_some_and(is_rtl)),
        };
        if is_rtl { BaseDirection::Rtl } else { BaseDirection::Ltr }
    }
}

impl Align {
    /// The share of a row's spare width that lies on its left.
    pub(super) fn left_share(self, is_rtl: bool) -> f32 {
        match (self, is_rtl) {
            (Self::Center, _) => 0.5,
            (Self::Start, false) | (Self::End, true) => 0.0,
            (Self::Start, true) | (Self::End, false) => 1.0,
        }
    }
}
