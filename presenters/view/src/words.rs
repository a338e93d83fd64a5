//! Text that the game gives in code, for a label or a bark.

use std::any::Any;

use cueline::{Diagnostic, Director, RichText, Value};
use serde::{Deserialize, Serialize};

/// Markup from the game's code, with the values of its `{holes}`. A string converts to it.
///
/// ```
/// # use cueline_view::Words;
/// let purse = Words::new("{n} [plural value={n} one=coin other=coins/]").value("n", 3).id("labels.purse");
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Words {
    markup: String,
    id: Option<String>,
    values: Vec<(String, Value)>,
}

impl Words {
    /// Words in the markup of a line, with the game's own tags.
    pub fn new(markup: impl Into<String>) -> Self {
        Self { markup: markup.into(), ..Self::default() }
    }

    /// Has the words translated by the project's tables, under this id.
    pub fn id(self, id: &str) -> Self {
        Self { id: Some(id.to_owned()), ..self }
    }

    /// Fills the hole `{name}`. A value is never read as markup.
    pub fn value(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set_value(name, value.into());
        self
    }

    /// Returns whether that changed anything.
    pub(crate) fn set_value(&mut self, name: &str, value: Value) -> bool {
        match self.values.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) if *old == value => return false,
            Some((_, old)) => *old = value,
            None => self.values.push((name.to_owned(), value)),
        }
        true
    }

    /// The text in the director's locale, and the mistakes in its markup.
    pub(crate) fn read<G: Any>(&self, director: &Director<G>) -> (RichText, Vec<Diagnostic>) {
        let values = self.values.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let values = Vec::from_iter(values);
        let (source, mut problems) = director.parse_markup(&self.markup, &values);
        for problem in &mut problems {
            problem.message = format!("in the game's text `{}`: {}", self.markup, problem.message);
        }
        let translated = self.id.as_ref().map(|id| director.label(id, &self.markup, &values));
        (translated.unwrap_or(source), problems)
    }
}

impl From<&str> for Words {
    fn from(markup: &str) -> Self {
        Self::new(markup)
    }
}

impl From<String> for Words {
    fn from(markup: String) -> Self {
        Self::new(markup)
    }
}
