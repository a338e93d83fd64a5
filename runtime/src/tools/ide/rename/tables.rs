//! Keeps translations current. A text without an id is filed under a hash of its node and words, and a
//! line that names its speaker has that in its source and in its translations.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::Edits;
use crate::story::Story;
use crate::tools::ide::mentions::{holes, whole_words};
use crate::tools::passage;
use crate::tools::tables::lock;

/// Adds the edits that take the tables from `old` to `new`, which has the same texts in the same order.
/// `node` has the old name and the new, if it is a node that was renamed.
pub(super) fn follow(old: &Story, new: &Story, node: Option<(&str, &str)>, edits: &mut Edits) {
    let (were, are) = (passage::all(old), passage::all(new));
    let (mut ids, mut locks, mut speakers) =
        (HashMap::default(), HashMap::default(), BTreeSet::new());
    let mut reworded = HashSet::default();
    for (was, is) in were.iter().zip(&are) {
        ids.extend((was.id() != is.id()).then_some((was.id().as_str(), is.id().as_str())));
        reworded.extend(
            (was.text.source != is.text.source)
                .then_some([was.id().as_str(), &was.text.source])
                .into_iter()
                .flatten(),
        );
        if let Some(names) = was.text.template.speaker().zip(is.text.template.speaker())
            && names.0 != names.1
        {
            locks.insert(lock(&was.text.source), lock(&is.text.source));
            speakers.insert(names);
        }
    }
    for table in old.translations.iter().flat_map(|locale| locale.tables()) {
        let (text, edits) =
            (table.source.text(), edits.entry(table.source.path().to_owned()).or_default());
        let mut start = 0;
        for row in &table.rows {
            // An entry of a PO file starts above its translation.
            let entry = std::mem::replace(&mut start, row.span.range().end)..row.span.range().end;
            // Only the row's own script can tell which node a `{visited("name")}` means.
            if let Some((old, new)) = node
                && [&row.id, &row.source].iter().any(|key| reworded.contains(key.as_str()))
            {
                let names =
                    holes(text, entry.clone()).flat_map(|hole| whole_words(text, hole, old));
                let quoted = names.filter(|bytes| text[..bytes.start].ends_with(['"', '\'', '/']));
                edits.extend(quoted.map(|bytes| (bytes, new.to_owned())));
            }
            let id = ids.get(row.id.as_str()).map(|new| (&row.id, *new));
            let lock = locks.get(&row.lock.to_lowercase()).map(|new| (&row.lock, new.as_str()));
            for (old, new) in id.into_iter().chain(lock) {
                edits.extend(
                    whole_words(text, entry.clone(), old)
                        .take(1)
                        .map(|bytes| (bytes, new.to_owned())),
                );
            }
        }
        for (old, new) in &speakers {
            let starts_a_text = |bytes: &std::ops::Range<usize>| {
                let before = text[..bytes.start].trim_end_matches(' ');
                text[bytes.end..].trim_start_matches(' ').starts_with(':')
                    && before.ends_with(['"', ',', ';', '\t', '|', '\n', ')'])
            };
            edits.extend(
                whole_words(text, 0..text.len(), old)
                    .filter(starts_a_text)
                    .map(|it| (it, new.to_string())),
            );
        }
    }
}
