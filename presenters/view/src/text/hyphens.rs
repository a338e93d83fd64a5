//! Draws a hyphen where a row ends at a soft one.

use cueline::{RichText, parse_markup};

use super::paragraph::{Paragraph, font_size};
use super::unicode::SOFT_HYPHEN;
use super::{TextBlock, TextStyle, Typesetter};
use crate::assets::Assets;
use crate::math::vec2;

/// A hyphen in the style of each run that has a soft one, by the grapheme before which that run ends.
pub(super) struct Hyphens(Vec<(usize, TextBlock)>);

impl Hyphens {
    pub(super) fn of(
        paragraph: &Paragraph<'_>,
        typesetter: &mut Typesetter,
        assets: &mut Assets,
    ) -> Self {
        let Paragraph { text, style, .. } = *paragraph;
        let runs = text.runs().iter().filter(|run| {
            style.width.is_some() && text.slice(run.graphemes.clone()).contains(SOFT_HYPHEN)
        });
        let hyphens = runs.map(|run| {
            let text: RichText = if run.style.italic { parse_markup("[i]-").0 } else { "-".into() };
            let (size, bold) = (font_size(&run.style, style), style.bold || run.style.bold);
            let style = TextStyle { size, bold, width: None, ..*style };
            (run.graphemes.end, typesetter.set(&paragraph.aside(&text, &style), assets))
        });
        Self(hyphens.collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The width of the widest.
    pub(super) fn width(&self) -> f32 {
        self.0.iter().map(|(_, block)| block.width()).fold(0.0, f32::max)
    }

    /// Adds the hyphens, and aligns each row again with its own.
    pub(super) fn add_to(&self, block: &mut TextBlock, paragraph: &Paragraph<'_>) {
        let Paragraph { text, style, .. } = *paragraph;
        let Some(limit) = style.width.filter(|_| !self.is_empty()) else { return };
        let (share, last_row) =
            (style.align.left_share(block.is_right_to_left), block.rows.len() - 1);
        for index in 0..=last_row {
            let (graphemes, across) = {
                let row = &block.rows[index];
                (row.graphemes.clone(), row.across.clone())
            };
            let last = graphemes.end.saturating_sub(1);
            let ends_softly = index < last_row && text.slice(last..last + 1) == SOFT_HYPHEN;
            let hyphen = self.0.get(self.0.partition_point(|(end, _)| *end <= last));
            let hyphen = hyphen.filter(|_| ends_softly);
            let words = across.end - across.start;
            let added = hyphen.map_or(0.0, |(_, hyphen)| hyphen.width());
            let left = share * (limit - words - added).max(0.0);
            let (words_at, hyphen_at) =
                if block.is_right_to_left { (left + added, left) } else { (left, left + words) };
            let by = block.snap(words_at - across.start);
            block.shift_row(index, vec2(by, 0.0));
            for cell in &mut block.cells[graphemes] {
                cell.across = cell.across.start + by..cell.across.end + by;
            }
            block.rows[index].across = left..left + words + added;
            block.end_x += if index == last_row { by } else { 0.0 };
            if let Some((_, hyphen)) = hyphen {
                let by = vec2(
                    hyphen_at - hyphen.extent.start,
                    block.cells[last].baseline - hyphen.cells[0].baseline,
                );
                block.adopt((hyphen, 0..hyphen.glyphs.len()), by, last, paragraph);
            }
        }
        let rows = block.rows.iter().map(|row| row.across.clone());
        block.extent =
            rows.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        block.regroup();
    }
}
