//! The game's handle on the variables.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::Host;
use super::bindings::FromValue;
use crate::base::diagnostic::Diagnostic;
use crate::base::value::Value;
use crate::formats::builder::Condition;
use crate::model::command::Failure;
use crate::model::expr::{Expression, Fault, variable_name};
use crate::model::script::Predicate;

/// Reads and sets variables, wherever they are stored. `$gold` is `gold`.
///
/// The handle of a conversation that is over does no harm: it has no variables, and ignores writes.
pub struct Variables<'a>(Option<Host<'a>>);

fn refusal(fault: Fault) -> Diagnostic {
    Diagnostic::error(fault.code, "", fault.message)
}

impl<'a> Variables<'a> {
    pub(crate) fn new(host: Option<Host<'a>>) -> Self {
        Self(host)
    }

    /// The value of a variable, or its declared default if nothing holds it yet.
    pub fn get(&mut self, name: &str) -> Option<Value> {
        let (host, name) = (self.0.as_mut()?, variable_name(name));
        host.get(&name).ok()?.or_else(|| host.story.default_of(&name).cloned())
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
            .map_or(Ok(()), |host| host.set(&variable_name(name), value.into()).map_err(refusal))
    }

    /// Every variable that is stored, by name.
    pub fn all(&mut self) -> BTreeMap<String, Value> {
        let Some(host) = &mut self.0 else { return BTreeMap::new() };
        let mut store = host.store();
        let names = store.names().into_iter();
        names.filter_map(|name| Some((name.to_string(), store.get(&name)?))).collect()
    }

    /// Evaluates an expression, with every function that a script can call.
    ///
    /// # Errors
    /// A variable or function is unknown, or a function fails.
    pub fn evaluate(&mut self, expression: &Expression) -> Result<Value, Diagnostic> {
        self.0.as_mut().map_or(Ok(Value::Null), |host| expression.0.evaluate(host).map_err(refusal))
    }
}

impl fmt::Debug for Variables<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Variables")
    }
}

/// What a script's [`Predicate`] holds.
pub(super) struct PredicateFn(Box<dyn Fn(&mut Variables<'_>) -> bool + Send + Sync>);

impl PredicateFn {
    pub(super) fn test(
        predicate: &Predicate,
        variables: &mut Variables<'_>,
    ) -> Result<bool, Failure> {
        let Self(test) = predicate.0.downcast_ref().ok_or("it is no function")?;
        Ok(test(variables))
    }
}

impl Condition {
    /// A condition that holds when `test` says so.
    pub fn predicate(test: impl Fn(&mut Variables<'_>) -> bool + Send + Sync + 'static) -> Self {
        Self::in_rust(Predicate(Arc::new(PredicateFn(Box::new(test)))))
    }
}
