//! Ruby: a reading that is set above the words that it belongs to.
//!
//! `[ruby=…]` is also an effect of its run, as any unknown tag is, so a game that reads it there still can.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Form, RichText, Style, TagPart};
use crate::base::diagnostic::{Code, Report};

/// The reading of some of a [`RichText`], from `[ruby=ふね]舟[/ruby]`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ruby {
    /// The graphemes that it stands above. There is at least one.
    pub graphemes: Range<usize>,
    /// The reading, in which nothing is markup.
    pub reading: String,
}

impl TagPart {
    /// Whether this opens or closes ruby. In angle brackets, `ruby` is text like any unknown tag.
    pub(crate) fn is_ruby(&self) -> bool {
        self.name.eq_ignore_ascii_case("ruby") && self.angle().is_none() && self.form != Form::Point
    }

    fn has_reading(&self) -> bool {
        self.is_ruby()
            && (self.properties.get(&self.name).is_some()
                || self.computed.iter().any(|(key, _)| *key == self.name))
    }
}

/// Warns if `tag` opens ruby inside other ruby, which is among the `open` tags.
pub(super) fn check_nesting(tag: &TagPart, open: &[&TagPart], report: &mut Report<'_>) {
    if tag.has_reading() && open.iter().any(|outer| outer.has_reading()) {
        report
            .warn(Code::Markup, tag.span, "ruby does not nest, so the ruby before this ends here")
            .help("close the one before with `[/ruby]`");
    }
}

/// Warns of the ruby among the tags that are still `open` at the end of a text.
pub(super) fn check_closed(open: &[&TagPart], report: &mut Report<'_>) {
    if let Some(tag) = open.iter().rfind(|tag| tag.has_reading()) {
        let message = "this ruby is never closed, so it stands over the rest of the line";
        report.warn(Code::Markup, tag.span, message).help("close it with `[/ruby]`");
    }
}

impl RichText {
    /// The readings, in order. They do not overlap, and are no part of the plain text.
    pub fn ruby(&self) -> &[Ruby] {
        &self.ruby
    }

    /// The plain text with each reading in brackets after its base, for where ruby cannot be set.
    ///
    /// ```
    /// let (text, _) = cueline::parse_markup("[ruby=ふね]舟[/ruby]だ。");
    /// assert_eq!(text.to_string(), "舟だ。");
    /// assert_eq!(text.to_string_with_ruby(), "舟(ふね)だ。");
    /// ```
    pub fn to_string_with_ruby(&self) -> String {
        let (mut plain, mut done) = (String::new(), 0);
        for Ruby { graphemes, reading } in &self.ruby {
            plain.extend([self.slice(done..graphemes.end), "(", reading, ")"]);
            done = graphemes.end;
        }
        (plain + self.slice(done..self.len())).replace(Self::SPRITE, "")
    }

    /// Markup of this text with its ruby. `write` gives the markup of some graphemes of one style,
    /// and must close its own tags by name inside ruby, since `[/]` would close that too.
    #[doc(hidden)]
    pub fn markup_with_ruby(&self, write: impl Fn(&Style, Range<usize>) -> String) -> String {
        let (mut markup, mut rubies) = (String::new(), self.ruby.iter().peekable());
        for run in &self.runs {
            let mut start = run.graphemes.start;
            while start < run.graphemes.end {
                if let Some(ruby) = rubies.peek().filter(|it| it.graphemes.start == start) {
                    // A backslash would escape the closing quote.
                    let reading = ruby.reading.trim_end_matches('\\').replace('"', "\\\"");
                    markup.extend(["[ruby=\"", &reading, "\"]"]);
                }
                let edges = rubies.peek().map(|it| [it.graphemes.start, it.graphemes.end]);
                let edge = edges.into_iter().flatten().find(|edge| *edge > start);
                let end = edge.map_or(run.graphemes.end, |edge| edge.min(run.graphemes.end));
                markup += &write(&run.style, start..end);
                markup.extend(rubies.next_if(|it| it.graphemes.end == end).map(|_| "[/ruby]"));
                start = end;
            }
        }
        markup
    }
}
