//! Finds a stand-in for a function that the project does not have.

use std::collections::BTreeSet;

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::project::Project;
use crate::story::{UseKind, foreign};

/// The warning for a stub of `function`, if nothing in the project calls or declares that.
pub fn unknown_stub(project: &Project, function: &str) -> Option<Diagnostic> {
    // A stub may be of one call, with its arguments.
    let function = function.split_once('(').map_or(function, |(name, _)| name.trim_end());
    let (story, manifest) = (project.story(), project.manifest());
    let calls = story
        .units
        .iter()
        .flat_map(|unit| &unit.uses)
        .filter(|it| matches!(it.kind, UseKind::Function(_)));
    let known: BTreeSet<_> = calls
        .map(|it| it.named.name.as_str())
        .chain(manifest.functions().map(|(name, _)| name))
        .collect();
    let mut plugins = manifest.plugins.iter().filter_map(|it| project.source(&it.name)?.ok());
    if known.contains(function)
        || foreign::sources(story).iter().any(|code| foreign::calls(code, function))
        || plugins.any(|plugin| foreign::calls(plugin.text(), function))
    {
        return None;
    }
    let message = format!("nothing calls a function `{function}`, so its stub does nothing");
    let problem = Diagnostic::new(Severity::Warning, Code::UnknownFunction, "", message);
    let help = story
        .variable_names()
        .contains(function)
        .then(|| "that is a variable, which `--set` gives a value".to_owned());
    Some(problem.with_any_help(help).with_suggestion(function, known))
}
