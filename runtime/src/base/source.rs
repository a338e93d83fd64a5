//! The text that parsers read, and turning its offsets into lines and columns.

use std::ops::{Deref, Range};
use std::sync::OnceLock;

use arcstr::{ArcStr, Substr};

use crate::base::diagnostic::{Code, Diagnostic, Excerpt, Location, Severity, pasted};
use crate::base::limits;
use crate::base::scan::has_any;
use crate::base::text_file::TextFile;

/// A range of bytes in a [`Source`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end.max(self.end) }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        // The limit on files keeps offsets far below `u32::MAX`.
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// A decoded text file. Its text has no byte-order mark, and its lines end in `\n`.
#[derive(Debug)]
pub struct Source {
    path: String,
    text: Body,
    /// For text that was put together in Rust: the line of `path` that gave each line of it.
    callers: Vec<u32>,
    landmarks: OnceLock<Vec<Landmark>>,
}

#[derive(Debug)]
enum Body {
    /// Its story's texts are slices of it, and so is its project's copy of the file.
    Shared(ArcStr),
    Owned(String),
}

impl Deref for Body {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Shared(text) => text,
            Self::Owned(text) => text,
        }
    }
}

/// A known position, so that finding another costs a short scan even in a minified file.
#[derive(Debug, Clone, Copy)]
struct Landmark {
    offset: usize,
    line: u32,
    column: u32,
}

impl Landmark {
    const START: Self = Self { offset: 0, line: 1, column: 1 };
    const SPACING: usize = 512;

    fn walk(mut self, text: &str, to: usize) -> Self {
        for c in text[self.offset..to].chars() {
            (self.line, self.column) =
                if c == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        Self { offset: to, ..self }
    }
}

/// Whether decoding would leave a text as it is.
fn is_clean(text: &str) -> bool {
    text.len() <= limits::FILE_BYTES && !text.starts_with('\u{FEFF}') && !has_any(text, b"\r\0")
}

impl Source {
    /// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and with any line ends.
    ///
    /// # Errors
    /// Another encoding, or a file past the size limit.
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        TextFile::decode(path, bytes).map(|file| Self::new(path, file.into_text()))
    }

    pub(crate) fn new(path: &str, mut text: String) -> Self {
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self::of(path, Body::Shared(text.into()))
    }

    /// Decodes a file that is valid UTF-8, without copying it if it needs no change.
    pub(crate) fn sharing(path: &str, text: &ArcStr) -> Result<Self, Diagnostic> {
        if is_clean(text) {
            return Ok(Self::of(path, Body::Shared(text.clone())));
        }
        Self::decode(path, text.as_bytes())
    }

    /// Decodes a file of which nothing will be kept, without copying it if it needs no change.
    pub(crate) fn owning(path: &str, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        match String::from_utf8(bytes) {
            Ok(text) if is_clean(&text) => Ok(Self::of(path, Body::Owned(text))),
            Ok(text) => Self::decode(path, text.as_bytes()),
            Err(other) => Self::decode(path, other.as_bytes()),
        }
    }

    fn of(path: &str, text: Body) -> Self {
        Self { path: path.to_owned(), text, callers: Vec::new(), landmarks: OnceLock::new() }
    }

    /// Another source of the same file.
    #[cfg(feature = "tools")]
    pub(crate) fn shared(&self) -> Self {
        let text = match &self.text {
            Body::Shared(text) => text.clone(),
            Body::Owned(text) => text.into(),
        };
        Self::of(&self.path, Body::Shared(text))
    }

    /// `piece`, to keep. If it is a slice of this text, nothing is copied.
    pub(crate) fn keep(&self, piece: &str) -> Substr {
        match &self.text {
            Body::Shared(whole) if let Some(slice) = whole.try_substr_from(piece) => slice,
            _ => piece.into(),
        }
    }

    /// Adds text that a call in Rust gave, to be reported at the `line` of that call.
    pub(crate) fn append(&mut self, piece: &str, line: u32) -> Span {
        let start = self.text.len();
        let mut text = match std::mem::replace(&mut self.text, Body::Owned(String::new())) {
            Body::Shared(text) => text.to_string(),
            Body::Owned(text) => text,
        };
        text.extend([piece, "\n"]);
        self.text = Body::Owned(text);
        self.callers.extend(piece.split('\n').map(|_| line));
        self.landmarks.take();
        Span::from(start..start + piece.len())
    }

    /// Whether this is the text of a file, and not what calls in Rust gave.
    pub(crate) fn is_file(&self) -> bool {
        self.callers.is_empty()
    }

    /// The path, relative to the project.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// A problem at this range of bytes in [`text`](Self::text).
    pub fn diagnostic(
        &self,
        severity: Severity,
        code: Code,
        bytes: Range<usize>,
        message: impl Into<String>,
    ) -> Diagnostic {
        let start = self.text.floor_char_boundary(bytes.start);
        let end = self.text.floor_char_boundary(bytes.end).max(start);
        let [(line, column), (end_line, end_column)] = [start, end].map(|at| self.position(at));
        let excerpt = self.excerpt(start..end);
        let help = pasted(&excerpt).filter(|_| code == Code::Syntax).map(str::to_owned);
        let excerpt = Some(Box::new(excerpt));
        Diagnostic {
            line,
            column,
            end_line,
            end_column,
            excerpt,
            help,
            ..Diagnostic::new(severity, code, &self.path, message)
        }
    }

    /// The lines and columns of this range of bytes in [`text`](Self::text).
    pub fn location(&self, bytes: Range<usize>) -> Location {
        let [(line, column), (end_line, end_column)] =
            [bytes.start, bytes.end.max(bytes.start)].map(|at| self.position(at));
        Location { file: self.path.clone(), line, column, end_line, end_column }
    }

    /// The line and column of a byte, from 1.
    pub(crate) fn position(&self, offset: usize) -> (u32, u32) {
        let landmarks = self.landmarks.get_or_init(|| {
            let offsets = (0..=self.text.len()).step_by(Landmark::SPACING);
            let mut last = Landmark::START;
            offsets
                .map(|offset| {
                    last = last.walk(&self.text, self.text.floor_char_boundary(offset));
                    last
                })
                .collect()
        });
        let offset = self.text.floor_char_boundary(offset);
        let Landmark { line, column, .. } =
            landmarks[offset / Landmark::SPACING].walk(&self.text, offset);
        self.callers.get(line as usize - 1).map_or((line, column), |caller| (*caller, 1))
    }

    /// The byte at a line and a column in characters, both from 1.
    pub(crate) fn offset(&self, line: usize, column: usize) -> usize {
        let start: usize =
            self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        start
            + self.text[start..]
                .chars()
                .take(column.saturating_sub(1))
                .map(char::len_utf8)
                .sum::<usize>()
    }

    fn excerpt(&self, range: Range<usize>) -> Excerpt {
        /// Bytes of a long line that are kept before the problem, in it, and after it.
        const REACH: usize = 120;
        let text = &self.text;
        let from = text.floor_char_boundary(range.start.saturating_sub(REACH));
        let end = text.floor_char_boundary(range.end.min(range.start + REACH));
        let to = text.floor_char_boundary(end + REACH);
        let before = match text[from..range.start].rsplit_once('\n') {
            Some((_, before)) => before.to_owned(),
            None => format!("{}{}", if from > 0 { "…" } else { "" }, &text[from..range.start]),
        };
        let (rest, cut) = match text[range.start..to].split_once('\n') {
            Some((rest, _)) => (rest, ""),
            None => (&text[range.start..to], if to < text.len() { "…" } else { "" }),
        };
        let (marked, after) = rest.split_at((end - range.start).min(rest.len()));
        Excerpt { before, marked: marked.to_owned(), after: format!("{after}{cut}") }
    }

    /// Each line without its end, and the byte at which it starts.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let mut next = 0;
        self.text.split('\n').map(move |line| {
            let start = next;
            next += line.len() + 1;
            (start, line)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_shortened_around_the_problem() {
        let text = format!("first\n{}!{}", "é".repeat(5000), "z".repeat(5000));
        let at = text.find('!').unwrap();
        let found = Source::new("a.json", text).diagnostic(
            Severity::Error,
            Code::Syntax,
            at..at + 1,
            "here",
        );
        assert_eq!((found.line, found.column), (2, 5001));
        let excerpt = found.excerpt.unwrap();
        assert_eq!(excerpt.marked, "!");
        assert!(
            excerpt.before.starts_with('…')
                && excerpt.after.ends_with('…')
                && excerpt.after.len() < 200
        );
    }

    #[test]
    fn a_diagnostic_shows_its_line_and_no_control_characters() {
        let source = Source::new("a.dlg", "one\n\t船 \x1b[2J two\n".to_owned());
        let at = source.text().find("two").unwrap();
        let found = source
            .diagnostic(Severity::Warning, Code::NearMiss, at..at + 3, "odd")
            .with_help("fix it");
        let shown = "a.dlg:2:9: warning[near-miss]: odd\n 2 |     船 ␛[2J two\n   |             ^^^\n   = help: fix it";
        assert_eq!(found.to_string(), shown);
    }
}
