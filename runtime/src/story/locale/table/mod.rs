//! Tables of translations, as gettext PO or as a spreadsheet's CSV.

#[cfg(feature = "csv")]
pub(crate) mod csv;
#[cfg(feature = "csv")]
pub(crate) mod dialect;
mod file;
pub(crate) mod po;
#[cfg(feature = "csv")]
mod spreadsheet;
mod texts;

pub(crate) use file::{TableContent, TableFile};
use texts::{Texts, TextsBuilder};

use crate::base::diagnostic::{Diagnostic, Report};
use crate::base::path;
use crate::base::source::{Source, Span};

/// All that a file of translations holds, for the tools.
#[cfg(feature = "tools")]
#[derive(Debug)]
pub(crate) struct Table {
    pub(crate) source: Source,
    pub(crate) rows: Vec<TableRow>,
    pub(crate) layout: Layout,
    texts: Texts,
}

/// All of a table but its rows, so that it can be written again as it was.
#[derive(Debug, Clone)]
pub(crate) enum Layout {
    /// The entry with an empty `msgid`.
    Po(Option<Box<TableRow>>),
    #[cfg(feature = "csv")]
    Csv(csv::Sheet),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct TableRow {
    pub(crate) id: String,
    /// What the script said when the row was last updated. Empty if the table does not say.
    pub(crate) source: String,
    /// The translation. Empty if there is none yet.
    pub(crate) text: String,
    pub(crate) status: Status,
    /// The source that a stale translation was made from.
    pub(crate) previous: String,
    /// The id that gettext took a stale translation from.
    pub(crate) previous_id: String,
    /// Of one of gettext's plural entries, the `msgid_plural` and then each form. They are only kept.
    pub(crate) plural: Vec<String>,
    /// Yarn's hash of the source that it was made from.
    pub(crate) lock: String,
    /// What others wrote here: a PO entry's comments and flags, or all of a sheet's cells.
    pub(crate) kept: Vec<String>,
    /// Where the translation stands.
    pub(crate) span: Span,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Status {
    /// Its source has changed, and no translator has looked at it since.
    pub(crate) is_stale: bool,
    /// Its text is gone from the story. It is kept in case that comes back.
    pub(crate) is_retired: bool,
    /// A tool has left something else in its translation's place, which is kept but never shown.
    pub(crate) is_damaged: bool,
}

/// Whether a file of this name can be a table.
pub(crate) fn has_ending(file: &str) -> bool {
    [".po", ".csv", ".tsv"].iter().any(|ending| path::ends_with(file, ending))
}

/// Whether an id is the hash that stands in where a text has none, and so changes with its place.
pub(crate) fn is_hash(id: &str) -> bool {
    id.len() == 16 && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Gives `take` each row that can be read. A sheet may head its columns with the names of the `locales`:
/// its own, and then the source's.
#[cfg_attr(not(feature = "csv"), expect(unused_variables))]
fn read_rows(
    source: &Source,
    locales: [&str; 2],
    found: &mut Vec<Diagnostic>,
    mut take: impl FnMut(TableRow),
) -> (Layout, Texts) {
    let (mut report, mut texts) = (Report::new(source), TextsBuilder::default());
    let take = &mut |row: TableRow| {
        texts.push(&row);
        take(row);
    };
    let layout = if !crate::base::version::accepts_comment(&mut report) {
        None
    } else if path::ends_with(source.path(), ".po") {
        Some(po::read(&mut report, take))
    } else {
        #[cfg(feature = "csv")]
        let layout = csv::read(locales[0], locales[1], &mut report, take);
        #[cfg(not(feature = "csv"))]
        let layout = {
            let message = crate::base::diagnostic::needs_feature("a CSV table", "csv");
            report.error(crate::base::diagnostic::Code::Unsupported, Span::default(), message);
            None
        };
        layout
    };
    let texts = texts.finish(&mut report);
    found.append(&mut report.found);
    (layout.unwrap_or(Layout::Po(None)), texts)
}

#[cfg(feature = "tools")]
impl Table {
    /// Reads what it can. A sheet may head its columns with the names of `locale` and `source_locale`.
    pub(crate) fn read(
        source: Source,
        locale: &str,
        source_locale: &str,
        found: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut rows = Vec::new();
        let (layout, texts) =
            read_rows(&source, [locale, source_locale], found, |row| rows.push(row));
        Self { source, rows, layout, texts }
    }

    pub(crate) fn by_id(&self, id: &str) -> Option<&TableRow> {
        Some(&self.rows[self.texts.row_of_id(id)?])
    }

    pub(crate) fn by_source(&self, source: &str) -> Option<&TableRow> {
        Some(&self.rows[self.texts.row_of_source(source)?])
    }
}

impl TableRow {
    pub(crate) fn is_translated(&self) -> bool {
        !self.text.trim().is_empty()
    }

    pub(crate) fn is_in_use(&self) -> bool {
        self.is_translated() && !self.status.is_retired && !self.status.is_damaged
    }
}
