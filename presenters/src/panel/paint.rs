//! Paints the box where its geometry says.

use std::f32::consts::TAU;

use cueline::{Color, Phase, View};
use macroquad::math::{Rect, Vec2, vec2};

use super::content::{Content, Heading};
use super::geometry::{Geometry, Placed, Row};
use crate::canvas::{Animator, Canvas, Painting};
use crate::text::TextBlock;
use crate::theme::Theme;

struct Painter<'a, 'b> {
    theme: &'a Theme,
    canvas: &'a mut Canvas,
    animator: &'a mut Animator<'b>,
    /// The conversation's own time, in seconds, which stands still while it is paused.
    time: f32,
}

/// A colour at a part of its own opacity.
fn faded(Color([red, green, blue, alpha]): Color, opacity: f32) -> Color {
    Color([red, green, blue, (f32::from(alpha) * opacity).round() as u8])
}

pub(super) fn panel(
    view: View<'_>,
    content: &mut Content,
    geometry: &Geometry,
    theme: &Theme,
    canvas: &mut Canvas,
    animator: &mut Animator<'_>,
) {
    let Some((frame, heading)) = geometry.frame.zip(Heading::of(view)) else { return };
    let mut painter = Painter { theme, canvas, animator, time: view.time().as_secs_f32() };
    painter.frame(frame);
    if let Some(((plate, placed), (_, name))) =
        geometry.nameplate.as_ref().zip(content.name.as_mut())
    {
        let color = heading
            .line()
            .speaker()
            .and_then(|speaker| speaker.color())
            .unwrap_or(theme.name.color);
        painter.plate(*plate);
        painter.text(name, placed, Some(color));
    }
    match (heading, view.line(), &mut content.line, &mut content.prompt) {
        (Heading::Line(_), Some((_, reveal)), Some((_, block)), _) => {
            let painting = Painting {
                reveal: Some(reveal),
                time: reveal.elapsed().as_secs_f32(),
                ..painter.painting(&geometry.heading)
            };
            painter.canvas.paint(block, &painting, painter.animator);
        }
        (Heading::Prompt(_), _, _, Some((_, block))) => {
            painter.text(block, &geometry.heading, None)
        }
        _ => {}
    }
    if let Some(((menu, selected), (_, labels))) = view.menu().zip(content.menu.as_mut()) {
        geometry.rows.iter().for_each(|row| {
            painter.option(
                row,
                &mut labels[row.index],
                menu.choices[row.index].enabled,
                row.index == selected,
            )
        });
        geometry
            .scrollbar
            .into_iter()
            .for_each(|thumb| painter.canvas.fill(thumb, thumb.w, theme.menu.highlight_color));
        if let Some((left, timeout)) =
            view.time_left().zip(menu.timeout).filter(|(left, _)| !left.is_zero())
        {
            let bar = Rect {
                w: geometry.countdown.w * left.div_duration_f32(timeout),
                ..geometry.countdown
            };
            painter.canvas.fill(bar, bar.h, theme.menu.countdown_color);
        }
    }
    if let Some((row, (_, typed))) = geometry.field.as_ref().zip(content.field.as_mut()) {
        painter.field(row, typed);
    }
    if matches!(view.phase(), Phase::Revealed | Phase::Waiting) && theme.caret.size > 0.0 {
        let blink = painter.blink();
        painter.canvas.arrow(
            geometry.caret + vec2(0.0, theme.caret.size * 0.15 * blink),
            Vec2::Y,
            theme.caret.size,
            faded(theme.caret.color, 0.35 + 0.65 * blink),
        );
    }
}

impl Painter<'_, '_> {
    /// From 0 to 1 and back, once in the theme's blink time.
    fn blink(&self) -> f32 {
        if self.theme.caret.blink > 0.0 {
            0.5 + 0.5 * (self.time / self.theme.caret.blink * TAU).cos()
        } else {
            1.0
        }
    }

    fn painting(&self, placed: &Placed) -> Painting<'static> {
        Painting {
            effects: self.theme.effects.clone(),
            ..Painting::new(placed.at, placed.rows.clone(), self.time)
        }
    }

    fn text(&mut self, block: &mut TextBlock, placed: &Placed, color: Option<Color>) {
        self.canvas.paint(block, &Painting { color, ..self.painting(placed) }, self.animator);
    }

    fn frame(&mut self, area: Rect) {
        let frame = &self.theme.frame;
        self.canvas.shadow(area, frame.corner_radius, frame.shadow_size, frame.shadow_color);
        self.canvas.fill(area, frame.corner_radius, faded(frame.color, frame.opacity));
        self.canvas.stroke(area, frame.corner_radius, frame.border_width, frame.border_color);
    }

    /// The nameplate is opaque, since the border of the box runs behind it.
    fn plate(&mut self, area: Rect) {
        let frame = &self.theme.frame;
        self.canvas.fill(area, frame.corner_radius, frame.color);
        self.canvas.stroke(area, frame.corner_radius, frame.border_width, frame.border_color);
    }

    fn highlight(&mut self, row: &Row) {
        let (menu, indent) = (&self.theme.menu, row.label.at.x - row.area.x);
        self.canvas.fill(row.area, self.theme.frame.corner_radius * 0.6, menu.highlight_color);
        let first_row = row.label.at.y + menu.size * self.theme.text.line_height / 2.0;
        self.canvas.arrow(
            vec2(row.area.x + indent * 0.48, first_row),
            Vec2::X,
            menu.size * 0.55,
            menu.selected_color,
        );
    }

    fn option(&mut self, row: &Row, label: &mut TextBlock, is_enabled: bool, is_selected: bool) {
        let menu = &self.theme.menu;
        let color = match (is_enabled, is_selected) {
            (false, _) => menu.disabled_color,
            (true, false) => menu.color,
            (true, true) => menu.selected_color,
        };
        if is_selected {
            self.highlight(row);
        }
        self.text(label, &row.label, Some(color));
    }

    fn field(&mut self, row: &Row, typed: &mut TextBlock) {
        let menu = &self.theme.menu;
        self.highlight(row);
        self.text(typed, &row.label, Some(menu.selected_color));
        let height = menu.size * self.theme.text.line_height;
        let last_row = row.label.at
            + vec2(typed.end_x, (typed.height_of(row.label.rows.clone()) - height).max(0.0));
        self.canvas.fill(
            Rect::new(last_row.x + 1.0, last_row.y + height * 0.1, 1.5, height * 0.8),
            0.0,
            faded(menu.selected_color, self.blink()),
        );
    }
}
