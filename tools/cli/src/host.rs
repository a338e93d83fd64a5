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
        let (name, value) = text
            .split_once('=')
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

/// The same for a director that is there already.
pub(crate) fn equip(director: &mut Director, stubs: &[Assignment]) {
    director.bind(Bindings::new().fallback_command(|_, _| ()).fallback_cue(|_, _| ()));
    stand_in(director);
    stubs.iter().for_each(|stub| self::stub(director, &stub.name, stub.value.clone()));
}

pub(crate) fn assign(director: &mut Director, assignments: &[Assignment]) -> Result<(), Exit> {
    warn_of_slips(director.project(), assignments);
    assignments.iter().try_for_each(|Assignment { name, value }| {
        director.variables(&mut ()).set(name, value.clone()).map_err(|error| Exit::usage(&error))
    })
}

/// Any variable may be set, so only one that is almost a script's gets a warning.
pub(crate) fn warn_of_slips(project: &Project, assignments: &[Assignment]) {
    let known = project.story().variable_names();
    let names = assignments.iter().map(|it| it.name.trim_start_matches('$'));
    for name in names.filter(|name| !known.contains(name)) {
        if let Some(meant) = closest(name, known.iter().copied()) {
            let slip = format!("no script has the variable `{name}`; did you mean `{meant}`?");
            note(format_args!("warning: {}", Printable(&slip)));
        }
    }
}

pub(crate) fn choose_locale(director: &mut Director, wanted: &str) -> Result<(), Exit> {
    director.story().check_locale(wanted).map_err(|unknown| Exit::usage(&unknown))?;
    director.set_locale(Some(wanted));
    Ok(())
}

fn stub(director: &mut Director, function: &str, value: Value) {
    director.bind(Bindings::new().untyped_function(function, move |_, _| value.clone()));
}

/// Provides whatever the manifest declares and nothing provides yet.
pub(crate) fn stand_in(director: &mut Director) {
    cueline::tools::stand_in(director, &mut ());
}
