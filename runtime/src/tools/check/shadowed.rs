//! Functions and cues of the game's that Rhai would never call, since it has one of the same name.

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::model::command::HandlerKind;
use crate::model::script::Program;
use crate::project::Project;
use crate::story::Provided;
use crate::story::foreign;

pub(super) fn check(project: &Project, found: &mut Vec<Diagnostic>) {
    let story = project.story();
    let declared = project.manifest().game.provided().filter_map(|(entry, what)| {
        matches!(what, Provided::Function(_) | Provided::Handler(HandlerKind::Cue, _))
            .then_some(entry.name.as_str())
    });
    let names = Vec::from_iter(declared.chain(story.plugins.iter().flat_map(|it| it.functions())));
    if names.is_empty() {
        return;
    }
    let own = crate::host::logic::own_functions();
    let shadowed =
        Vec::from_iter(names.into_iter().filter(|name| {
            own.contains(*name) && !story.rhai_overrides.iter().any(|it| it == name)
        }));
    for at in story.positions() {
        let logic = foreign::logic_of(story.op(at));
        let Some(rhai) = logic.filter(|it| matches!(it.program, Program::Rhai(_))) else {
            continue;
        };
        for name in shadowed.iter().filter(|name| foreign::calls(&rhai.source, name)) {
            let message = format!("Rhai has a `{name}` of its own, which comes before the game's");
            let warning =
                story.unit(at).diagnostic(Severity::Warning, Code::Duplicate, rhai.span, message);
            found.push(warning.with_help("give the game's another name, or list it in `overrides` under `[rhai]` in cueline.toml"));
        }
    }
}
