//! Text with markup: parsed once into a [`Template`], and filled in to a [`RichText`] when shown.

mod fill;
mod meaning;
mod parse;
mod pick;
mod plural;
mod rich;
mod ruby;
pub(crate) mod simple;
mod standalone;
mod template;
mod values;
mod words;

pub(crate) use fill::{Filled, Filler};
pub use meaning::TagRule;
#[cfg(feature = "tools")]
pub(crate) use meaning::{BUILT_IN, EFFECTS, PAUSES};
pub(crate) use meaning::{Meaning, Tags, is_built_in};
pub(crate) use parse::{angle_tag, effect_subject, parse};
pub(crate) use pick::{Order, Picker, Turn};
pub(crate) use plural::Selector;
pub use rich::{Beat, BeatKind, RichText, Run, Size, Style, Tag};
pub use ruby::Ruby;
pub(crate) use standalone::Standalone;
pub(crate) use template::{Form, Hole, Part, Syntax, TagPart, Template};
use unicode_segmentation::UnicodeSegmentation;
pub(crate) use values::{MarkupIn, Numbers, ValueRules, parse_value};
pub(crate) use words::PlainTemplate;

use crate::base::diagnostic::{Diagnostic, Severity};

/// Parses markup outside any story. A `{hole}` stays as it is written, and plurals are English.
/// [`Director::parse_markup`](crate::Director::parse_markup) has values, and the game's tags and locale.
///
/// ```
/// let (text, problems) = cueline::parse_markup("[b]Hi[/b][pause=0.5/] you");
/// assert!(problems.is_empty());
/// assert_eq!(text.as_str(), "Hi you");
/// assert!(text.runs()[0].style.bold);
/// assert_eq!(text.beats()[0].at, 2);
/// ```
pub fn parse_markup(markup: &str) -> (RichText, Vec<Diagnostic>) {
    Standalone::parse(markup, Severity::Warning).fill(&Tags::default(), "en", Numbers::Plain, None)
}

/// The text of `markup` without its tags.
pub fn strip_markup(markup: &str) -> String {
    parse_markup(markup).0.to_string()
}

/// Splits text into graphemes, the unit in which Cueline counts and reveals it.
pub fn graphemes(text: &str) -> impl Iterator<Item = &str> {
    text.graphemes(true)
}
