//! Stands in for a game that is not there.

use std::any::Any;

use crate::base::value::Value;
use crate::host::bindings::Bindings;
use crate::play::director::Director;
use crate::project::Project;

/// Provides whatever the manifest declares and nothing provides yet, as false, 0 or empty.
pub fn stand_in<G: Any>(director: &mut Director<G>, game: &mut G) {
    let manifest = director.project().manifest().clone();
    for (name, signature) in manifest.functions() {
        if !director.has_function(name) {
            stub(director, name, signature.result().zero());
        }
    }
    let mut variables = director.variables(game);
    for (name, kind) in manifest.variables() {
        if variables.get(name).is_none() {
            // Only a variable that the game binds refuses a write, and that one is provided.
            let _ = variables.set(name, kind.zero());
        }
    }
}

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
