//! The options of a menu, one under another, and which of them are scrolled into view.

use std::ops::Range;

use super::room::Room;
use crate::text::TextBlock;

pub(super) struct List<'a> {
    pub(super) labels: &'a [TextBlock],
    pub(super) room: &'a Room<'a>,
}

impl List<'_> {
    /// The rows of an option's label that fit in `space`, and the option's height.
    pub(super) fn row(&self, index: usize, space: f32) -> (Range<usize>, f32) {
        let (label, look, padding) =
            (&self.labels[index], self.room.look, 2.0 * self.room.row_inset().y);
        let rows = label.fit(0..label.rows.len(), space - padding);
        (
            rows.clone(),
            if rows.is_empty() {
                look.menu.size * look.text.line_height
            } else {
                label.height_of(rows)
            } + padding,
        )
    }

    /// The height of these options. It stops counting once they overflow `space`.
    pub(super) fn height(&self, options: Range<usize>, space: f32) -> f32 {
        let gap = self.room.row_gap();
        let mut height = -gap;
        for index in options {
            height += self.row(index, space).1 + gap;
            if height > space {
                break;
            }
        }
        height.max(0.0)
    }

    /// The options to show: from where the list was scrolled to, moved no more than shows the selection.
    pub(super) fn in_view(&self, scrolled: usize, selected: usize, space: f32) -> Range<usize> {
        /// Taking a height from the whole and adding it back may not give quite the whole.
        const ROUNDING: f32 = 0.01;
        let (count, fits) = (self.labels.len(), |options: Range<usize>| {
            self.height(options, space + ROUNDING) <= space + ROUNDING
        });
        let earliest = |end: usize| {
            (0..end)
                .rev()
                .take_while(|first| fits(*first..end))
                .last()
                .unwrap_or(end.saturating_sub(1))
        };
        // The neighbours of the selection come into view with it, so that a disabled one at either end can be read.
        let (above, below) = (selected.saturating_sub(1), (selected + 2).min(count));
        let first = scrolled.min(above).max(earliest(below)).min(selected).min(earliest(count));
        first
            ..(first + 2..=count)
                .take_while(|end| fits(first..*end))
                .last()
                .unwrap_or(first + 1)
                .min(count)
    }
}
