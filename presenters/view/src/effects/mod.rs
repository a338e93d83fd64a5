//! Glyph effects. Each moves a copy of the resting quads, so nothing adds up over time.

mod entrance;
mod formula;
mod looping;
mod noise;

use cueline::{Glyph, Tag};
pub(crate) use entrance::Entrance;
pub(crate) use formula::Formula;
use looping::Motion;
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

/// The font size at which the lengths of built-in effects apply. They scale with the font.
const REFERENCE_SIZE: f32 = 18.0;

/// The tags that are built in.
#[cfg(feature = "check")]
pub(crate) const NAMES: [&str; 15] = [
    "wave", "shake", "pulse", "rainbow", "bounce", "tremble", "orbit", "swing", "spin", "sway",
    "jelly", "blink", "shimmer", "appear", "vanish",
];

/// The variant of an enum that a script or a theme names.
pub(crate) fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(StrDeserializer::<Error>::new(name)).ok()
}

/// What a tag does where neither the game nor the theme has an effect of its name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum BuiltIn {
    /// `amount` and `speed` are multiples of the usual.
    Loop { motion: Motion, amount: f32, speed: f32 },
    /// Takes the place of the theme's way to appear.
    Appear { entrance: Entrance, time: f32 },
    /// An entrance played backwards, once a glyph is `after` seconds old.
    Vanish { entrance: Entrance, time: f32, after: f32 },
}

impl BuiltIn {
    pub(crate) fn of(tag: &Tag) -> Option<Self> {
        let number =
            |key| tag.properties().number(key).map(|number| number.clamp(-64.0, 64.0) as f32);
        let entrance =
            || tag.value().map_or(Some(Entrance::Fade), |name| named(&name.to_ascii_lowercase()));
        let time = number("time").unwrap_or(0.3);
        Some(match tag.name().to_ascii_lowercase().as_str() {
            "appear" => Self::Appear { entrance: entrance()?, time },
            "vanish" => {
                Self::Vanish { entrance: entrance()?, time, after: number("after").unwrap_or(1.0) }
            }
            name => Self::Loop {
                motion: named(name)?,
                amount: number("amount").or(number(tag.name())).unwrap_or(1.0),
                speed: number("speed").unwrap_or(1.0),
            },
        })
    }

    /// Moves `glyphs` to where they are `seconds` after their text appeared.
    pub(crate) fn apply(self, seconds: f32, strength: f32, glyphs: &mut [Glyph]) {
        match self {
            Self::Loop { motion, amount, speed } => {
                motion.apply(seconds * speed, amount * strength, glyphs);
            }
            Self::Appear { entrance, time } => entrance.appear(time, glyphs),
            Self::Vanish { entrance, time, after } => {
                glyphs.iter_mut().filter(|glyph| glyph.age > after).for_each(|glyph| {
                    entrance.at(1.0 - (glyph.age - after) / time.max(1e-6), glyph);
                });
            }
        }
    }
}
