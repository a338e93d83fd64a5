//! Paints a text block: copies its resting glyphs, lets the effects move them, and writes the vertices.

use std::ops::Range;

use cueline::{Color, Glyph, Reveal, Tag};

use super::Canvas;
use super::quads::StoredQuad;
use crate::effects::BuiltIn;
use crate::math::Vec2;
use crate::text::{Slot, TextBlock, Tint};
use crate::theme::{Effects, Look};

/// Glyphs that are animated at a time: few enough to stay in the processor's cache until they are written.
const CHUNK: usize = 128;

/// Runs an effect of the game's on glyphs, at a time in seconds. Returns whether the game has it.
pub(crate) type Animator<'a> = dyn FnMut(&Tag, f32, &mut [Glyph]) -> bool + 'a;

/// Where, when and how much of a block is painted.
pub(crate) struct PaintParams<'a> {
    /// The top left corner of the first row that is painted.
    pub(crate) at: Vec2,
    pub(crate) rows: Range<usize>,
    /// Seconds since the text appeared.
    pub(crate) time: f32,
    /// How far the text is typed. With `None`, all of it has been there from the start.
    pub(crate) reveal: Option<&'a Reveal>,
    /// Replaces the block's own colour.
    pub(crate) color: Option<Color>,
    /// Replaces the look's colours for links, where they would not show on what is behind them.
    pub(crate) link_color: Option<Color>,
    /// Whether glyphs come in by the look's way to appear even though they are not typed.
    pub(crate) appears: bool,
    /// How far the text has gone by the look's way to vanish, from 0 to 1.
    pub(crate) vanished: Option<f32>,
    /// The look that gives the text its outline, shadow, formulas and way to appear.
    look: Option<&'a Look>,
}

impl<'a> PaintParams<'a> {
    pub(crate) fn new(at: Vec2, rows: Range<usize>, time: f32, look: Option<&'a Look>) -> Self {
        Self {
            at,
            rows,
            time,
            reveal: None,
            color: None,
            link_color: None,
            appears: false,
            vanished: None,
            look,
        }
    }

    fn set_ages(&self, glyphs: &mut [Glyph]) {
        let Some(reveal) = self.reveal else {
            return glyphs.iter_mut().for_each(|glyph| glyph.age = self.time);
        };
        for glyph in glyphs {
            glyph.age = reveal.age(glyph.index as usize).map_or(self.time, |age| age.as_secs_f32());
        }
    }

    /// The copies of the text that go under it: where each is moved to, and its colour.
    fn backing(&self) -> impl Iterator<Item = (Vec2, Color)> + Clone {
        let layers = self.look.map(|look| &look.text).into_iter().flat_map(|text| {
            let steps: u8 = if text.outline_color.0[3] > 0 { 8 } else { 0 };
            let around = (0..steps).map(|step| {
                (
                    Vec2::from_angle(f32::from(step) * std::f32::consts::FRAC_PI_4)
                        * text.outline_width,
                    text.outline_color,
                )
            });
            [(Vec2::splat(text.shadow_offset), text.shadow_color)].into_iter().chain(around)
        });
        layers.filter(|(_, color)| color.0[3] > 0)
    }
}

impl Canvas {
    pub(crate) fn paint(
        &mut self,
        block: &mut TextBlock,
        params: &PaintParams<'_>,
        animator: &mut Animator<'_>,
    ) {
        let Some(rows @ [first, ..]) = block.rows.get(params.rows.clone()) else { return };
        let at = Vec2::new(self.snap(params.at.x), self.snap(params.at.y - first.top));
        let revealed = params.reveal.map_or(block.glyphs.len(), |reveal| {
            block.glyphs.partition_point(|glyph| (glyph.index as usize) < reveal.revealed())
        });
        let all = first.glyphs.start..rows.last().unwrap_or(first).glyphs.end;
        self.typesetter.ink(block, params.rows.clone(), &mut self.atlas);
        if !block.links.is_empty() {
            self.note_links(block, all.start..all.end.min(revealed), at);
        }
        // An outline goes under every glyph, so then they are all animated before any is written.
        let is_backed = params.backing().next().is_some();
        let length = if is_backed { all.len().max(1) } else { CHUNK };
        self.scratch.reserve(length);
        for start in (all.start..all.end.min(revealed)).step_by(length) {
            let chunk = start..all.end.min(revealed).min(start + length);
            self.scratch.extend_from_slice(&block.glyphs[chunk.clone()]);
            params.set_ages(&mut self.scratch);
            animate(
                &mut self.scratch,
                block,
                chunk.clone(),
                params,
                self.hovered_link.as_deref(),
                animator,
            );
            let inked = || {
                self.scratch
                    .iter()
                    .zip(&block.inks[chunk.clone()])
                    .filter_map(|(glyph, ink)| Some((glyph, ink.slot?, ink.tint)))
            };
            for (by, Color([red, green, blue, alpha])) in
                is_backed.then(|| params.backing()).into_iter().flatten()
            {
                let at = at + Vec2::new(self.viewport.snap(by.x), self.viewport.snap(by.y));
                for (glyph, slot, _) in inked().filter(|(.., tint)| *tint != Tint::Own) {
                    let colors = glyph.colors.map(|own| {
                        [red, green, blue, (u16::from(own[3]) * u16::from(alpha) / 255) as u8]
                    });
                    self.quads.push(moved(glyph, at), colors, slot);
                }
            }
            // A list of known length is written fastest, so the few glyphs without pixels go afterwards.
            let (inks, first) = (&block.inks[chunk.clone()], self.quads.stored.len());
            let mut has_blanks = false;
            self.quads.stored.extend(self.scratch.iter().zip(inks).map(|(glyph, ink)| {
                has_blanks |= ink.slot.is_none();
                StoredQuad {
                    corners: moved(glyph, at),
                    colors: glyph.colors,
                    slot: ink.slot.unwrap_or(Slot::SOLID),
                }
            }));
            if has_blanks {
                let mut inks = inks.iter();
                let is_blank =
                    |_: &mut StoredQuad| inks.next().is_some_and(|ink| ink.slot.is_none());
                self.quads.stored.extract_if(first.., is_blank).for_each(drop);
            }
            self.scratch.clear();
        }
    }
}

#[inline]
fn moved(glyph: &Glyph, by: Vec2) -> [[f32; 2]; 4] {
    let corner = |index: usize| [glyph.corners[index][0] + by.x, glyph.corners[index][1] + by.y];
    [corner(0), corner(1), corner(2), corner(3)]
}

/// Colours `glyphs` and runs their effects. They are copies of those at `chunk` in the block.
fn animate(
    glyphs: &mut [Glyph],
    block: &TextBlock,
    chunk: Range<usize>,
    params: &PaintParams<'_>,
    hovered_link: Option<&str>,
    animator: &mut Animator<'_>,
) {
    let Effects { appear, appear_time, vanish, strength, .. } =
        params.look.map_or_else(Effects::default, |look| look.effects.clone());
    let replaced = if params.look.is_none_or(|look| look.text.markup_colors) {
        Tint::Block
    } else {
        Tint::Markup
    };
    if let Some(color) = params.color {
        let inked = glyphs.iter_mut().zip(&block.inks[chunk.clone()]);
        inked.filter(|(_, ink)| ink.tint <= replaced).for_each(|(it, _)| it.colors = [color.0; 4]);
    }
    for (link, look) in block.links.iter().filter_map(|link| Some((link, params.look?))) {
        let is_hovered = hovered_link == Some(&link.id);
        let color = if is_hovered { look.text.link_hover_color } else { look.text.link_color };
        let color = params.link_color.unwrap_or(color);
        // A colour from the markup gives way only to the pointer.
        let replaced = if is_hovered { Tint::Markup } else { replaced };
        let linked = link.glyphs.start.max(chunk.start)..link.glyphs.end.min(chunk.end);
        for index in linked.filter(|index| block.inks[*index].tint <= replaced) {
            glyphs[index - chunk.start].colors = [color.0; 4];
        }
    }
    // The theme's way to appear is for text that has no way of its own.
    let enter = |glyphs: &mut [Glyph]| {
        if params.reveal.is_some() || params.appears {
            appear.appear(appear_time, glyphs);
        }
    };
    let (first, mut entered) =
        (block.animated.partition_point(|span| span.glyphs.end <= chunk.start), 0);
    for span in block.animated[first..]
        .iter()
        .take_while(|span| span.glyphs.start < chunk.end && strength > 0.0)
    {
        let range = span.glyphs.start.max(chunk.start) - chunk.start
            ..span.glyphs.end.min(chunk.end) - chunk.start;
        for (tag, built_in) in &span.effects {
            let (glyphs, formula) = (
                &mut glyphs[range.clone()],
                params.look.and_then(|look| look.formulas.get(tag.name())),
            );
            match (formula, built_in) {
                (Some(formula), _) => formula.apply(tag, params.time, glyphs),
                _ if animator(tag, params.time, glyphs) => {}
                (None, Some(effect)) => effect.apply(params.time, strength, glyphs),
                (None, None) => {}
            }
        }
        if span.effects.iter().any(|(_, effect)| matches!(effect, Some(BuiltIn::Appear { .. }))) {
            enter(&mut glyphs[std::mem::replace(&mut entered, range.end)..range.start]);
        }
    }
    enter(&mut glyphs[entered..]);
    if let Some(vanished) = params.vanished {
        glyphs.iter_mut().for_each(|glyph| vanish.at(1.0 - vanished, glyph));
    }
}
