//! The saved variables that a patch leaves unused, or gives another type.

use std::collections::{BTreeMap, BTreeSet};

use super::record::quoted;
use crate::base::diagnostic::{Code, Diagnostic, Severity, closest};
use crate::base::value::{Name, Value};
use crate::story::{Story, VariableUses};

/// The variables that a save of a story can hold.
fn saved(story: &Story) -> BTreeSet<&Name> {
    let declared = story.variables.keys().filter(|name| story.default_of(name).is_some());
    declared.chain(story.written()).filter(|name| !story.provided.contains(name)).collect()
}

pub(super) fn compare(old: &Story, new: &Story, findings: &mut Vec<Diagnostic>) {
    let (before, uses) = (saved(old), VariableUses::new(new));
    let renames =
        new.migrations.variables.iter().filter(|it| !old.migrations.variables.contains(it));
    let renames = BTreeMap::from_iter(renames.map(|(old, new)| (old, new)));
    let taken = BTreeSet::from_iter(renames.values().copied());
    let added = Vec::from_iter(
        saved(new).into_iter().filter(|name| !before.contains(name) && !taken.contains(name)),
    );
    let type_in = |story: &Story, name: &Name| story.default_of(name).map(Value::type_of);
    let at_declaration = |name: &Name, code, message: String| match new.variables.get(name) {
        Some(it) => {
            new.units[it.unit as usize].diagnostic(Severity::Warning, code, it.span, message)
        }
        None => Diagnostic::new(Severity::Warning, code, "", message),
    };
    for name in before {
        let now = new.migrations.renamed(name, |old| renames.get(old).copied(), new);
        let finding = match type_in(old, name).zip(type_in(new, now)) {
            Some((was, is)) if !was.agrees_with(is) => {
                let message = format!(
                    "`{name}` was a {was} and `{now}` is a {is}, so its saved value gives way to the default"
                );
                at_declaration(now, Code::VariableRetyped, message)
                    .with_help("a game can convert the value: see `Save::variable`")
            }
            _ if uses.has(now) => continue,
            _ => {
                let alike =
                    added.iter().filter(|it| type_in(new, it) == type_in(old, name)).take(64);
                let alike = Vec::from_iter(alike.map(|it| it.as_str()));
                let heir = closest(name, alike.iter().copied()).or(if let [only] = alike[..] {
                    Some(only)
                } else {
                    None
                });
                let mend =
                    format!("variables = {{ {} = {} }}", quoted(name), quoted(heir.unwrap_or("…")));
                let message = format!(
                    "no script uses `{name}` any more, so its saved value is lost to the story"
                );
                at_declaration(&heir.unwrap_or_default().into(), Code::VariableUnused, message)
                    .with_help(format!(
                        "if it was renamed, add `{mend}` under `[migrate]` in cueline.toml"
                    ))
            }
        };
        findings.push(finding.with_subject(name));
    }
}
