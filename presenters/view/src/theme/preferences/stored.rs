//! How [`Preferences`] are stored, so that the files of every release read.
//!
//! A text format names each field, and one that is missing has its default. A binary format may
//! hold only the values, with the game's other data straight after them. There the first release
//! wrote four values. Later ones write [`MARK`] in place of the first, and then everything as JSON.

use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::SerializeStruct};

use super::Preferences;

/// A text speed that no player has.
const MARK: f32 = f32::MIN;

/// The fields that a binary format can hold.
#[derive(Deserialize)]
struct Binary {
    text_speed: f32,
    #[serde(default)]
    text_scale: f32,
    #[serde(default)]
    reduced_motion: bool,
    #[serde(default)]
    high_contrast: bool,
    #[serde(default)]
    json: String,
}

impl Binary {
    fn read<E: Error>(self) -> Result<Preferences, E> {
        let Self { text_speed, text_scale, reduced_motion, high_contrast, json } = self;
        if text_speed == MARK {
            return serde_json::from_str(&json).map_err(E::custom);
        }
        let defaults = Preferences::default();
        Ok(Preferences { text_speed, text_scale, reduced_motion, high_contrast, ..defaults })
    }
}

impl Serialize for Preferences {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            return Named::serialize(self, to);
        }
        let json = serde_json::to_string(self).map_err(serde::ser::Error::custom)?;
        let mut fields = to.serialize_struct("Preferences", 2)?;
        fields.serialize_field("text_speed", &MARK)?;
        fields.serialize_field("json", &json)?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Preferences {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        const RELEASED: &[&str] = &["text_speed", "text_scale", "reduced_motion", "high_contrast"];
        if from.is_human_readable() {
            return Named::deserialize(from);
        }
        from.deserialize_struct("Preferences", RELEASED, BinaryVisitor)
    }
}

struct BinaryVisitor;

impl<'de> Visitor<'de> for BinaryVisitor {
    type Value = Preferences;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a player's preferences")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Preferences, A::Error> {
        Binary::deserialize(MapAccessDeserializer::new(map))?.read()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Preferences, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(from: &mut A) -> Result<T, A::Error> {
            from.next_element()?.ok_or_else(|| Error::custom("the preferences are cut short"))
        }

        let text_speed = next(&mut values)?;
        if text_speed == MARK {
            return serde_json::from_str(&next::<String, A>(&mut values)?).map_err(Error::custom);
        }
        Ok(Preferences {
            text_speed,
            text_scale: next(&mut values)?,
            reduced_motion: next(&mut values)?,
            high_contrast: next(&mut values)?,
            ..Preferences::default()
        })
    }
}

/// The fields as a text format holds them. The compiler checks that none is left out.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Preferences", rename = "Preferences", default = "Preferences::default")]
struct Named {
    #[serde(deserialize_with = "speed")]
    text_speed: f32,
    #[serde(deserialize_with = "multiple")]
    text_scale: f32,
    reduced_motion: bool,
    high_contrast: bool,
    font: Option<super::FontFile>,
    #[serde(deserialize_with = "addition")]
    letter_spacing: f32,
    #[serde(deserialize_with = "addition")]
    word_spacing: f32,
    #[serde(deserialize_with = "multiple")]
    line_spacing: f32,
    box_opacity: Option<f32>,
    no_time_limits: bool,
    no_forced_advance: bool,
    captions: bool,
    self_voicing: bool,
    volumes: crate::Volumes,
}

fn speed<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    Ok(number(from)?.unwrap_or(f32::INFINITY))
}

fn multiple<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    Ok(number(from)?.unwrap_or(1.0))
}

fn addition<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    Ok(number(from)?.unwrap_or(0.0))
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

    Ok(if let Stored::Number(number) = Stored::deserialize(from)? { Some(number) } else { None })
}
