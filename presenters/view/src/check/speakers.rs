//! The speakers that a theme has styles for.

use std::collections::BTreeSet;

use cueline::{Code, Diagnostic, Project, Severity};
use toml::de::DeTable;

/// Warns of each `[speakers.name]` in the project's theme that names nobody. `speakers` holds the
/// ids and names of those who have lines.
///
/// A theme that this one extends may serve other projects too, and is not asked.
pub(super) fn unknown(project: &Project, mut speakers: BTreeSet<String>) -> Vec<Diagnostic> {
    let Some(Ok(source)) = project.manifest().theme().and_then(|path| project.source(path)) else {
        return Vec::new();
    };
    speakers.extend(project.story().speakers().flat_map(|it| it.keys().map(str::to_owned)));
    let root = DeTable::parse(source.text()).ok();
    let styles =
        root.as_ref().and_then(|root| root.get_ref().get("speakers")?.get_ref().as_table());
    let names = styles.into_iter().flat_map(DeTable::keys);
    let unknown = names.filter(|name| !speakers.contains(name.get_ref().as_ref())).map(|name| {
        let message =
            format!("no script has the speaker `{}`, so this style is never used", name.get_ref());
        let problem =
            source.diagnostic(Severity::Warning, Code::UnknownSpeaker, name.span(), message);
        problem.with_suggestion(name.get_ref(), speakers.iter().map(String::as_str))
    });
    unknown.collect()
}
