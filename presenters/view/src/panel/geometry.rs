//! Where each part of a panel is. Painting and hit-testing both read this, so they cannot disagree.

use std::ops::Range;

use cueline::{Side, View};

use super::content::{Content, Heading};
use super::list::List;
use super::room::Room;
use super::{Part, Shape, radial};
use crate::actors::Anchor;
use crate::effects::named;
use crate::math::{Rect, Vec2, vec2};
use crate::text::TextBlock;
use crate::theme::{MenuStyle, Position};

/// Rows of a text block, and the top left corner of the first.
#[derive(Debug, Clone, Default)]
pub(super) struct PlacedText {
    pub(super) at: Vec2,
    pub(super) rows: Range<usize>,
}

/// An option, or the text field.
#[derive(Debug, Clone)]
pub(super) struct OptionRow {
    pub(super) index: usize,
    pub(super) area: Rect,
    pub(super) label: PlacedText,
}

#[derive(Debug, Default)]
pub(super) struct Geometry {
    /// `None` where a radial menu has nothing to say beside its options.
    pub(super) frame: Option<Rect>,
    /// A bubble's tail: one end of its base, its tip, and the other end.
    pub(super) tail: Option<[Vec2; 3]>,
    pub(super) nameplate: Option<(Rect, PlacedText)>,
    pub(super) portrait: Option<Rect>,
    /// What the heading covers.
    pub(super) text_area: Rect,
    pub(super) heading: PlacedText,
    /// The room of a menu that the game has measured.
    pub(super) own_menu: Option<Rect>,
    /// The options that are in view.
    pub(super) rows: Vec<OptionRow>,
    /// The first option that is in view, in a list.
    pub(super) scrolled: usize,
    /// The middle of a radial menu.
    pub(super) wheel: Option<Vec2>,
    pub(super) field: Option<OptionRow>,
    /// The scrollbar's thumb, while some options are out of view.
    pub(super) scrollbar: Option<Rect>,
    /// The scroll bar of a log or a chat, while some of its messages are out of view.
    pub(super) transcript_bar: Option<ScrollBar>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct ScrollBar {
    pub(super) track: Rect,
    pub(super) thumb: Rect,
}

impl ScrollBar {
    /// The bar on the right of `area`, which shows this part of all that there is.
    pub(super) fn beside(area: Rect, shown: Range<f32>, room: &Room<'_>) -> Self {
        let width = room.padding / 4.0;
        let track = Rect::new(area.right() + width, area.y, width, area.h);
        let length = (track.h * (shown.end - shown.start)).max(3.0 * width);
        let top = (track.y + track.h * shown.start).min(track.bottom() - length);
        Self { track, thumb: Rect { y: top, h: length, ..track } }
    }
}

impl PlacedText {
    /// Puts the words of `block` where their reflection in the upright line at `axis` is.
    fn mirror(&mut self, axis: f32, block: &TextBlock) {
        self.at.x = 2.0 * axis - self.at.x - block.extent.start - block.extent.end;
    }
}

/// How the height of a panel is shared between its heading and its options.
pub(super) struct HeightSplit {
    /// The rows of the heading that are shown.
    pub(super) page: Range<usize>,
    /// The height of the heading.
    for_text: f32,
    /// The space between the heading and a list.
    gap: f32,
    /// The most height that the list may have.
    pub(super) for_list: f32,
    /// The height that a radial menu takes, outside the panel.
    for_wheel: f32,
}

impl HeightSplit {
    /// A menu leaves its heading at least a third, if the heading needs that, and up to two thirds
    /// while each option still fits, since a list can scroll. `round` are the labels of a radial menu.
    pub(super) fn of(
        heading: &TextBlock,
        page: Range<usize>,
        list: &List<'_>,
        round: &[TextBlock],
    ) -> Self {
        let (room, options) = (list.room, 0..list.labels.len());
        let for_wheel = if round.is_empty() { 0.0 } else { radial::extent(round, room) };
        let most = room.area.h - for_wheel - room.head_room - room.foot_room;
        let own_menu = room.size_of(Part::Menu);
        let has_list = !options.is_empty() || own_menu.is_some();
        let gap = if page.is_empty() || !has_list { 0.0 } else { room.padding * 0.6 };
        let wanted = own_menu.map_or_else(|| list.height(options, most), |size| size.y);
        let tallest = (0..list.labels.len()).map(|row| list.row(row, most).1).reduce(f32::max);
        let beside_one = tallest.map_or(0.0, |tallest| most - gap - tallest);
        let for_heading =
            (most - gap - wanted).max(beside_one.min(most * 2.0 / 3.0).max(most / 3.0));
        let page = heading.fit(page, for_heading);
        let own_text = room.size_of(Part::Text).map(|size| size.y.min(for_heading));
        let for_text = own_text.unwrap_or(heading.height_of(page.clone()));
        Self { for_list: most - for_text - gap, page, for_text, gap, for_wheel }
    }
}

impl Geometry {
    /// `actor` is where the speaker is or last was.
    pub(super) fn arrange(
        &mut self,
        view: View<'_>,
        heading: Heading<'_>,
        content: &Content,
        room: &Room<'_>,
        actor: Option<Anchor>,
    ) {
        self.reset();
        let Some(block) = content.heading(heading) else { return };
        let field = content.field.as_ref().map(|(_, block)| std::slice::from_ref(block));
        let (list, round) = (
            List { labels: field.unwrap_or(content.labels(MenuStyle::List)), room },
            content.labels(MenuStyle::Radial),
        );
        let name = content.name.as_ref().filter(|(name, _)| !name.is_empty()).map(|(_, name)| name);

        let page = if let (Heading::Line(_), Some((_, reveal))) = (heading, view.line()) {
            block.rows_of(reveal.page())
        } else {
            0..block.rows.len()
        };
        let HeightSplit { page, for_text, gap, for_list, for_wheel } =
            HeightSplit::of(block, page, &list, round);
        let above = for_text + gap;
        let own_menu = room.size_of(Part::Menu).map(|size| size.with_y(size.y.min(for_list)));
        let in_view =
            list.in_view(self.scrolled, view.menu().map_or(0, |(_, selected)| selected), for_list);
        let height = (room.head_room
            + above
            + own_menu.map_or_else(|| list.height(in_view.clone(), for_list), |size| size.y)
            + room.foot_room)
            .min(room.area.h)
            .max(room.least_height);

        // A box has its width, and a bubble takes what its words need.
        let is_box = room.arrangement.shape == Shape::Box;
        let own_text = room.size_of(Part::Text);
        let labels = list.labels.iter().map(|label| label.width() + room.row_inset().x * 1.4);
        let needed = labels
            .chain([
                own_text.map_or(block.width(), |_| 0.0),
                name.map_or(0.0, |name| {
                    room.size_of(Part::Name).map_or(name.width() + room.plate_height, |size| size.x)
                }),
            ])
            .fold(0.0, f32::max);
        let around = room.width - room.text_width;
        let inner = if is_box || field.is_some() {
            room.text_width
        } else {
            let least = room.size_of(Part::Frame).map_or(room.look.bubble.min_width, |size| size.x);
            let own = own_menu.unwrap_or_default().max(own_text.unwrap_or_default()).x;
            needed.max(least - around).min(room.text_width).max(own.min(room.most_inner_width()))
        };
        let frame = if is_box {
            place_box(height, view, heading, room)
        } else {
            self.place_bubble(vec2(inner + around, height), actor, room)
        };
        self.frame = Some(frame).filter(|_| round.is_empty() || !page.is_empty());

        let left = frame.x
            + room.sides[0]
            + if room.arrangement.portrait == Some(Side::Left) { room.column } else { 0.0 };
        let position = if is_box { room.look.text.position } else { Position::Center };
        let spare = (height - room.head_room - above - room.foot_room) * position.share();
        let spare = if list.labels.is_empty() && own_menu.is_none() { spare } else { 0.0 };
        self.text_area = Rect::new(left, frame.y + room.head_room + spare, inner, above - gap);
        // Rows are aligned within the widest that a bubble can be, and this one may be narrower.
        let shift = |block: &TextBlock, width: f32| {
            if is_box {
                0.0
            } else {
                (block.extent.start
                    - (width - block.width()) * block.extent.start
                        / (room.text_width - block.width()).max(1.0))
                .max(0.0)
            }
        };
        self.heading =
            PlacedText { at: self.text_area.point() - Vec2::X * shift(block, inner), rows: page };
        self.nameplate =
            name.zip(self.frame).map(|(name, frame)| nameplate(name, frame, left, room));
        self.portrait = room
            .arrangement
            .portrait
            .zip(self.frame)
            .map(|(side, frame)| portrait(side, frame, room));

        let below = Rect::new(left, self.text_area.y + above, inner, for_list);
        self.own_menu = own_menu.map(|size| Rect { h: size.y, ..below });
        self.place_list(&list, in_view, below, for_list);
        self.field = self.rows.pop_if(|_| field.is_some());
        if room.look.is_mirrored() {
            self.mirror(
                if is_box { room.screen.x / 2.0 } else { frame.center().x },
                list.labels,
                name,
            );
        }
        if !round.is_empty() {
            radial::arrange(
                round,
                *self.wheel.insert(wheel_center(self.frame, for_wheel, room)),
                room,
                &mut self.rows,
            );
        }
    }

    /// Forgets where everything is, but not how far the list is scrolled.
    pub(super) fn reset(&mut self) {
        let (rows, scrolled) = (std::mem::take(&mut self.rows), self.scrolled);
        *self = Self { rows, scrolled, ..Self::default() };
        self.rows.clear();
    }

    /// Places the options that are `in_view` from the top of `area`. None is taller than `most`.
    pub(super) fn place_list(
        &mut self,
        list: &List<'_>,
        in_view: Range<usize>,
        area: Rect,
        most: f32,
    ) {
        let (room, mut y) = (list.room, area.y);
        // Across the width of a box, words keep the side that their own direction gives them.
        let keeps_side = room.arrangement.shape != Shape::Bubble && !room.look.is_mirrored();
        for index in in_view.clone() {
            let ((rows, height), label) = (list.row(index, most), &list.labels[index]);
            let start = if keeps_side { 0.0 } else { label.extent.start };
            self.rows.push(OptionRow {
                index,
                area: Rect { y, h: height, ..area },
                label: PlacedText { at: vec2(area.x - start, y) + room.row_inset(), rows },
            });
            y += height + room.row_gap();
        }
        self.scrolled = in_view.start;
        self.scrollbar = (in_view.len() < list.labels.len()).then(|| {
            let [start, end] =
                [in_view.start, in_view.end].map(|it| it as f32 / list.labels.len() as f32);
            ScrollBar::beside(Rect { h: y - area.y, ..area }, start..end, room).thumb
        });
    }

    /// Reflects every part in the upright line at `axis`. A bubble's tail stays on its speaker.
    pub(super) fn mirror(&mut self, axis: f32, labels: &[TextBlock], name: Option<&TextBlock>) {
        self.heading.at.x += self.text_area.mirrored(axis).x - self.text_area.x;
        self.text_area = self.text_area.mirrored(axis);
        let bar = self.transcript_bar.iter_mut().flat_map(|bar| [&mut bar.track, &mut bar.thumb]);
        let parts = [&mut self.frame, &mut self.portrait, &mut self.own_menu, &mut self.scrollbar];
        for area in parts.into_iter().flatten().chain(bar) {
            *area = area.mirrored(axis);
        }
        if let Some(((plate, placed), name)) = self.nameplate.as_mut().zip(name) {
            *plate = plate.mirrored(axis);
            placed.mirror(axis, name);
        }
        for row in self.rows.iter_mut().chain(&mut self.field) {
            row.area = row.area.mirrored(axis);
            row.label.mirror(axis, &labels[row.index]);
        }
    }

    /// Above the actor if there is room, and else below, as it always is for a figure on stage. It
    /// stays on screen, with its tail on the actor.
    fn place_bubble(&mut self, size: Vec2, actor: Option<Anchor>, room: &Room<'_>) -> Rect {
        let bubble = &room.look.bubble;
        let actor =
            actor.unwrap_or(Anchor::flat(room.screen * vec2(bubble.anchor_x, bubble.anchor_y)));
        // A bubble in the world is scaled afterwards, so the screen is scaled the other way here.
        let (tip, area) =
            (actor.at, Anchor { scale: actor.scale.recip(), ..actor }.scaled(room.area));
        let (above, below) = (tip.y - bubble.tail_length - size.y, tip.y + bubble.tail_length);
        let wanted = vec2(
            tip.x - size.x / 2.0 + bubble.tail_lean * room.forwards().x,
            if actor.is_chin || (above < area.y && below + size.y <= area.bottom()) {
                below
            } else {
                above
            },
        );
        let corner = wanted.min(area.point() + area.size() - size).max(area.point());
        let frame = Rect::new(corner.x, corner.y, size.x, size.y);
        self.point_tail(frame, tip, room);
        frame
    }

    /// Moves a bubble that has no menu, and keeps its tail on `tip`.
    pub(super) fn move_bubble(&mut self, by: Vec2, tip: Vec2, room: &Room<'_>) {
        let Some(frame) = self.frame.map(|frame| frame.offset(by)) else { return };
        self.frame = Some(frame);
        self.portrait = self.portrait.map(|portrait| portrait.offset(by));
        self.text_area = self.text_area.offset(by);
        self.heading.at += by;
        if let Some((plate, name)) = &mut self.nameplate {
            *plate = plate.offset(by);
            name.at += by;
        }
        self.point_tail(frame, tip, room);
    }

    fn point_tail(&mut self, frame: Rect, tip: Vec2, room: &Room<'_>) {
        let (bubble, size) = (&room.look.bubble, frame.size());
        let (half, clearance) = (
            bubble.tail_width.min(size.x / 3.0) / 2.0,
            bubble.corner_radius.min(size.min_element() / 2.0),
        );
        let base = (tip.x + bubble.tail_lean * room.forwards().x)
            .min(frame.right() - clearance - half)
            .max(frame.x + clearance + half);
        let edge = [frame.top(), frame.bottom()]
            .into_iter()
            .zip([tip.y < frame.top(), tip.y > frame.bottom()])
            .find(|(_, is_towards)| *is_towards);
        self.tail = edge
            .filter(|_| half > 0.0)
            .map(|(y, _)| [vec2(base - half, y), tip, vec2(base + half, y)]);
    }
}

/// Where a `#position:` tag asks for, the menu's before the line's; or else where the theme does.
fn place_box(height: f32, view: View<'_>, heading: Heading<'_>, room: &Room<'_>) -> Rect {
    let asked = view
        .menu()
        .and_then(|(menu, _)| menu.prompt.meta().text("position"))
        .or(heading.line().meta().text("position"));
    let share = asked.and_then(named).unwrap_or(room.look.frame.position).share();
    Rect::new(room.area.x, room.area.y + (room.area.h - height) * share, room.area.w, height)
}

/// Close to the panel, on the side of it that has more room.
fn wheel_center(frame: Option<Rect>, extent: f32, room: &Room<'_>) -> Vec2 {
    let y = match frame {
        Some(frame) if frame.center().y > room.screen.y / 2.0 => {
            frame.top() - room.plate_height / 2.0 - extent / 2.0
        }
        Some(frame) => {
            frame.bottom()
                + room.look.bubble.tail_length.max(room.area.bottom() - frame.bottom() - extent)
                + extent / 2.0
        }
        None => room.area.bottom() - extent / 2.0,
    };
    vec2(room.screen.x / 2.0, y.min(room.screen.y - extent / 2.0).max(extent / 2.0))
}

fn nameplate(name: &TextBlock, frame: Rect, left: f32, room: &Room<'_>) -> (Rect, PlacedText) {
    let (rows, sides) = (0..name.rows.len().min(1), room.plate_height * 0.45);
    let plate = Rect::new(
        left,
        frame.y - room.plate_height / 2.0,
        room.size_of(Part::Name).map_or(name.width() + 2.0 * sides, |size| size.x),
        room.plate_height,
    );
    (
        plate,
        PlacedText {
            at: plate.point()
                + vec2(sides - name.extent.start, (plate.h - name.height_of(rows.clone())) / 2.0),
            rows,
        },
    )
}

fn portrait(side: Side, frame: Rect, room: &Room<'_>) -> Rect {
    let (size, is_inside) = (room.portrait, room.column > 0.0);
    let edge = room.sides[usize::from(side == Side::Right)];
    let inset = if is_inside { edge } else { -room.padding * 0.8 - size.x };
    let x = if side == Side::Left { frame.x + inset } else { frame.right() - inset - size.x };
    let y = if is_inside {
        let [_, top, _, bottom] = room.arrangement.measures.inset;
        frame.y + (room.least_height - size.y + top - bottom).max(0.0) / 2.0
    } else {
        (frame.bottom() - size.y).max(room.area.y)
    };
    Rect::new(x, y, size.x, size.y)
}
