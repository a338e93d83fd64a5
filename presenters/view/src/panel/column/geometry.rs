//! Where a column is on the screen, and where its messages and its menu are in it.

use cueline::View;

use super::Column;
use super::message::{Message, page_height};
use crate::math::{Rect, Vec2, vec2};
use crate::panel::content::Content;
use crate::panel::geometry::{Geometry, ScrollBar};
use crate::panel::list::List;
use crate::panel::room::{Arrangement, Room};
use crate::panel::{Part, Shape};
use crate::theme::{ColumnLook, ColumnPlacement, Look, MenuStyle};

impl<'a> Room<'a> {
    /// The room of a log or a chat, as it is before any mirroring.
    pub(in crate::panel) fn of_column(
        arrangement: Arrangement,
        look: &'a Look,
        screen: Vec2,
    ) -> Self {
        let (frame, column) = (&look.frame, look.column(arrangement.shape));
        let margin = frame.margin_y.min(screen.min_element() / 24.0);
        let wanted =
            if column.placement == ColumnPlacement::Page { frame.max_width } else { column.width };
        let tallest = if arrangement.is_over_keyboard { screen.y / 2.0 } else { screen.y };
        let top = column.margin_y.min(screen.y / 10.0);
        let size = (screen - 2.0 * vec2(margin, top)).min(vec2(wanted, tallest));
        let x = match column.placement {
            ColumnPlacement::Left => margin,
            ColumnPlacement::Right => screen.x - margin - size.x,
            ColumnPlacement::Center | ColumnPlacement::Page => (screen.x - size.x) / 2.0,
        };
        let covered = (arrangement.top_bar.min(screen.y / 4.0) - top).max(0.0);
        let area = Rect::new(x, top + covered, size.x, size.y - covered);
        let padding = frame.padding.min(area.w / 10.0).min(area.h / 8.0);
        // The caret and the scroll bar share a margin, and the other side has as much.
        let caret = arrangement.measures.size(Part::Caret).unwrap_or(Vec2::splat(look.caret.size));
        let [left, top, right, bottom] = arrangement.insets(look);
        let sides = [left, right].map(|inset| padding + caret.x / 2.0 + inset.min(area.w / 3.0));
        let [head_room, foot_room] = [top, bottom].map(|inset| padding + inset.min(area.h / 3.0));
        let mut room = Self {
            look,
            arrangement,
            screen,
            area,
            width: area.w,
            least_height: area.h,
            padding,
            sides,
            foot_room,
            caret,
            head_room,
            plate_height: 0.0,
            portrait: Vec2::ZERO,
            column: 0.0,
            text_width: (area.w - sides[0] - sides[1]).max(1.0),
            page_height: 0.0,
        };
        room.page_height = page_height(&room);
        room
    }

    /// The theme's `[log]` or `[chat]`.
    pub(in crate::panel) fn column(&self) -> ColumnLook<'a> {
        self.look.column(self.arrangement.shape)
    }

    /// The height that a column's messages and its menu share.
    pub(in crate::panel) fn inner_height(&self) -> f32 {
        self.area.h - self.head_room - self.foot_room
    }
}

/// The most height that the menu at the foot of a column has. A longer one scrolls.
pub(in crate::panel) fn list_height(room: &Room<'_>) -> f32 {
    room.inner_height() * 0.6
}

impl Geometry {
    pub(in crate::panel) fn arrange_column(
        &mut self,
        view: View<'_>,
        column: &mut Column,
        content: &Content,
        room: &Room<'_>,
    ) {
        self.reset();
        let field = content.field.as_ref().map(|(_, block)| std::slice::from_ref(block));
        let list = List { labels: field.unwrap_or(content.labels(MenuStyle::List)), room };
        let (most, selected) = (list_height(room), view.menu().map_or(0, |(_, row)| row));
        let in_view = list.in_view(self.scrolled, selected, most);
        let own_menu = room.size_of(Part::Menu).map(|size| size.y.min(most));
        let for_list = own_menu.unwrap_or_else(|| list.height(in_view.clone(), most));
        let gap = if for_list > 0.0 { room.padding } else { 0.0 };

        self.frame = Some(room.area);
        let (left, top) = (room.area.x + room.sides[0], room.area.y + room.head_room);
        let for_messages = (room.inner_height() - for_list - gap).max(0.0);
        self.text_area = Rect::new(left, top, room.text_width, for_messages);
        let foot = Rect::new(left, top + for_messages + gap, room.text_width, for_list);
        self.own_menu = own_menu.map(|_| foot);
        self.place_list(&list, in_view, foot, most);
        if room.arrangement.shape == Shape::Chat && field.is_none() {
            // A reply is as wide as its words, on the side of the player's messages.
            for row in &mut self.rows {
                let (label, inset) = (&list.labels[row.index], room.row_inset().x);
                row.area.w = (label.width() + inset).min(foot.w);
                row.area.x = foot.right() - row.area.w;
                row.label.at.x = row.area.x + inset / 2.0 - label.extent.start;
            }
        }
        self.field = self.rows.pop_if(|_| field.is_some());

        column.scroll.view_height = Some(for_messages);
        self.transcript_bar = column
            .share_in_view(self.text_area, room)
            .map(|share| ScrollBar::beside(self.text_area, share, room));
        if room.look.is_mirrored() {
            self.mirror(room.screen.x / 2.0, list.labels, None);
        }
    }
}

impl Column {
    /// The messages from the one at the view's foot upwards: each one's place among `messages`,
    /// and its top and its height.
    fn stack(&self, view: Rect, room: &Room<'_>) -> impl Iterator<Item = (usize, f32, f32)> {
        let foot = self.scroll.foot;
        let end = self.messages.partition_point(|it| it.index <= foot.map(|foot| foot.index));
        let indexes = foot.into_iter().flat_map(|foot| (0..=foot.index).rev());
        let run = self.messages[..end].iter().enumerate().rev().zip(indexes);
        let run = run.take_while(|((_, message), index)| message.index == Some(*index));
        run.scan(None, move |below: &mut Option<f32>, ((place, message), _)| {
            let height = message.parts(room).height;
            let top = below.map_or(view.bottom() - foot?.depth.min(height), |below| below - height);
            *below = Some(top);
            Some((place, top, height))
        })
    }

    /// How far a log that does not fill its view is moved up, so that it starts at the top.
    fn lift(&self, view: Rect, room: &Room<'_>) -> f32 {
        let first = self.stack(view, room).last();
        let first = first.filter(|(place, ..)| self.messages[*place].index == Some(0));
        let first = first.filter(|_| room.arrangement.shape == Shape::Log);
        first.map_or(0.0, |(_, top, _)| (top + room.column().gap - view.y).max(0.0))
    }

    /// Calls `visit` with each message that shows in `view`, and its top.
    pub(super) fn each_in_view(
        &mut self,
        view: Rect,
        room: &Room<'_>,
        mut visit: impl FnMut(&mut Message, f32),
    ) {
        let lift = self.lift(view, room);
        let in_view = |(_, top, height): &(usize, f32, f32)| top + height - lift > view.y;
        let Some((first, top, _)) = self.stack(view, room).take_while(in_view).last() else {
            return;
        };
        let (mut top, last) = (top - lift, self.scroll.foot.map(|foot| foot.index));
        for message in self.messages[first..].iter_mut().take_while(|it| it.index <= last) {
            visit(message, top);
            top += message.parts(room).height;
        }
    }

    /// The part of the entries that is in view, from 0 to 1. `None` if all are.
    fn share_in_view(&self, view: Rect, room: &Room<'_>) -> Option<std::ops::Range<f32>> {
        let place_of = |(place, top, height): (usize, f32, f32), y: f32| {
            let index = self.messages[place].index.unwrap_or_default();
            (index as f32 + ((y - top) / height).clamp(0.0, 1.0)) / self.count as f32
        };
        let in_view = |(_, top, height): &(usize, f32, f32)| top + height > view.y;
        let first = self.stack(view, room).take_while(in_view).last()?;
        let is_top_hidden =
            self.messages[first.0].index > Some(0) || first.1 + room.column().gap < view.y;
        let end = place_of(self.stack(view, room).next()?, view.bottom());
        (is_top_hidden || !self.scroll.is_following()).then(|| place_of(first, view.y)..end)
    }
}
