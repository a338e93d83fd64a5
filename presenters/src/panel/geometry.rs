//! Where each part of the box is. Painting and hit-testing both read this, so they cannot disagree.

use std::ops::Range;

use cueline::View;
use macroquad::math::{Rect, Vec2, vec2};

use super::content::{Content, Heading};
use crate::canvas::Viewport;
use crate::text::TextBlock;
use crate::theme::{Position, Theme};

/// The measures of the box that depend only on the theme and the window.
pub(super) struct Room {
    /// The area that the box may cover. The nameplate has room above it.
    area: Rect,
    least_height: f32,
    /// From the box's edge to its text, at the sides and the bottom.
    pub(super) padding: f32,
    /// The same at the top, where the nameplate reaches in.
    head_room: f32,
    plate_height: f32,
    /// From an option's highlight to its text, above and below.
    row_padding: f32,
    /// The same at its start, where the arrow is.
    pub(super) row_indent: f32,
    pub(super) text_width: f32,
    pub(super) page_height: f32,
    pub(super) name_width: f32,
    pub(super) label_width: f32,
}

impl Room {
    /// In a small window the margins and the padding give way, before the text does.
    pub(super) fn new(theme: &Theme, Viewport { size, .. }: Viewport) -> Self {
        let (frame, plate_height) = (&theme.frame, (theme.name.size * 1.85).min(size.y / 4.0));
        let margin = vec2(frame.margin_x.min(size.x / 16.0), frame.margin_y.min(size.y / 12.0));
        let (width, top) =
            ((size.x - 2.0 * margin.x).min(frame.max_width), margin.y + plate_height / 2.0);
        let area = Rect::new((size.x - width) / 2.0, top, width, size.y - margin.y - top);
        let padding = frame.padding.min(area.w / 8.0).min(area.h / 6.0);
        let head_room = padding.max(plate_height / 2.0 + padding / 2.0);
        let one_row = head_room + theme.text.size * theme.text.line_height + padding;
        let least_height = frame.height.min(area.h * 0.6).max(one_row).min(area.h);
        // The caret has a margin of its own, so that it never covers a word.
        let (text_width, row_indent) =
            ((width - 2.0 * padding - theme.caret.size).max(1.0), theme.menu.size * 1.6);
        Self {
            area,
            least_height,
            padding,
            head_room,
            plate_height,
            row_padding: theme.menu.size * 0.22,
            row_indent,
            text_width,
            page_height: least_height - head_room - padding,
            name_width: text_width - plate_height,
            label_width: text_width - row_indent,
        }
    }
}

/// Rows of a text block, and the top left corner of the first.
#[derive(Debug, Clone, Default)]
pub(super) struct Placed {
    pub(super) at: Vec2,
    pub(super) rows: Range<usize>,
}

/// An option, or the text field.
#[derive(Debug, Clone)]
pub(super) struct Row {
    pub(super) index: usize,
    pub(super) area: Rect,
    pub(super) label: Placed,
}

#[derive(Debug, Default)]
pub(super) struct Geometry {
    /// `None` while there is nothing to show.
    pub(super) frame: Option<Rect>,
    pub(super) nameplate: Option<(Rect, Placed)>,
    pub(super) heading: Placed,
    /// The options that are in view.
    pub(super) rows: Vec<Row>,
    pub(super) field: Option<Row>,
    /// The thumb, while some options are out of view.
    pub(super) scrollbar: Option<Rect>,
    pub(super) caret: Vec2,
    /// The bar of a timed menu, when it is full.
    pub(super) countdown: Rect,
}

impl Geometry {
    pub(super) fn arrange(
        &mut self,
        view: View<'_>,
        content: &Content,
        theme: &Theme,
        room: &Room,
    ) {
        let scrolled = self.rows.first().map_or(0, |row| row.index);
        self.rows.clear();
        (self.frame, self.nameplate, self.field, self.scrollbar) = (None, None, None, None);
        let Some((heading, block)) =
            Heading::of(view).and_then(|heading| Some((heading, content.heading(heading)?)))
        else {
            return;
        };
        let field = content.field.as_ref().map(|(_, block)| std::slice::from_ref(block));
        let list = List { labels: field.unwrap_or(content.labels()), room, theme };

        // A menu leaves its heading at least a third of the height, if the heading needs that.
        let most = room.area.h - room.head_room - room.padding;
        let rows = match (heading, view.line()) {
            (Heading::Line(_), Some((_, reveal))) => block.rows_of(reveal.page()),
            _ => 0..block.rows.len(),
        };
        let gap = if rows.is_empty() || list.labels.is_empty() { 0.0 } else { room.padding * 0.6 };
        let rows =
            block.fit(rows, (most - gap - list.height(0..list.labels.len(), most)).max(most / 3.0));
        let above = block.height_of(rows.clone()) + gap;
        let in_view =
            list.in_view(scrolled, view.menu().map_or(0, |(_, selected)| selected), most - above);
        let height =
            (room.head_room + above + list.height(in_view.clone(), most - above) + room.padding)
                .clamp(room.least_height, room.area.h.max(room.least_height));

        let slack = room.area.h - height;
        let top = match position(heading, view).unwrap_or(theme.frame.position) {
            Position::Top => 0.0,
            Position::Center => slack / 2.0,
            Position::Bottom => slack,
        };
        let frame =
            *self.frame.insert(Rect::new(room.area.x, room.area.y + top, room.area.w, height));
        self.heading = Placed { at: frame.point() + vec2(room.padding, room.head_room), rows };
        self.caret = vec2(frame.right(), frame.bottom())
            - (room.padding + theme.caret.size) * vec2(0.55, 0.62);
        self.countdown = Rect::new(
            frame.x + room.padding,
            frame.bottom() - room.padding * 0.55,
            frame.w - 2.0 * room.padding,
            room.padding * 0.2,
        );
        self.nameplate = content
            .name
            .as_ref()
            .filter(|(name, _)| !name.is_empty())
            .map(|(_, name)| nameplate(name, frame, room));

        let (start, mut y) = (self.heading.at.y + above, self.heading.at.y + above);
        for index in in_view.clone() {
            let (rows, height) = list.row(index, most - above);
            let area = Rect::new(self.heading.at.x, y, room.text_width, height);
            self.rows.push(Row {
                index,
                area,
                label: Placed { at: area.point() + vec2(room.row_indent, room.row_padding), rows },
            });
            y += height + theme.menu.gap;
        }
        if in_view.len() < list.labels.len() {
            let (each, width) = ((y - start) / list.labels.len() as f32, room.padding / 4.0);
            let length = (each * in_view.len() as f32).max(3.0 * width);
            self.scrollbar = Some(Rect::new(
                frame.right() - room.padding,
                (start + each * in_view.start as f32).min(y - length),
                width,
                length,
            ));
        }
        self.field = self.rows.pop_if(|_| field.is_some());
    }
}

/// The place that a `#position:` tag asks for: the menu's own, or else the line's.
fn position(heading: Heading<'_>, view: View<'_>) -> Option<Position> {
    let menu = view.menu().and_then(|(menu, _)| menu.prompt.meta().text("position"));
    Position::named(menu.or(heading.line().meta().text("position"))?)
}

fn nameplate(name: &TextBlock, frame: Rect, room: &Room) -> (Rect, Placed) {
    let (rows, sides) = (0..name.rows.len().min(1), room.plate_height * 0.45);
    let plate = Rect::new(
        frame.x + room.padding,
        frame.y - room.plate_height / 2.0,
        name.width() + 2.0 * sides,
        room.plate_height,
    );
    (
        plate,
        Placed {
            at: plate.point() + vec2(sides, (plate.h - name.height_of(rows.clone())) / 2.0),
            rows,
        },
    )
}

/// The options of a menu, one under another.
struct List<'a> {
    labels: &'a [TextBlock],
    room: &'a Room,
    theme: &'a Theme,
}

impl List<'_> {
    /// The rows of an option's label that fit in `space`, and the option's height.
    fn row(&self, index: usize, space: f32) -> (Range<usize>, f32) {
        let (label, padding) = (&self.labels[index], 2.0 * self.room.row_padding);
        let rows = label.fit(0..label.rows.len(), space - padding);
        (
            rows.clone(),
            label.height_of(rows).max(self.theme.menu.size * self.theme.text.line_height) + padding,
        )
    }

    /// The height of these options. It stops counting once they overflow `space`.
    fn height(&self, options: Range<usize>, space: f32) -> f32 {
        let mut height = -self.theme.menu.gap;
        for index in options {
            height += self.row(index, space).1 + self.theme.menu.gap;
            if height > space {
                break;
            }
        }
        height.max(0.0)
    }

    /// The options to show: from where the list was scrolled to, moved no more than shows the selection.
    fn in_view(&self, scrolled: usize, selected: usize, space: f32) -> Range<usize> {
        let (count, fits) =
            (self.labels.len(), |options: Range<usize>| self.height(options, space) <= space);
        let earliest = |end: usize| {
            (0..end)
                .rev()
                .take_while(|first| fits(*first..end))
                .last()
                .unwrap_or(end.saturating_sub(1))
        };
        // The neighbours of the selection come into view with it, so that a disabled one at either end can be read.
        let (above, below) = (selected.saturating_sub(1), (selected + 2).min(count));
        let first = scrolled.min(above).max(earliest(below)).min(selected).min(earliest(count));
        first
            ..(first + 2..=count)
                .take_while(|end| fits(first..*end))
                .last()
                .unwrap_or(first + 1)
                .min(count)
    }
}
