//! Breaks unshaped text into rows and orders them, by the same rules as shaped text.

use std::ops::Range;

use parley_engine::{Analysis, AnalysisDataSources, AnalysisOptions, Analyzer, LineBreakConfig};

use crate::text::breaks::BreakRules;
use crate::text::paragraph::Paragraph;
use crate::text::unicode::SOFT_HYPHEN;

/// What breaking and ordering need to know of one grapheme.
pub(super) struct Unit {
    /// In physical pixels.
    pub(super) advance: f32,
    /// Its depth among stretches of changing direction. Odd ones run from the right.
    pub(super) level: u8,
    pub(super) is_blank: bool,
    may_start_row: bool,
}

pub(super) fn units(
    paragraph: &Paragraph<'_>,
    rules: &BreakRules,
    advance: impl Fn(usize) -> f32,
) -> Vec<Unit> {
    let (text, mut analysis) = (paragraph.text, Analysis::new());
    let BreakRules { language, word_break, .. } = *rules;
    let config = LineBreakConfig { language, word_break, ..LineBreakConfig::default() };
    let options = AnalysisOptions {
        base_direction: paragraph.direction(),
        line_break: &[(0..text.as_str().len(), config)],
        line_break_override: rules.exceptions,
        ..AnalysisOptions::default()
    };
    let sources = AnalysisDataSources::new(rules.dictionaries);
    Analyzer::new().analyze(text.as_str(), &options, &mut analysis, &sources);
    let mut chars = 0;
    let mut units = Vec::from_iter((0..text.len()).map(|index| {
        let (grapheme, first) = (text.slice(index..index + 1), chars);
        chars += grapheme.chars().count();
        let level = analysis.bidi_levels().get(first).copied();
        Unit {
            advance: advance(index),
            level: level.unwrap_or(analysis.paragraph_level()).to_u8(),
            is_blank: grapheme.trim().is_empty(),
            may_start_row: analysis.char_info()[first].is_soft_wrap_opportunity(),
        }
    }));
    for graphemes in paragraph.unbroken {
        units[graphemes.clone()].iter_mut().skip(1).for_each(|unit| unit.may_start_row = false);
    }
    units
}

/// The grapheme before which the row from `start` ends: after a line break, at its last break that
/// fits, or else after its last grapheme that does.
pub(super) fn row_end(start: usize, units: &[Unit], paragraph: &Paragraph<'_>) -> usize {
    let limit = paragraph.limit().unwrap_or(f32::INFINITY);
    let (mut width, mut last_break) = (units[start].advance, None);
    for (index, unit) in units.iter().enumerate().skip(start + 1) {
        let before = paragraph.text.slice(index - 1..index);
        if before.contains('\n') {
            return index;
        }
        let has_room = || width + paragraph.hyphen_width * paragraph.scale <= limit;
        if unit.may_start_row && (before != SOFT_HYPHEN || has_room()) {
            last_break = Some(index);
        }
        width += unit.advance;
        if width > limit && !unit.is_blank && unit.advance > 0.0 {
            return last_break.unwrap_or(index);
        }
    }
    units.len()
}

/// The graphemes of a row from left to right, by rule L2 of Unicode's bidirectional algorithm.
pub(super) fn left_to_right(row: Range<usize>, units: &[Unit]) -> Vec<usize> {
    let deepest = units[row.clone()].iter().map(|unit| unit.level).max().unwrap_or(0);
    let mut order = Vec::from_iter(row);
    for level in (1..=deepest).rev() {
        order.split_mut(|index| units[*index].level < level).for_each(<[usize]>::reverse);
    }
    order
}
