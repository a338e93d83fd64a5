//! Runs each condition in Rhai or Lua, to find those that fail in ways that their words do not show.

use std::collections::HashSet;

use super::stand_in;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::value::Type;
use crate::model::script::{Action, Foreign, Logic, Program};
use crate::project::Project;
use crate::story::{OpKind, Position, Story, foreign};

/// The conditions that fail in a new game, and still do after every script has run once.
///
/// The game's functions and variables are false, 0 or empty. `known` is what [`check`](super::check)
/// found: a condition that has an undefined name there is not reported again.
pub fn failing_conditions(project: &Project, known: &[Diagnostic]) -> Vec<Diagnostic> {
    let (story, mut failing) = (project.story(), conditions(project, known));
    if failing.is_empty() {
        return Vec::new();
    }
    let (mut director, game) = (stand_in::director(project), &mut ());
    let mut host = director.host(game);
    host.seed();
    failing.retain(|(at, condition)| host.in_unit(at.unit).test_foreign(condition).is_err());
    // A condition may rest on a variable or function that a script makes earlier in play.
    for (at, script) in scripts(story).take_while(|_| !failing.is_empty()) {
        let _ = host.in_unit(at.unit).run_foreign(script);
    }
    let mut found = Vec::<(String, Diagnostic)>::new();
    for (at, condition) in failing {
        let Err(fault) = host.in_unit(at.unit).test_foreign(condition) else { continue };
        let unit = story.unit(at);
        if let Some((_, first)) = found.iter_mut().find(|(cause, _)| *cause == fault.message) {
            first.relate(unit.location(condition.span), "this condition fails in the same way");
            continue;
        }
        let message = format!("the condition cannot run: {}", fault.message);
        let mut problem = unit.diagnostic(Severity::Warning, fault.code, condition.span, message);
        condition.address().into_iter().for_each(|address| problem.locate(address));
        found.push((fault.message, problem));
    }
    found.into_iter().map(|(_, problem)| problem).collect()
}

/// The conditions that compile, that `known` does not explain, and that a stand-in can answer for.
fn conditions<'a>(project: &'a Project, known: &[Diagnostic]) -> Vec<(Position, &'a Foreign)> {
    let (story, manifest) = (project.story(), project.manifest());
    let mut explained = HashSet::new();
    for it in known.iter().filter(|it| it.code == Code::UnknownVariable) {
        explained.insert((it.file.as_str(), it.line));
        explained
            .extend(it.related().iter().map(|it| (it.location.file.as_str(), it.location.line)));
    }
    let results = manifest.functions().map(|(name, signature)| (name, signature.result()));
    let untyped =
        Vec::from_iter(results.chain(manifest.variables()).filter(|it| it.1 == Type::Any));
    let condition = |at| {
        let Logic::Foreign(it) = story.op(at).gate()?.condition.as_ref()? else { return None };
        let place = story.unit(at).location(it.span);
        let is_skipped = matches!(it.program, Program::Broken(_))
            // A conversation has a copy of its root's condition.
            || !story.node_op(at).head.is_entry
            || (place.line..=place.end_line).any(|line| explained.contains(&(&*place.file, line)))
            || untyped.iter().any(|(name, _)| foreign::mentions(&it.source, name).next().is_some());
        (!is_skipped).then_some((at, &**it))
    };
    story.positions().filter_map(condition).collect()
}

fn scripts(story: &Story) -> impl Iterator<Item = (Position, &Foreign)> {
    story.positions().filter_map(|at| match &story.op(at).kind {
        OpKind::Act(action) if let Action::Run(Logic::Foreign(it)) = &**action => Some((at, &**it)),
        _ => None,
    })
}
