//! Whether anything in a story uses a variable, its Rhai and Lua included.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::Story;
use super::foreign::{self, Concordance};
use crate::base::value::Name;

/// Answers for many variables. It looks through the story only for one that nothing declares or sets.
pub(crate) struct VariableUses<'a> {
    story: &'a Story,
    in_expressions: OnceCell<BTreeSet<&'a str>>,
    code: OnceCell<Concordance<'a>>,
}

impl<'a> VariableUses<'a> {
    pub(crate) fn new(story: &'a Story) -> Self {
        Self { story, in_expressions: OnceCell::new(), code: OnceCell::new() }
    }

    pub(crate) fn has(&self, name: &Name) -> bool {
        self.story.knows_variable(name)
            || self
                .in_expressions
                .get_or_init(|| self.story.variable_names())
                .contains(name.as_str())
            || self.is_in_foreign_logic(name)
    }

    pub(crate) fn is_in_foreign_logic(&self, name: &str) -> bool {
        let code = self.code.get_or_init(|| {
            let sources = foreign::sources(self.story).into_iter();
            #[cfg(feature = "rhai")]
            let sources = sources.chain(self.story.plugins.iter().map(|plugin| plugin.text()));
            Concordance::new(sources.collect())
        });
        code.mentions(name).next().is_some()
    }
}
