//! Paints the messages of a column, and a chat's replies.

use std::f32::consts::TAU;

use cueline::Color;

use super::Column;
use super::message::{Message, Parts, Voice};
use crate::canvas::{PaintParams, Transform};
use crate::math::{Rect, Vec2, vec2};
use crate::panel::geometry::Geometry;
use crate::panel::paint::Painter;
use crate::panel::{Shape, faded};
use crate::theme::Look;

impl Painter<'_, '_> {
    pub(in crate::panel) fn messages(&mut self, column: &mut Column, geometry: &Geometry) {
        let (view, room, start) = (geometry.text_area, self.room, self.canvas.mark());
        let newest = column.count.checked_sub(1);
        column.each_in_view(view, room, |message, top| {
            self.message(message, view, top, message.index < newest);
        });
        // Effects may reach a little into the padding.
        self.canvas.clip_to(start, view.expanded(room.padding * vec2(1.0, 0.15)));
        if let Some(bar) = geometry.transcript_bar {
            self.canvas.fill(bar.thumb, bar.thumb.w, faded(room.look.caret.color, 0.55));
        }
    }

    fn message(&mut self, message: &mut Message, view: Rect, top: f32, is_past: bool) {
        let (room, look) = (self.room, self.theme.styled(message.style));
        let Parts { name, avatar, picture, balloon, words, rows, .. } = message.parts(room);
        let place = |part: Rect| {
            let part = part.offset(vec2(view.x, top));
            if room.look.is_mirrored() { part.mirrored(view.center().x) } else { part }
        };
        let (start, is_chat) = (self.canvas.mark(), room.arrangement.shape == Shape::Chat);
        let reveal = self.view.line().filter(|(line, _)| {
            message.live.is_some() && std::sync::Arc::ptr_eq(line, &message.line)
        });
        let reveal = reveal.map(|(_, reveal)| reveal);
        if let Some(reveal) = reveal {
            message.age = reveal.elapsed().as_secs_f32();
        }

        if let Some((area, path)) = avatar.map(place).zip(message.avatar.as_ref()) {
            self.canvas.fill(area, room.look.chat.corner_radius * 0.6, look.portrait.background);
            self.canvas.picture(path, area);
        }
        if let Some((area, block)) = name.map(place).zip(message.name.as_mut()) {
            let at = area.point() - Vec2::X * block.extent.start;
            let mut params = PaintParams::new(at, 0..block.rows.len().min(1), 0.0, Some(look));
            params.color = Some(name_color(&message.line, look, room.arrangement.shape));
            self.canvas.paint(block, &params, self.animator);
        }
        if let Some((area, (path, _))) = picture.map(place).zip(message.picture.as_ref()) {
            self.canvas.picture(path, area);
        }
        let (fill, color) = colors(message, look, is_chat);
        if let Some(area) = balloon.map(place) {
            self.balloon(area, fill, look);
            if words.is_none() {
                self.typing_dots(area, color, look);
            }
        }
        if let Some(area) = words.map(place) {
            let block = &mut message.text;
            if message.is_reply && !is_chat {
                let (towards, first_row) = (room.forwards(), block.height_of(0..1));
                let edge = if room.look.is_mirrored() { area.right() } else { area.x };
                let middle =
                    vec2(edge, area.y + first_row / 2.0) - towards * room.row_inset().x * 0.52;
                self.canvas.arrow(middle, towards, look.menu.size * 0.5, color);
            }
            // Of a long message, only the rows that are in view are painted.
            let shown = &block.rows[..rows];
            let origin = area.y - shown.first().map_or(0.0, |row| row.top);
            let first = shown.partition_point(|row| origin + row.bottom < view.y);
            let end = shown.partition_point(|row| origin + row.top < view.bottom());
            let at = vec2(
                area.x - block.extent.start,
                origin + shown.get(first).map_or(0.0, |it| it.top),
            );
            let mut params = PaintParams::new(at, first..end.max(first), message.age, Some(look));
            params.reveal = reveal;
            params.color = Some(color);
            if is_chat && message.voice == Voice::Outgoing {
                params.link_color = look.menu.selected_link_color;
            }
            self.canvas.paint(block, &params, self.animator);
        }
        if is_past && !is_chat {
            let opacity = room.look.log.past_opacity;
            self.canvas.transform(start, Transform { opacity, ..Transform::NONE });
        }
    }

    /// The plate of an option in a chat. Only the selected one is filled.
    pub(in crate::panel) fn reply(&mut self, area: Rect, is_selected: bool, is_enabled: bool) {
        let Look { chat, frame, menu, .. } = self.room.look;
        if is_selected {
            self.canvas.fill(area, chat.corner_radius, menu.highlight_color);
        }
        let color = match (is_selected, is_enabled) {
            (true, _) => menu.selected_color,
            (false, true) => frame.border_color,
            (false, false) => faded(menu.disabled_color, 0.5),
        };
        let color = if is_selected && chat.border_width > 0.0 { frame.border_color } else { color };
        self.canvas.stroke(
            area,
            chat.corner_radius,
            chat.border_width.max(frame.border_width),
            color,
        );
    }

    /// The plate of a message in a chat.
    fn balloon(&mut self, area: Rect, fill: Color, look: &Look) {
        let chat = &look.chat;
        self.canvas.fill(area, chat.corner_radius, fill);
        self.canvas.stroke(area, chat.corner_radius, chat.border_width, look.frame.border_color);
    }

    /// Three dots that rise in turn. They hold still where the caret does.
    fn typing_dots(&mut self, balloon: Rect, color: Color, look: &Look) {
        let size = look.text.size * self.room.column().text_scale(self.room.look);
        for step in [-1.0, 0.0, 1.0] {
            let wave = (TAU * (self.time() * 1.1 - step * 0.16)).sin().max(0.0);
            let rise = if look.caret.blink > 0.0 { wave } else { 0.0 };
            let middle = balloon.center()
                + size * (self.room.forwards() * step * 0.65 - Vec2::Y * rise * 0.16);
            let side = self.canvas.snap(size * 0.4);
            let corner = self.canvas.snap_point(middle - side / 2.0);
            let dot = Rect::new(corner.x, corner.y, side, side);
            self.canvas.fill(dot, dot.w, faded(color, 0.55 + 0.45 * rise));
        }
    }
}

/// The colours of a message's balloon and of its words.
fn colors(message: &Message, look: &Look, is_chat: bool) -> (Color, Color) {
    match message.voice {
        Voice::Outgoing if is_chat => look.outgoing_colors(),
        _ if message.is_reply => {
            (look.frame.color, look.log.reply_color.unwrap_or(look.menu.color))
        }
        Voice::Narrator if is_chat => (look.frame.color, look.menu.color),
        _ => (look.incoming_color(), look.text.color),
    }
}

pub(crate) fn name_color(line: &cueline::Line, look: &Look, shape: Shape) -> Color {
    let own = line.speaker().and_then(|speaker| speaker.color());
    // A nameplate's colour is made for its own background, if it has one.
    let plain = if look.name.background.is_some() { look.caret.color } else { look.name.color };
    own.filter(|_| look.name.speaker_colors).or(look.column(shape).name_color).unwrap_or(plain)
}
