//! Matches the rows that a table has with the texts that the story has now.

use std::collections::{HashMap, VecDeque};

use super::Wanted;
use crate::story::locale::table::csv::Column;
use crate::story::locale::table::{Layout, Table, TableRow, is_hash};

/// How alike two sources must be for one to count as a rewording of the other.
const REWORDED: f64 = 0.7;
/// How many pairs of texts are compared in the search for rewordings.
const COMPARISONS: usize = 200_000;

/// A row for each text, in the story's order, and then the rows that are kept without one.
pub(super) fn merge<'a, 'b>(
    table: &Table,
    wanted: &[&'b Wanted<'a>],
) -> Vec<(TableRow, Option<&'b Wanted<'a>>)> {
    let mut left: Vec<Option<&TableRow>> = table.rows.iter().map(Some).collect();
    let mut matched: Vec<Option<&TableRow>> = vec![None; wanted.len()];
    claim(wanted, &mut matched, &mut left, |text| &text.id, |row| Some(&row.id));
    claim(
        wanted,
        &mut matched,
        &mut left,
        |text| text.source,
        |row| Some(row.source.as_str()).filter(|_| row.is_translated() && !row.status.is_damaged),
    );
    claim_reworded(wanted, &mut matched, &mut left);
    let is_worked_on = |row: &TableRow| row.is_translated() || has_remarks(row, &table.layout);
    let current = wanted.iter().zip(matched).map(|(text, old)| {
        // What play has been showing for it, by its source, stays its translation.
        let old = old.filter(|row| is_worked_on(row)).or(table.by_source(text.source)).or(old);
        (
            refresh(old.cloned().unwrap_or_default(), text, old.is_some_and(is_worked_on)),
            Some(*text),
        )
    });
    let retired =
        left.into_iter().flatten().filter(|row| is_worked_on(row)).cloned().map(|mut row| {
            row.status.is_retired = true;
            (row, None)
        });
    current.chain(retired).collect()
}

/// Whether someone has written in a row beside its translation, as in another locale's column.
fn has_remarks(row: &TableRow, layout: &Layout) -> bool {
    match layout {
        Layout::Po(_) => !row.kept.is_empty() || !row.plural.is_empty(),
        Layout::Csv(sheet) => {
            let mut cells = row.kept.iter().zip(&sheet.columns);
            cells.any(|(cell, (_, column))| *column == Column::Other && !cell.is_empty())
        }
    }
}

/// Gives each text that has no row yet the one with its key. Rows in use come first.
fn claim<'r, 'w>(
    wanted: &[&'w Wanted<'_>],
    matched: &mut [Option<&'r TableRow>],
    left: &mut [Option<&'r TableRow>],
    text_key: impl Fn(&'w Wanted<'_>) -> &'w str,
    row_key: impl Fn(&'r TableRow) -> Option<&'r str>,
) {
    let mut rows: Vec<_> =
        left.iter().enumerate().filter_map(|(index, row)| Some((index, (*row)?))).collect();
    rows.sort_by_key(|(_, row)| (!row.is_translated(), row.status.is_retired));
    let mut by_key: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (index, row) in rows {
        if let Some(key) = row_key(row) {
            by_key.entry(key).or_default().push_back(index);
        }
    }
    for (text, row) in wanted.iter().zip(matched).filter(|(_, row)| row.is_none()) {
        *row = by_key
            .get_mut(text_key(text))
            .and_then(VecDeque::pop_front)
            .and_then(|index| left[index].take());
    }
}

/// A text without a lasting id gets a new hash when it is edited, so only its words can find its row.
fn claim_reworded<'r>(
    wanted: &[&Wanted<'_>],
    matched: &mut [Option<&'r TableRow>],
    left: &mut [Option<&'r TableRow>],
) {
    let is_adrift = |row: &TableRow| row.is_in_use() && (row.id.is_empty() || is_hash(&row.id));
    let mut adrift: Vec<_> = left.iter_mut().filter(|row| row.is_some_and(is_adrift)).collect();
    let searches = COMPARISONS / adrift.len().max(1);
    for (text, row) in wanted.iter().zip(matched).filter(|(_, row)| row.is_none()).take(searches) {
        let scored = adrift.iter_mut().filter_map(|old| {
            Some((strsim::sorensen_dice(&old.as_ref()?.source, text.source), old))
        });
        let best = scored
            .filter(|(score, _)| *score >= REWORDED)
            .max_by(|one, other| one.0.total_cmp(&other.0));
        *row = best.and_then(|(_, old)| old.take());
    }
}

fn refresh(mut row: TableRow, text: &Wanted<'_>, is_worked_on: bool) -> TableRow {
    if is_worked_on && text.differs_from(&row) {
        if row.status.is_stale && row.previous == text.source {
            // The source is again what was translated.
            row.status.is_stale = false;
        } else if !std::mem::replace(&mut row.status.is_stale, true) || row.previous.is_empty() {
            row.previous = std::mem::take(&mut row.source);
        }
    }
    if !row.status.is_stale {
        row.previous.clear();
        row.previous_id.clear();
        row.lock = super::lock(text.source);
    }
    row.status.is_retired = false;
    TableRow { id: text.id.clone(), source: text.source.to_owned(), ..row }
}
