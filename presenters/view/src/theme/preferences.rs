//! What a player asks of any theme.

use cueline::{Color, Pace};
use serde::{Deserialize, Deserializer, Serialize};

use super::look::Backlog;
use super::{Look, Theme, Transition};
use crate::effects::Entrance;

/// A player's settings. They lie over whatever theme is on, and a game can store them with serde.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Preferences {
    /// A multiple of the theme's pace. Infinity shows text at once.
    #[serde(deserialize_with = "speed")]
    pub text_speed: f32,
    /// A multiple of the size of all text, from 0.5 to 4.
    #[serde(deserialize_with = "scale")]
    pub text_scale: f32,
    /// Nothing moves: no glyph effects, transitions, blinking or bobbing.
    pub reduced_motion: bool,
    /// White text on solid black, with no pictures behind it.
    pub high_contrast: bool,
}

fn speed<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    Ok(number(from)?.unwrap_or(f32::INFINITY))
}

fn scale<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    Ok(number(from)?.unwrap_or(1.0))
}

/// A number, or the `null` that JSON writes for one that is not finite.
fn number<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    /// An `Option` alone would make RON ask for `Some(…)`.
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a number")]
    enum Stored {
        Number(f32),
        Null(()),
    }

    // A binary format holds any number as it is, and cannot say which type comes next.
    if !from.is_human_readable() {
        return f32::deserialize(from).map(Some);
    }
    Ok(if let Stored::Number(number) = Stored::deserialize(from)? { Some(number) } else { None })
}

impl Default for Preferences {
    fn default() -> Self {
        Self { text_speed: 1.0, text_scale: 1.0, reduced_motion: false, high_contrast: false }
    }
}

impl Preferences {
    pub(crate) fn over(self, mut theme: Theme) -> Theme {
        theme.looks_mut().for_each(|look| self.change(look));
        theme
    }

    /// A theme's pace at the player's speed.
    pub(crate) fn pace(self, theme: &Theme) -> Pace {
        let mut pace = theme.pace();
        pace.speed = self.text_speed.max(0.05);
        pace
    }

    fn change(self, look: &mut Look) {
        let scale = if self.text_scale.is_nan() { 1.0 } else { self.text_scale.clamp(0.5, 4.0) };
        let Look { text, menu, name, frame, bubble, backlog, .. } = look;
        for length in [
            &mut text.size,
            &mut menu.size,
            &mut name.size,
            &mut backlog.size,
            &mut frame.height,
            &mut bubble.max_width,
            &mut bubble.max_height,
        ] {
            *length *= scale;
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
            look.name.color = yellow;
            look.name.speaker_colors = false;
            look.name.background = None;
            look.caret.color = white;
            look.menu.color = white;
            look.menu.selected_color = black;
            look.menu.highlight_color = yellow;
            look.menu.disabled_color = Color::rgb(0xa8a8a8);
            look.menu.countdown_color = yellow;
        }
    }
}
