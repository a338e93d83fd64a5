//! Paints the on-screen keyboard, in the colours of the theme's menu.

use cueline::Color;

use super::{COLUMNS, Key, Keyboard};
use crate::canvas::Canvas;
use crate::math::{Rect, Vec2, vec2};
use crate::panel::backdrop;
use crate::text::{Align, TextStyle};
use crate::theme::Look;

impl Keyboard {
    /// Paints it beside `panel`, which has the question.
    pub(crate) fn paint(&mut self, panel: Option<Rect>, look: &Look, canvas: &mut Canvas) {
        let whole = self.place(panel, look, canvas.viewport().size);
        self.area = Some(whole);
        let cell = self.area_of(Key::Letter(0), whole).size().min_element();
        let size = if look.screen.pixel_art { look.menu.size } else { cell * 0.48 };
        let mut labels =
            self.labels.take().filter(|(known, _)| *known == size).unwrap_or_else(|| {
                let style = TextStyle { size, align: Align::Start, ..look.text_style(canvas) };
                let letters = (0..self.letters()).map(|index| self.typed_by(Key::Letter(index)));
                let texts = letters.chain([self.sample_of_next_page()]);
                (size, texts.map(|text| canvas.lay_out(&text.as_str().into(), &style)).collect())
            });
        let (gap, radius) = (Vec2::splat(cell * 0.06), look.frame.corner_radius.min(cell * 0.2));
        canvas.cover_links(whole);
        backdrop(whole.expanded(gap), radius, None, look, canvas);
        for key in self.keys() {
            let area = self.area_of(key, whole).expanded(-gap);
            let is_lit = key == self.selected;
            let color = if is_lit { look.menu.selected_color } else { look.text.color };
            if is_lit {
                canvas.fill(area, radius, look.menu.highlight_color);
            }
            let border = if is_lit { color } else { look.frame.border_color };
            canvas.stroke(area, radius, canvas.pixel().max(cell * 0.025), border);
            let label = match key {
                Key::Letter(index) => labels.1.get_mut(index),
                Key::Page => labels.1.last_mut(),
                _ => None,
            };
            let Some(block) = label else {
                self.paint_sign(key, area.center(), cell * 0.2, color, canvas);
                continue;
            };
            let half = vec2(block.extent.start + block.width() / 2.0, block.height() / 2.0);
            let mut params = crate::canvas::PaintParams::new(area.center() - half, 0..1, 0.0, None);
            params.color = Some(color);
            canvas.paint(block, &params, &mut |_, _, _| false);
        }
        self.labels = Some(labels);
    }

    /// Above or below the panel, where there is more room. With too little on both sides, it is at
    /// that edge of the screen and covers some of the panel.
    fn place(&self, panel: Option<Rect>, look: &Look, screen: Vec2) -> Rect {
        let margin = screen.min_element() * 0.025;
        let (top, bottom) = panel.map_or((0.0, 0.0), |panel| (panel.top(), panel.bottom()));
        let is_above = top > screen.y - bottom;
        let room = (top.max(screen.y - bottom) - 2.0 * margin).max(screen.y * 0.3);
        let wanted = (look.menu.size * 3.6).max(screen.min_element() / 9.0);
        let key = wanted.min((screen.x - 2.0 * margin) / COLUMNS as f32);
        let size =
            vec2(key * COLUMNS as f32, (wanted.min(key * 1.3) * self.rows() as f32).min(room));
        let y = if is_above { top - margin - size.y } else { bottom + margin };
        let y = y.min(screen.y - margin - size.y).max(margin);
        Rect::new((screen.x - size.x) / 2.0, y, size.x, size.y)
    }

    /// The keys that are no letters have drawn signs, which need no font and no translation.
    fn paint_sign(&self, key: Key, middle: Vec2, unit: f32, color: Color, canvas: &mut Canvas) {
        let strokes: &[&[[f32; 2]]] = match key {
            Key::Shift => &[&[[-1.0, 0.3], [0.0, -0.9], [1.0, 0.3], [-1.0, 0.3]]],
            Key::Space => &[&[[-1.8, 0.0], [-1.8, 0.7], [1.8, 0.7], [1.8, 0.0]]],
            Key::Erase => &[
                &[[-1.6, 0.0], [-0.7, -0.9], [1.4, -0.9], [1.4, 0.9], [-0.7, 0.9], [-1.6, 0.0]],
                &[[-0.1, -0.4], [0.7, 0.4]],
                &[[-0.1, 0.4], [0.7, -0.4]],
            ],
            _ => &[&[[-1.1, 0.0], [-0.3, 0.8], [1.2, -0.9]]],
        };
        let (at, width) =
            (|point| middle + Vec2::from(point) * unit, canvas.pixel().max(unit * 0.2));
        for ends in strokes.iter().flat_map(|stroke| stroke.windows(2)) {
            canvas.line(at(ends[0]), at(ends[1]), width, color);
        }
        if key == Key::Shift && self.is_shifted {
            canvas.triangle([[-1.0, 0.3], [0.0, -0.9], [1.0, 0.3]].map(at), color);
            canvas.line(at([-1.0, 0.9]), at([1.0, 0.9]), width, color);
        }
    }
}
