//! Stands in for a game that is not there.

use std::any::Any;

use crate::base::value::Value;
use crate::host::bindings::Bindings;
use crate::play::director::Director;
pub use crate::play::director::stand_in::stand_in;
use crate::project::Project;

/// Makes a function return a constant.
pub(super) fn stub<G: Any>(director: &mut Director<G>, function: &str, value: Value) {
    director.bind(Bindings::new().untyped_function(function, move |_, _| value.clone()));
}

/// A director with a stand-in that also accepts every command and cue.
pub(super) fn director(project: &Project) -> Director {
    let mut director = Director::new(project.clone());
    director.bind(Bindings::new().fallback_command(|_, _| ()).fallback_cue(|_, _| ()));
    stand_in(&mut director, &mut ());
    director
}
