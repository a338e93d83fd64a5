//! Finds entries by anything that they hold.

use cueline::talks::{Database, Entry, FieldValue};

use crate::document::{Address, Lookup};
use crate::session::Session;

#[derive(Default)]
pub(crate) struct Search {
    pub(super) query: String,
    pub(crate) wants_focus: bool,
    found: Vec<Address>,
    /// The query and the generation of the session that `found` is for.
    found_for: (String, u64),
}

impl Search {
    /// The entries that hold every word of the query, in any letter case.
    pub(super) fn found(&mut self, session: &Session) -> &[Address] {
        if (&self.query, session.generation()) != (&self.found_for.0, self.found_for.1) {
            self.found_for = (self.query.clone(), session.generation());
            self.found = if self.query.trim().is_empty() {
                vec![]
            } else {
                find(session.database(), &self.query)
            };
        }
        &self.found
    }
}

/// A word may also be in a conversation's title or a speaker's name, or be `conversation:entry`.
pub(super) fn find(database: &Database, query: &str) -> Vec<Address> {
    let query = query.to_lowercase();
    let (words, mut found, mut text) =
        (Vec::from_iter(query.split_whitespace()), Vec::new(), String::new());
    for conversation in &database.conversations {
        for entry in &conversation.entries {
            let speaker = database.actor(entry.actor).map_or("", |it| &it.name);
            text.clear();
            texts(entry)
                .chain([speaker, &conversation.title])
                .for_each(|it| text.extend([it, "\n"]));
            let (text, at) = (text.to_lowercase(), Address::new(conversation.id, entry.id));
            if words.iter().all(|word| text.contains(word) || names(word, at)) {
                found.push(at);
            }
        }
    }
    found
}

fn names(word: &str, at: Address) -> bool {
    let (conversation, entry) = word.split_once(':').unzip();
    entry.unwrap_or(word).parse() == Ok(at.entry)
        && conversation.is_none_or(|it| it.parse() == Ok(at.conversation))
}

fn texts(entry: &Entry) -> impl Iterator<Item = &str> {
    let custom = entry.fields.iter().filter_map(|field| match &field.value {
        FieldValue::Text(text) | FieldValue::Localization(text) => Some(text),
        _ => None,
    });
    let own =
        [&entry.menu_text, &entry.dialogue_text, &entry.condition, &entry.script, &entry.sequence];
    own.into_iter().chain(custom).map(String::as_str)
}
