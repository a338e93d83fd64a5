//! Passes text and its styles to parley, which shapes it and breaks it into rows.

use cueline::{RichText, Style};
use parley::{
    Alignment, AlignmentOptions, FontFamily, FontFeatures, FontStyle, FontWeight, InlineBox,
    InlineBoxKind, Layout, LayoutContext, LineHeight, OverflowWrap, StyleProperty, VerticalAlign,
};

use super::fonts::Fonts;
use super::{Align, TextStyle};

/// The most that markup can enlarge text, so that one tag cannot fill the atlas or the screen.
const LARGEST: f32 = 4.0;

pub(super) fn font_size(run: &Style, base: &TextStyle) -> f32 {
    run.size.map_or(base.size, |size| size.resolve(base.size).min(base.size * LARGEST)).max(1.0)
}

pub(super) fn shape(
    shaper: &mut LayoutContext<()>,
    fonts: &mut Fonts,
    text: &RichText,
    style: &TextStyle,
    scale: f32,
    layout: &mut Layout<()>,
) {
    let stack = &fonts.stacks[fonts.index(style.font)];
    let mut builder = shaper.ranged_builder(&mut fonts.context, text.as_str(), scale, true);
    builder.push_default(StyleProperty::FontFamily(FontFamily::List(
        stack.families.as_slice().into(),
    )));
    builder.push_default(StyleProperty::FontSize(style.size));
    builder.push_default(StyleProperty::FontWeight(if style.bold {
        FontWeight::BOLD
    } else {
        FontWeight::NORMAL
    }));
    builder
        .push_default(StyleProperty::LineHeight(LineHeight::FontSizeRelative(style.line_height)));
    builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));
    // A ligature would make two letters appear, and move, as one.
    builder.push_default(StyleProperty::FontFeatures(FontFeatures::Source(
        r#""liga" 0, "clig" 0"#.into(),
    )));
    for run in text.runs() {
        let (bytes, size) = (
            text.byte_of(run.graphemes.start)..text.byte_of(run.graphemes.end),
            font_size(&run.style, style),
        );
        let properties = [
            run.style.bold.then_some(StyleProperty::FontWeight(FontWeight::BOLD)),
            run.style.italic.then_some(StyleProperty::FontStyle(FontStyle::Italic)),
            run.style.size.map(|_| StyleProperty::FontSize(size)),
        ];
        properties.into_iter().flatten().for_each(|property| builder.push(property, bytes.clone()));
        for grapheme in run.graphemes.clone().filter(|_| run.style.sprite().is_some()) {
            let (id, index, side) = (grapheme as u64, text.byte_of(grapheme), size * scale);
            let (kind, vertical_align) = (InlineBoxKind::InFlow, VerticalAlign::default());
            builder.push_inline_box(InlineBox {
                id,
                kind,
                index,
                width: side,
                height: side,
                baseline: Some(side * 0.85),
                vertical_align,
            });
        }
    }
    // A text font that has its own plain emoji would otherwise come before the colour font.
    for (families, emoji) in stack
        .for_emoji
        .iter()
        .flat_map(|families| (0..text.len()).map(move |index| (families, index)))
    {
        if is_emoji(text.slice(emoji..emoji + 1)) {
            builder.push(
                StyleProperty::FontFamily(FontFamily::List(families.as_slice().into())),
                text.byte_of(emoji)..text.byte_of(emoji + 1),
            );
        }
    }
    builder.build_into(layout, text.as_str());
    let alignment = match style.align {
        Align::Start => Alignment::Start,
        Align::Center => Alignment::Center,
        Align::End => Alignment::End,
    };
    layout.set_alignment(alignment, AlignmentOptions::default());
    layout.break_all_lines(style.width.map(|width| (width * scale).max(1.0)));
}

/// Whether a grapheme is shown as a picture by default, or asks to be.
fn is_emoji(grapheme: &str) -> bool {
    use swash::text::Codepoint;
    grapheme.contains('\u{fe0f}')
        || (!grapheme.contains('\u{fe0e}')
            && grapheme.starts_with(|c: char| c >= '\u{231a}' && c.is_emoji()))
}
