//! The claims that are not about types: line ids, and computed variables that have no loop.

use std::sync::Arc;

use foldhash::HashMap;

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::model::expr::ExprKind;
use crate::model::script::claim::Claim;
use crate::story::{Declared, Story, Unit};

pub(super) fn ids(units: &[Arc<Unit>], found: &mut Vec<Diagnostic>) {
    let claims =
        || units.iter().flat_map(|unit| unit.head.claims.iter().map(move |claim| (unit, claim)));
    let mut lines = HashMap::default();
    for (unit, claim) in claims() {
        if let Claim::Id(id, text) = claim
            && let Some((other, span, _)) = lines.insert(&id.name, (unit, id.span, text))
        {
            found.push(
                unit.diagnostic(
                    Severity::Error,
                    Code::Duplicate,
                    id.span,
                    format!("the id `{}` is already taken, at {}", id.name, other.place(span)),
                )
                .with_subject(&id.name)
                .with_help("`cueline tag` gives a pasted line an id of its own")
                .with_related(other.location(span), "the other line with this id"),
            );
        }
    }
    for (unit, claim) in claims() {
        let Claim::Shadow(id, text) = claim else { continue };
        let error = |code, message| unit.diagnostic(Severity::Error, code, id.span, message);
        found.push(match lines.get(&id.name) {
            Some((.., original)) if *original == text => continue,
            Some((other, span, _)) => {
                let place = other.place(*span);
                let message =
                    format!("a shadow line must read exactly as its source does, at {place}");
                error(Code::BadValue, message).with_related(other.location(*span), "the source")
            }
            None => error(Code::Missing, format!("no line has the id `{}`", id.name)),
        });
    }
}

/// Takes away each computed variable whose inputs are all known, until only loops are left.
pub(super) fn computed_loops(story: &Story, found: &mut Vec<Diagnostic>) {
    let computed = |name: &str| {
        story
            .variables
            .get(name)
            .is_some_and(|variable| matches!(variable.value, Declared::Computed(_)))
    };
    let (mut waiting, mut readers) = (HashMap::default(), HashMap::<&str, Vec<&str>>::default());
    for (name, variable) in &story.variables {
        let Declared::Computed(expr) = &variable.value else { continue };
        let inputs = waiting.entry(name.as_str()).or_insert(0usize);
        expr.walk(&mut |part| match &part.kind {
            ExprKind::Variable(input) if computed(input) => {
                *inputs += 1;
                readers.entry(input).or_default().push(name);
            }
            _ => {}
        });
    }
    let mut known: Vec<_> =
        waiting.extract_if(|_, inputs| *inputs == 0).map(|(name, _)| name).collect();
    while let Some(name) = known.pop() {
        for reader in readers.remove(name).unwrap_or_default() {
            if waiting.entry(reader).and_modify(|inputs| *inputs -= 1).or_default() == &0 {
                waiting.remove(reader);
                known.push(reader);
            }
        }
    }
    found.extend(
        story.variables.iter().filter(|(name, _)| waiting.contains_key(name.as_str())).map(
            |(name, variable)| {
                let message =
                    format!("`${name}` is computed from variables that go round in a loop");
                story.units[variable.unit as usize].diagnostic(
                    Severity::Error,
                    Code::Type,
                    variable.span,
                    message,
                )
            },
        ),
    );
}
