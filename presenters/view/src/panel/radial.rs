//! The radial menu: options round a wheel, clockwise from the top right. Mirrored, they run from the top left.

use super::geometry::{OptionRow, PlacedText};
use super::room::Room;
use crate::math::{Rect, Vec2, vec2};
use crate::text::TextBlock;

/// More options than this are a list.
const MOST: usize = 8;

/// From an option's pill to its text.
fn inset(room: &Room<'_>) -> Vec2 {
    room.look.menu.size * vec2(0.8, 0.4)
}

/// From the wheel's rim to the pills, and from one pill to the next.
fn gap(room: &Room<'_>) -> f32 {
    room.look.menu.size * 0.6
}

/// The width that labels wrap at. `None` if there are too many, or the screen is too narrow.
pub(super) fn label_width(count: usize, room: &Room<'_>) -> Option<f32> {
    let menu = &room.look.menu;
    let width = (room.screen.x / 2.0 - menu.radius - 3.0 * gap(room) - 2.0 * inset(room).x)
        .min(menu.size * 18.0);
    (count <= MOST && width > menu.size * 6.0).then_some(width)
}

/// The options on the right of the wheel, and those on its left.
fn sides(labels: &[TextBlock]) -> [&[TextBlock]; 2] {
    labels.split_at(labels.len().div_ceil(2)).into()
}

fn height(side: &[TextBlock], room: &Room<'_>) -> f32 {
    side.iter().map(|label| label.height() + 2.0 * inset(room).y + gap(room)).sum::<f32>()
        - gap(room)
}

/// The height of the wheel with its options.
pub(super) fn extent(labels: &[TextBlock], room: &Room<'_>) -> f32 {
    sides(labels)
        .map(|side| height(side, room))
        .into_iter()
        .fold(2.0 * room.look.menu.radius, f32::max)
        + 2.0 * gap(room)
}

/// Whether the wheel has room beside a panel of the least height.
pub(super) fn fits(labels: &[TextBlock], room: &Room<'_>) -> bool {
    extent(labels, room) <= room.area.h - room.least_height - room.plate_height / 2.0
}

/// Adds a row for each option, round `center`.
pub(super) fn arrange(
    labels: &[TextBlock],
    center: Vec2,
    room: &Room<'_>,
    rows: &mut Vec<OptionRow>,
) {
    let reach = room.look.menu.radius + 2.0 * gap(room);
    for (side, direction) in sides(labels).into_iter().zip([1.0, -1.0]) {
        let mut along = -height(side, room) / 2.0;
        for label in side {
            let size = vec2(label.width(), label.height()) + 2.0 * inset(room);
            let y = along + size.y / 2.0;
            // The pills follow the curve of the wheel, as far as it goes.
            let x = (reach * reach - y * y).max(reach * reach / 4.0).sqrt();
            let middle = vec2((x + size.x / 2.0) * room.forwards().x, y);
            let corner = center + direction * middle - size / 2.0;
            let placed = PlacedText {
                at: corner + inset(room) - Vec2::X * label.extent.start,
                rows: 0..label.rows.len(),
            };
            rows.push(OptionRow {
                index: rows.len(),
                area: Rect::new(corner.x, corner.y, size.x, size.y),
                label: placed,
            });
            along += size.y + gap(room);
        }
    }
}
