//! Reads a table as a spreadsheet saves it, and Yarn Spinner's string tables.

use super::dialect::{self, Dialect, NEEDS_UPDATE};
use super::{Layout, Status, TableRow, spreadsheet};
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::story::locale::is_same;

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How many rows of titles and remarks may stand above the header.
const TITLE_ROWS: usize = 50;

/// How a sheet is laid out.
#[derive(Debug, Clone)]
pub(crate) struct Sheet {
    pub(crate) delimiter: u8,
    pub(crate) dialect: Dialect,
    /// All that stands above the header.
    pub(crate) title: String,
    /// Each heading as it is written, and what the column holds.
    pub(crate) columns: Vec<(String, Column)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Column {
    Id,
    Source,
    Text,
    Status,
    Previous,
    Lock,
    Speaker,
    Context,
    Comment,
    File,
    Node,
    Line,
    Language,
    /// The translators' own.
    Other,
}

impl Column {
    /// The columns that translations are read from, of which a sheet can have only one each.
    const READ: [Self; 5] = [Self::Id, Self::Source, Self::Text, Self::Status, Self::Lock];

    fn headed(heading: &str, locale: &str, source_locale: &str) -> Self {
        let letters: String = heading.chars().filter(|c| c.is_alphanumeric()).collect();
        match letters.to_lowercase().as_str() {
            _ if is_same(heading.trim(), locale) => Self::Text,
            _ if is_same(heading.trim(), source_locale) => Self::Source,
            "id" | "key" | "keys" | "lineid" | "stringid" => Self::Id,
            "source" | "sourcetext" | "original" => Self::Source,
            "translation" | "translatedtext" | "target" | "text" => Self::Text,
            "status" => Self::Status,
            "previoussource" => Self::Previous,
            "lock" => Self::Lock,
            "speaker" => Self::Speaker,
            "context" => Self::Context,
            "writersnote" => Self::Comment,
            "file" => Self::File,
            "node" => Self::Node,
            "linenumber" => Self::Line,
            "language" => Self::Language,
            _ => Self::Other,
        }
    }
}

impl Sheet {
    pub(crate) fn find(&self, wanted: Column) -> Option<usize> {
        self.columns.iter().position(|(_, column)| *column == wanted)
    }

    /// Whether its cells may have a formula guard. Cueline 0.1 wrote one in Yarn's tables too, and
    /// gave them a column `previous source`.
    fn is_guarded(&self) -> bool {
        self.dialect == Dialect::Cueline
            || self.columns.iter().any(|(heading, _)| heading == "previous source")
    }

    fn new(delimiter: u8, title: &str, headings: &[String], locale: &str, source: &str) -> Self {
        let columns = headings.iter().map(|it| (it.clone(), Column::headed(it, locale, source)));
        let mut sheet = Self {
            delimiter,
            dialect: Dialect::Cueline,
            title: title.to_owned(),
            columns: columns.collect(),
        };
        // Beside a translation, `text` is what was translated.
        let is_doubled = sheet.columns.iter().filter(|(_, it)| *it == Column::Text).count() > 1;
        if is_doubled && sheet.find(Column::Source).is_none() {
            let text =
                sheet.columns.iter_mut().find(|(it, _)| it.trim().eq_ignore_ascii_case("text"));
            if let Some((_, column)) = text {
                *column = Column::Source;
            }
        }
        sheet
    }
}

/// Whether a spreadsheet would take a cell for a formula, or it could be mistaken for one that is guarded.
pub(crate) fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

/// Each row's cells, and where it stands.
pub(crate) fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (Vec<String>, Span)> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    std::iter::from_fn(move || {
        let (start, mut record) = (reader.position().byte() as usize, csv::StringRecord::new());
        reader.read_record(&mut record).ok().filter(|has_more| *has_more)?;
        let written = text.get(start..reader.position().byte() as usize)?;
        let start = start + written.len() - written.trim_start_matches('\n').len();
        let cells = record.iter().map(str::to_owned).collect();
        Some((cells, Span::from(start..start + written.trim_matches('\n').len())))
    })
}

pub(super) fn read(
    locale: &str,
    source_locale: &str,
    report: &mut Report<'_>,
    take: &mut dyn FnMut(TableRow),
) -> Option<Layout> {
    let text = report.source.text();
    let (mut sheet, header) = header(locale, source_locale, report)?;
    if sheet.find(Column::Lock).is_some() {
        sheet.dialect = Dialect::Yarn;
    } else if text.contains(Dialect::Godot.id_prefix()) {
        sheet.dialect = Dialect::Godot;
    }
    let below = records(text, sheet.delimiter)
        .filter(|(_, span)| span.range().start > header.range().start);
    below.filter_map(|(cells, span)| row(&sheet, cells, span, report)).for_each(take);
    Some(Layout::Csv(sheet))
}

/// Finds the delimiter and the header together: they are what gives a column of ids and one of texts.
fn header(locale: &str, source_locale: &str, report: &mut Report<'_>) -> Option<(Sheet, Span)> {
    let text = report.source.text();
    let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
        records(text, delimiter).take(TITLE_ROWS).map(move |(cells, span)| {
            let cells = Vec::from_iter(cells.iter().map(|cell| unguarded(cell).to_owned()));
            (
                Sheet::new(delimiter, &text[..span.range().start], &cells, locale, source_locale),
                span,
            )
        })
    });
    let with_ids = candidates.filter(|(sheet, _)| sheet.find(Column::Id).is_some());
    let Some((sheet, span)) = with_ids
        .min_by_key(|(sheet, span)| (sheet.find(Column::Text).is_none(), span.range().start))
    else {
        report
            .error(Code::Missing, Span::default(), "this table has no header with a column `id`")
            .help("its first row names the columns, as in `id,source,translation`");
        return None;
    };
    if sheet.find(Column::Text).is_none() {
        report
            .error(Code::Missing, span, "no column of this table holds the translations")
            .help(format!("head one `translation` or `{locale}`"));
        return None;
    }
    for wanted in Column::READ {
        let mut same = sheet.columns.iter().filter(|(_, column)| *column == wanted);
        if let (Some((first, _)), Some((second, _))) = (same.next(), same.next()) {
            let message = format!(
                "the columns `{first}` and `{second}` mean the same, so it is not clear which to read"
            );
            report.error(Code::Duplicate, span, message).help("rename or remove one of them");
            return None;
        }
    }
    Some((sheet, span))
}

fn row(
    sheet: &Sheet,
    mut cells: Vec<String>,
    span: Span,
    report: &mut Report<'_>,
) -> Option<TableRow> {
    if sheet.is_guarded() {
        cells.iter_mut().for_each(|cell| _ = cell.drain(..cell.len() - unguarded(cell).len()));
    }
    let cell = |wanted| {
        let found = cells.iter().zip(&sheet.columns).find(|(_, (_, column))| *column == wanted);
        found.map_or("", |(cell, _)| cell.as_str())
    };
    let is_heading = |(cell, (heading, _)): (&String, &(String, Column))| cell == heading;
    if cells.iter().all(|cell| cell.trim().is_empty())
        || cells.iter().zip(&sheet.columns).all(is_heading)
    {
        return None;
    }
    check_cells(sheet, &cells, span, report);
    let (id, status) = (cell(Column::Id).trim(), cell(Column::Status).to_lowercase());
    // Spaces around a cell are a slip or a style of CSV, unless the script's own text has some.
    let is_padded = sheet.columns.get(1).is_some_and(|(heading, _)| heading.starts_with(' '));
    let source =
        if is_padded { cell(Column::Source).trim_matches(' ') } else { cell(Column::Source) };
    let marked = cell(Column::Text).trim_start().strip_prefix(NEEDS_UPDATE).map(str::trim_start);
    let text = marked.unwrap_or(cell(Column::Text));
    let text = if source == source.trim_matches(' ') { text.trim_matches(' ') } else { text };
    let is_damaged = check_words(text, source, span, report);
    let is_hash_id = id.is_empty() || super::is_hash(id);
    // What a spreadsheet has made of the source no longer says what was translated.
    let is_lost = spreadsheet::is_error(source) || spreadsheet::is_boolean(source);
    Some(TableRow {
        id: [Dialect::Yarn, Dialect::Godot]
            .iter()
            .find_map(|it| id.strip_prefix(it.id_prefix()))
            .unwrap_or(id)
            .to_owned(),
        source: if is_lost && !is_hash_id { String::new() } else { source.to_owned() },
        text: if sheet.is_guarded() { text.to_owned() } else { dialect::as_script(text) },
        status: Status {
            is_stale: marked.is_some() || status.contains("stale"),
            is_retired: status.contains("retired"),
            is_damaged,
        },
        previous: cell(Column::Previous).to_owned(),
        lock: cell(Column::Lock).trim().to_owned(),
        span,
        kept: cells,
        ..TableRow::default()
    })
}

/// Reports a translation that a spreadsheet has replaced. Returns whether nothing of it is left.
fn check_words(text: &str, source: &str, span: Span, report: &mut Report<'_>) -> bool {
    // A line may really be `#WOW!`, but then its source starts with a `#` too.
    let is_error = spreadsheet::is_error(text) && (!source.starts_with('#') || text == source);
    let is_shouted = source.contains(char::is_uppercase) && !source.contains(char::is_lowercase);
    let taken_for = if is_error {
        "a formula"
    } else if spreadsheet::is_boolean(text) && (!is_shouted || spreadsheet::is_boolean(source)) {
        "true or false"
    } else {
        return false;
    };
    let message = format!("a spreadsheet took this translation for {taken_for}, and left `{text}`");
    report.warn(Code::BadValue, span, message).help("type it again with `'` in front");
    is_error
}

/// Reports the mistakes in quoting that would move text into the wrong cell.
fn check_cells(sheet: &Sheet, cells: &[String], span: Span, report: &mut Report<'_>) {
    let written = &report.source.text()[span.range()];
    let is_closed = |cell: &String| written.contains(&format!("{}\"", cell.replace('"', "\"\"")));
    if cells.iter().any(|cell| cell.contains('\n') && !is_closed(cell)) {
        report
            .error(
                Code::Syntax,
                span,
                "a quote in this row is never closed, so it swallows the rows below",
            )
            .help("put the cell in quotes, and double each quote inside it");
    } else if cells.iter().any(|cell| cell.starts_with(" \"") && written.contains(cell.as_str())) {
        report
            .error(
                Code::Syntax,
                span,
                "a space stands before this row's quoted cell, so its quotes would be shown",
            )
            .help("remove the spaces after the separators");
    } else if cells.iter().skip(sheet.columns.len()).any(|cell| !cell.trim().is_empty()) {
        let message = format!(
            "this row has {} cells, but the header has {}",
            cells.len(),
            sheet.columns.len()
        );
        let delimiter = char::from(sheet.delimiter).escape_default();
        report
            .error(Code::Syntax, span, message)
            .help(format!("put text that holds `{delimiter}` in quotes"));
    }
}
