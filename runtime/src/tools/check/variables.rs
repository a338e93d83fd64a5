//! Finds the variables that are never read, and those that are never set.

use std::collections::BTreeMap;

use super::{logic, texts};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::{Source, Span};
use crate::model::expr::{Expr, ExprKind};
use crate::project::Project;
use crate::story::foreign::{self, Concordance, Mention};
use crate::story::{Declared, Story, Unit, UseKind};

/// What is known of one variable.
struct Life<'a> {
    /// Its declaration, or else its first use.
    place: (&'a Unit, Span),
    is_read: bool,
    is_set: bool,
}

pub(super) fn check(project: &Project, found: &mut Vec<Diagnostic>) {
    let story = project.story();
    let mut lives = lives(story);
    let rows = story.translations.iter().flat_map(|it| it.tables()).flat_map(|table| &table.rows);
    let selecting = rows.map(|row| row.text.as_str()).filter(|text| text.contains("[select"));
    let code = Concordance::new(foreign::sources(story).into_iter().chain(selecting).collect());
    let plugins = project.manifest().plugins.iter().filter_map(|it| project.source(&it.name)?.ok());
    let plugins = Vec::from_iter(plugins);
    let plugins = Concordance::new(plugins.iter().map(Source::text).collect());
    let is_in_plugin = |name: &str| plugins.mentions(name).next().is_some();
    let snippets = logic::snippets(story);
    logic::check(story, &snippets, &is_in_plugin, found);
    texts::check(story, &snippets, &is_in_plugin, found);
    lives.retain(|name, life| {
        !(life.is_read && life.is_set || story.provided.iter().any(|it| it == name))
    });
    for (name, life) in &mut lives {
        let in_plugin = is_in_plugin(name);
        life.is_read |= in_plugin || code.mentions(name).any(|it| it == Mention::Read);
        life.is_set |= in_plugin || code.mentions(name).any(|it| it == Mention::Set);
    }
    let has_unset = lives.values().any(|life| life.is_read && !life.is_set);
    let mut unquoted = if has_unset { texts::unquoted(story) } else { Default::default() };
    let names = story.variable_names();
    for (name, Life { place: (unit, span), is_read, is_set }) in &lives {
        let (code, problem, advice) = match (is_read, is_set) {
            (true, true) => continue,
            (true, false) if let Some(problem) = unquoted.remove(name) => {
                found.push(problem);
                continue;
            }
            (false, _) => (Code::NeverRead, "is never read", "reads"),
            (true, false) => {
                (Code::NeverSet, "is never set, so it always has the same value", "sets")
            }
        };
        let is_declared = story.variables.contains_key(*name);
        let others = names.iter().copied().filter(|other| other != name);
        let others = others.take_while(|_| !is_declared);
        let help = format!("if the game {advice} it, add it under `[variables]` in cueline.toml");
        found.push(
            unit.diagnostic(
                super::severity_of_unused(unit, project),
                code,
                *span,
                format!("`{name}` {problem}"),
            )
            .with_help(help)
            .with_suggestion(name, others),
        );
    }
}

fn lives(story: &Story) -> BTreeMap<&str, Life<'_>> {
    let mut lives = BTreeMap::new();
    let mut computed = Vec::new();
    for (name, variable) in &story.variables {
        if let Declared::Computed(expr) = &variable.value {
            expr.walk(&mut |part: &Expr| {
                if let ExprKind::Variable(read) = &part.kind {
                    computed.push(read.clone());
                }
            });
        }
        let is_set = matches!(variable.value, Declared::Computed(_));
        lives.insert(
            name.as_str(),
            Life {
                place: (&story.units[variable.unit as usize], variable.span),
                is_read: false,
                is_set,
            },
        );
    }
    for unit in &story.units {
        let mut target = None;
        for used in unit.uses.iter().filter(|it| matches!(it.kind, UseKind::Read | UseKind::Write))
        {
            let (name, span) = (used.named.name.as_str(), used.named.span);
            let life = lives.entry(name).or_insert(Life {
                place: (unit, span),
                is_read: false,
                is_set: false,
            });
            // `set count += 1` reads it only to write it.
            let is_update = target == Some((name, span.range().start));
            life.is_set |= used.kind == UseKind::Write;
            life.is_read |= used.kind == UseKind::Read && !is_update;
            target = (used.kind == UseKind::Write).then_some((name, span.range().start));
        }
    }
    for name in computed {
        if let Some(life) = lives.get_mut(name.as_str()) {
            life.is_read = true;
        }
    }
    lives
}
