//! Text as it is shown: plain characters, the style of each run, and what happens between them.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use ecow::EcoVec;
use serde::{Deserialize, Serialize};

use super::Ruby;
use crate::base::color::Color;
use crate::base::value::{Fields, Name};
use crate::model::locale::Locale;

/// Text with its values filled in and its markup resolved.
///
/// `Display` gives the plain text without sprites or ruby. Equality leaves the [locale](Self::locale) out.
///
/// ```
/// let (text, _problems) = cueline::parse_markup("Mind the [b]step[/b].");
/// assert_eq!(text.as_str(), "Mind the step.");
/// let bold = text.runs().iter().find(|run| run.style.bold).unwrap();
/// assert_eq!(text.slice(bold.graphemes.clone()), "step");
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct RichText {
    pub(super) plain: String,
    /// Where each grapheme starts. Empty when each is one byte.
    pub(super) starts: Vec<u32>,
    pub(super) runs: Vec<Run>,
    pub(super) beats: Vec<Beat>,
    pub(super) written: Option<String>,
    #[serde(default)]
    pub(crate) locale: Option<Locale>,
    #[serde(default)]
    pub(super) ruby: Vec<Ruby>,
}

impl PartialEq for RichText {
    fn eq(&self, other: &Self) -> bool {
        let Self { plain, starts: _, runs, beats, written, locale: _, ruby } = self;
        (plain, runs, beats, written) == (&other.plain, &other.runs, &other.beats, &other.written)
            && *ruby == other.ruby
    }
}

impl RichText {
    /// The character that stands in the text for a sprite.
    pub const SPRITE: char = '\u{FFFC}';

    /// The plain text, with [`SPRITE`](Self::SPRITE) for each sprite. Byte offsets refer to this.
    pub fn as_str(&self) -> &str {
        &self.plain
    }

    /// The text as its own format's tools show it. In Yarn, that keeps angle tags.
    pub fn as_written(&self) -> String {
        self.written.clone().unwrap_or_else(|| self.to_string())
    }

    /// The locale that the words are really in: the source's, where a translation lacks them.
    ///
    /// `None` where nobody has said, as in a project whose manifest has no `locale`. Then the words
    /// themselves must tell their direction.
    pub fn locale(&self) -> Option<Locale> {
        self.locale
    }

    /// The same text, marked as being in this locale.
    #[must_use]
    pub fn with_locale(self, locale: Option<Locale>) -> Self {
        Self { locale, ..self }
    }

    /// The number of graphemes. A sprite is one.
    pub fn len(&self) -> usize {
        if self.starts.is_empty() { self.plain.len() } else { self.starts.len() }
    }

    /// The number of characters, by which the time to read it is reckoned.
    pub(crate) fn chars(&self) -> usize {
        if self.starts.is_empty() { self.plain.len() } else { self.plain.chars().count() }
    }

    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.plain.is_empty()
    }

    /// The byte at which a grapheme starts. Past the end, the length of the text.
    pub fn byte_of(&self, grapheme: usize) -> usize {
        match self.starts.get(grapheme) {
            Some(start) => *start as usize,
            None if self.starts.is_empty() => grapheme.min(self.plain.len()),
            None => self.plain.len(),
        }
    }

    /// The grapheme that holds a byte. Past the end, the number of graphemes.
    pub fn grapheme_of(&self, byte: usize) -> usize {
        if self.starts.is_empty() || byte >= self.plain.len() {
            return byte.min(self.len());
        }
        self.starts.partition_point(|start| *start as usize <= byte).saturating_sub(1)
    }

    /// The text of a range of graphemes.
    pub fn slice(&self, graphemes: Range<usize>) -> &str {
        self.plain
            .get(self.byte_of(graphemes.start)..self.byte_of(graphemes.end))
            .unwrap_or_default()
    }

    /// Stretches of one style, in order. Together they cover the text.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The pauses, waits and markers, in source order.
    pub fn beats(&self) -> &[Beat] {
        &self.beats
    }
}

impl fmt::Display for RichText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.plain.split(Self::SPRITE).try_for_each(|words| f.write_str(words))
    }
}

/// Text in no style, in which nothing is markup.
impl From<&str> for RichText {
    fn from(plain: &str) -> Self {
        super::fill::plain(plain)
    }
}

/// A stretch of [`RichText`] in one style.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The graphemes that it covers.
    pub graphemes: Range<usize>,
    /// How they look, and how fast they appear.
    pub style: Style,
}

/// What the tags around a [`Run`] ask for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Style {
    /// `[b]`.
    pub bold: bool,
    /// `[i]`.
    pub italic: bool,
    /// `[u]`.
    pub underline: bool,
    /// `[s]`.
    pub strikethrough: bool,
    /// The innermost `[color]`.
    pub color: Option<Color>,
    /// The innermost `[size]`.
    pub size: Option<Size>,
    /// The product of every `[speed]`.
    pub speed: f32,
    /// Graphemes a second, where `<sp:N>` replaces the base rate.
    pub rate: Option<f32>,
    pub(super) sprite: Option<Name>,
    pub(super) effects: EcoVec<Tag>,
}

impl Style {
    /// The picture that each grapheme of the run stands for, if it is a sprite.
    pub fn sprite(&self) -> Option<&str> {
        self.sprite.as_deref()
    }

    /// The effects, outermost first.
    pub fn effects(&self) -> &[Tag] {
        &self.effects
    }
}

impl Default for Style {
    fn default() -> Self {
        Self {
            bold: false,
            italic: false,
            underline: false,
            strikethrough: false,
            color: None,
            size: None,
            speed: 1.0,
            rate: None,
            sprite: None,
            effects: EcoVec::new(),
        }
    }
}

/// The size that `[size]` asks for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Size {
    /// `24`: logical pixels.
    Pixels(f32),
    /// `+4` or `-4`: logical pixels more than the text around it.
    Offset(f32),
    /// `150%` or `1.5em`: a multiple of the text around it.
    Scale(f32),
}

impl Size {
    /// The size in logical pixels, among text of size `base`.
    pub fn resolve(self, base: f32) -> f32 {
        match self {
            Self::Pixels(size) => size,
            Self::Offset(more) => (base + more).max(1.0),
            Self::Scale(factor) => base * factor,
        }
    }
}

/// An effect or a marker, with its properties. `[sfx=door/]` has the property `sfx`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tag {
    pub(super) name: Name,
    pub(super) properties: Fields,
}

impl Tag {
    /// A tag as markup would give it.
    pub fn new(name: &str, properties: Fields) -> Self {
        Self { name: name.into(), properties }
    }

    /// The name: in lower case, except in Yarn.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The properties.
    pub fn properties(&self) -> &Fields {
        &self.properties
    }

    /// The property that has the tag's own name, as text: `door` in `[sfx=door/]`.
    pub fn value(&self) -> Option<String> {
        self.properties.get(&self.name).map(ToString::to_string)
    }
}

/// Something that happens when the reveal gets to a place in the text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Beat {
    /// The number of graphemes before it.
    pub at: usize,
    /// What happens.
    pub kind: BeatKind,
}

/// What a [`Beat`] does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BeatKind {
    /// The reveal holds for a time.
    Pause(Duration),
    /// The reveal holds until the player presses on.
    Wait,
    /// The game is told.
    Marker(Tag),
}
