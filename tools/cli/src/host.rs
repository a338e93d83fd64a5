//! What stands in for the game: every command and cue is accepted, and functions give constants.

use std::str::FromStr;

use cueline::{Bindings, Director, Printable, Project, Value, closest};

use crate::exit::{Exit, note};

/// `NAME=VALUE` on the command line.
#[derive(Debug, Clone)]
pub(crate) struct Assignment {
    pub(crate) name: String,
    pub(crate) value: Value,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // The arguments of a stub for one call may hold `=` too.
        let is_call = text.find('(').is_some_and(|opening| !text[..opening].contains('='));
        let end = text.find(")=").filter(|_| is_call).map(|at| at + 1).or_else(|| text.find('='));
        let (name, value) = end
            .map(|end| (&text[..end], &text[end + 1..]))
            .filter(|(name, _)| !name.is_empty())
            .ok_or("write it as NAME=VALUE")?;
        let value = Some(Value::from_word(value))
            .filter(|value| *value != Value::Null)
            .unwrap_or_else(|| value.into());
        Ok(Self { name: name.to_owned(), value })
    }
}

/// A director with `stubs`. What else the manifest says that the game provides is false, 0 or empty.
pub(crate) fn director(project: Project, stubs: &[Assignment]) -> Director {
    let mut director = Director::new(project);
    equip(&mut director, stubs);
    director
}

/// Has a director accept any command or cue, and gives it these stubs.
pub(crate) fn equip(director: &mut Director, stubs: &[Assignment]) {
    director.bind(Bindings::new().fallback_command(|_, _| ()).fallback_cue(|_, _| ()));
    stand_in(director);
    director
        .bind(Bindings::new().stubs(stubs.iter().map(|it| (it.name.clone(), it.value.clone()))));
}

pub(crate) fn assign(director: &mut Director, assignments: &[Assignment]) -> Result<(), Exit> {
    warn_of_slips(director.project(), assignments);
    assignments.iter().try_for_each(|Assignment { name, value }| {
        director.variables(&mut ()).set(name, value.clone()).map_err(|error| Exit::usage(&error))
    })
}

/// Any variable may be set, so only one that is almost a script's gets a warning, and a value
/// that its enum lacks.
pub(crate) fn warn_of_slips(project: &Project, assignments: &[Assignment]) {
    let strays = assignments
        .iter()
        .filter_map(|it| cueline::tools::unknown_case(project, &it.name, &it.value));
    strays.for_each(note);
    let known = project.story().variable_names();
    let names = assignments.iter().map(|it| it.name.trim_start_matches('$'));
    for name in names.filter(|name| !known.contains(name)) {
        if let Some(meant) = closest(name, known.iter().copied()) {
            let slip = format!("no script has the variable `{name}`; did you mean `{meant}`?");
            note(format_args!("warning: {}", Printable(&slip)));
        }
    }
}

/// Warns of each stub whose function the project does not have.
pub(crate) fn warn_of_stubs(project: &Project, stubs: &[Assignment]) {
    stubs
        .iter()
        .filter_map(|stub| cueline::tools::unknown_stub(project, &stub.name))
        .for_each(note);
}

pub(crate) fn choose_locale(director: &mut Director, wanted: &str) -> Result<(), Exit> {
    director.story().check_locale(wanted).map_err(|unknown| Exit::usage(&unknown))?;
    director.set_locale(Some(wanted));
    Ok(())
}

/// Provides whatever the manifest declares and nothing provides yet.
pub(crate) fn stand_in(director: &mut Director) {
    cueline::tools::stand_in(director, &mut ());
}
