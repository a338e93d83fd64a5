//! The custom fields that the editor shows as something else: positions and priorities.

use cueline::talks::{Entry, Field, FieldValue, Link};
use egui::Pos2;

const X: &str = "canvas_x";
const Y: &str = "canvas_y";
/// How far from the origin a card may be. Further out, 32 bits no longer hold each whole number.
const REACH: f32 = 1e7;

pub(crate) fn number(entry: &Entry, title: &str) -> Option<f32> {
    entry.fields.iter().find_map(|field| match field.value {
        FieldValue::Number(number) if field.title == title => Some(number),
        _ => None,
    })
}

/// Sets a number field where it stands, adds it, or with `None` removes it.
pub(crate) fn set_number(entry: &mut Entry, title: &str, number: Option<f32>) {
    let is_it = |it: &Field| it.title == title && matches!(it.value, FieldValue::Number(_));
    match (entry.fields.iter_mut().find(|it| is_it(it)), number.map(FieldValue::Number)) {
        (Some(field), Some(value)) => field.value = value,
        (None, Some(value)) => entry.fields.push(Field::new(title, value)),
        (_, None) => entry.fields.retain(|it| !is_it(it)),
    }
}

/// The top left corner of its card, if it has one that can be drawn.
pub(crate) fn position(entry: &Entry) -> Option<Pos2> {
    let coordinate = |title| number(entry, title).filter(|it| it.abs() <= REACH);
    Some(Pos2::new(coordinate(X)?, coordinate(Y)?))
}

/// Whole numbers keep the file tidy.
pub(super) fn set_position(entry: &mut Entry, at: Pos2) {
    for (title, coordinate) in [(X, at.x), (Y, at.y)] {
        set_number(entry, title, Some(coordinate.round().clamp(-REACH, REACH) + 0.0));
    }
}

/// Whether a field of an entry has a control of its own.
pub(crate) fn is_managed(field: &Field, links: &[Link]) -> bool {
    matches!(field.value, FieldValue::Number(_))
        && ([X, Y, Entry::PRIORITY].contains(&field.title.as_str())
            || links.iter().any(|link| link.priority_title() == field.title))
}

/// Keeps the links that `keep` wants, and drops the priorities of the others.
pub(super) fn retain_links(entry: &mut Entry, mut keep: impl FnMut(usize, &Link) -> bool) {
    let links = std::mem::take(&mut entry.links).into_iter().enumerate();
    let (kept, dropped): (Vec<_>, Vec<_>) = links.partition(|(index, link)| keep(*index, link));
    entry.links = kept.into_iter().map(|(_, link)| link).collect();
    for title in dropped.iter().map(|(_, link)| link.priority_title()) {
        if entry.links.iter().all(|link| link.priority_title() != title) {
            set_number(entry, &title, None);
        }
    }
}
