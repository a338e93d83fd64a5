//! The checks that need the whole project, and that a game does not pay for when it loads.

mod broken;
mod cases;
mod graph_markup;
mod ids;
mod logic;
mod prose;
mod reach;
#[cfg(feature = "rhai")]
mod shadowed;
mod speakers;
mod staging;
mod stubs;
mod texts;
pub(super) mod tokens;
pub(super) mod translations;
mod value_markup;
mod variables;

use std::collections::HashSet;

use broken::BrokenFiles;
pub use cases::unknown_case;
pub use staging::undescribed_staging;
pub use stubs::unknown_stub;

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::value::Name;
use crate::model::command::HandlerKind;
use crate::model::script::Needs;
use crate::play::director::Director;
use crate::project::Project;
use crate::story::{Provided, Unit, UseKind};
use crate::tools::passage;

/// Every problem that can be found without a theme and without playing, in the order of files and lines.
///
/// That is the project's own [diagnostics](Project::diagnostics) and, in each file that has no error:
/// faults in translations, code and notes inside lines, content that nothing leads to, variables that are
/// undefined, never read or never set, and commands that the manifest lacks.
/// `labels` are the ids and texts of what a presenter itself shows.
pub fn check(project: &Project, labels: &[(&str, &str)]) -> Vec<Diagnostic> {
    check_with(project, |project, found| found.append(&mut check_story(project, labels)))
}

/// The project's own diagnostics, and those that `more` adds to them.
///
/// `more` gets the project as it is written now, even if that has errors. What it finds is dropped
/// where a broken file may be the cause.
pub fn check_with(
    project: &Project,
    more: impl FnOnce(&Project, &mut Vec<Diagnostic>),
) -> Vec<Diagnostic> {
    let (mut found, mut added) = (project.all_diagnostics(), Vec::new());
    let project = &*project.as_written();
    if !project.manifest().is_illegible {
        more(project, &mut added);
        let broken = BrokenFiles::of(project, &found);
        added.retain(|problem| !broken.may_explain(problem));
        found.append(&mut added);
    }
    project.manifest().sift(&mut found);
    found
}

/// What [`check`] adds to the diagnostics of a project that [`check_with`] has given.
pub fn check_story(project: &Project, labels: &[(&str, &str)]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    translations::check(project, labels, &mut found);
    check_passages(project, &mut found);
    reach::check(project, &mut found);
    graph_markup::check(project, &mut found);
    speakers::check(project.story(), &mut found);
    staging::check(project, &mut found);
    variables::check(project, &mut found);
    #[cfg(feature = "rhai")]
    shadowed::check(project, &mut found);
    check_needs(project, &mut found);
    found
}

/// The checks that read every text. They share one pass, since fetching a text costs more than reading it.
fn check_passages(project: &Project, found: &mut Vec<Diagnostic>) {
    let (story, prose) = (project.story(), prose::Prose::of(project));
    let (mut values, mut ids) = (value_markup::ValueMarkup::of(project), ids::Ids::default());
    passage::for_each(story, |passage| {
        translations::check_source(&passage, story, found);
        prose.check(&passage, found);
        values.check(&passage, found);
        ids.add(passage);
    });
    ids.check(story, found);
}

/// How much it matters that a script leaves something to the game. A project from another tool has
/// no manifest to say so in, and is right as it is.
fn severity_of_unused(unit: &Unit, project: &Project) -> Severity {
    let is_guest = unit.head.rules.needs == Needs::InPlay && !project.manifest().describes_game();
    if is_guest { Severity::Note } else { Severity::Warning }
}

/// Warns of each command and function that neither the manifest nor a plugin has.
fn check_needs(project: &Project, found: &mut Vec<Diagnostic>) {
    let manifest = project.manifest();
    let declared = |wants_commands: bool| -> HashSet<&str> {
        let kept = manifest.game.provided().filter(|(_, what)| match what {
            Provided::Handler(HandlerKind::Command, _) => wants_commands,
            Provided::Function(_) => !wants_commands,
            _ => false,
        });
        kept.map(|(entry, _)| entry.name.as_str()).collect()
    };
    let (commands, functions) = (declared(true), declared(false));
    // A script on its own has nowhere to declare anything.
    if !manifest.describes_game() && commands.is_empty() {
        return;
    }
    let (mut director, game) = (Director::new(project.clone()), &mut ());
    let mut host = director.host(game);
    for unit in &project.story().units {
        for used in &unit.uses {
            let name: &Name = &used.named.name;
            let (code, what, known) = match used.kind {
                UseKind::Command if !host.handles(HandlerKind::Command, name) => {
                    (Code::UnknownCommand, "command", &commands)
                }
                UseKind::Function(_) if !host.has_function(name) => {
                    (Code::UnknownFunction, "function", &functions)
                }
                _ => continue,
            };
            if !known.contains(name.as_str()) {
                let help =
                    format!("if the game provides it, add it under `[{what}s]` in cueline.toml");
                let message = format!("the manifest does not declare the {what} `{name}`");
                found.push(
                    unit.diagnostic(Severity::Warning, code, used.named.span, message)
                        .with_help(help)
                        .with_suggestion(name, known.iter().copied()),
                );
            }
        }
    }
}
