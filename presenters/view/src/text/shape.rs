//! Passes text and its styles to parley, which shapes it and breaks it into rows.

use std::ops::Range;

use cueline::RichText;
use parley::setting::Tag;
use parley::{
    Alignment, AlignmentOptions, BreakReason, FontFamily, FontFeature, FontFeatures, FontStyle,
    FontWeight, InlineBox, InlineBoxKind, Layout, LayoutContext, LineHeight, OverflowWrap,
    RangedBuilder, StyleProperty, TextWrapMode, VerticalAlign, YieldData,
};

use super::Align;
use super::breaks::BreakRules;
use super::fonts::Stack;
use super::paragraph::{Paragraph, font_size};
use super::unicode::{is_connected, is_emoji};

/// A ligature would make two letters appear, and move, as one.
const NO_LIGATURES: &[FontFeature] =
    &[FontFeature::new(Tag::new(b"liga"), 0), FontFeature::new(Tag::new(b"clig"), 0)];

type Builder<'a> = RangedBuilder<'a, ()>;

pub(super) fn shape(
    paragraph: &Paragraph<'_>,
    rules: &BreakRules,
    stack: &mut Stack,
    shaper: &mut LayoutContext<()>,
    layout: &mut Layout<()>,
) {
    let Paragraph { text, style, scale, .. } = *paragraph;
    let (context, fallbacks) = stack.for_locale(paragraph.locale);
    let mut builder = shaper.ranged_builder(context, text.as_str(), scale, true);
    builder.set_base_direction(paragraph.direction());
    builder.set_line_break_override(rules.exceptions);
    builder.set_dictionary_provider(rules.dictionaries);
    for property in [
        StyleProperty::FontFamily(FontFamily::List(fallbacks.for_text.as_slice().into())),
        StyleProperty::FontSize(style.size),
        StyleProperty::FontWeight(if style.bold { FontWeight::BOLD } else { FontWeight::NORMAL }),
        StyleProperty::LineHeight(LineHeight::FontSizeRelative(style.line_height)),
        StyleProperty::OverflowWrap(OverflowWrap::Anywhere),
        StyleProperty::FontFeatures(FontFeatures::List(NO_LIGATURES.into())),
        // It picks a font's regional forms.
        StyleProperty::Locale(rules.language),
        StyleProperty::WordBreak(rules.word_break),
    ] {
        builder.push_default(property);
    }
    push_spacing(&mut builder, paragraph);
    push_markup(&mut builder, paragraph);
    if let Some(families) = &fallbacks.for_emoji {
        for bytes in stretches(text, is_emoji) {
            builder.push(
                StyleProperty::FontFamily(FontFamily::List(families.as_slice().into())),
                bytes,
            );
        }
    }
    for graphemes in paragraph.unbroken {
        // A grapheme's mode decides whether a row may end after it.
        let bytes = bytes_of(text, graphemes.start..graphemes.end - 1);
        if !bytes.is_empty() {
            builder.push(StyleProperty::TextWrapMode(TextWrapMode::NoWrap), bytes);
        }
    }
    builder.build_into(layout, text.as_str());
    break_rows(layout, paragraph);
}

fn bytes_of(text: &RichText, graphemes: Range<usize>) -> Range<usize> {
    text.byte_of(graphemes.start)..text.byte_of(graphemes.end)
}

/// The bytes of each stretch of graphemes that are all wanted.
fn stretches(text: &RichText, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = Range<usize>> {
    let is_wanted = move |index: &usize| is_wanted(text.slice(*index..index + 1));
    let mut rest = 0..text.len();
    std::iter::from_fn(move || {
        let start = rest.find(is_wanted)?;
        let end = rest.find(|index| !is_wanted(index)).unwrap_or(text.len());
        Some(bytes_of(text, start..end))
    })
}

fn push_spacing(builder: &mut Builder<'_>, paragraph: &Paragraph<'_>) {
    let Paragraph { text, style, spacing, .. } = *paragraph;
    let letter = spacing.letter * style.size;
    builder.push_default(StyleProperty::LetterSpacing(letter));
    builder.push_default(StyleProperty::WordSpacing(spacing.word * style.size));
    if letter != 0.0 {
        for bytes in stretches(text, |grapheme| grapheme.starts_with(is_connected)) {
            builder.push(StyleProperty::LetterSpacing(0.0), bytes);
        }
    }
    for gap in paragraph.gaps {
        let room = StyleProperty::LetterSpacing(letter + gap.sides[0] + gap.sides[1]);
        builder.push(room, bytes_of(text, gap.grapheme..gap.grapheme + 1));
    }
}

fn push_markup(builder: &mut Builder<'_>, &Paragraph { text, style, scale, .. }: &Paragraph<'_>) {
    for run in text.runs() {
        let (bytes, size) = (bytes_of(text, run.graphemes.clone()), font_size(&run.style, style));
        let properties = [
            run.style.bold.then_some(StyleProperty::FontWeight(FontWeight::BOLD)),
            run.style.italic.then_some(StyleProperty::FontStyle(FontStyle::Italic)),
            run.style.size.map(|_| StyleProperty::FontSize(size)),
        ];
        properties.into_iter().flatten().for_each(|property| builder.push(property, bytes.clone()));
        for grapheme in run.graphemes.clone().filter(|_| run.style.sprite().is_some()) {
            let side = size * scale;
            builder.push_inline_box(InlineBox {
                id: grapheme as u64,
                kind: InlineBoxKind::InFlow,
                index: text.byte_of(grapheme),
                width: side,
                height: side,
                baseline: Some(side * 0.85),
                vertical_align: VerticalAlign::default(),
            });
        }
    }
}

fn break_rows(layout: &mut Layout<()>, paragraph: &Paragraph<'_>) {
    let alignment = match paragraph.style.align {
        Align::Start => Alignment::Start,
        Align::Center => Alignment::Center,
        Align::End => Alignment::End,
    };
    layout.set_alignment(alignment, AlignmentOptions::default());
    let hyphen = paragraph.hyphen_width * paragraph.scale;
    let Some(limit) = paragraph.limit().filter(|_| hyphen > 0.0) else {
        return layout.break_all_lines(paragraph.limit());
    };
    // parley gives a soft hyphen no width. So a row that ends inside a word, with no room for a
    // hyphen, is broken again with that much less.
    let mut breaker = layout.break_lines();
    breaker.state_mut().set_layout_max_advance(limit);
    loop {
        breaker.state_mut().set_line_max_advance(limit);
        let Some(YieldData::LineBreak(row)) = breaker.break_next() else { break };
        let is_in_word = row.reason == BreakReason::Regular && row.metrics.hanging_advance == 0.0;
        if is_in_word && row.metrics.advance + hyphen > limit && breaker.revert() {
            breaker.state_mut().set_line_max_advance((limit - hyphen).max(1.0));
            breaker.break_next();
        }
    }
}
