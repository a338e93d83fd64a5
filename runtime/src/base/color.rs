//! Colours, as markup, speakers and themes write them.

use std::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::diagnostic::closest;

/// An sRGB colour with straight alpha.
///
/// It deserializes from what [`Color::parse`] reads, and from an integer such as `0xffd866`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 4]);

const NAMED: [(&str, u32); 12] = [
    ("black", 0x000000),
    ("white", 0xffffff),
    ("red", 0xff5a5a),
    ("green", 0x8ce06b),
    ("blue", 0x6fa3d9),
    ("yellow", 0xffe066),
    ("gold", 0xffd25a),
    ("orange", 0xf5a168),
    ("purple", 0xc9a4ff),
    ("pink", 0xff9ecb),
    ("gray", 0x9aa0a6),
    ("grey", 0x9aa0a6),
];

impl Color {
    /// An opaque colour from `0xrrggbb`.
    pub const fn rgb(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    /// Reads `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa`, `0xrrggbb` or a name such as `gold`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let Some(hex) = text.strip_prefix('#').or_else(|| text.strip_prefix("0x")) else {
            return NAMED.iter().find(|(name, _)| *name == text).map(|(_, rgb)| Self::rgb(*rgb));
        };
        let digits: Vec<u8> =
            hex.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
        let mut channels = [u8::MAX; 4];
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        for (channel, digits) in channels.iter_mut().zip(digits.chunks(width)) {
            *channel = digits[0] << 4 | digits[width - 1];
        }
        Some(Self(channels))
    }

    /// Reads a colour as [`parse`](Self::parse) does. The error is a message for a writer.
    pub(crate) fn read(text: &str) -> Result<Self, String> {
        Self::parse(text).ok_or_else(|| match Self::name_meant(text) {
            Some(name) => format!("`{text}` is no colour; did you mean `{name}`?"),
            None => format!("`{text}` is no colour; write `#rrggbb` or a name such as `gold`"),
        })
    }

    /// The name of the colour that `text` is probably a misspelling of.
    pub(crate) fn name_meant(text: &str) -> Option<&'static str> {
        closest(text, Self::names())
    }

    /// The colours that have names.
    pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
        NAMED.iter().map(|(name, _)| *name)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match u32::from_be_bytes(self.0) {
            rgba if self.0[3] == u8::MAX => write!(f, "#{:06x}", rgba >> 8),
            rgba => write!(f, "#{rgba:08x}"),
        }
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Colors;

        impl Visitor<'_> for Colors {
            type Value = Color;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a colour such as \"#ffd866\"")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Color, E> {
                Color::read(text).map_err(E::custom)
            }

            fn visit_u64<E: Error>(self, rgb: u64) -> Result<Color, E> {
                let rgb = u32::try_from(rgb).ok().filter(|rgb| *rgb <= 0xffffff);
                rgb.map(Color::rgb)
                    .ok_or_else(|| E::custom("a colour given as a number is from 0 to 0xffffff"))
            }

            fn visit_i64<E: Error>(self, rgb: i64) -> Result<Color, E> {
                self.visit_u64(u64::try_from(rgb).unwrap_or(u64::MAX))
            }
        }

        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Colors)
        } else {
            deserializer.deserialize_str(Colors)
        }
    }
}
