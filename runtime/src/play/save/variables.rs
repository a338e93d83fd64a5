//! Variables across a patch: those that were renamed, those of another type, and those that are gone.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::value::{Name, Type, Value};
use crate::model::expr::ExprKind;
use crate::model::script::{Action, Logic, Named};
use crate::story::{OpKind, Position, Story, Unit, VariableUses};

/// How a save's variables stood to the story that it was made in, so that only news gets a note.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Standing {
    /// Those that no script used, such as the game's own.
    unused: BTreeSet<Name>,
    /// Those that held another type than their declarations had.
    retyped: BTreeSet<Name>,
    /// The old names in the manifest's `[migrate]`, whose values have moved already.
    migrated: BTreeSet<Name>,
}

type Variables = BTreeMap<Name, Value>;

fn is_of_other_type(name: &str, value: &Value, story: &Story) -> bool {
    story.default_of(name).is_some_and(|default| !default.type_of().agrees_with(value.type_of()))
}

/// Each use of a variable without a declaration that needs another type than the variable holds.
fn misfits<'a>(
    variables: &'a Variables,
    story: &'a Story,
) -> impl Iterator<Item = (&'a Unit, &'a (Named, Type))> {
    let uses =
        story.units.iter().flat_map(|unit| unit.operands.iter().map(move |it| (&**unit, it)));
    uses.filter(|(_, (used, needed))| {
        variables.get(&used.name).is_some_and(|value| !needed.agrees_with(value.type_of()))
            && story.default_of(&used.name).is_none()
    })
}

impl Standing {
    /// The standing for a save.
    pub(super) fn of(variables: &Variables, story: &Story) -> Self {
        let uses = VariableUses::new(story);
        let unused = variables.keys().filter(|name| !uses.has(name)).cloned().collect();
        let mut standing = Self { unused, ..Self::for_edit(variables, story) };
        standing.retyped.extend(misfits(variables, story).map(|(_, (used, _))| used.name.clone()));
        standing
    }

    /// The standing before an edit, after which nobody is told of unused variables.
    pub(super) fn for_edit(variables: &Variables, story: &Story) -> Self {
        let retyped = variables.iter().filter(|(name, value)| is_of_other_type(name, value, story));
        Self {
            unused: BTreeSet::new(),
            retyped: retyped.map(|(name, _)| name.clone()).collect(),
            migrated: story.migrations.variables.iter().map(|(old, _)| old.clone()).collect(),
        }
    }

    /// What can be told for a save of format 1: play may have given a variable any type that it can.
    pub(super) fn guessed(variables: &Variables, story: &Story) -> Self {
        let (mut standing, uses) = (Self::for_edit(variables, story), VariableUses::new(story));
        if !standing.retyped.is_empty() {
            let can_vary = HashSet::from_iter(story.positions().filter_map(|at| {
                match &story.op(at).kind {
                    OpKind::Ask(ask) => Some(&ask.variable.name),
                    OpKind::Act(action) if let Action::Set(set) = &**action => {
                        matches!(set.value.kind, ExprKind::Call(..) | ExprKind::Variable(_))
                            .then_some(&set.variable.name)
                    }
                    _ => None,
                }
            }));
            standing
                .retyped
                .retain(|name| can_vary.contains(name) || uses.is_in_foreign_logic(name));
        }
        // Nothing has moved yet, but an old name may have lain unused beside the new.
        let renames = story.migrations.variables.iter();
        let stale = renames.filter(|(old, new)| variables.contains_key(new) && !uses.has(old));
        standing.unused = stale.map(|(old, _)| old.clone()).collect();
        standing.migrated.clear();
        standing
    }

    /// Moves renamed variables, and takes out those whose type has changed, so that they get their defaults.
    pub(super) fn migrate(&self, variables: &mut Variables, story: &Story) -> Vec<Diagnostic> {
        let renames =
            story.migrations.variables.iter().filter(|(old, _)| !self.migrated.contains(old));
        let renames = BTreeMap::from_iter(renames.map(|(old, new)| (old, new)));
        let moving = Vec::from_iter(renames.keys().filter_map(|old| variables.remove_entry(*old)));
        for (old, value) in moving {
            let new = story.migrations.renamed(&old, |old| renames.get(old).copied(), story);
            // The old name may have lain unused while the player played on with the new.
            let is_newer = self.unused.contains(&old)
                && variables.get(new).is_some_and(|it| Some(it) != story.default_of(new));
            if !is_newer {
                variables.insert(new.clone(), value);
            }
        }
        let retyped = variables.extract_if(.., |name, value| {
            is_of_other_type(name, value, story) && !self.retyped.contains(name)
        });
        let note = |(name, value): (Name, Value)| {
            let (variable, default) = (story.variables.get(&name)?, story.default_of(&name)?);
            let (was, now) = (value.type_of(), default.type_of());
            let message = format!(
                "`{name}` held the {was} `{value}` and is now a {now}, so it starts again as `{default}`"
            );
            let unit = &story.units[variable.unit as usize];
            Some(
                unit.diagnostic(Severity::Note, Code::VariableRetyped, variable.span, message)
                    .with_subject(&name),
            )
        };
        retyped.filter_map(note).collect()
    }

    /// A note for each variable that has no declaration, and is now used as another type. Its value is kept.
    pub(super) fn misused(&self, variables: &Variables, story: &Story) -> Vec<Diagnostic> {
        let mut told = self.retyped.clone();
        let news =
            misfits(variables, story).filter(|(_, (used, _))| told.insert(used.name.clone()));
        let note = |(unit, (Named { name, span }, needed)): (&Unit, &(Named, Type))| {
            let message = format!(
                "the save has `{name}` as `{}`, and here it is a {needed}",
                variables[name]
            );
            unit.diagnostic(Severity::Note, Code::VariableRetyped, *span, message)
                .with_help("declare it, and it starts again from its default")
                .with_subject(name)
        };
        news.map(note).collect()
    }

    /// A note for each variable that nothing uses any more. Its value is kept.
    pub(super) fn unused(&self, variables: &Variables, story: &Story) -> Vec<Diagnostic> {
        let uses = VariableUses::new(story);
        let unused =
            variables.iter().filter(|(name, _)| !self.unused.contains(*name) && !uses.has(name));
        let note = |(name, value): (&Name, &Value)| {
            let message = format!(
                "the save has `{name}`, with the value `{value}`, which no script uses any more"
            );
            let help = format!(
                "if it was renamed, add `variables = {{ {name} = \"…\" }}` under `[migrate]` in cueline.toml"
            );
            Diagnostic::new(Severity::Note, Code::VariableUnused, "", message)
                .with_help(help)
                .with_subject(name)
        };
        unused.map(note).collect()
    }
}

/// Sets the variable that has taken the place of a spent once flag, as `convert` makes one for
/// Yarn's options: the branch at `at` asks after it, and its first step sets it.
pub(super) fn spend_flag_variable(at: Position, story: &Story, variables: &mut Variables) {
    if let OpKind::Branch(branch) = &story.op(at).kind
        && let (None, Some(Logic::Expr(condition))) = (branch.gate.once, &branch.gate.condition)
        && let OpKind::Act(action) = &story.op(at.next()).kind
        && let Action::Set(set) = &**action
        && set.value.as_literal() == Some(&Value::Bool(true))
    {
        condition.walk(&mut |part| {
            if matches!(&part.kind, ExprKind::Variable(name) if *name == set.variable.name) {
                variables.entry(set.variable.name.clone()).or_insert(Value::Bool(true));
            }
        });
    }
}
