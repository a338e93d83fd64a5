//! Paints a panel where its geometry says.

use std::f32::consts::TAU;

use cueline::{Color, Phase, View};

use super::column::Column;
use super::content::{Content, Heading};
use super::geometry::{Geometry, OptionRow, PlacedText};
use super::room::Room;
use super::{BlockCache, OptionAreas, Part, PartTheme, Piece, Replacements, Shape};
use crate::canvas::{Animator, Canvas, PaintParams};
use crate::math::{Rect, Vec2, vec2};
use crate::text::TextBlock;
use crate::theme::{Chrome, Look, Theme};

pub(super) struct Painter<'a, 'b> {
    pub(super) view: View<'a>,
    pub(super) heading: Heading<'a>,
    pub(super) theme: &'a Theme,
    pub(super) room: &'a Room<'a>,
    pub(super) canvas: &'a mut Canvas,
    pub(super) animator: &'a mut Animator<'b>,
    pub(super) replacements: &'a mut Replacements,
    pub(super) blocks: &'a mut BlockCache,
}

/// A colour at a part of its own opacity.
pub(crate) fn faded(Color([red, green, blue, alpha]): Color, opacity: f32) -> Color {
    Color([red, green, blue, (f32::from(alpha) * opacity).round() as u8])
}

/// An opaque plate in the colours of the box.
pub(crate) fn backdrop(
    area: Rect,
    radius: f32,
    color: Option<Color>,
    look: &Look,
    canvas: &mut Canvas,
) {
    canvas.fill(area, radius, color.unwrap_or(look.frame.color));
    canvas.stroke(area, radius, look.frame.border_width, look.frame.border_color);
}

impl Painter<'_, '_> {
    pub(super) fn panel(
        &mut self,
        content: &mut Content,
        column: Option<&mut Column>,
        geometry: &mut Geometry,
    ) {
        let look = self.room.look;
        if let Some(frame) =
            geometry.frame.filter(|frame| !self.is_replaced(Part::Frame, *frame, geometry))
        {
            self.frame(frame, geometry.tail);
        }
        if let Some((area, (_, path))) = geometry
            .portrait
            .filter(|area| !self.is_replaced(Part::Portrait, *area, geometry))
            .zip(content.portrait.as_ref())
        {
            let bob = if self.view.phase() == Phase::Typing {
                look.portrait.bob * (self.time() * 11.0).sin().abs()
            } else {
                0.0
            };
            self.canvas.fill(area, self.room.corner_radius() * 0.6, look.portrait.background);
            self.canvas.picture(path, area.offset(-Vec2::Y * bob));
        }
        let plate = geometry.nameplate.as_ref().map(|(plate, _)| *plate);
        if plate.is_some_and(|plate| !self.is_replaced(Part::Name, plate, geometry))
            && let Some((plate, placed)) = &geometry.nameplate
            && let Some((_, name)) = &mut content.name
        {
            let own = self
                .heading
                .line()
                .speaker()
                .and_then(|speaker| speaker.color())
                .filter(|_| look.name.speaker_colors);
            backdrop(*plate, look.frame.corner_radius, look.name.background, look, self.canvas);
            self.text(name, placed, own.unwrap_or(look.name.color));
        }
        if !self.is_replaced(Part::Text, geometry.text_area, geometry) {
            match column {
                Some(column) => self.messages(column, geometry),
                None => self.heading(content, &geometry.heading),
            }
        }
        let rows = geometry.rows.iter().map(|row| row.area).reduce(Rect::combine_with);
        if let Some(area) = geometry.own_menu.or(rows)
            && !self.is_replaced(Part::Menu, area, geometry)
            && let Some((_, labels)) = &mut content.menu
        {
            self.menu(&mut labels.blocks, geometry);
        }
        if let Some((row, (_, typed))) = geometry.field.as_ref().zip(content.field.as_mut())
            && let Some((_, before_caret)) = &content.before_caret
        {
            self.field(row, typed, before_caret, content.is_field_selected);
        }
        if let Some(frame) = geometry.frame.filter(|_| {
            matches!(self.view.phase(), Phase::Revealed | Phase::Waiting) && self.room.caret.x > 0.0
        }) {
            let (size, blink) = (self.room.caret, self.blink());
            let foot = self.room.foot_room - self.room.padding * 0.4;
            let text = geometry.text_area;
            let beside = text.center().x + (text.w / 2.0 + size.x * 0.75) * self.room.forwards().x;
            // Beside a column's messages is its scroll bar, so there the caret is under them.
            let at = if self.room.arrangement.shape.is_column() {
                vec2(text.center().x, text.bottom() + self.room.padding * (0.45 + 0.08 * blink))
            } else {
                vec2(beside, frame.bottom() - foot - size.y * (0.65 - 0.15 * blink))
            };
            let area = Rect::new(at.x, at.y, 0.0, 0.0).expanded(size / 2.0);
            if !self.is_replaced(Part::Caret, area, geometry) {
                self.canvas.arrow(
                    at,
                    Vec2::Y,
                    size.x,
                    faded(look.caret.color, 0.35 + 0.65 * blink),
                );
            }
        }
    }

    /// Lets the game paint a part, if it has asked to.
    fn is_replaced(&mut self, part: Part, area: Rect, geometry: &mut Geometry) -> bool {
        let time = self.time();
        let Some((_, paint)) = self.replacements.iter_mut().find(|(replaced, _)| *replaced == part)
        else {
            return false;
        };
        paint(
            &mut Piece {
                view: self.view,
                line: self.heading.line(),
                area,
                tail: geometry.tail.map(|[_, tip, _]| tip),
                frame: geometry.frame.unwrap_or(area),
                shape: self.room.arrangement.shape,
                is_bark: self.room.arrangement.is_bark,
                is_mirrored: self.room.look.is_mirrored(),
                theme: PartTheme {
                    look: self.room.look,
                    blocks: self.blocks,
                    animator: self.animator,
                    time,
                },
                options: OptionAreas(&mut geometry.rows),
            },
            self.canvas,
        );
        true
    }

    /// The conversation's own time, in seconds, which stands still while it is paused.
    pub(super) fn time(&self) -> f32 {
        self.view.time().as_secs_f32()
    }

    /// From 1 to 0 and back, once in the theme's blink time.
    fn blink(&self) -> f32 {
        let period = self.room.look.caret.blink;
        if period > 0.0 { 0.5 + 0.5 * (self.time() / period * TAU).cos() } else { 1.0 }
    }

    fn text(&mut self, block: &mut TextBlock, placed: &PlacedText, color: Color) {
        self.linked_text(block, placed, color, None);
    }

    /// Paints text whose links may have another colour than the theme's usual ones.
    fn linked_text(
        &mut self,
        block: &mut TextBlock,
        placed: &PlacedText,
        color: Color,
        link_color: Option<Color>,
    ) {
        let mut params =
            PaintParams::new(placed.at, placed.rows.clone(), self.time(), Some(self.room.look));
        params.link_color = link_color;
        params.color = Some(color);
        self.canvas.paint(block, &params, self.animator);
    }

    fn heading(&mut self, content: &mut Content, placed: &PlacedText) {
        let look = self.room.look;
        match (self.heading, self.view.line(), &mut content.line, &mut content.prompt) {
            (Heading::Line(_), Some((_, reveal)), Some((_, block)), _) => {
                let mut params = PaintParams::new(
                    placed.at,
                    placed.rows.clone(),
                    reveal.elapsed().as_secs_f32(),
                    Some(look),
                );
                (params.reveal, params.color) = (Some(reveal), Some(look.text.color));
                self.canvas.paint(block, &params, self.animator);
            }
            (Heading::Prompt(_), _, _, Some((_, block))) => {
                self.text(block, placed, look.text.color);
            }
            _ => {}
        }
    }

    /// The nine-slice that the line's `#chrome:` names, or the default one, or else a drawn frame.
    fn frame(&mut self, area: Rect, tail: Option<[Vec2; 3]>) {
        let (look, shape, radius) =
            (self.room.look, self.room.arrangement.shape, self.room.corner_radius());
        let (is_box, own_color) = (shape != Shape::Bubble, look.column(shape).background);
        let color = own_color.filter(|_| shape.is_column()).unwrap_or(look.frame.color);
        let named = match shape {
            Shape::Box => self.heading.line().meta().text("chrome"),
            Shape::Bubble => None,
            Shape::Log => Some("log"),
            Shape::Chat => Some("chat"),
        };
        let chrome =
            named.and_then(|name| look.chrome.get(name)).or_else(|| look.chrome.get("default"));
        match chrome {
            _ if named == Some("none") => return,
            Some(Chrome { picture: Some(path), insets, scale, .. }) if is_box => {
                self.canvas.nine_slice(path, *insets, *scale, area);
            }
            Some(Chrome { bubble: Some(path), bubble_insets, scale, .. }) if !is_box => {
                self.canvas.nine_slice(path, *bubble_insets, *scale, area);
            }
            _ => {
                self.canvas.shadow(area, radius, look.frame.shadow_size, look.frame.shadow_color);
                // A bubble is opaque, so that no seam shows where its tail joins it.
                backdrop(
                    area,
                    radius,
                    Some(faded(color, if is_box { look.frame.opacity } else { 1.0 })),
                    look,
                    self.canvas,
                );
            }
        }
        if let Some([left, tip, right]) = tail {
            let (border, inwards) = (look.frame.border_width, Vec2::Y * (left.y - tip.y).signum());
            let reach_in = |base: Vec2| base + inwards * (border + 1.5);
            self.canvas.triangle([reach_in(left), tip, reach_in(right)], look.frame.color);
            for base in [left, right].into_iter().filter(|_| border > 0.0) {
                self.canvas.line(
                    base + inwards * border * 0.7,
                    tip,
                    border,
                    look.frame.border_color,
                );
            }
        }
    }

    fn menu(&mut self, labels: &mut [TextBlock], geometry: &Geometry) {
        let (Some((menu, selected)), look) = (self.view.menu(), self.room.look) else { return };
        let left = self
            .view
            .time_left()
            .zip(menu.timeout)
            .filter(|(left, _)| !left.is_zero())
            .map(|(left, whole)| left.div_duration_f32(whole));
        match (geometry.wheel, geometry.frame, left) {
            (Some(center), ..) => self.wheel(center, &geometry.rows, selected, left),
            (None, Some(frame), Some(left)) => {
                let (padding, inset) =
                    (self.room.padding, self.room.padding.max(self.room.corner_radius() * 0.7));
                let bar = Rect::new(
                    frame.x + inset,
                    frame.bottom() - padding * 0.9,
                    (frame.w - 2.0 * inset) * left,
                    padding * 0.2,
                );
                let bar = if look.is_mirrored() { bar.mirrored(frame.center().x) } else { bar };
                self.canvas.fill(bar, bar.h, look.menu.countdown_color);
            }
            _ => {}
        }
        for (row, choice) in
            geometry.rows.iter().filter_map(|row| Some((row, menu.options.get(row.index)?)))
        {
            let is_selected = row.index == selected;
            if geometry.wheel.is_some() {
                backdrop(
                    row.area,
                    look.frame.corner_radius * 1.5,
                    is_selected.then_some(look.menu.highlight_color),
                    look,
                    self.canvas,
                );
            } else if self.room.arrangement.shape == Shape::Chat {
                self.reply(row.area, is_selected, choice.enabled);
            } else if is_selected {
                self.highlight(row);
            }
            let color = match (choice.enabled, is_selected) {
                (false, _) => look.menu.disabled_color,
                (true, false) => look.menu.color,
                (true, true) => look.menu.selected_color,
            };
            let link_color = look.menu.selected_link_color.filter(|_| is_selected);
            self.linked_text(&mut labels[row.index], &row.label, color, link_color);
        }
        geometry
            .scrollbar
            .into_iter()
            .for_each(|thumb| self.canvas.fill(thumb, thumb.w, look.menu.highlight_color));
    }

    /// The hub of a radial menu: a mark for each option, a needle to the selected one, and the time that is `left`.
    fn wheel(&mut self, center: Vec2, rows: &[OptionRow], selected: usize, left: Option<f32>) {
        let (look, radius) = (self.room.look, self.room.look.menu.radius);
        let disc = |at: Vec2, radius: f32| {
            Rect::new(at.x - radius, at.y - radius, 2.0 * radius, 2.0 * radius)
        };
        backdrop(
            disc(center, radius),
            radius,
            Some(faded(look.frame.color, look.frame.opacity)),
            look,
            self.canvas,
        );
        for row in rows {
            let near_end =
                vec2(center.x.clamp(row.area.left(), row.area.right()), row.area.center().y);
            let towards = (near_end - center).normalize_or(Vec2::X);
            self.canvas.line(
                center + towards * radius,
                near_end,
                look.frame.border_width,
                look.frame.border_color,
            );
            if row.index == selected {
                self.canvas.line(
                    center,
                    center + towards * radius * 0.55,
                    radius * 0.07,
                    look.caret.color,
                );
                self.canvas.arrow(
                    center + towards * radius * 0.6,
                    towards,
                    radius * 0.36,
                    look.caret.color,
                );
            }
            let mark = disc(center + towards * radius, radius * 0.11);
            backdrop(
                mark,
                mark.w,
                (row.index == selected).then_some(look.caret.color),
                look,
                self.canvas,
            );
        }
        self.canvas.fill(disc(center, radius * 0.1), radius, look.caret.color);
        let on_rim = |turn: f32| center + radius * 0.84 * Vec2::from_angle((turn - 0.25) * TAU);
        for (from, left) in left
            .into_iter()
            .flat_map(|left| (0..48u8).map(move |step| (f32::from(step) / 48.0, left)))
            .filter(|(from, left)| from < left)
        {
            self.canvas.line(
                on_rim(from),
                on_rim(left.min(from + 1.05 / 48.0)),
                radius * 0.06,
                look.menu.countdown_color,
            );
        }
    }

    fn highlight(&mut self, row: &OptionRow) {
        let (menu, inset) = (&self.room.look.menu, self.room.row_inset());
        self.canvas.fill(row.area, self.room.look.frame.corner_radius * 0.6, menu.highlight_color);
        let first_row =
            (inset.y + menu.size * self.room.look.text.line_height / 2.0).min(row.area.h / 2.0);
        let forwards = self.room.forwards();
        let from_middle = (inset.x * 0.48 - row.area.w / 2.0) * forwards.x;
        self.canvas.arrow(
            vec2(row.area.center().x + from_middle, row.area.y + first_row),
            forwards,
            menu.size * 0.55,
            menu.selected_color,
        );
    }

    fn field(
        &mut self,
        row: &OptionRow,
        typed: &mut TextBlock,
        before: &TextBlock,
        is_selected: bool,
    ) {
        let look = self.room.look;
        self.highlight(row);
        if is_selected {
            let (at, height) = (row.label.at, typed.height_of(row.label.rows.clone()));
            let area = Rect::new(at.x + typed.extent.start, at.y, typed.width(), height);
            self.canvas.fill(area, 0.0, faded(look.menu.selected_color, 0.22));
        }
        self.text(typed, &row.label, look.menu.selected_color);
        let height = look.menu.size * look.text.line_height;
        // What is before the caret may have no letter yet to give it the field's direction.
        let x = match (typed.is_right_to_left, before.is_right_to_left) {
            (false, false) => before.end_x,
            (false, true) => typed.extent.start + before.width(),
            (true, true) => before.end_x - 3.0,
            (true, false) => typed.extent.end - before.width() - 3.0,
        };
        let end = row.label.at
            + vec2(
                x,
                (before.height_of(0..before.rows.len().min(row.label.rows.end)) - height).max(0.0),
            );
        self.canvas.fill(
            Rect::new(end.x + 1.0, end.y + height * 0.1, height / 14.0, height * 0.8),
            0.0,
            faded(look.menu.selected_color, self.blink()),
        );
    }
}
