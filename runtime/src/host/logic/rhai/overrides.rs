//! An engine in which the game's functions come before Rhai's own of the same names.

use std::any::TypeId;
use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, FuncInfo, ImmutableString, Map};

use super::engine::{call_host, new_engine, to_values};
use crate::base::value::Name;

/// The engine for the names that a project last asked for.
#[derive(Default)]
pub(crate) struct Overriding(Option<(Vec<Name>, Arc<Engine>)>);

impl Overriding {
    /// `None` if there are no names, so that the engine that all directors share serves.
    pub(super) fn engine(&mut self, names: &[Name]) -> Option<Arc<Engine>> {
        self.0.take_if(|(built_for, _)| built_for != names);
        let build = || (names.to_vec(), Arc::new(overriding(names)));
        (!names.is_empty()).then(|| self.0.get_or_insert_with(build).1.clone())
    }
}

/// Rhai picks a function by its parameters' types, so each overload that takes values is replaced.
fn overriding(names: &[Name]) -> Engine {
    let values = [
        TypeId::of::<()>(),
        TypeId::of::<bool>(),
        TypeId::of::<i64>(),
        TypeId::of::<f64>(),
        TypeId::of::<char>(),
        TypeId::of::<ImmutableString>(),
        TypeId::of::<Array>(),
        TypeId::of::<Map>(),
        TypeId::of::<Dynamic>(),
    ];
    let overload = |function: FuncInfo<'_>| {
        let name = names.iter().find(|name| **name == function.metadata.name.as_str())?;
        let types = &function.metadata.param_types;
        types.iter().all(|it| values.contains(it)).then(|| (name.clone(), types.to_vec()))
    };
    let mut engine = new_engine();
    for (name, types) in engine.collect_fn_metadata(None, overload, true) {
        engine.register_raw_fn(name.to_string(), types, move |_, arguments| {
            call_host(&name, to_values(arguments)?)?
                .ok_or_else(|| format!("nothing provides the function `{name}`").into())
        });
    }
    engine
}
