//! What stands in for the game: every command and cue is accepted, and functions give constants.

use std::str::FromStr;

use cueline::{Bindings, Director, Project, Value};

use crate::exit::Exit;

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
    assignments.iter().try_for_each(|Assignment { name, value }| {
        director.variables(&mut ()).set(name, value.clone()).map_err(|error| Exit::usage(&error))
    })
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
