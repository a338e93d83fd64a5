//! Keys in a settings file. macroquad's key codes have no serde, so each is stored by its name.

use std::fmt::Debug;

use macroquad::input::KeyCode;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Keys;

/// The stored form of [`Keys`]. An action that a file lacks keeps its default keys.
#[derive(Serialize, Deserialize)]
#[serde(
    rename = "Keys",
    default = "Stored::defaults",
    bound(deserialize = "K: Listed, Keys<K>: Default", serialize = "K: Listed")
)]
struct Stored<K> {
    advance: Vec<Name<K>>,
    up: Vec<Name<K>>,
    down: Vec<Name<K>>,
    fast_forward: Vec<Name<K>>,
    skip: Vec<Name<K>>,
    auto: Vec<Name<K>>,
    backlog: Vec<Name<K>>,
    inspector: Vec<Name<K>>,
    pointer: bool,
    back: Vec<Name<K>>,
    forward: Vec<Name<K>>,
}

/// Copies each list of keys from one of `Keys` and `Stored` into the other.
macro_rules! convert {
    ($from:expr => $to:ident, $each:expr) => {
        convert!($from => $to, $each, advance up down fast_forward skip auto backlog inspector back forward)
    };
    ($from:expr => $to:ident, $each:expr, $($list:ident)*) => {
        $to { $($list: $from.$list.iter().map($each).collect(),)* pointer: $from.pointer }
    };
}

impl<K: Listed> Stored<K> {
    fn of(keys: &Keys<K>) -> Self {
        convert!(keys => Stored, |key| Name(*key))
    }

    fn defaults() -> Self
    where
        Keys<K>: Default,
    {
        Self::of(&Keys::default())
    }
}

/// A key or a button, of which all can be listed.
trait Listed: Debug + Copy + 'static {
    const ALL: &[Self];
}

struct Name<K>(K);

impl<K: Listed> Serialize for Name<K> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&format!("{:?}", self.0))
    }
}

impl<'de, K: Listed> Deserialize<'de> for Name<K> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        let found = K::ALL.iter().find(|key| format!("{key:?}").eq_ignore_ascii_case(&name));
        let unknown = || D::Error::custom(format!("no key or button is called `{name}`"));
        found.map(|key| Self(*key)).ok_or_else(unknown)
    }
}

/// Lists the keys of a type, and gives its `Keys` serde's traits.
macro_rules! stored_by_name {
    ($type:ty: $($key:ident)*) => {
        impl Listed for $type {
            const ALL: &[Self] = &[$(Self::$key),*];
        }

        impl Serialize for Keys<$type> {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                Stored::of(self).serialize(to)
            }
        }

        impl<'de> Deserialize<'de> for Keys<$type> {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let stored = Stored::<$type>::deserialize(from)?;
                Ok(convert!(stored => Keys, |name| name.0))
            }
        }
    };
}

stored_by_name! { KeyCode:
    Space Apostrophe Comma Minus Period Slash Key0 Key1 Key2 Key3 Key4 Key5 Key6 Key7 Key8 Key9
    Semicolon Equal A B C D E F G H I J K L M N O P Q R S T U V W X Y Z LeftBracket Backslash
    RightBracket GraveAccent World1 World2 Escape Enter Tab Backspace Insert Delete Right Left
    Down Up PageUp PageDown Home End CapsLock ScrollLock NumLock PrintScreen Pause F1 F2 F3 F4 F5
    F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24 F25 Kp0 Kp1 Kp2 Kp3
    Kp4 Kp5 Kp6 Kp7 Kp8 Kp9 KpDecimal KpDivide KpMultiply KpSubtract KpAdd KpEnter KpEqual
    LeftShift LeftControl LeftAlt LeftSuper RightShift RightControl RightAlt RightSuper Menu Back
    Unknown
}

#[cfg(feature = "gamepad")]
stored_by_name! { crate::Button:
    South East North West LeftBumper RightBumper LeftTrigger RightTrigger LeftStick RightStick
    Select Start Up Down Left Right
}
