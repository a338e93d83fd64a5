//! Reads gettext PO. `msgctxt` is a text's id, and `msgid` its source.
//!
//! An update must lose nothing, so this keeps retired entries, earlier sources and comments.

use super::{Layout, TableRow};
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;

/// The string that a line with nothing but quotes goes on with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Field {
    #[default]
    None,
    Id,
    Source,
    Text,
    Previous,
    Ignored,
}

#[derive(Default)]
struct Reader {
    rows: Vec<TableRow>,
    row: TableRow,
    field: Field,
    /// Where the entry's `msgid` stands, until its `msgstr` has come.
    unanswered: Option<Span>,
}

pub(super) fn read(report: &mut Report<'_>) -> (Layout, Vec<TableRow>) {
    let mut reader = Reader::default();
    for (start, whole) in report.source.lines() {
        let line = whole.trim();
        let start = start + whole.len() - whole.trim_start().len();
        let span = Span::from(start..start + line.len());
        if let Err((message, help)) = reader.line(line, span, report) {
            report.error(Code::Syntax, span, message).help(help);
        }
    }
    reader.finish(report);
    let mut rows = reader.rows;
    let header = rows.iter().position(|row| row.id.is_empty() && row.source.is_empty());
    (Layout::Po(header.map(|index| Box::new(rows.remove(index)))), rows)
}

/// What is wrong, and what to do about it.
type Fault = (&'static str, &'static str);

impl Reader {
    fn finish(&mut self, report: &mut Report<'_>) {
        if let Some(span) = self.unanswered.take() {
            report.error(Code::Missing, span, "this `msgid` has no `msgstr`");
        }
        if std::mem::take(&mut self.field) == Field::Text {
            self.rows.push(std::mem::take(&mut self.row));
        }
    }

    fn line(&mut self, line: &str, span: Span, report: &mut Report<'_>) -> Result<(), Fault> {
        let retired = line.strip_prefix("#~");
        let line = retired.map_or(line, str::trim_start);
        let earlier =
            line.strip_prefix("#|").or(line.strip_prefix('|').filter(|_| retired.is_some()));
        let line = earlier.map_or(line, str::trim_start);
        if line.is_empty() {
            return Ok(());
        }
        let (keyword, quoted) = line.split_at(line.find('"').unwrap_or(line.len()));
        let keyword = keyword.trim_end();
        let starts_entry = earlier.is_some() || line.starts_with('#') || keyword == "msgctxt";
        if (self.field == Field::Text && starts_entry)
            || (keyword == "msgid"
                && earlier.is_none()
                && matches!(self.field, Field::Text | Field::Source))
        {
            self.finish(report);
        }
        if line.starts_with('#') {
            self.comment(line);
            return Ok(());
        }
        self.row.status.is_retired |= retired.is_some();
        self.field = match (keyword, earlier) {
            ("", _) if self.field != Field::None => self.field,
            ("msgid", Some(_)) => Field::Previous,
            (_, Some(_)) => Field::Ignored,
            ("msgctxt", _) => Field::Id,
            ("msgid", _) => {
                self.unanswered = Some(span);
                Field::Source
            }
            ("msgstr", _) if self.unanswered.take().is_some() => {
                self.row.span = span;
                Field::Text
            }
            ("msgstr", _) => {
                return Err(("this `msgstr` has no `msgid`", "put its source above it"));
            }
            _ if keyword == "msgid_plural" || keyword.starts_with("msgstr[") => {
                self.unanswered = None;
                return Err((
                    "gettext's own plural forms are not read",
                    "write `[plural value={n} one=\"…\" other=\"…\"/]` in one `msgstr`",
                ));
            }
            _ => {
                return Err((
                    "this is no line of a PO file",
                    "it starts with `#`, `msgctxt`, `msgid`, `msgstr` or a quote",
                ));
            }
        };
        let text = unquote(quoted)?;
        match self.field {
            Field::Id => self.row.id += &text,
            Field::Source => self.row.source += &text,
            Field::Previous => self.row.previous += &text,
            Field::Text => {
                self.row.text += &text;
                self.row.span = self.row.span.to(span);
            }
            Field::None | Field::Ignored => {}
        }
        Ok(())
    }

    /// Keeps what an update does not write anew.
    fn comment(&mut self, line: &str) {
        if let Some(flags) = line.strip_prefix("#,") {
            for flag in flags.split(',').map(str::trim).filter(|flag| !flag.is_empty()) {
                match flag {
                    "fuzzy" => self.row.status.is_stale = true,
                    other => self.row.kept.push(format!("#, {other}")),
                }
            }
        } else if !line.starts_with("#.") && !line.starts_with("#:") {
            self.row.kept.push(line.to_owned());
        }
    }
}

/// The characters that a backslash escapes, and the letter that stands for each.
pub(crate) const ESCAPES: [(char, char); 9] = [
    ('\n', 'n'),
    ('\t', 't'),
    ('\r', 'r'),
    ('"', '"'),
    ('\\', '\\'),
    ('\x07', 'a'),
    ('\x08', 'b'),
    ('\x0b', 'v'),
    ('\x0c', 'f'),
];

/// The ASCII character that up to three octal digits stand for, and what follows them.
fn octal(text: &str) -> Option<(char, &str)> {
    let (digits, rest) =
        text.split_at(text.bytes().take(3).take_while(|it| matches!(it, b'0'..=b'7')).count());
    Some((u8::from_str_radix(digits, 8).ok().filter(u8::is_ascii)?.into(), rest))
}

fn unquote(quoted: &str) -> Result<String, Fault> {
    const QUOTES: &str = "text stands between straight quotes, and a quote inside it is `\\\"`";
    let mut chars = quoted.strip_prefix('"').ok_or(("the text has no quotes", QUOTES))?.chars();
    let mut text = String::with_capacity(quoted.len());
    loop {
        match chars.next().ok_or(("the quote is never closed", QUOTES))? {
            '"' if chars.as_str().is_empty() => return Ok(text),
            '"' => return Err(("there is more after the closing quote", QUOTES)),
            '\\' if let Some((c, rest)) = octal(chars.as_str()) => {
                text.push(c);
                chars = rest.chars();
            }
            '\\' => {
                let letter = chars.next();
                let escape = ESCAPES.iter().find(|(_, it)| Some(*it) == letter);
                text.push(
                    escape.ok_or(("PO has no such escape", "write `\\\\` for a backslash"))?.0,
                );
            }
            c => text.push(c),
        }
    }
}
