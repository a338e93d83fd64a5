//! What play needs of a table: the translations that are in use, and nothing else.

use super::{TableRow, is_hash};
use crate::base::diagnostic::{Code, Report};
use crate::base::key::{Key, KeyMap};
use crate::base::source::Span;

/// The translations of a table, in one string.
#[derive(Debug, Default)]
pub(crate) struct Texts {
    joined: String,
    /// Where each row's translation is in `joined`. That of a row that is not in use is empty.
    rows: Vec<Span>,
    /// The rows that are in use, by id.
    ids: KeyMap<u32>,
    /// The rows in use whose text had no lasting id, by its source.
    sources: KeyMap<u32>,
}

impl Texts {
    pub(crate) fn row_of_id(&self, id: &str) -> Option<usize> {
        Some(*self.ids.get(&Key::of(id))? as usize)
    }

    pub(crate) fn row_of_source(&self, source: &str) -> Option<usize> {
        Some(*self.sources.get(&Key::of(source))? as usize)
    }

    pub(crate) fn text(&self, row: usize) -> &str {
        &self.joined[self.rows[row].range()]
    }
}

#[derive(Default)]
pub(super) struct TextsBuilder {
    texts: Texts,
    /// Where each row's translation is in the file.
    spans: Vec<Span>,
    /// Each id that is translated again in other words: where, and where it was first.
    repeated: Vec<(String, Span, Span)>,
}

impl TextsBuilder {
    pub(super) fn push(&mut self, row: &TableRow) {
        let texts = &mut self.texts;
        let (index, start) = (texts.rows.len() as u32, texts.joined.len());
        let text = if row.is_in_use() { row.text.as_str() } else { "" };
        texts.joined += text;
        texts.rows.push(Span::from(start..texts.joined.len()));
        self.spans.push(row.span);
        if text.is_empty() {
            return;
        }
        if !row.source.is_empty() && (row.id.is_empty() || is_hash(&row.id)) {
            texts.sources.entry(Key::of(&row.source)).or_insert(index);
        }
        let first = *texts.ids.entry(Key::of(&row.id)).or_insert(index) as usize;
        if !row.id.is_empty() && texts.text(first) != text {
            self.repeated.push((row.id.clone(), row.span, self.spans[first]));
        }
    }

    pub(super) fn finish(mut self, report: &mut Report<'_>) -> Texts {
        for (id, again, first) in self.repeated {
            let (line, _) = report.source.position(first.range().start);
            let message = format!("`{id}` is already translated, on line {line}, which counts");
            report.warn(Code::Duplicate, again, message);
            report.relate_last(first, "the translation that counts");
        }
        self.texts.joined.shrink_to_fit();
        self.texts
    }
}
