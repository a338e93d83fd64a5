//! Hashes that name a line, option or node in the state and in saves.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::hash::{BuildHasherDefault, Hasher};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A hash that is the same on every platform and in every release, because saves hold it.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Key(u64);

impl Key {
    /// The length of a key as text.
    #[cfg(feature = "tools")]
    pub(crate) const DIGITS: usize = 16;

    pub(crate) fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::default().and(bytes)
    }

    /// The key of something whose writer gave it an id.
    pub(crate) fn explicit(id: &str) -> Self {
        Self::of("id").and(id)
    }

    /// This key, extended by one more part.
    pub(crate) fn and(self, bytes: impl AsRef<[u8]>) -> Self {
        Self(xxh3_64_with_seed(bytes.as_ref(), self.0))
    }

    pub(crate) fn and_key(self, other: Self) -> Self {
        self.and(other.0.to_le_bytes())
    }

    /// A few of its bits, where a rare collision does no harm.
    pub(crate) fn short(self) -> u16 {
        self.0 as u16
    }

    pub(crate) fn and_shown(self, shown: impl fmt::Display) -> Self {
        let mut text = ecow::EcoString::new();
        let _ = write!(text, "{shown}");
        self.and(text)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.to_string()
    }
}

impl TryFrom<String> for Key {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl std::str::FromStr for Key {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

/// A map that does not hash its keys a second time.
pub(crate) type KeyMap<V> = HashMap<Key, V, BuildHasherDefault<Unhashed>>;

#[derive(Default)]
pub(crate) struct Unhashed(u64);

impl Hasher for Unhashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64_with_seed(bytes, self.0);
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}
