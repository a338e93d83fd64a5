//! What stands in for art that is not drawn yet: a shape in a colour of its own, and a label.

use cueline::Color;

use crate::math::{Rect, Vec2, vec2};
use crate::{Align, Canvas, TextBlock, TextStyle};

/// The width of a placeholder figure, as a share of its height.
pub(super) const FIGURE_WIDTH: f32 = 0.4;

const COLORS: [u32; 8] =
    [0x6f8fb5, 0xb5836f, 0x7ba882, 0xa77fb0, 0xb5a468, 0x68a8ab, 0xb8748c, 0x8a86bd];

/// The same name has the same colour in every run.
pub(super) fn color_of(name: &str) -> Color {
    let hash =
        name.bytes().fold(7_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    Color::rgb(COLORS[hash as usize % COLORS.len()])
}

pub(super) fn shaded(Color([red, green, blue, alpha]): Color, brightness: f32) -> Color {
    let [red, green, blue] = [red, green, blue].map(|it| (f32::from(it) * brightness) as u8);
    Color([red, green, blue, alpha])
}

pub(super) fn label(text: &str, canvas: &mut Canvas) -> TextBlock {
    let style =
        TextStyle { size: canvas.viewport().size.min_element() / 34.0, ..TextStyle::default() };
    canvas.lay_out(&text.into(), &TextStyle { align: Align::Center, ..style })
}

/// Paints a label on a dark plate, with its middle at `at`.
pub(super) fn paint_label(label: &mut TextBlock, at: Vec2, canvas: &mut Canvas) {
    let size = vec2(label.width(), label.height());
    let corner = canvas.snap_point(at - size / 2.0);
    let plate = Rect::new(corner.x, corner.y, size.x, size.y).expanded(vec2(0.5, 0.2) * size.y);
    canvas.fill(plate, size.y * 0.3, Color([0, 0, 0, 0x90]));
    canvas.text(label, corner, 0.0);
}

/// A wall and a floor.
pub(super) fn paint_backdrop(area: Rect, color: Color, canvas: &mut Canvas) {
    let horizon = area.h * 0.62;
    canvas.fill(Rect::new(area.x, area.y, area.w, horizon), 0.0, shaded(color, 0.5));
    let floor = Rect::new(area.x, area.y + horizon, area.w, area.h - horizon);
    canvas.fill(floor, 0.0, shaded(color, 0.38));
}

/// A head and shoulders, with a mouth.
pub(super) fn paint_figure(area: Rect, color: Color, is_mouth_open: bool, canvas: &mut Canvas) {
    let (middle, head) = (area.center().x, area.h * 0.24);
    let top = area.y + area.h * 0.08;
    canvas.fill(Rect::new(middle - head / 2.0, top, head, head), head, color);
    let shoulders = top + head * 1.08;
    let body = Rect::new(area.x, shoulders, area.w, area.bottom() - shoulders);
    canvas.fill(body, area.w * 0.3, color);
    let lips = head * if is_mouth_open { 0.16 } else { 0.04 };
    let mouth = Rect::new(middle - head * 0.14, top + head * 0.68, head * 0.28, lips);
    canvas.fill(mouth, lips, shaded(color, 0.45));
}
