//! Reads gettext PO. `msgctxt` is a text's id, and `msgid` its source.
//!
//! An update must lose nothing, so this keeps retired entries, earlier sources and comments.

use super::{Layout, TableRow, is_hash};
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::base::text_file::po_charset;

/// The string that a line with nothing but quotes goes on with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Field {
    #[default]
    None,
    Id,
    Source,
    Text,
    Previous,
    PreviousId,
    /// `msgid_plural`.
    Plural,
    /// `msgstr[0]` and the like.
    Form,
    Ignored,
}

#[derive(Default)]
struct Reader {
    /// The first entry with an empty `msgid`.
    header: Option<Box<TableRow>>,
    /// The entries that are complete, until they are taken.
    rows: Vec<TableRow>,
    row: TableRow,
    field: Field,
    /// The field's string so far, and where it starts.
    bytes: Vec<u8>,
    start: Span,
    /// Where the entry's `msgid` stands, until its `msgstr` has come.
    unanswered: Option<Span>,
}

pub(super) fn read(report: &mut Report<'_>, take: &mut dyn FnMut(TableRow)) -> Layout {
    let mut reader = Reader::default();
    for (start, whole) in report.source.lines() {
        let line = whole.trim();
        let start = start + whole.len() - whole.trim_start().len();
        let span = Span::from(start..start + line.len());
        if let Err((message, help)) = reader.line(line, span, report) {
            report.error(Code::Syntax, span, message).help(help);
        }
        if !reader.rows.is_empty() {
            reader.rows.drain(..).for_each(&mut *take);
        }
    }
    reader.finish(report);
    reader.rows.into_iter().for_each(take);
    Layout::Po(reader.header)
}

/// A table in which each comment for people is an empty one, so that every line keeps its number.
/// The first line stays, since it may hold the version.
pub(crate) fn without_comments(table: &str) -> String {
    let mut kept = String::new();
    for line in table.split_inclusive(['\n', '\r']) {
        if !kept.is_empty() && ["#.", "#:", "# "].iter().any(|it| line.starts_with(it)) {
            kept.extend(["#", &line[line.trim_end_matches(['\n', '\r']).len()..]]);
        } else {
            kept += line;
        }
    }
    kept
}

/// Warns of an entry that one of gettext's tools has filled, and that cannot be shown. Returns
/// whether it is one.
fn check_leftovers(row: &TableRow, report: &mut Report<'_>) -> bool {
    let is_borrowed = row.status.is_stale
        && !["", row.id.as_str()].contains(&row.previous_id.as_str())
        && !is_hash(&row.previous_id)
        && !["", row.source.as_str()].contains(&row.previous.as_str());
    let (message, help) = if row.source.is_empty() && row.id.is_empty() {
        return false;
    } else if row.plural.iter().skip(1).any(|form| !form.is_empty()) {
        (
            "gettext's own plural forms are kept, but not shown".to_owned(),
            "write `[plural={n} one=\"…\" other=\"…\"/]` in one `msgstr`",
        )
    } else if row.text.starts_with("#-#-#-#-#") {
        (
            "msgcat left several translations here, so none is shown".to_owned(),
            "keep one, and remove the lines with `#-#-#-#-#`",
        )
    } else if is_borrowed && row.is_translated() {
        (
            format!(
                "msgmerge copied this translation from `{}`, so it is not shown",
                row.previous_id
            ),
            "translate it, and remove `fuzzy`",
        )
    } else {
        return false;
    };
    if !row.status.is_retired {
        report.warn(Code::BadValue, row.span, message).help(help);
    }
    true
}

/// What is wrong, and what to do about it.
type Fault = (&'static str, &'static str);

impl Reader {
    fn finish(&mut self, report: &mut Report<'_>) {
        self.end_field(report);
        if let Some(span) = self.unanswered.take() {
            report.error(Code::Missing, span, "this `msgid` has no `msgstr`");
        }
        match std::mem::take(&mut self.field) {
            Field::Text | Field::Form => {
                let mut row = std::mem::take(&mut self.row);
                row.status.is_damaged = check_leftovers(&row, report);
                if self.header.is_none() && row.id.is_empty() && row.source.is_empty() {
                    self.header = Some(Box::new(row));
                } else {
                    self.rows.push(row);
                }
            }
            _ => self.row.plural.clear(),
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
        let quote =
            if line.starts_with('#') { None } else { line.bytes().position(|it| it == b'"') };
        let (keyword, quoted) = line.split_at(quote.unwrap_or(line.len()));
        let keyword = keyword.trim_end();
        let starts_entry = earlier.is_some() || line.starts_with('#') || keyword == "msgctxt";
        if (matches!(self.field, Field::Text | Field::Form)
            && (starts_entry || keyword == "domain"))
            || (keyword == "msgid"
                && earlier.is_none()
                && matches!(self.field, Field::Text | Field::Form | Field::Source | Field::Plural))
        {
            self.finish(report);
        }
        if line.starts_with('#') {
            self.comment(line);
            return Ok(());
        }
        self.row.status.is_retired |= retired.is_some();
        if !keyword.is_empty() || self.field == Field::None {
            self.end_field(report);
            let field = self.field_after(keyword, earlier.is_some(), span);
            self.field = field.inspect_err(|_| self.row.plural.clear())?;
            self.start = span;
        }
        if matches!(self.field, Field::Text | Field::Form) {
            self.row.span = self.row.span.to(span);
        }
        unquote(quoted, &mut self.bytes)
    }

    /// The string that a keyword starts. `is_earlier` says whether `#|` stands before it.
    fn field_after(&mut self, keyword: &str, is_earlier: bool, span: Span) -> Result<Field, Fault> {
        let is_form = keyword.starts_with("msgstr[");
        Ok(match keyword {
            "msgid" if is_earlier => Field::Previous,
            "msgctxt" if is_earlier => Field::PreviousId,
            _ if is_earlier => Field::Ignored,
            "domain" => Field::Ignored,
            "msgctxt" => Field::Id,
            "msgid" => {
                self.unanswered = Some(span);
                Field::Source
            }
            "msgid_plural" if self.field == Field::Source => {
                self.unanswered = Some(span);
                Field::Plural
            }
            _ if is_form && self.field == Field::Form => Field::Form,
            _ if is_form || keyword == "msgstr" => {
                let lacking = ("this `msgstr` has no `msgid`", "put its source above it");
                self.unanswered.take().ok_or(lacking)?;
                self.row.span = span;
                if is_form == self.row.plural.is_empty() {
                    let help = "`msgstr[0]` goes with `msgid_plural`, and `msgstr` without";
                    return Err(("this is the wrong kind of `msgstr`", help));
                }
                if is_form { Field::Form } else { Field::Text }
            }
            _ => {
                return Err((
                    "this is no line of a PO file",
                    "it starts with `#`, `msgctxt`, `msgid`, `msgstr` or a quote",
                ));
            }
        })
    }

    /// Puts the string that has been read into its place in the row.
    fn end_field(&mut self, report: &mut Report<'_>) {
        let text = String::from_utf8(std::mem::take(&mut self.bytes)).unwrap_or_else(|escaped| {
            let charset =
                self.header.as_ref().and_then(|header| po_charset(header.text.as_bytes()));
            let charset = charset.map_or(encoding_rs::UTF_8, |(charset, _)| charset);
            let (text, is_damaged) = charset.decode_without_bom_handling(escaped.as_bytes());
            if is_damaged {
                let message = format!("the escapes in this text are not {}", charset.name());
                report
                    .error(Code::Encoding, self.start, message)
                    .help("write the letters themselves, or name their `charset` in the header");
            }
            text.into_owned()
        });
        let field = match self.field {
            Field::Id => &mut self.row.id,
            Field::Source => &mut self.row.source,
            Field::Previous => &mut self.row.previous,
            Field::PreviousId => &mut self.row.previous_id,
            Field::Text => &mut self.row.text,
            Field::Plural | Field::Form => return self.row.plural.push(text),
            Field::None | Field::Ignored => return,
        };
        *field = if field.is_empty() { text } else { std::mem::take(field) + text.as_str() };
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

/// The byte that up to three octal digits, or `x` and two hexadecimal ones, stand for, and what follows.
fn numbered_byte(text: &str) -> Option<(u8, &str)> {
    let (text, radix, most) = text.strip_prefix('x').map_or((text, 8, 3), |rest| (rest, 16, 2));
    let (digits, rest) =
        text.split_at(text.chars().take(most).take_while(|it| it.is_digit(radix)).count());
    Some((u8::from_str_radix(digits, radix).ok()?, rest))
}

/// Adds the bytes of a quoted string to `text`. A character's may be spread over several strings.
fn unquote(quoted: &str, text: &mut Vec<u8>) -> Result<(), Fault> {
    const QUOTES: &str = "text stands between straight quotes, and a quote inside it is `\\\"`";
    let mut chars = quoted.strip_prefix('"').ok_or(("the text has no quotes", QUOTES))?.chars();
    loop {
        let rest = chars.as_str();
        let plain = memchr::memchr2(b'"', b'\\', rest.as_bytes()).unwrap_or(rest.len());
        text.extend_from_slice(&rest.as_bytes()[..plain]);
        chars = rest[plain..].chars();
        match chars.next().ok_or(("the quote is never closed", QUOTES))? {
            '"' if chars.as_str().is_empty() => return Ok(()),
            '"' => return Err(("there is more after the closing quote", QUOTES)),
            _ if let Some((byte, rest)) = numbered_byte(chars.as_str()) => {
                text.push(byte);
                chars = rest.chars();
            }
            _ => {
                let letter = chars.next();
                let escape = ESCAPES.iter().find(|(_, it)| Some(*it) == letter);
                let fault = ("PO has no such escape", "write `\\\\` for a backslash");
                text.push(escape.ok_or(fault)?.0 as u8);
            }
        }
    }
}
