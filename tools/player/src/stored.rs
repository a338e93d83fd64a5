//! What the player keeps between runs: saves, settings and notes, each as JSON with a version.

use std::time::Duration;

use cueline::Save;
use cueline_presenters::Preferences;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::notes::Note;
use crate::platform::Platform;

const VERSION: u64 = 1;
/// The slots that a tester can save in.
const SLOTS: u8 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SlotId {
    /// The one that follows play by itself.
    Auto,
    /// One of the tester's, counted from 1.
    Own(u8),
}

impl SlotId {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        [Self::Auto].into_iter().chain((1..=SLOTS).map(Self::Own))
    }

    pub(crate) fn file(self) -> String {
        match self {
            Self::Auto => "autosave.json".into(),
            Self::Own(number) => format!("slot-{number}.json"),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Slot {
    /// One more than that of any slot before it. A clock can be wrong.
    pub(crate) serial: u64,
    pub(crate) played: Duration,
    /// The start of what was on screen.
    pub(crate) excerpt: String,
    pub(crate) save: Save,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) preferences: Preferences,
    /// `None` is the scripts' own.
    pub(crate) locale: Option<String>,
    pub(crate) full_screen: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    pub(crate) notes: Vec<Note>,
}

/// A kind of file.
pub(crate) trait Stored: Serialize + DeserializeOwned {
    /// What its `format` key says.
    const FORMAT: &str;
}

impl Stored for Slot {
    const FORMAT: &str = "cueline-player-slot";
}

impl Stored for Settings {
    const FORMAT: &str = "cueline-player-settings";
}

impl Stored for Notes {
    const FORMAT: &str = "cueline-player-notes";
}

pub(crate) const SETTINGS_FILE: &str = "settings.json";
pub(crate) const NOTES_FILE: &str = "notes.json";

#[derive(Serialize)]
struct File<T> {
    format: String,
    version: u64,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unreadable {
    #[error("{0}")]
    Refused(#[from] std::io::Error),
    #[error("it is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
    #[error("it is another kind of file")]
    OtherKind,
    #[error("it has format version {0}, and this export reads up to {VERSION}")]
    TooNew(u64),
}

fn parse<T: Stored>(text: &[u8]) -> Result<T, Unreadable> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    match serde_json::from_slice(text)? {
        Header { format, .. } if format != T::FORMAT => Err(Unreadable::OtherKind),
        Header { version, .. } if version > VERSION => Err(Unreadable::TooNew(version)),
        _ => Ok(serde_json::from_slice(text)?),
    }
}

/// The content of a file, or `None` if there is no such file.
pub(crate) fn read<T: Stored>(
    platform: &dyn Platform,
    file: &str,
) -> Result<Option<T>, Unreadable> {
    platform.read(file)?.map(|text| parse(&text)).transpose()
}

/// Replaces a file. One that this export cannot read is first copied aside, for one that can.
pub(crate) fn write<T: Stored>(
    platform: &mut dyn Platform,
    file: &str,
    content: &T,
) -> std::io::Result<()> {
    if let Some(old) = platform.read(file)?.filter(|old| parse::<T>(old).is_err()) {
        platform.write(&format!("{file}.{:08x}.kept", xxh3_64(&old) as u32), &old)?;
    }
    let file_content = File { format: T::FORMAT.into(), version: VERSION, content };
    platform.write(file, &serde_json::to_vec(&file_content)?)
}

/// A story's id as the name of a file or folder on any system. Two ids never share one, even
/// where the system ignores case.
pub(crate) fn file_name(id: &str) -> String {
    let words = id.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = Vec::from_iter(words).join("-").to_ascii_lowercase();
    name.truncate(40);
    let name = if name.is_empty() { "story" } else { &name };
    format!("{name}-{:08x}", xxh3_64(id.as_bytes()) as u32)
}
