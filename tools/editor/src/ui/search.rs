//! Finds entries by anything that they hold, and in a map each line of each node.

use cueline::talks::{Database, Entry, FieldValue};

use crate::document::{Address, Lookup};
use crate::session::{Legend, Session};

/// An entry that was found, and for a node of a map the step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Found {
    pub(super) at: Address,
    pub(super) step: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Search {
    pub(super) query: String,
    pub(crate) wants_focus: bool,
    found: Vec<Found>,
    /// The query and the generation of the session that `found` is for.
    found_for: (String, u64),
}

impl Search {
    /// The entries and steps that hold every word of the query, in any letter case.
    pub(super) fn found(&mut self, session: &Session) -> &[Found] {
        if (&self.query, session.generation()) != (&self.found_for.0, self.found_for.1) {
            self.found_for = (self.query.clone(), session.generation());
            self.found = if self.query.trim().is_empty() {
                vec![]
            } else {
                find(session.database(), session.legend(), &self.query)
            };
        }
        &self.found
    }
}

/// A word may also be in a conversation's title or a speaker's name, or be `conversation:entry`.
pub(super) fn find(database: &Database, legend: Option<&Legend>, query: &str) -> Vec<Found> {
    let query = query.to_lowercase();
    let (words, mut found, mut text) =
        (Vec::from_iter(query.split_whitespace()), Vec::new(), String::new());
    for conversation in &database.conversations {
        if let Some(legend) = legend.filter(|it| it.faces(conversation.id).is_some()) {
            for entry in &conversation.entries {
                find_in_node(Address::new(conversation.id, entry.id), legend, &words, &mut found);
            }
            continue;
        }
        for entry in &conversation.entries {
            let speaker = database.actor(entry.actor).map_or("", |it| &it.name);
            text.clear();
            texts(entry)
                .chain([speaker, &conversation.title])
                .for_each(|it| text.extend([it, "\n"]));
            let (text, at) = (text.to_lowercase(), Address::new(conversation.id, entry.id));
            if words.iter().all(|word| text.contains(word) || names(word, at)) {
                found.push(Found { at, step: None });
            }
        }
    }
    found
}

fn find_in_node(at: Address, legend: &Legend, words: &[&str], found: &mut Vec<Found>) {
    let Some(node) = legend.node(at) else { return };
    let fits = |texts: &[&str]| {
        let text = texts.join("\n").to_lowercase();
        words.iter().all(|word| text.contains(word))
    };
    found.extend(fits(&[&node.title, &node.condition]).then_some(Found { at, step: None }));
    for (index, step) in node.steps.iter().enumerate() {
        if fits(&[&legend.words(step), &step.source, &step.condition]) {
            found.push(Found { at, step: Some(index) });
        }
    }
}

/// A text from a little before the query's first word, so that a narrow list shows that.
pub(super) fn excerpt(text: &str, query: &str) -> String {
    let sought = query.split_whitespace().next().unwrap_or_default().to_lowercase();
    let words = Vec::from_iter(text.split_whitespace());
    match words.iter().position(|word| word.to_lowercase().contains(&sought)) {
        Some(at @ 3..) => format!("… {}", words[at - 1..].join(" ")),
        _ => text.to_owned(),
    }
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
