//! One line or reply in a column: its name, avatar, picture and words, and where each is.

use std::sync::Arc;

use cueline::{BeatKind, Line, Reveal, RichText, Side, Speaker, Stage};

use crate::assets::path_of;
use crate::canvas::Canvas;
use crate::math::{Rect, Vec2, vec2};
use crate::panel::Shape;
use crate::panel::content::portrait_path;
use crate::panel::room::{Room, has_presence, portrait_key, side};
use crate::text::{Align, TextBlock, TextStyle};
use crate::theme::{Look, Theme};

/// The age of a message that was said before its column opened. Whatever appears has done so by then.
const LONG_AGO: f32 = 60.0;

/// Whose a message is, which decides its side and its colours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Voice {
    /// Someone else's, on the side where text starts.
    Incoming,
    /// The player's. A chat has it on the far side.
    Outgoing,
    Narrator,
}

/// How much of the line on screen has come.
#[derive(Debug, Clone, Copy)]
pub(super) struct Progress {
    /// The grapheme at which its page ends. Rows have their room from the start of their page.
    page_end: usize,
    /// Whether it has yet to come to its first wait, or to its end.
    is_composing: bool,
}

impl Progress {
    pub(super) const WHOLE: Self = Self { page_end: usize::MAX, is_composing: false };

    pub(super) fn typed(line: &Line, reveal: &Reveal) -> Self {
        let mut beats = line.text().beats().iter();
        let has_waited = reveal.page().start > 0
            || beats.any(|beat| beat.kind == BeatKind::Wait && beat.at <= reveal.revealed());
        let is_composing = !(has_waited || reveal.is_waiting() || reveal.is_complete());
        Self { page_end: reveal.page().end, is_composing }
    }
}

pub(in crate::panel) struct Message {
    pub(super) line: Arc<Line>,
    pub(super) is_reply: bool,
    pub(super) voice: Voice,
    /// Its speaker's style in the theme.
    pub(super) style: Option<usize>,
    pub(in crate::panel) text: TextBlock,
    pub(in crate::panel) name: Option<TextBlock>,
    /// The path of its speaker's picture.
    pub(super) avatar: Option<String>,
    /// The path and the size of the picture that it sends.
    pub(super) picture: Option<(String, Vec2)>,
    /// Its place in the column, while it is wanted.
    pub(super) index: Option<usize>,
    /// Whether the same person said the message before it, which has their name and avatar.
    pub(super) follows_same_voice: bool,
    /// `None` once it is in the transcript.
    pub(super) live: Option<Progress>,
    /// The clock of its effects, in seconds.
    pub(super) age: f32,
}

/// Where the parts of a message are from its top left corner, before any mirroring.
#[derive(Debug, Default)]
pub(super) struct Parts {
    pub(super) height: f32,
    pub(super) name: Option<Rect>,
    pub(super) avatar: Option<Rect>,
    pub(super) picture: Option<Rect>,
    /// The plate behind its words in a chat.
    pub(super) balloon: Option<Rect>,
    /// What its words cover. `None` while a chat shows that it is being typed.
    pub(super) words: Option<Rect>,
    /// The number of rows of its words that have room.
    pub(super) rows: usize,
}

/// Whether two lines, each with whether it is a reply, are by the same person.
pub(super) fn is_same_voice(one: (&Line, bool), other: (&Line, bool)) -> bool {
    let [first, second] = [one.0, other.0].map(|line| line.speaker().map(Speaker::id));
    one.1 == other.1 && first == second && (one.1 || first.is_some())
}

/// The height of the rows of a line that are typed before it waits for a press.
pub(in crate::panel) fn page_height(room: &Room<'_>) -> f32 {
    let name = name_size(room.look, room) * room.look.text.line_height;
    room.inner_height() - name - room.column().gap - 2.0 * padding(room).y
}

/// From the edge of a chat's balloon to its words.
fn padding(room: &Room<'_>) -> Vec2 {
    let chat = &room.look.chat;
    if room.arrangement.shape == Shape::Chat { chat.padding * vec2(1.0, 0.65) } else { Vec2::ZERO }
}

fn name_size(look: &Look, room: &Room<'_>) -> f32 {
    look.name.size * room.column().text_scale(room.look)
}

/// The side of an avatar, and the width that it takes from the words.
fn avatar_room(room: &Room<'_>) -> (f32, f32) {
    let side = room.column().avatar_size.min(room.text_width / 5.0);
    (side, side * 1.2)
}

impl Message {
    pub(in crate::panel) fn new(
        line: Arc<Line>,
        is_reply: bool,
        stage: Stage,
        theme: &Theme,
        room: &Room<'_>,
        canvas: &mut Canvas,
    ) -> Self {
        let style = theme.style_of(&line, stage);
        let (look, column) = (theme.styled(style), room.column());
        let is_chat = room.arrangement.shape == Shape::Chat;
        let voice = match line.speaker() {
            _ if is_reply => Voice::Outgoing,
            None => Voice::Narrator,
            Some(speaker) if speaker.is_player() => Voice::Outgoing,
            Some(_) if is_chat && side(&line, look) == Side::Right => Voice::Outgoing,
            Some(_) => Voice::Incoming,
        };
        let has_avatar =
            line.speaker().is_some() && has_presence(&line) && column.avatar_size > 0.0;
        let avatar = portrait_key(&line, look).filter(|_| has_avatar).map(|key| {
            portrait_path(&line, [key, line.expression().unwrap_or_default()], look, canvas)
        });
        let indent = Self::indent(avatar.is_some(), is_reply, room);
        // A balloon leaves the other side free, so that it shows whose it is.
        let free = if is_chat && voice != Voice::Narrator { room.text_width * 0.1 } else { 0.0 };
        let widest = (room.text_width - indent - free).max(1.0);

        let is_note = is_chat && voice == Voice::Narrator;
        let body = TextStyle {
            size: look.text.size * column.text_scale(room.look),
            width: Some((widest - 2.0 * padding(room).x).max(1.0)),
            align: if is_note { Align::Center } else { Align::Start },
            ..look.text_style(canvas)
        };
        let name = line.speaker().filter(|_| column.show_names).map(|speaker| {
            let (size, bold) = (name_size(look, room), look.name.bold);
            let name = RichText::from(speaker.name()).with_locale(line.text().locale());
            canvas.lay_out(&name, &TextStyle { size, bold, ..body })
        });
        let picture = column.picture_path(&line).map(|path| {
            let id = canvas.assets.picture(&path);
            let extent = canvas.assets.pictures[id as usize].extent();
            let most = vec2(widest, column.picture_height.min(room.inner_height() / 2.0));
            (path, extent * canvas.zoom_to_fit(extent, most))
        });
        Self {
            text: canvas.lay_out(line.text(), &body),
            line,
            is_reply,
            voice,
            style,
            name,
            avatar,
            picture,
            index: None,
            follows_same_voice: false,
            live: None,
            age: LONG_AGO,
        }
    }

    pub(super) fn lay_out_again(
        &mut self,
        stage: Stage,
        theme: &Theme,
        room: &Room<'_>,
        canvas: &mut Canvas,
    ) {
        let Self { is_reply, index, follows_same_voice, live, age, .. } = *self;
        let fresh = Self::new(self.line.clone(), is_reply, stage, theme, room, canvas);
        *self = Self { index, follows_same_voice, live, age, ..fresh };
    }

    /// The width before its words: an avatar's, or in a log that of the arrow before a reply.
    fn indent(has_avatar: bool, is_reply: bool, room: &Room<'_>) -> f32 {
        if has_avatar {
            avatar_room(room).1
        } else if is_reply && room.arrangement.shape == Shape::Log {
            room.row_inset().x
        } else {
            0.0
        }
    }

    pub(super) fn parts(&self, room: &Room<'_>) -> Parts {
        let (column, padding) = (room.column(), padding(room));
        let is_chat = room.arrangement.shape == Shape::Chat;
        let indent = Self::indent(self.avatar.is_some(), self.is_reply, room);
        let starts_run = !self.follows_same_voice;
        let top = if starts_run { column.gap } else { column.gap * 0.4 };
        let across = |size: Vec2, indent: f32, y: f32| {
            let x = match self.voice {
                Voice::Outgoing if is_chat => room.text_width - indent - size.x,
                Voice::Narrator if is_chat => (room.text_width - size.x) / 2.0,
                _ => indent,
            };
            Rect::new(x, y, size.x, size.y)
        };
        let mut parts = Parts { height: top, ..Parts::default() };
        if let Some(name) = self.name.as_ref().filter(|_| starts_run) {
            let size = vec2(name.width(), name.height_of(0..name.rows.len().min(1)));
            parts.name = Some(across(size, indent + padding.x / 2.0, top));
            parts.height += size.y;
        }
        if self.avatar.is_some() && starts_run {
            parts.avatar = Some(across(Vec2::splat(avatar_room(room).0), 0.0, top));
        }

        let progress = self.live.unwrap_or(Progress::WHOLE);
        if progress.is_composing
            && is_chat
            && self.voice == Voice::Incoming
            && room.look.chat.typing
        {
            let row = room.look.text.size * column.text_scale(room.look);
            let size = row * vec2(2.0, room.look.text.line_height) + 2.0 * padding;
            parts.balloon = Some(across(size, indent, parts.height));
            parts.height += size.y;
        } else {
            if let Some((_, size)) = self.picture {
                parts.picture = Some(across(size, indent, parts.height));
                parts.height +=
                    size.y + if self.line.text().is_empty() { 0.0 } else { column.gap * 0.4 };
            }
            parts.rows = self.text.rows_of(0..progress.page_end).end;
            let size = vec2(self.text.width(), self.text.height_of(0..parts.rows));
            let around = across(size + 2.0 * padding, indent, parts.height);
            if !self.line.text().is_empty() {
                parts.balloon = Some(around).filter(|_| is_chat && self.voice != Voice::Narrator);
                parts.words = Some(around.expanded(-padding));
                parts.height += around.h;
            }
        }
        // A height of nothing would let any number of messages into view.
        let least = parts.avatar.map_or(room.look.text.size / 2.0, |avatar| avatar.bottom());
        parts.height = parts.height.max(least);
        parts
    }
}

impl crate::theme::ColumnLook<'_> {
    /// The file that a line's `#picture:` names.
    pub(crate) fn picture_path(&self, line: &Line) -> Option<String> {
        Some(path_of(self.pictures, &line.meta().get("picture")?.to_string(), ".png"))
    }
}
