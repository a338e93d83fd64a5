//! Makes and updates the tables that translators work in.

mod merge;
mod write;

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};
pub(super) use write::sheet;

use super::passage::{self, Passage};
use super::rewrite::Draft;
use crate::base::diagnostic::{Code, Diagnostic, Errors};
use crate::base::text_file::TextFile;
use crate::model::script::NumberedHoles;
use crate::project::{Project, locales};
use crate::story::Story;
use crate::story::locale;
use crate::story::locale::table::dialect::Dialect;
use crate::story::locale::table::{Layout, Table, TableRow};

/// A kind of table.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// gettext PO, for Poedit, Weblate and the like.
    #[default]
    Po,
    /// CSV, for a spreadsheet.
    Csv,
}

/// A table that is up to date with the story.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Updated {
    /// The table.
    pub draft: Draft,
    /// Whether it differs from the file that is there.
    pub has_changed: bool,
    /// How many texts it has a current translation for.
    pub translated: usize,
    /// How many it has a translation for whose source has changed.
    pub stale: usize,
    /// How many it has none for.
    pub missing: usize,
    /// How many translations it keeps whose text is gone.
    pub retired: usize,
}

/// A text that a table should have a row for.
pub(super) struct Wanted<'a> {
    pub(super) id: String,
    pub(super) source: &'a str,
    /// `None` for a label.
    pub(super) passage: Option<Passage<'a>>,
    /// The line or option that comes just before it.
    after: Option<&'a str>,
}

/// Every text of the story, the manifest's labels, and `labels`.
pub(super) fn wanted<'a>(project: &'a Project, labels: &[(&'a str, &'a str)]) -> Vec<Wanted<'a>> {
    let story = project.story();
    let mut wanted =
        Vec::from_iter(passage::translatable(story).into_iter().map(|it| Wanted::of(it, story)));
    let own = project.manifest().labels.iter().map(|(id, text)| (id.as_str(), text.name.as_str()));
    let mut seen = HashSet::new();
    let labels =
        own.chain(labels.iter().copied()).filter(|(id, text)| !text.is_empty() && seen.insert(*id));
    wanted.extend(labels.map(|(id, source)| Wanted {
        id: id.to_owned(),
        source,
        passage: None,
        after: None,
    }));
    wanted
}

/// The hash by which Yarn Spinner knows that a line has changed.
pub(super) fn lock(source: &str) -> String {
    let digest = Sha256::digest(crate::formats::yarn::number_holes(source));
    digest[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl<'a> Wanted<'a> {
    pub(super) fn of(passage: Passage<'a>, story: &'a Story) -> Self {
        let after = passage.before(story).and_then(|at| Some(story.op(at).text()?.source.as_str()));
        Self {
            id: passage.id().clone(),
            source: &passage.text.source,
            passage: Some(passage),
            after,
        }
    }

    /// How string tables number its holes, if it belongs in such a table.
    fn numbered_holes(&self) -> Option<&'static NumberedHoles> {
        self.passage.as_ref()?.unit.head.rules.numbered_holes
    }

    /// Whether its own script translates it.
    pub(super) fn has_field(&self, locale: &str) -> bool {
        self.passage.as_ref().is_some_and(|it| it.text.beside(locale).is_some())
    }

    /// Whether a row was made from other words than these. One that does not say counts as current.
    pub(super) fn differs_from(&self, row: &TableRow) -> bool {
        match (row.source.trim(), row.lock.as_str()) {
            ("", "") => false,
            ("", held) => !held.eq_ignore_ascii_case(&lock(self.source)),
            (source, _) => {
                // A table is read with plain line ends, whatever the text has.
                source != self.source.trim().replace("\r\n", "\n").replace('\r', "\n")
                    && source != self.source.trim()
                    && self.numbered_holes().is_none_or(|it| source != (it.number)(self.source))
            }
        }
    }
}

impl Table {
    /// Whether it is a string table of Yarn Spinner's. Other tools read it too, so only texts with
    /// numbered holes go in.
    pub(super) fn is_string_table(&self) -> bool {
        matches!(&self.layout, Layout::Csv(sheet) if sheet.dialect != Dialect::Cueline)
    }
}

/// The tables of a locale, with a row for every text. A locale that has none gets `locales/LOCALE.po`,
/// or the same in `format`.
///
/// No translation is lost: one whose source has changed is marked stale, and one whose text is gone
/// is retired to the end. `labels` are the ids and texts of what a presenter itself shows.
///
/// # Errors
/// The project has errors, or `locale` is no language tag or is the source's.
pub fn update_tables(
    project: &Project,
    locale: &str,
    format: TableFormat,
    labels: &[(&str, &str)],
) -> Result<Vec<Updated>, Errors> {
    Errors::among(project.all_diagnostics())?;
    check_name(project, locale)?;
    let story = project.story();
    let mut tables: Vec<&Table> =
        story.translation(locale).iter().flat_map(|it| it.tables()).collect();
    let wanted = wanted(project, labels);
    let suit_string_tables =
        wanted.iter().all(|it| it.numbered_holes().is_some() || it.passage.is_none());
    let fresh = blank_table(project, locale, format, suit_string_tables);
    if tables.iter().all(|table| table.is_string_table())
        && (tables.is_empty() || !suit_string_tables)
    {
        tables.push(&fresh);
    }
    let shares = share_out(&wanted, &tables, locale);
    let update = |(table, share): (&&Table, Vec<&Wanted<'_>>)| {
        let (path, merged) = (table.source.path(), merge::merge(table, &share));
        let style = project.text_file(path).transpose()?.unwrap_or_else(|| match table.layout {
            Layout::Po(_) => TextFile::default(),
            Layout::Csv(_) => TextFile::for_spreadsheets(),
        });
        let bytes = style.encode(&write::table(&table.layout, &merged, locale, story));
        let count = |is: fn(&TableRow) -> bool| merged.iter().filter(|(row, _)| is(row)).count();
        Ok(Updated {
            has_changed: project.bytes(path).and_then(Result::ok) != Some(&bytes),
            draft: Draft::in_project(project, path, bytes),
            translated: count(|row| row.is_in_use() && !row.status.is_stale),
            stale: count(|row| row.is_in_use() && row.status.is_stale),
            missing: count(|row| !row.is_in_use() && !row.status.is_retired),
            retired: count(|row| row.status.is_retired),
        })
    };
    tables.iter().zip(shares).map(update).collect()
}

fn check_name(project: &Project, locale: &str) -> Result<(), Diagnostic> {
    let problem = if !locale::is_tag(locale) {
        "is no language tag, such as `de` or `pt-BR`"
    } else if locale::is_same(locale, project.manifest().locale()) {
        "is the locale that the scripts are written in"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(Code::BadValue, "", format!("`{locale}` {problem}")))
}

/// A table with no rows, where the project says that the locale's is or else in the usual place.
fn blank_table(project: &Project, locale: &str, format: TableFormat, is_all_yarn: bool) -> Table {
    let declared =
        project.manifest().locales.iter().filter(|it| locale::is_same(&it.locale.name, locale));
    let absent =
        declared.filter_map(|it| it.table.as_ref()).find(|it| project.bytes(&it.name).is_none());
    let ending = if format == TableFormat::Po { "po" } else { "csv" };
    let path =
        absent.map_or(format!("{}{locale}.{ending}", locales::FOLDER), |it| it.name.to_string());
    let is_yarns = is_all_yarn
        && absent.is_some_and(|it| crate::formats::script_list(it.source.path()).is_some());
    let header = match path.to_ascii_lowercase().rsplit('.').next() {
        Some("po") => String::new(),
        Some("tsv") => write::HEADER.replace(',', "\t"),
        _ if is_yarns => write::YARN_HEADER.to_owned(),
        _ => write::HEADER.to_owned(),
    };
    Table::read(crate::base::source::Source::new(&path, header), locale, "", &mut Vec::new())
}

/// The texts that each table is to hold. One stays in the table that has it.
fn share_out<'a, 'b>(
    wanted: &'b [Wanted<'a>],
    tables: &[&Table],
    locale: &str,
) -> Vec<Vec<&'b Wanted<'a>>> {
    let mut homes = HashMap::new();
    for is_pass in [TableRow::is_in_use, |_: &TableRow| true] {
        for (index, table) in tables.iter().enumerate() {
            table
                .rows
                .iter()
                .filter(|row| is_pass(row))
                .for_each(|row| _ = homes.entry(&row.id).or_insert(index));
        }
    }
    let [string_table, own] =
        [true, false].map(|it| tables.iter().position(|table| table.is_string_table() == it));
    let mut shares = vec![Vec::new(); tables.len()];
    for text in wanted {
        let by_source = || tables.iter().position(|table| table.by_source(text.source).is_some());
        let new_home = || {
            string_table
                .filter(|_| text.numbered_holes().is_some())
                .or(own)
                .filter(|_| !text.has_field(locale))
        };
        if let Some(home) = homes.get(&text.id).copied().or_else(by_source).or_else(new_home) {
            shares[home].push(text);
        }
    }
    shares
}
