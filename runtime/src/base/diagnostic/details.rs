//! What an editor can do with a diagnostic beyond showing it: related places, and fixes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Diagnostic, closest};

/// A range of text in a file. Lines count from 1, and columns count characters from 1.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The file, relative to the project.
    pub file: String,
    /// The line of the range's first character.
    pub line: u32,
    /// The column of the range's first character.
    pub column: u32,
    /// The line on which the range ends.
    pub end_line: u32,
    /// The column just past the range's last character.
    pub end_column: u32,
}

/// A second place that explains a [`Diagnostic`], such as the first of two definitions.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Related {
    /// The place.
    pub location: Location,
    /// What is written there, as in "the first definition".
    pub message: String,
}

/// One way to mend what a [`Diagnostic`] reports.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fix {
    /// What the fix does, for a menu.
    pub title: String,
    /// The changes to make, all together. No two overlap.
    pub edits: Vec<Edit>,
}

/// One change that a [`Fix`] makes.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edit {
    /// The text to replace. An empty range inserts.
    pub location: Location,
    /// What takes its place.
    pub text: String,
}

/// Where in a graph a problem is. Such a file is written by an editor, so its lines say little.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Address {
    Entry {
        conversation: i64,
        entry: i64,
    },
    /// The keys that lead to a value, as in `Assets.Actors[0]`.
    Path(String),
}

impl fmt::Display for Address {
    /// Writes what goes in front of a message.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entry { conversation, entry } => {
                write!(f, "in conversation {conversation}, entry {entry}: ")
            }
            Self::Path(path) => write!(f, "at {path}: "),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Details {
    /// What the message starts with.
    address: Option<Address>,
    subject: Option<String>,
    related: Vec<Related>,
    fixes: Vec<Fix>,
    #[serde(skip)]
    choices: Vec<String>,
}

impl Diagnostic {
    /// The name that the problem is about, such as an unknown node's, or `[wobble]` for a tag. With
    /// the [code](Self::code), it lets a program tell problems apart without reading their messages.
    pub fn subject(&self) -> Option<&str> {
        self.details.as_ref()?.subject.as_deref()
    }

    /// Other places that explain the problem.
    pub fn related(&self) -> &[Related] {
        self.details.as_ref().map_or(&[], |details| &details.related)
    }

    /// Ways to mend the problem, the likeliest first.
    pub fn fixes(&self) -> &[Fix] {
        self.details.as_ref().map_or(&[], |details| &details.fixes)
    }

    /// For a key or a value that is not among a fixed few, those few.
    #[doc(hidden)]
    pub fn choices(&self) -> &[String] {
        self.details.as_ref().map_or(&[], |details| &details.choices)
    }

    /// Sets the [`choices`](Self::choices).
    #[doc(hidden)]
    pub fn offer<'a>(&mut self, choices: impl IntoIterator<Item = &'a str>) -> &mut Self {
        self.details.get_or_insert_default().choices =
            choices.into_iter().map(str::to_owned).collect();
        self
    }

    /// The message without the conversation and entry that it starts with, if it is about a graph's
    /// entry. This is for a tool that shows the entry in its own way.
    pub fn message_without_entry(&self) -> &str {
        let entry = self.details.as_ref().and_then(|details| details.address.as_ref());
        let entry = entry.filter(|address| matches!(address, Address::Entry { .. }));
        entry.and_then(|it| self.message.strip_prefix(&it.to_string())).unwrap_or(&self.message)
    }

    /// Puts an address in front of the message, unless the diagnostic has one already.
    pub(crate) fn locate(&mut self, address: Address) {
        let details = self.details.get_or_insert_default();
        if details.address.is_none() {
            self.message.insert_str(0, &address.to_string());
            details.address = Some(address);
        }
    }

    /// Says which name the problem is about. See [`subject`](Self::subject).
    #[must_use]
    pub fn with_subject(mut self, name: &str) -> Self {
        self.about(name);
        self
    }

    /// Adds a second place, and says what is written there.
    #[must_use]
    pub fn with_related(mut self, location: Location, message: impl Into<String>) -> Self {
        self.relate(location, message);
        self
    }

    /// Says that the problem is about an unknown `name`. If one of the `known` names is close, the
    /// help asks whether that was meant, and a fix puts it in.
    #[must_use]
    pub fn with_suggestion<'a>(
        mut self,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        self.suggest(name, known);
        self
    }

    /// Puts it at a place.
    #[doc(hidden)]
    #[must_use]
    pub fn at(self, location: &Location) -> Self {
        let Location { file, line, column, end_line, end_column } = location.clone();
        Self { file, line, column, end_line, end_column, ..self }
    }

    /// Changes the path of every file that it names, as from the project's folder to the user's.
    #[must_use]
    pub fn map_files(mut self, path: impl Fn(&str) -> String) -> Self {
        self.file = path(&self.file);
        if let Some(Details { related, fixes, .. }) = self.details.as_deref_mut() {
            let edits = fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|it| &mut it.location);
            for location in related.iter_mut().map(|it| &mut it.location).chain(edits) {
                location.file = path(&location.file);
            }
        }
        self
    }

    /// Adds help, unless the diagnostic has some already.
    #[must_use]
    pub(crate) fn or_help(mut self, help: impl FnOnce() -> Option<String>) -> Self {
        self.help = self.help.or_else(help);
        self
    }

    /// Does in place what [`with_subject`](Self::with_subject) does.
    pub(crate) fn about(&mut self, name: &str) -> &mut Self {
        self.details.get_or_insert_default().subject = Some(name.to_owned());
        self
    }

    /// Does in place what [`with_related`](Self::with_related) does.
    pub(crate) fn relate(&mut self, location: Location, message: impl Into<String>) -> &mut Self {
        let related = Related { location, message: message.into() };
        self.details.get_or_insert_default().related.push(related);
        self
    }

    /// Does in place what [`with_suggestion`](Self::with_suggestion) does.
    pub(crate) fn suggest<'a>(
        &mut self,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> &mut Self {
        if let Some(meant) = closest(name, known) {
            self.help(format!("did you mean `{meant}`?"));
            self.fix_word(name, meant);
        }
        self.about(name)
    }

    /// Adds a fix that puts `text` at `location`.
    pub(crate) fn fix(&mut self, title: String, location: Location, text: &str) -> &mut Self {
        let edits = vec![Edit { location, text: text.to_owned() }];
        self.details.get_or_insert_default().fixes.push(Fix { title, edits });
        self
    }

    /// Adds a change to the fix that was added last, if there is one.
    pub(crate) fn extend_fix(&mut self, location: Location, text: &str) {
        if let Some(fix) = self.details.as_mut().and_then(|details| details.fixes.last_mut()) {
            fix.edits.push(Edit { location, text: text.to_owned() });
        }
    }

    /// Adds a fix that changes the word `wrong`, if the marked text has it, to `right`.
    pub(crate) fn fix_word(&mut self, wrong: &str, right: &str) -> &mut Self {
        match self.find_word(wrong) {
            Some(location) => self.fix(format!("Change to `{right}`"), location, right),
            None => self,
        }
    }

    fn find_word(&self, word: &str) -> Option<Location> {
        let marked = &self.excerpt.as_ref()?.marked;
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let (at, _) = marked.match_indices(word).find(|(at, _)| {
            !marked[..*at].ends_with(is_letter) && !marked[at + word.len()..].starts_with(is_letter)
        })?;
        let (line, column) = (self.line, self.column + marked[..at].chars().count() as u32);
        let end_column = column + word.chars().count() as u32;
        // A script that is built in Rust has a line for each text, but no columns.
        let is_in_file = (line, end_column) <= (self.end_line, self.end_column);
        let file = self.file.clone();
        is_in_file.then_some(Location { file, line, column, end_line: line, end_column })
    }
}
