//! What `[log]` and `[chat]` have in common, and the colours that they take from other tables.

use cueline::Color;
use serde::Deserialize;

use super::Look;
use crate::Shape;

/// Where a log or a chat is on the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ColumnPlacement {
    Left,
    #[serde(alias = "centre")]
    Center,
    Right,
    /// As wide as a box may be.
    Page,
}

/// The keys that `[log]` and `[chat]` both have.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ColumnLook<'a> {
    pub(crate) placement: ColumnPlacement,
    pub(crate) width: f32,
    pub(crate) margin_y: f32,
    size: f32,
    pub(crate) gap: f32,
    pub(crate) show_names: bool,
    pub(crate) avatar_size: f32,
    pub(crate) pictures: &'a str,
    pub(crate) picture_height: f32,
    pub(crate) thread: &'a str,
    pub(crate) background: Option<Color>,
    pub(crate) name_color: Option<Color>,
}

impl ColumnLook<'_> {
    /// The size of its text, as a multiple of that in the box of `look`.
    pub(crate) fn text_scale(&self, look: &Look) -> f32 {
        if self.size > 0.0 { self.size / look.text.size } else { 1.0 }
    }
}

impl Look {
    /// The keys of `[chat]` for a chat, and else those of `[log]`.
    pub(crate) fn column(&self, shape: Shape) -> ColumnLook<'_> {
        macro_rules! of {
            ($table:expr) => {
                ColumnLook {
                    placement: $table.placement,
                    width: $table.width,
                    margin_y: $table.margin_y,
                    size: $table.size,
                    gap: $table.gap,
                    show_names: $table.show_names,
                    avatar_size: $table.avatar_size,
                    pictures: &$table.pictures,
                    picture_height: $table.picture_height,
                    thread: &$table.thread,
                    background: $table.background,
                    name_color: $table.name_color,
                }
            };
        }
        if shape == Shape::Chat { of!(self.chat) } else { of!(self.log) }
    }

    /// Has the log and the chat take all of their colours from the box, the names and the menu.
    pub(super) fn contrast_columns(&mut self) {
        let Self { log, chat, frame, .. } = self;
        for color in [
            &mut log.background,
            &mut log.name_color,
            &mut log.reply_color,
            &mut chat.background,
            &mut chat.name_color,
            &mut chat.outgoing_color,
            &mut chat.outgoing_text_color,
        ] {
            *color = None;
        }
        log.past_opacity = 1.0;
        chat.incoming_color = Some(frame.color);
        chat.border_width = frame.border_width;
    }

    /// The colour of others' balloons in a chat. By default it is the background, a little nearer to the text.
    pub(crate) fn incoming_color(&self) -> Color {
        self.chat.incoming_color.unwrap_or_else(|| {
            let (Color(from), Color(to)) =
                (self.chat.background.unwrap_or(self.frame.color), self.text.color);
            let mix = |at: usize| (f32::from(from[at]) * 0.88 + f32::from(to[at]) * 0.12) as u8;
            Color([mix(0), mix(1), mix(2), u8::MAX])
        })
    }

    /// The colours of the player's balloons in a chat, and of the words in them.
    pub(crate) fn outgoing_colors(&self) -> (Color, Color) {
        (
            self.chat.outgoing_color.unwrap_or(self.menu.highlight_color),
            self.chat.outgoing_text_color.unwrap_or(self.menu.selected_color),
        )
    }
}
