//! The nodes of a text script as cards, with a row for each option and each way out.

use egui::{Align2, Color32, CornerRadius, Painter, Rect, Stroke, StrokeKind, vec2};

use super::Scene;
use super::cards::{Card, font, write};
use super::graph::Route;
use crate::session::{Face, Look, Row};
use crate::ui::style;

const PADDING: f32 = 8.0;
const INDENT: f32 = 12.0;
/// About the width of a character of a tag.
const CHARACTER: f32 = 7.4;

/// Those of the header and of the body.
pub(super) fn colors(face: &Face, is_start: bool) -> (Color32, Color32) {
    match (is_start, face.is_in_group) {
        (true, _) => (style::ROOT, style::CARD),
        (_, true) => (style::GROUP, style::CARD),
        _ => (style::NODE, style::CARD),
    }
}

impl<'a> Scene<'a> {
    pub(super) fn face(&self, index: usize) -> Option<&'a Face> {
        self.faces?.get(index)
    }

    /// A row of a card, on the screen.
    pub(super) fn row(&self, index: usize, row: &Row) -> Rect {
        let (card, zoom) = (self.card(index), self.lens.zoom);
        card.with_min_y(card.top() + row.top * zoom).with_max_y(card.top() + row.bottom() * zoom)
    }

    /// The tag that names where a row leads, and its link. It has room of its own, inside the card.
    pub(super) fn row_tag(&self, index: usize, row: &Row) -> Option<(usize, Route, Rect)> {
        let mut routes = row.links.clone().map(|link| (link, self.graph.routes[index][link]));
        let unwired = routes.clone().find(|(_, route)| !matches!(route, Route::Onward(_)));
        let (link, route) = unwired.or(routes.next())?;
        let widest = if row.text.chars().count() > 12 { 116.0 } else { 190.0 };
        let width = ((row.target.chars().count() + 3) as f32 * CHARACTER).min(widest);
        let (area, zoom) = (self.row(index, row), self.lens.zoom);
        let right = area.right_center() - vec2(PADDING * zoom, 0.0);
        let size = vec2(width, Row::HEIGHT - 2.0) * zoom;
        Some((link, route, Align2::RIGHT_CENTER.anchor_size(right, size)))
    }
}

/// `step` is the one that is selected in it.
pub(super) fn paint(
    painter: &Painter,
    scene: &Scene<'_>,
    index: usize,
    card: &Card<'_>,
    step: Option<usize>,
) {
    let (Some(face), Card { rect, zoom, entry, .. }) = (scene.face(index), *card) else { return };
    let ((header_color, body_color), round) = (colors(face, entry.is_root), (5.0 * zoom) as u8);
    let header = rect.with_max_y(rect.top() + Face::HEADER * zoom);
    painter.rect_filled(rect, round, body_color);
    painter.rect_filled(header, CornerRadius { nw: round, ne: round, sw: 0, se: 0 }, header_color);
    let header = header.shrink2(vec2(PADDING, 3.5) * zoom);
    let count = format!("{} line{}", face.lines, if face.lines == 1 { "" } else { "s" });
    let faint = Color32::from_white_alpha(150);
    let count =
        painter.text(header.right_center(), Align2::RIGHT_CENTER, count, font(12.0, zoom), faint);
    let title = format!("{}{}", if entry.is_root { "▶ " } else { "" }, face.title);
    write(painter, header.with_max_x(count.left()), &title, font(15.0, zoom), Color32::WHITE, 1);
    for row in face.rows.iter().filter(|row| scene.row(index, row).intersects(scene.lens.screen)) {
        paint_row(painter, scene, index, row, step.is_some() && row.step == step);
    }
    if let Some(color) = card.ring {
        let width = if color == style::LIT { 4.0 } else { 2.0 };
        painter.rect_stroke(rect, round, Stroke::new(width, color), StrokeKind::Outside);
    }
    card.paint_mark(painter);
}

fn paint_row(painter: &Painter, scene: &Scene<'_>, index: usize, row: &Row, is_selected: bool) {
    let (area, zoom) = (scene.row(index, row), scene.lens.zoom);
    if is_selected || matches!(row.look, Look::Option | Look::OptionCondition) {
        // A gap sets an option apart from the one above, but not from its own condition.
        let gap = if row.look == Look::OptionCondition { -0.5 } else { 1.5 * zoom };
        let fill = if is_selected { style::PLAYER } else { style::OPTION_ROW };
        painter.rect_filled(area.with_min_y(area.top() + gap), 0.0, fill);
    }
    let mut text = area.shrink2(vec2(PADDING, 2.5) * zoom);
    text.min.x += row.indent.min(6) as f32 * INDENT * zoom;
    if let Some((.., tag)) = scene.row_tag(index, row) {
        text.max.x = tag.left() - 4.0 * zoom;
    }
    let (size, color) = match row.look {
        Look::Line => (13.5, style::TEXT),
        Look::Option => (13.5, style::OPTION),
        Look::OptionCondition | Look::Logic => (12.5, style::LOGIC),
    };
    write(painter, text, &row.text, font(size, zoom), color, row.height);
    let routes = &scene.graph.routes[index][row.links.clone()];
    if routes.iter().any(|route| matches!(route, Route::Onward(_))) {
        painter.circle_filled(area.right_center(), 4.0 * zoom, style::PORT);
    }
}
