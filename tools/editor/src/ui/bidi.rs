//! Right-to-left text for egui, which lays every character out by itself and from the left.
//!
//! Arabic letters are swapped for their joined forms, one for one so that a cursor keeps its
//! index, and then the glyphs of each row are moved into visual order.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use egui::epaint::text::Row;
use egui::text::{CCursor, LayoutJob};
use egui::{Context, Galley, Vec2};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;

/// The forms of each Arabic letter: alone and final, then initial and medial if it joins onwards.
/// Unicode has them in that order, and each decomposes to its letter.
static FORMS: LazyLock<HashMap<char, Vec<char>>> = LazyLock::new(|| {
    let mut forms: HashMap<char, Vec<char>> = HashMap::new();
    for form in
        ('\u{fe80}'..='\u{fef4}').chain('\u{fb50}'..='\u{fbb1}').chain('\u{fbfc}'..='\u{fbff}')
    {
        if let [letter] = Vec::from_iter(form.nfkc())[..] {
            forms.entry(letter).or_default().push(form);
        }
    }
    forms
});

pub(super) fn has_rtl(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(|c| matches!(bidi_class(c), BidiClass::R | BidiClass::AL))
}

/// Lays out a job of one section.
pub(super) fn lay_out(context: &Context, mut job: LayoutJob) -> Arc<Galley> {
    if !has_rtl(&job.text) {
        return context.fonts(|fonts| fonts.layout_job(job));
    }
    let level = ParagraphBidiInfo::new(&job.text, None).paragraph_level;
    job.text = joined(&job.text, level);
    job.sections.iter_mut().for_each(|section| section.byte_range = 0..job.text.len());
    let mut galley = Galley::clone(&context.fonts(|fonts| fonts.layout_job(job)));
    galley.rows.iter_mut().for_each(|row| reorder(row, level));
    Arc::new(galley)
}

/// The text with joined letters, and with mirrored brackets where it runs from the right.
fn joined(text: &str, level: Level) -> String {
    let (chars, levels) =
        (Vec::from_iter(text.char_indices()), ParagraphBidiInfo::new(text, Some(level)).levels);
    let count = |c: char| if c == '\u{640}' { 4 } else { FORMS.get(&c).map_or(0, Vec::len) };
    let is_letter = |it: &&(usize, char)| bidi_class(it.1) != BidiClass::NSM;
    let shaped = chars.iter().enumerate().map(|(index, (offset, c))| {
        let Some(forms) = FORMS.get(c) else {
            let pairs = ['(', ')', '[', ']', '{', '}', '<', '>', '«', '»'];
            let bracket = pairs.iter().position(|it| it == c).filter(|_| levels[*offset].is_rtl());
            return bracket.map_or(*c, |index| pairs[index ^ 1]);
        };
        let follows = chars[..index].iter().rfind(is_letter).is_some_and(|it| count(it.1) == 4);
        let leads = chars[index + 1..].iter().find(is_letter).is_some_and(|it| count(it.1) >= 2);
        let form = usize::from(follows) + 2 * usize::from(leads && forms.len() == 4);
        *forms.get(form).unwrap_or(&forms[0])
    });
    shaped.collect()
}

/// Moves a row's glyphs into visual order. Each keeps, as its position, the edge that it starts at.
fn reorder(row: &mut Row, level: Level) {
    let text = String::from_iter(row.glyphs.iter().map(|glyph| glyph.chr));
    let levels =
        ParagraphBidiInfo::new(&text, Some(level)).reordered_levels_per_char(0..text.len());
    let starts = Vec::from_iter(row.glyphs.iter().map(|it| it.pos.x).chain([row.rect.right()]));
    let (mut shifts, mut x) = (vec![0.0; levels.len()], row.rect.left());
    for index in ParagraphBidiInfo::reorder_visual(&levels) {
        let (left, right) = (x, x + starts[index + 1] - starts[index]);
        let (start, end) = if levels[index].is_rtl() { (right, left) } else { (left, right) };
        (shifts[index], row.glyphs[index].pos.x, x) = (left - starts[index], start, right);
        // egui puts the cursor at the right of a row's rectangle when it is past the last glyph.
        if index + 1 == levels.len() {
            row.rect.max.x = end;
        }
    }
    let drawn = row.glyphs.iter().zip(shifts).filter(|(glyph, _)| !glyph.uv_rect.is_nothing());
    let quads = row.visuals.mesh.vertices[row.visuals.glyph_vertex_range.clone()].chunks_mut(4);
    for (quad, (_, shift)) in quads.zip(drawn) {
        quad.iter_mut().for_each(|vertex| vertex.pos.x += shift.round());
    }
}

/// The cursor nearest to a point, which egui's own search misses when glyphs do not run rightwards.
pub(super) fn cursor_at(galley: &Galley, point: Vec2) -> CCursor {
    let index = galley.cursor_from_pos(point).rcursor.row;
    let before: usize = galley.rows.iter().take(index).map(Row::char_count_including_newline).sum();
    let nearest = galley.rows.get(index).and_then(|row| {
        let distance = |column: &usize| (row.x_offset(*column) - point.x).abs();
        (0..=row.glyphs.len()).min_by(|one, other| distance(one).total_cmp(&distance(other)))
    });
    CCursor::new(before + nearest.unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use egui::{Color32, FontId};

    use super::*;

    #[test]
    fn arabic_letters_join_one_for_one() {
        assert_eq!(
            joined("باب كبير", Level::rtl()),
            "\u{fe91}\u{fe8e}\u{fe8f} \u{fedb}\u{fe92}\u{fef4}\u{feae}"
        );
    }

    #[test]
    fn hebrew_runs_from_the_right_around_a_number_that_does_not() {
        let context = Context::default();
        crate::ui::fonts::Fonts::default().install(&context);
        let _ = context.run(Default::default(), |context| {
            let job =
                LayoutJob::simple("אב 12 גד".into(), FontId::default(), Color32::WHITE, 500.0);
            let galley = lay_out(context, job);
            let mut glyphs = galley.rows[0].glyphs.clone();
            glyphs.retain(|it| it.chr != ' ');
            glyphs.sort_by(|one, other| one.pos.x.total_cmp(&other.pos.x));
            assert_eq!(String::from_iter(glyphs.iter().map(|it| it.chr)), "דג12בא");
            assert_eq!(cursor_at(&galley, Vec2::new(400.0, 5.0)).index, 0);
            assert_eq!(cursor_at(&galley, Vec2::new(0.0, 5.0)).index, 8);
        });
    }
}
