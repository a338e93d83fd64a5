//! The kinds of sound, and how loud a player wants each.

use serde::{Deserialize, Serialize};

/// A kind of sound. Each has a [volume](Volumes) of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Channel {
    /// The voice clips of lines.
    Voice,
    /// Music.
    Music,
    /// The background noise of a place, such as rain.
    Ambience,
    /// The sounds of `[sfx=…/]` markers.
    Effects,
    /// The blips of text as it appears.
    Typing,
}

/// How loud a player wants each [`Channel`], from 0 for silence to 1 for the theme's volume.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Volumes {
    /// The volume of voice clips. A change applies from the next clip.
    pub voice: f32,
    /// The volume of music.
    pub music: f32,
    /// The volume of background noise.
    pub ambience: f32,
    /// The volume of `[sfx=…/]` markers.
    pub effects: f32,
    /// The volume of typing blips.
    pub typing: f32,
}

impl Volumes {
    /// The volume of a channel, held between 0 and 1.
    pub fn of(self, channel: Channel) -> f32 {
        let volume = match channel {
            Channel::Voice => self.voice,
            Channel::Music => self.music,
            Channel::Ambience => self.ambience,
            Channel::Effects => self.effects,
            Channel::Typing => self.typing,
        };
        if volume.is_nan() { 1.0 } else { volume.clamp(0.0, 1.0) }
    }
}

impl Default for Volumes {
    fn default() -> Self {
        Self { voice: 1.0, music: 1.0, ambience: 1.0, effects: 1.0, typing: 1.0 }
    }
}
