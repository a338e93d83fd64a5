//! What a part of the game's own gets from the theme: its styles, and text that moves as a line's does.

use std::fmt;
use std::ops::Range;

use cueline::{Color, Reveal, RichText};

use crate::canvas::{Animator, Canvas, PaintParams};
use crate::math::{Vec2, vec2};
use crate::text::{Align, TextBlock, TextStyle};
use crate::theme::Look;

/// The theme as one panel has it, with its speaker's style and the player's preferences.
///
/// It lays each text out once, and keeps that for as long as the text is painted in every frame.
pub struct PartTheme<'a> {
    pub(crate) look: &'a Look,
    pub(crate) blocks: &'a mut BlockCache,
    pub(crate) animator: &'a mut Animator<'a>,
    /// The clock of its effects, in seconds.
    pub(crate) time: f32,
}

/// The colours and lengths of a theme that a part is most likely to want.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Palette {
    /// `box.color`
    pub background: Color,
    /// `box.border_color`
    pub border: Color,
    /// `menu.highlight_color`
    pub highlight: Color,
    /// `menu.selected_color`, for text on [`highlight`](Self::highlight). It may not show on the background.
    pub selected: Color,
    /// `menu.disabled_color`
    pub disabled: Color,
    /// `caret.color`
    pub accent: Color,
    /// `box.border_width`
    pub border_width: f32,
    /// `box.corner_radius`
    pub corner_radius: f32,
    /// `box.padding`
    pub padding: f32,
}

impl PartTheme<'_> {
    /// This theme for a shorter time, so that a back end can keep it in a type of its own.
    pub fn reborrow(&mut self) -> PartTheme<'_> {
        PartTheme { look: self.look, blocks: self.blocks, animator: self.animator, time: self.time }
    }

    /// The theme's colours and lengths.
    pub fn palette(&self) -> Palette {
        let Look { frame, menu, caret, .. } = self.look;
        Palette {
            background: frame.color,
            border: frame.border_color,
            highlight: menu.highlight_color,
            selected: menu.selected_color,
            disabled: menu.disabled_color,
            accent: caret.color,
            border_width: frame.border_width,
            corner_radius: frame.corner_radius,
            padding: frame.padding,
        }
    }

    /// The font, size, colour and alignment of a line.
    pub fn text_style(&self, canvas: &mut Canvas) -> TextStyle {
        self.look.text_style(canvas)
    }

    /// The font, size and colour of an option that is not selected.
    pub fn option_style(&self, canvas: &mut Canvas) -> TextStyle {
        let (size, color) = (self.look.menu.size, self.look.menu.color);
        TextStyle { size, color, align: Align::Start, ..self.text_style(canvas) }
    }

    /// The font, size, weight and colour of a speaker's name.
    pub fn name_style(&self, canvas: &mut Canvas) -> TextStyle {
        let name = &self.look.name;
        TextStyle {
            size: name.size,
            color: name.color,
            bold: name.bold,
            ..self.option_style(canvas)
        }
    }

    /// The width of a text's widest row, and the height of all its rows.
    pub fn measure(&mut self, canvas: &mut Canvas, text: &RichText, style: &TextStyle) -> Vec2 {
        let block = self.blocks.get(text, style, canvas);
        vec2(block.width(), block.height())
    }

    /// Paints text from its top left corner, with the theme's outline and shadow, and every effect.
    pub fn paint(&mut self, canvas: &mut Canvas, text: &RichText, style: &TextStyle, at: Vec2) {
        self.paint_rows(canvas, text, None, style, at);
    }

    /// Paints as much of a line's page as has been typed. [`View::line`](cueline::View::line) has the `reveal`.
    pub fn paint_typed(
        &mut self,
        canvas: &mut Canvas,
        text: &RichText,
        reveal: &Reveal,
        style: &TextStyle,
        at: Vec2,
    ) {
        self.paint_rows(canvas, text, Some(reveal), style, at);
    }

    fn paint_rows(
        &mut self,
        canvas: &mut Canvas,
        text: &RichText,
        reveal: Option<&Reveal>,
        style: &TextStyle,
        at: Vec2,
    ) {
        let block = self.blocks.get(text, style, canvas);
        let rows: Range<_> = reveal.map_or(0..block.rows.len(), |it| block.rows_of(it.page()));
        let time = reveal.map_or(self.time, |reveal| reveal.elapsed().as_secs_f32());
        let mut params = PaintParams::new(at, rows, time, Some(self.look));
        params.reveal = reveal;
        params.color = Some(style.color);
        canvas.paint(block, &params, self.animator);
    }
}

impl fmt::Debug for PartTheme<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PartTheme").field("palette", &self.palette()).finish_non_exhaustive()
    }
}

/// The texts that the game's parts have laid out.
#[derive(Default)]
pub(crate) struct BlockCache(Vec<CachedBlock>);

struct CachedBlock {
    text: RichText,
    style: TextStyle,
    scale: f32,
    block: TextBlock,
    is_used: bool,
}

impl BlockCache {
    fn get(&mut self, text: &RichText, style: &TextStyle, canvas: &mut Canvas) -> &mut TextBlock {
        // The colour is given when the text is painted, so a highlight needs no new layout.
        let style = TextStyle { color: Color([u8::MAX; 4]), ..*style };
        let scale = canvas.viewport().scale;
        let known =
            self.0.iter().position(|it| (it.style, it.scale) == (style, scale) && it.text == *text);
        let cached = match known {
            Some(index) => &mut self.0[index],
            None => {
                let block = canvas.lay_out(text, &style);
                self.0.push_mut(CachedBlock {
                    text: text.clone(),
                    style,
                    scale,
                    block,
                    is_used: true,
                })
            }
        };
        cached.is_used = true;
        &mut cached.block
    }

    /// Drops the texts that nothing has asked for since the last call.
    pub(crate) fn sweep(&mut self) {
        self.0.retain_mut(|cached| std::mem::take(&mut cached.is_used));
    }
}
