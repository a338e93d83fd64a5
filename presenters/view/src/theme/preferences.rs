//! What a player asks of any theme.

mod font_file;
mod stored;

use cueline::{Color, Pace, Settings};
pub use font_file::FontFile;

use super::look::Backlog;
use super::{Look, Theme, Transition};
use crate::Volumes;
use crate::effects::Entrance;

/// A player's settings. They lie over whatever theme is on, and a game can store them with serde.
///
/// ```
/// let mut presenter = cueline_view::Presenter::new(cueline_view::Theme::default());
/// let mut preferences = presenter.preferences();
/// preferences.text_scale = 1.5;
/// preferences.reduced_motion = true;
/// presenter.set_preferences(preferences);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Preferences {
    /// A multiple of the theme's pace. Infinity shows text at once.
    pub text_speed: f32,
    /// A multiple of the size of all text, from 0.5 to 4.
    pub text_scale: f32,
    /// Nothing moves: no glyph effects, transitions, blinking or bobbing.
    pub reduced_motion: bool,
    /// White text on solid black, with no pictures behind it.
    pub high_contrast: bool,
    /// A font of the player's own for all text. The theme's fonts give the letters that it lacks.
    pub font: Option<FontFile>,
    /// Room added after each letter, as a share of the text's size, from 0 to 1.
    pub letter_spacing: f32,
    /// Room added to each space, as a share of the text's size, from 0 to 2.
    pub word_spacing: f32,
    /// A multiple of the theme's distance between rows, from 1 to 3.
    pub line_spacing: f32,
    /// The opacity of the box, from 0 to 1, in place of the theme's. High contrast keeps it solid.
    pub box_opacity: Option<f32>,
    /// A timed menu waits for the player.
    pub no_time_limits: bool,
    /// A line with an `auto` of its own waits as any other does, wherever the player can advance it.
    pub no_forced_advance: bool,
    /// Sounds are shown as words too.
    pub captions: bool,
    /// Lines, options, questions and notices are [announced](crate::Presenter::announcements), for a
    /// speech engine to speak. Text appears at once.
    pub self_voicing: bool,
    /// How loud each kind of sound is.
    pub volumes: Volumes,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            text_speed: 1.0,
            text_scale: 1.0,
            reduced_motion: false,
            high_contrast: false,
            font: None,
            letter_spacing: 0.0,
            word_spacing: 0.0,
            line_spacing: 1.0,
            box_opacity: None,
            no_time_limits: false,
            no_forced_advance: false,
            captions: false,
            self_voicing: false,
            volumes: Volumes::default(),
        }
    }
}

impl Preferences {
    pub(crate) fn over(self, mut theme: Theme) -> Theme {
        theme.looks_mut().for_each(|look| self.change(look));
        for (_, own) in &mut theme.locales {
            *own = self.over(std::mem::take(own));
        }
        theme
    }

    /// A theme's pace at the player's speed.
    pub(crate) fn pace(self, theme: &Theme) -> Pace {
        let mut pace = theme.pace();
        // A line is spoken once it is on screen, and one press then moves on from it.
        pace.speed = if self.self_voicing { f32::INFINITY } else { self.text_speed.max(0.05) };
        pace
    }

    /// Gives a director's settings each choice about time that differs from the one `before`.
    pub(crate) fn retime(self, before: Self, settings: &mut Settings) {
        if self.no_time_limits != before.no_time_limits {
            settings.menus_time_out = !self.no_time_limits;
        }
        if self.no_forced_advance != before.no_forced_advance {
            settings.lines_force_advance = !self.no_forced_advance;
        }
    }

    /// Gives a look the player's font and spacing.
    fn change_text(self, Look { font, text, .. }: &mut Look) {
        let within = |value: f32, least, most| if value > least { value.min(most) } else { least };
        font.letter_spacing += within(self.letter_spacing, 0.0, 1.0);
        font.word_spacing += within(self.word_spacing, 0.0, 2.0);
        text.line_height *= within(self.line_spacing, 1.0, 3.0);
        if let Some(own) = self.font {
            // A bitmap font would take the place of the player's.
            font.files.retain(|path| !crate::text::is_bitmap(path));
            font.files.insert(0, own.path().to_owned());
        }
    }

    fn change(self, look: &mut Look) {
        let scale = if self.text_scale.is_nan() { 1.0 } else { self.text_scale.clamp(0.5, 4.0) };
        let Look { text, menu, name, frame, bubble, backlog, log, chat, .. } = look;
        for length in [
            &mut text.size,
            &mut menu.size,
            &mut name.size,
            &mut backlog.size,
            &mut log.size,
            &mut log.width,
            &mut chat.size,
            &mut chat.width,
            &mut frame.height,
            &mut bubble.max_width,
            &mut bubble.max_height,
        ] {
            *length *= scale;
        }
        self.change_text(look);
        if let Some(opacity) = self.box_opacity.filter(|opacity| !opacity.is_nan()) {
            look.frame.opacity = opacity.clamp(0.0, 1.0);
            look.frame.color.0[3] = u8::MAX;
        }
        if self.reduced_motion {
            look.effects.strength = 0.0;
            look.effects.appear = Entrance::None;
            look.effects.vanish = Entrance::None;
            look.screen.transition = Transition::None;
            look.caret.blink = 0.0;
            look.portrait.bob = 0.0;
        }
        if self.high_contrast {
            let [black, white, yellow] = [0x000000, 0xffffff, 0xffff00].map(Color::rgb);
            look.chrome.clear();
            look.frame.color = black;
            look.frame.opacity = 1.0;
            look.frame.border_color = white;
            look.frame.border_width = look.text.size / 9.0;
            look.text.color = white;
            look.text.markup_colors = false;
            look.text.outline_color.0[3] = 0;
            look.text.shadow_color.0[3] = 0;
            look.text.link_color = Color::rgb(0x00ffff);
            look.text.link_hover_color = yellow;
            let Backlog { width, height, size, gap, .. } = look.backlog;
            look.backlog = Backlog { width, height, size, gap, ..Backlog::default() };
            look.contrast_columns();
            look.name.color = yellow;
            look.name.speaker_colors = false;
            look.name.background = None;
            look.caret.color = white;
            look.menu.color = white;
            look.menu.selected_color = black;
            look.menu.selected_link_color = Some(Color::rgb(0x0000cc));
            look.menu.highlight_color = yellow;
            look.menu.disabled_color = Color::rgb(0xa8a8a8);
            look.menu.countdown_color = yellow;
        }
    }
}
