//! Fills a template in as plain text, into a buffer that is used again.
//!
//! It gives the words that a [`Filler`](super::Filler) would, for the templates that most lines
//! have, without building any style.

use super::template::Spelling;
use super::{Form, Hole, MarkupIn, Numbers, Part, RichText, Tags, Template, ValueRules};
use crate::base::limits;
use crate::base::value::Value;
use crate::model::expr::Expr;

/// A template whose tags only style its words.
#[derive(Clone, Copy)]
pub(crate) struct PlainTemplate<'a> {
    /// The speaker that the text itself names.
    pub(crate) speaker: Option<&'a str>,
    parts: &'a [Part],
}

impl Template {
    /// `None` if it needs a `Filler`. `is_line` says whether a speaker is taken out of the text.
    #[inline(always)]
    pub(crate) fn plain(
        &self,
        is_line: bool,
        tags: &Tags,
        values: &ValueRules,
    ) -> Option<PlainTemplate<'_>> {
        let (speaker, parts) = match &*self.parts {
            [Part::Text(name), Part::Speaker(_, None), words @ ..]
                if is_line
                    && !is_padded(words)
                    && let Some(name) = plain_name(name) =>
            {
                (Some(name), words)
            }
            all => (None, all),
        };
        let is_plain = |part: &Part| match part {
            Part::Text(_) | Part::CloseAll => true,
            Part::Hole(_) => {
                values.numbers == Numbers::Plain && matches!(values.markup, MarkupIn::None)
            }
            Part::Tag(tag) => {
                tag.form != Form::Point
                    && matches!(tag.spelling, Spelling::Square)
                    && tag.computed.is_empty()
                    && tags.get(tag).is_none()
            }
            _ => false,
        };
        parts.iter().all(is_plain).then_some(PlainTemplate { speaker, parts })
    }
}

/// A speaker's name without the spaces round it. `None` if it has a sprite.
#[inline]
pub(super) fn plain_name(name: &str) -> Option<&str> {
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Some(name);
    }
    (!name.contains(RichText::SPRITE)).then(|| name.trim())
}

/// Whether the words after a speaker may start with spaces that belong to the speaker's prefix.
#[inline]
fn is_padded(words: &[Part]) -> bool {
    match words.first() {
        Some(Part::Text(text)) => text.starts_with(char::is_whitespace),
        Some(Part::Tag(tag)) => tag.form == Form::Close,
        first => matches!(first, Some(Part::CloseAll)),
    }
}

impl<'a> PlainTemplate<'a> {
    /// Its words, if they are one stretch of the script and so need no buffer.
    pub(crate) fn as_str(self) -> Option<&'a str> {
        match self.parts {
            [] => Some(""),
            [Part::Text(words)] => Some(words),
            _ => None,
        }
    }

    /// Adds its words to `text`. Returns the hole at which they have grown too long, if any.
    pub(crate) fn write(
        self,
        text: &mut String,
        mut value: impl FnMut(&Expr) -> Value,
    ) -> Option<&'a Hole> {
        let start = text.len();
        for part in self.parts {
            match part {
                Part::Text(words) => text.push_str(words),
                Part::Hole(hole) if text.len() - start > limits::STRING_BYTES => return Some(hole),
                Part::Hole(hole) => match value(&hole.expr) {
                    Value::Text(words) => text.push_str(&words),
                    other => text.push_str(&other.readable()),
                },
                _ => {}
            }
        }
        None
    }
}
