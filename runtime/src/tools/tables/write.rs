//! Writes rows as PO or CSV, with what a translator needs to know of each.

use super::Wanted;
use crate::base::diagnostic::Printable;
use crate::story::Story;
use crate::story::locale::table::csv::{Column, Sheet, needs_guard};
use crate::story::locale::table::po::ESCAPES;
use crate::story::locale::table::{Layout, TableRow};

/// The header of a new sheet.
pub(super) const HEADER: &str =
    "id,speaker,source,translation,status,previous source,context,writer's note,translator's note";
/// The columns that an update adds to a sheet which lacks them, since staleness is kept there.
const NEEDED: [(&str, Column); 3] =
    [("source", Column::Source), ("status", Column::Status), ("previous source", Column::Previous)];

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
            let header =
                header.as_deref().cloned().unwrap_or(TableRow { text, ..TableRow::default() });
            let entries = rows.iter().map(|(row, text)| entry(row, *text, story));
            [entry(&header, None, story)].into_iter().chain(entries).collect::<Vec<_>>().join("\n")
        }
        Layout::Csv(old) => {
            let mut new = old.clone();
            let lacking = NEEDED.iter().filter(|(_, column)| old.find(*column).is_none());
            new.columns.extend(lacking.map(|(heading, column)| ((*heading).to_owned(), *column)));
            let header = new.columns.iter().map(|(heading, _)| heading.clone()).collect();
            let rows = rows.iter().map(|(row, text)| cells(&new, row, *text, locale, story));
            format!("{}{}", old.title, sheet([header].into_iter().chain(rows), new.delimiter))
        }
    }
}

/// Rows as CSV, in which no cell can be taken for a formula.
pub(in crate::tools) fn sheet(rows: impl Iterator<Item = Vec<String>>, delimiter: u8) -> String {
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(Vec::new());
    for row in rows {
        // Writing to memory does not fail.
        let _ = writer.write_record(
            row.into_iter().map(|it| if needs_guard(&it) { format!("'{it}") } else { it }),
        );
    }
    // A null character would make it a binary file.
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).replace('\0', "␀")
}

impl Wanted<'_> {
    fn context(&self, story: &Story) -> String {
        let what = self
            .passage
            .as_ref()
            .map_or("A label on the screen".to_owned(), |it| it.context(story));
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
    let status = [(row.status.is_stale, "stale"), (row.status.is_retired, "retired")];
    let cell = |(index, (_, column)): (usize, &(String, Column))| {
        let kept = row.kept.get(index).cloned().unwrap_or_default();
        let known = match column {
            Column::Id if sheet.find(Column::Lock).is_some() => Some(format!("line:{}", row.id)),
            Column::Id => Some(row.id.clone()),
            Column::Source => Some(row.source.clone()),
            Column::Text => Some(row.text.clone()),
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
    lines.extend((!row.previous.is_empty()).then(|| field(earlier, "msgid", &row.previous)));
    lines.extend((!row.id.is_empty()).then(|| field(prefix, "msgctxt", &row.id)));
    lines.extend([field(prefix, "msgid", &row.source), field(prefix, "msgstr", &row.text)]);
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
