//! Writes rows as PO or CSV, with what a translator needs to know of each.

use encoding_rs::UTF_8;

use super::Wanted;
use crate::base::diagnostic::Printable;
use crate::base::text_file::po_charset;
use crate::story::Story;
use crate::story::locale::table::csv::{Column, Sheet, needs_guard};
use crate::story::locale::table::dialect::{Dialect, NEEDS_UPDATE};
use crate::story::locale::table::po::ESCAPES;
use crate::story::locale::table::{Layout, TableRow, is_hash};

/// The header of a new sheet.
pub(super) const HEADER: &str =
    "id,speaker,source,translation,status,previous source,context,writer's note,translator's note";
/// The header of a new table that a `.yarnproject` names.
pub(super) const YARN_HEADER: &str = "language,id,text,file,node,lineNumber,lock,comment";

type Merged<'a, 'b> = (TableRow, Option<&'b Wanted<'a>>);

pub(super) fn table(
    layout: &Layout,
    rows: &[Merged<'_, '_>],
    locale: &str,
    story: &Story,
) -> String {
    match layout {
        Layout::Po(header) => {
            let text = format!(
                "Language: {}\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n",
                locale.replace('-', "_")
            );
            let mut header =
                header.as_deref().cloned().unwrap_or(TableRow { text, ..TableRow::default() });
            // Letters that were escapes in another charset are written as themselves.
            let charset = po_charset(header.text.as_bytes());
            if let Some((_, name)) = charset.filter(|(it, _)| it.output_encoding() != UTF_8) {
                header.text.replace_range(name, "UTF-8");
            }
            let entries = rows.iter().map(|(row, text)| entry(row, *text, story));
            [entry(&header, None, story)].into_iter().chain(entries).collect::<Vec<_>>().join("\n")
        }
        Layout::Csv(old) => {
            let mut new = old.clone();
            let lacking =
                needed(old.dialect, rows).filter(|(_, column)| old.find(*column).is_none());
            new.columns.extend(lacking.map(|(heading, column)| (heading.to_owned(), column)));
            let header = new.columns.iter().map(|(heading, _)| heading.clone()).collect();
            let rows = rows.iter().map(|(row, text)| cells(&new, row, *text, locale, story));
            let rows = [header].into_iter().chain(rows);
            // Another tool would show the guard to players.
            let is_guarded = new.dialect == Dialect::Cueline;
            let text = if is_guarded {
                sheet(rows, new.delimiter)
            } else {
                unguarded_sheet(rows, new.delimiter)
            };
            format!("{}{text}", old.title)
        }
    }
}

/// The columns that a sheet must have to keep the state of its rows. Another tool's sheet gains
/// only those that a row needs, and Godot passes over a heading that starts with `_`.
fn needed(
    dialect: Dialect,
    rows: &[Merged<'_, '_>],
) -> impl Iterator<Item = (&'static str, Column)> {
    let any = |is: fn(&TableRow) -> bool| rows.iter().any(|(row, _)| is(row));
    let (is_stale, is_retired) = (any(|row| row.status.is_stale), any(|row| row.status.is_retired));
    let columns = match dialect {
        Dialect::Cueline => [("source", true), ("status", true), ("previous source", true)],
        // A line without an id is found again by its source.
        Dialect::Yarn => {
            [("source", any(|row| is_hash(&row.id))), ("status", is_retired), ("", false)]
        }
        Dialect::Godot => {
            [("_source", true), ("_status", is_stale || is_retired), ("_previous source", is_stale)]
        }
    };
    let columns = columns.into_iter().zip([Column::Source, Column::Status, Column::Previous]);
    columns.filter_map(|((heading, is_needed), column)| is_needed.then_some((heading, column)))
}

/// Rows as CSV, in which no cell can be taken for a formula.
pub(in crate::tools) fn sheet(rows: impl Iterator<Item = Vec<String>>, delimiter: u8) -> String {
    let guard = |cell: String| if needs_guard(&cell) { format!("'{cell}") } else { cell };
    unguarded_sheet(rows.map(|row| row.into_iter().map(guard).collect()), delimiter)
}

fn unguarded_sheet(rows: impl Iterator<Item = Vec<String>>, delimiter: u8) -> String {
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(Vec::new());
    for row in rows {
        // The file's own line ends are put in later. Writing to memory does not fail.
        let _ = writer.write_record(row.iter().map(|cell| cell.replace("\r\n", "\n")));
    }
    // A null character would make it a binary file.
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).replace('\0', "␀")
}

impl Wanted<'_> {
    fn context(&self, story: &Story) -> String {
        let label = match self.id.as_str() {
            "player.language_name" => "Do not translate this: write your own language's name",
            _ => "A label on the screen",
        };
        let what = self.passage.as_ref().map_or(label.to_owned(), |it| it.context(story));
        self.after.iter().fold(what, |what, line| format!("{what}, after: {line}"))
    }
}

fn cells(
    sheet: &Sheet,
    row: &TableRow,
    text: Option<&Wanted<'_>>,
    locale: &str,
    story: &Story,
) -> Vec<String> {
    let passage = text.and_then(|text| text.passage.as_ref());
    // Unity marks a stale text itself, and renews its lock, so that removing the mark clears it.
    let is_marked = row.status.is_stale && sheet.dialect == Dialect::Yarn;
    let status = [(row.status.is_stale && !is_marked, "stale"), (row.status.is_retired, "retired")];
    let cell = |(index, (_, column)): (usize, &(String, Column))| {
        let kept = row.kept.get(index).cloned().unwrap_or_default();
        let known = match column {
            // A row of the game's own keeps its key.
            Column::Id if text.is_none() && !kept.is_empty() => None,
            Column::Id => Some(format!("{}{}", sheet.dialect.id_prefix(), row.id)),
            Column::Source => Some(match text.and_then(Wanted::numbered_holes) {
                Some(holes) if sheet.dialect != Dialect::Cueline && !is_hash(&row.id) => {
                    (holes.number)(&row.source)
                }
                _ => row.source.clone(),
            }),
            Column::Text if sheet.dialect == Dialect::Cueline => Some(row.text.clone()),
            Column::Text => {
                let words = kept
                    .trim_start()
                    .strip_prefix(NEEDS_UPDATE)
                    .map_or(kept.as_str(), str::trim_start);
                Some(if is_marked && row.is_translated() {
                    format!("{NEEDS_UPDATE} {words}")
                } else {
                    words.to_owned()
                })
            }
            Column::Lock if is_marked => text.map(|it| super::lock(it.source)),
            Column::Previous => Some(row.previous.clone()),
            Column::Lock => Some(row.lock.clone()),
            Column::Status => {
                // A team may keep words of its own here, such as `reviewed`.
                let is_theirs = |word: &&str| {
                    !word.is_empty()
                        && status.iter().all(|(_, ours)| !word.to_lowercase().contains(ours))
                };
                let ours = status.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word);
                Some(ours.chain(kept.split(' ').filter(is_theirs)).collect::<Vec<_>>().join(" "))
            }
            Column::Speaker => passage.and_then(|it| it.speaker(story)),
            Column::Context => text.map(|it| it.context(story)),
            Column::Comment => passage.map(|it| it.remarks().join("; ")),
            Column::File => passage.map(|it| it.unit.source.path().to_owned()),
            Column::Node => passage.and_then(|it| it.node(story)),
            Column::Line => passage.map(|it| it.line_number().to_string()),
            Column::Language => Some(locale.to_owned()),
            Column::Other => None,
        };
        known.unwrap_or(kept)
    };
    sheet.columns.iter().enumerate().map(cell).collect()
}

fn entry(row: &TableRow, text: Option<&Wanted<'_>>, story: &Story) -> String {
    let passage = text.and_then(|text| text.passage.as_ref());
    let (flags, comments): (Vec<_>, Vec<_>) =
        row.kept.iter().cloned().partition(|it| it.starts_with("#,"));
    let speaker = passage.and_then(|it| it.speaker(story)).map(|name| format!("Speaker: {name}"));
    let remarks = speaker
        .into_iter()
        .chain(text.map(|it| it.context(story)))
        .chain(passage.into_iter().flat_map(|it| it.remarks()));
    let mut lines = comments;
    remarks.for_each(|remark| {
        lines.extend(remark.split(['\n', '\r']).map(|line| format!("#. {}", Printable(line))));
    });
    lines.extend(
        passage.map(|it| format!("#: {}:{}", Printable(it.unit.source.path()), it.line_number())),
    );
    let fuzzy = row.status.is_stale.then_some(", fuzzy");
    let flags: String = fuzzy.into_iter().chain(flags.iter().map(|flag| &flag[1..])).collect();
    lines.extend((!flags.is_empty()).then(|| format!("#{flags}")));
    let (prefix, earlier) = if row.status.is_retired { ("#~ ", "#~| ") } else { ("", "#| ") };
    lines
        .extend((!row.previous_id.is_empty()).then(|| field(earlier, "msgctxt", &row.previous_id)));
    lines.extend((!row.previous.is_empty()).then(|| field(earlier, "msgid", &row.previous)));
    lines.extend((!row.id.is_empty()).then(|| field(prefix, "msgctxt", &row.id)));
    lines.push(field(prefix, "msgid", &row.source));
    match row.plural.split_first() {
        None => lines.push(field(prefix, "msgstr", &row.text)),
        Some((plural, forms)) => {
            lines.push(field(prefix, "msgid_plural", plural));
            let form =
                |(index, form): (_, &String)| field(prefix, &format!("msgstr[{index}]"), form);
            lines.extend(forms.iter().enumerate().map(form));
        }
    }
    lines.join("\n") + "\n"
}

fn field(prefix: &str, keyword: &str, text: &str) -> String {
    let quoted = |line: &str| {
        let escape = |c: char| match ESCAPES.iter().find(|(plain, _)| *plain == c) {
            Some((_, letter)) => format!("\\{letter}"),
            None if c.is_ascii_control() => format!("\\{:03o}", u32::from(c)),
            None => c.to_string(),
        };
        format!("\"{}\"", line.chars().map(escape).collect::<String>())
    };
    if !text.contains('\n') {
        return format!("{prefix}{keyword} {}", quoted(text));
    }
    let lines = text.split_inclusive('\n').map(|line| format!("\n{prefix}{}", quoted(line)));
    format!("{prefix}{keyword} \"\"{}", lines.collect::<String>())
}
