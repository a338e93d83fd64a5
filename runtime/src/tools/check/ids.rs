//! Finds an id that two different texts have, as after a line is copied and reworded.

use foldhash::{HashMap, HashSet};

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::key::Key;
use crate::story::Story;
use crate::tools::passage::{self, Passage};

/// Gathers the passages whose ids are written. The others have hashes, which never clash with each other.
#[derive(Default)]
pub(super) struct Ids<'a>(Vec<Passage<'a>>);

impl<'a> Ids<'a> {
    pub(super) fn add(&mut self, passage: Passage<'a>) {
        if passage.line_id.given.is_some() {
            self.0.push(passage);
        }
    }

    pub(super) fn check(mut self, story: &'a Story, found: &mut Vec<Diagnostic>) {
        // A writer may have copied a text's hash from a table, as the id of another.
        let written = self.0.iter().filter_map(|it| it.line_id.given.as_deref());
        let hashes = written.filter(|id| id.len() == Key::DIGITS).flat_map(str::parse);
        let hashes: HashSet<Key> = hashes.collect();
        if !hashes.is_empty() {
            self.0 = passage::all(story);
            self.0.retain(|it| it.line_id.given.is_some() || hashes.contains(&it.line_id.key));
        }
        let mut first = HashMap::with_capacity_and_hasher(self.0.len(), Default::default());
        for passage in &self.0 {
            let id = passage.line_id.given.as_deref().unwrap_or_else(|| passage.id());
            let earlier: &Passage<'_> = first.entry(id).or_insert(passage);
            if !std::ptr::eq(earlier, passage) && earlier.text.source != passage.text.source {
                let place = earlier.unit.place(earlier.text.span);
                let message = format!("the id `{id}` already belongs to other words, at {place}");
                let warning = passage.diagnostic(Severity::Warning, Code::Duplicate, message);
                found.push(warning.with_help("`cueline tag` gives this text its own"));
            }
        }
    }
}
