//! What the files with errors may be the cause of. A step with an error is left out of the story,
//! so whatever only that step names seems unused.

use std::collections::BTreeSet;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Source;
use crate::project::Project;
use crate::story::Position;
use crate::story::locale::table;

/// The files that have errors.
pub(super) struct BrokenFiles<'a> {
    project: &'a Project,
    paths: BTreeSet<&'a str>,
    /// The text of each that is no table. `None` for one that cannot be decoded.
    texts: Vec<Option<Source>>,
}

impl<'a> BrokenFiles<'a> {
    pub(super) fn of(project: &'a Project, diagnostics: &'a [Diagnostic]) -> Self {
        let errors = diagnostics.iter().filter(|it| it.is_error());
        let paths = BTreeSet::from_iter(errors.map(|it| it.file.as_str()));
        let scripts = paths.iter().filter(|path| !table::has_ending(path));
        let texts = scripts.map(|path| project.source(path)?.ok()).collect();
        Self { project, paths, texts }
    }

    fn may_mention(&self, name: &str) -> bool {
        self.texts.iter().any(|source| source.as_ref().is_none_or(|it| it.text().contains(name)))
    }

    /// Whether a finding may go away once the errors are mended.
    pub(super) fn may_explain(&self, problem: &Diagnostic) -> bool {
        let name = || problem.subject().and_then(|it| it.split(' ').next()).unwrap_or_default();
        self.paths.contains(problem.file.as_str())
            || match problem.code {
                Code::MissingTranslation => self.texts.len() < self.paths.len(),
                Code::NeverRead
                | Code::NeverSet
                | Code::NeverHeld
                | Code::UnknownVariable
                | Code::UnknownSpeaker
                | Code::UnknownFunction
                | Code::UnknownCommand
                | Code::OrphanedTranslation => self.may_mention(name()),
                _ => false,
            }
    }

    /// The nodes that they may lead to, by their own names or by those of their scripts.
    pub(super) fn may_lead_to(&self) -> Vec<Position> {
        let story = self.project.story();
        let is_named = |at: &Position| {
            let head = &story.node_op(*at).head;
            let is_start = || story.unit_start(at.unit).is_some_and(|to| to.first() == *at);
            self.may_mention(head.group.as_ref().unwrap_or(&head.id.name))
                || (is_start() && self.may_mention(story.unit(*at).id()))
        };
        story.entrances().take_while(|_| !self.texts.is_empty()).filter(is_named).collect()
    }
}
