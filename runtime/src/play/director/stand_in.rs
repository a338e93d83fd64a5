//! Stands in for a game that is not there, as tools and an exported story must.

use std::any::Any;

use super::Director;
use crate::host::bindings::Bindings;

/// Provides whatever the manifest declares and nothing provides yet, as false, 0 or empty.
pub fn stand_in<G: Any>(director: &mut Director<G>, game: &mut G) {
    let manifest = director.project().manifest().clone();
    for (name, signature) in manifest.functions() {
        if !director.has_function(name) {
            let zero = signature.result().zero();
            director.bind(Bindings::new().untyped_function(name, move |_, _| zero.clone()));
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
