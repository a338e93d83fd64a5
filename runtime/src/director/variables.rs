//! The game's handle on the variables.

use std::collections::BTreeMap;
use std::fmt;

use super::FromValue;
use crate::diagnostic::Diagnostic;
use crate::expr::{Expression, Fault, variable_name};
use crate::value::Value;
use crate::world::World;

/// Reads and sets variables, wherever they are stored. `$gold` is `gold`.
///
/// The handle of a conversation that is over does no harm: it has no variables, and ignores writes.
pub struct Variables<'a>(Option<World<'a>>);

fn refusal(fault: Fault) -> Diagnostic {
    Diagnostic::error(fault.code, "", fault.message)
}

impl<'a> Variables<'a> {
    pub(crate) fn new(world: Option<World<'a>>) -> Self {
        Self(world)
    }

    /// The value of a variable, or its declared default if nothing holds it yet.
    pub fn get(&mut self, name: &str) -> Option<Value> {
        let (world, name) = (self.0.as_mut()?, variable_name(name));
        world.get(&name).ok()?.or_else(|| world.story.default_of(&name).cloned())
    }

    /// The value as a `T`, or `default` if it is missing or of another type.
    pub fn get_or<T: FromValue>(&mut self, name: &str, default: T) -> T {
        let value = self.get(name).filter(|value| value.type_of().agrees_with(T::TYPE));
        value.and_then(|value| T::from_value(&value)).unwrap_or(default)
    }

    /// Whether the variable is `true`. No other value counts.
    pub fn flag(&mut self, name: &str) -> bool {
        self.get_or(name, false)
    }

    /// The number, or 0.
    pub fn number(&mut self, name: &str) -> f64 {
        self.get_or(name, 0.0)
    }

    /// The text, or an empty one.
    pub fn text(&mut self, name: &str) -> String {
        self.get_or(name, String::new())
    }

    /// Sets a variable, and creates it if need be. It takes effect on lines that have yet to appear.
    ///
    /// # Errors
    /// It is read-only, or the game's storage takes another type.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Diagnostic> {
        self.0
            .as_mut()
            .map_or(Ok(()), |world| world.set(&variable_name(name), value.into()).map_err(refusal))
    }

    /// Every variable that is stored, by name.
    pub fn all(&mut self) -> BTreeMap<String, Value> {
        let Some(world) = &mut self.0 else { return BTreeMap::new() };
        let (layers, game) = world.layers();
        let mut names: Vec<_> = layers.iter_mut().flat_map(|layer| layer.names(game)).collect();
        names.extend(world.state().variables.keys().map(ToString::to_string));
        names
            .into_iter()
            .filter_map(|name| world.stored(&name).map(|value| (name, value)))
            .collect()
    }

    /// Evaluates an expression, with every function that a script can call.
    ///
    /// # Errors
    /// A variable or function is unknown, or a function fails.
    pub fn evaluate(&mut self, expression: &Expression) -> Result<Value, Diagnostic> {
        self.0
            .as_mut()
            .map_or(Ok(Value::Null), |world| expression.0.evaluate(world).map_err(refusal))
    }
}

impl fmt::Debug for Variables<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Variables")
    }
}
