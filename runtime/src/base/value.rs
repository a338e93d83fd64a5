//! The values that variables hold and expressions yield.

use std::fmt;
use std::sync::Arc;

use ecow::{EcoString, EcoVec};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The name of a variable, node, speaker or the like. Short ones are inline, long ones shared.
pub(crate) type Name = EcoString;

/// What a variable holds, or a function takes or gives.
///
/// It serializes as a bare value in text formats, and with its type in binary ones.
///
/// ```
/// use cueline::Value;
///
/// assert_eq!(Value::from(3).as_number(), Some(3.0));
/// assert_eq!(Value::from("rope").as_str(), Some("rope"));
/// assert!(!Value::Null.is_truthy());
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nothing. An absent variable reads as this.
    #[default]
    Null,
    /// True or false.
    Bool(bool),
    /// A number. Whole ones print without a decimal point.
    Number(f64),
    /// Text. It is never read as markup.
    Text(String),
    /// An array of Rhai's. It is an argument or a result, and no variable holds one.
    Array(Arc<[Value]>),
    /// A map of Rhai's. It is an argument or a result, and no variable holds one.
    Map(Fields),
}

/// The type of a [`Value`], or of a function's parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Type {
    /// Any value, null included.
    Any,
    /// True or false.
    Bool,
    /// A number.
    Number,
    /// Text.
    String,
}

impl Type {
    /// The value that a variable of this type starts with, when nothing gives it one.
    #[doc(hidden)]
    pub fn zero(self) -> Value {
        match self {
            Self::Any => Value::Null,
            Self::Bool => Value::Bool(false),
            Self::Number => Value::Number(0.0),
            Self::String => Value::Text(String::new()),
        }
    }

    pub(crate) fn agrees_with(self, other: Self) -> bool {
        self == other || self == Self::Any || other == Self::Any
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "any" => Self::Any,
            "bool" | "boolean" => Self::Bool,
            "number" => Self::Number,
            "string" => Self::String,
            _ => return None,
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Value {
    /// Reads a word as a script does: a plain decimal number, `true`, `false`, `null`, or else text.
    pub fn from_word(word: &str) -> Self {
        let digits =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let unsigned = word.strip_prefix('-').unwrap_or(word);
        let is_number = unsigned
            .split_once('.')
            .map_or(digits(unsigned), |(whole, part)| digits(whole) && digits(part));
        match word {
            "true" => Self::Bool(true),
            "false" => Self::Bool(false),
            "null" => Self::Null,
            _ if is_number => word.parse().map_or_else(|_| word.into(), Self::Number),
            _ => word.into(),
        }
    }

    /// Its type. That of null, an array or a map is [`Type::Any`].
    pub(crate) fn type_of(&self) -> Type {
        match self {
            Self::Null | Self::Array(_) | Self::Map(_) => Type::Any,
            Self::Bool(_) => Type::Bool,
            Self::Number(_) => Type::Number,
            Self::Text(_) => Type::String,
        }
    }

    /// Whether a condition with this value holds: all do but null, false, 0, NaN and `""`.
    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(value) => *value,
            Self::Number(value) => *value != 0.0 && !value.is_nan(),
            Self::Text(value) => !value.is_empty(),
            Self::Array(_) | Self::Map(_) => true,
        }
    }

    pub(crate) fn is_collection(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Map(_))
    }

    /// Which it is, if it is true or false.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// The text, if it is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The number, if it is one or is text that spells one.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
            Self::Null | Self::Bool(_) | Self::Array(_) | Self::Map(_) => None,
        }
    }

    /// The value as a player reads it. A fraction that arithmetic has left with a long tail is
    /// rounded to six places, which below 1 are counted from the first digit that is not 0.
    pub(crate) fn readable(&self) -> EcoString {
        /// A fraction with more digits than this was not typed by anyone.
        const TYPED_DIGITS: usize = 14;
        const PLACES: usize = 6;
        /// Less than this is what is left over from subtracting equal amounts.
        const RESIDUE: f64 = 1e-9;
        let exact = ecow::eco_format!("{self}");
        let Self::Number(number) = *self else { return exact };
        let Some((whole, fraction)) = exact.trim_start_matches(['-', '0']).split_once('.') else {
            return exact;
        };
        let zeros = if whole.is_empty() { fraction.find(|it| it != '0').unwrap_or(0) } else { 0 };
        if whole.len() + fraction.len() - zeros <= TYPED_DIGITS {
            return exact;
        } else if number.abs() < RESIDUE {
            return "0".into();
        }
        let places = zeros + PLACES.min(TYPED_DIGITS.saturating_sub(whole.len())).max(1);
        format!("{number:.places$}").trim_end_matches('0').trim_end_matches('.').into()
    }

    /// What arithmetic makes of it.
    pub(crate) fn coerce(&self) -> f64 {
        match self {
            Self::Null => 0.0,
            Self::Bool(value) => f64::from(u8::from(*value)),
            Self::Text(text) if text.trim().is_empty() => 0.0,
            _ => self.as_number().unwrap_or(f64::NAN),
        }
    }
}

/// The `f64` that prints as `number` does, so that `0.1f32` stays 0.1.
pub(crate) fn widen(number: f32) -> f64 {
    const EXACT_INTEGERS: f32 = (1 << f32::MANTISSA_DIGITS) as f32;
    if number.fract() == 0.0 && number.abs() <= EXACT_INTEGERS {
        return f64::from(number);
    }
    ecow::eco_format!("{number}").parse().unwrap_or(f64::from(number))
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Number(value) if value.is_infinite() => {
                f.write_str(if *value > 0.0 { "Infinity" } else { "-Infinity" })
            }
            // Adding zero turns -0 into 0.
            Self::Number(value) => (value + 0.0).fmt(f),
            Self::Text(value) => f.write_str(value),
            Self::Array(items) => {
                write!(f, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
            Self::Map(fields) => {
                let fields = fields.iter().map(|(name, value)| format!("{name}: {value}"));
                write!(f, "#{{{}}}", Vec::from_iter(fields).join(", "))
            }
        }
    }
}

/// A value in a format that does not describe itself. The order of the variants is stored.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Value")]
enum Tagged {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Array(Arc<[Value]>),
    Map(Fields),
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            Stored::from(self.clone()).serialize(serializer)
        } else {
            Tagged::serialize(self, serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Stored::deserialize(deserializer).map(Self::from)
        } else {
            Tagged::deserialize(deserializer)
        }
    }
}

/// A value as it is stored in text: bare, except for the numbers that JSON cannot hold.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Null(()),
    Bool(bool),
    Whole(i64),
    Number(f64),
    Text(String),
    Array(Vec<Value>),
    NotFinite { number: String },
    Map { map: Fields },
}

impl From<Value> for Stored {
    fn from(value: Value) -> Self {
        const EXACT_INTEGERS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        match value {
            Value::Null => Self::Null(()),
            Value::Bool(value) => Self::Bool(value),
            Value::Number(number) if !number.is_finite() => {
                Self::NotFinite { number: value.to_string() }
            }
            Value::Number(number) if number.fract() == 0.0 && number.abs() < EXACT_INTEGERS => {
                Self::Whole(number as i64)
            }
            Value::Number(number) => Self::Number(number),
            Value::Text(text) => Self::Text(text),
            Value::Array(items) => Self::Array(items.to_vec()),
            Value::Map(map) => Self::Map { map },
        }
    }
}

impl From<Stored> for Value {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Null(()) => Self::Null,
            Stored::Bool(value) => Self::Bool(value),
            Stored::Whole(number) => Self::Number(number as f64),
            Stored::Number(number) => Self::Number(number),
            Stored::Text(text) => Self::Text(text),
            Stored::Array(items) => Self::Array(items.into()),
            Stored::Map { map } => Self::Map(map),
            Stored::NotFinite { number } => Self::Number(number.parse().unwrap_or(f64::NAN)),
        }
    }
}

macro_rules! value_from {
    ($($type:ty),+ => |$value:pat_param| $made:expr) => {$(
        impl From<$type> for Value {
            fn from($value: $type) -> Self {
                $made
            }
        }
    )+};
}

value_from!(() => |()| Self::Null);
value_from!(bool => |value| Self::Bool(value));
value_from!(f32 => |value| Self::Number(widen(value)));
value_from!(f64 => |value| Self::Number(value));
value_from!(i8, i16, i32, u8, u16, u32 => |value| Self::Number(f64::from(value)));
value_from!(i64, u64, usize => |value| Self::Number(value as f64));
value_from!(&str, &String => |value| Self::Text(value.to_owned()));
value_from!(String => |value| Self::Text(value));

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// Named values in the order written: a line's hashtags, a tag's properties, custom fields.
///
/// Cloning it allocates nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Fields(EcoVec<(Name, Value)>);

impl Fields {
    pub(crate) const NONE: Self = Self(EcoVec::new());

    /// The value under `name`. Of several, the last.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().rev().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// The value under `name`, if it is text.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str()
    }

    /// The value under `name`, if it is a number or spells one.
    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_number()
    }

    /// Each name with its value.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn push(&mut self, name: impl Into<Name>, value: impl Into<Value>) {
        self.0.push((name.into(), value.into()));
    }
}

impl<N: AsRef<str>, V: Into<Value>> FromIterator<(N, V)> for Fields {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(fields: I) -> Self {
        Self(fields.into_iter().map(|(name, value)| (name.as_ref().into(), value.into())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_survives_a_text_and_a_binary_format() {
        let values = [
            Value::Null,
            true.into(),
            3.into(),
            0.1.into(),
            1e300.into(),
            f64::NEG_INFINITY.into(),
            "3".into(),
        ];
        let json = serde_json::to_string(&values).unwrap();
        assert_eq!(json, r#"[null,true,3,0.1,1e+300,{"number":"-Infinity"},"3"]"#);
        assert_eq!(serde_json::from_str::<Vec<Value>>(&json).unwrap(), values);
        let whole = (values.to_vec(), crate::base::color::Color([1, 2, 3, 4]));
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&whole).unwrap()), Ok(whole));
    }

    #[test]
    fn arrays_and_maps_survive_a_text_and_a_binary_format() {
        let map = Value::Map([("number", "7")].into_iter().collect());
        let value = Value::Array([map, Value::Array(["7".into()].into())].into());
        assert_eq!(
            serde_json::from_str::<Value>(&serde_json::to_string(&value).unwrap()).unwrap(),
            value
        );
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&value).unwrap()), Ok(value));
    }

    #[test]
    fn only_plain_decimals_are_numbers() {
        assert_eq!(Value::from_word("-2.5"), Value::Number(-2.5));
        for text in [".5", "1e3", "1.", "inf", "-", "0x10"] {
            assert_eq!(Value::from_word(text), Value::from(text));
        }
    }
}
