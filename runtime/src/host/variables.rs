//! The game's handle on the variables.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::Host;
use super::bindings::{FromValue, describe};
use crate::base::diagnostic::{Code, Diagnostic, closest};
use crate::base::value::Value;
use crate::formats::builder::Condition;
use crate::model::command::Failure;
use crate::model::expr::{Expression, Fault, variable_name};
use crate::model::script::Predicate;

/// Reads and sets variables, wherever they are stored. `$gold` is `gold`.
///
/// The handle of a conversation that is over does no harm: it has no variables, and ignores writes.
///
/// ```
/// # use cueline::{Changes, Director, Project};
/// # let files = Changes::new().write("quay.dlg", ":: quay\nHello, {name}.");
/// # let mut director: Director = Director::new(Project::new(files)?);
/// let game = &mut ();
/// let mut variables = director.variables(game);
/// variables.set("name", "Pim")?;
/// assert_eq!(variables.text("name"), "Pim");
/// assert!(!variables.flag("has_paid"));
/// # Ok::<(), cueline::Errors>(())
/// ```
pub struct Variables<'a>(Option<Host<'a>>);

/// The name of a variable with its Rust type, for [`Variables::read`] and [`Variables::write`].
///
/// The compiler checks the type of each use. A name that the story lacks, or a type that differs
/// from the script's, is an error at the first use.
///
/// ```
/// use cueline::{Changes, Director, Project, Variable};
///
/// const GOLD: Variable<u32> = Variable::new("gold");
///
/// let script = "declare gold = 5\n:: shop\n{gold} gold.\n";
/// let mut director = Director::new(Project::new(Changes::new().write("shop.dlg", script))?);
/// director.variables(&mut ()).write(GOLD, 9)?;
/// assert_eq!(director.variables(&mut ()).read(GOLD)?, 9);
/// # Ok::<(), cueline::Errors>(())
/// ```
pub struct Variable<T> {
    name: &'static str,
    kind: PhantomData<fn(T) -> T>,
}

impl<T> Variable<T> {
    /// The variable of this name. Use an `Option` for one that may have no value.
    pub const fn new(name: &'static str) -> Self {
        Self { name, kind: PhantomData }
    }

    /// Its name, as it was given.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl<T> Clone for Variable<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Variable<T> {}

impl<T> fmt::Debug for Variable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Variable").field(&self.name).finish()
    }
}

fn misfit<T: FromValue>(name: &str, value: &Value) -> Diagnostic {
    let message = format!("`{name}` holds `{value}`, which does not fit {}", describe::<T>());
    Diagnostic::error(Code::Type, "", message)
}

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

    /// The value of a typed variable, or its declared default if nothing holds it yet.
    ///
    /// # Errors
    /// Neither the story nor the game has it, or its value does not fit `T`.
    pub fn read<T: FromValue>(&mut self, variable: Variable<T>) -> Result<T, Diagnostic> {
        let value = self.checked(variable)?;
        T::from_value(&value).ok_or_else(|| misfit::<T>(variable.name, &value))
    }

    /// Sets a typed variable. Unlike [`set`](Self::set), it never creates one that nothing knows.
    ///
    /// # Errors
    /// Neither the story nor the game has it, it holds another type, or it is read-only.
    pub fn write<T: FromValue + Into<Value>>(
        &mut self,
        variable: Variable<T>,
        value: T,
    ) -> Result<(), Diagnostic> {
        self.checked(variable)?;
        self.set(variable.name, value)
    }

    /// The value of a variable that is known and of `T`'s type, or null if it has none.
    fn checked<T: FromValue>(&mut self, variable: Variable<T>) -> Result<Value, Diagnostic> {
        let name = variable_name(variable.name);
        match (self.get(&name), &mut self.0) {
            (Some(value), _) if value.type_of().agrees_with(T::TYPE) => Ok(value),
            (Some(value), _) => Err(misfit::<T>(&name, &value)),
            (None, Some(host)) if !host.story.knows_variable(&name) => {
                let mut known = host.store().names();
                known.extend(host.story.variable_names().into_iter().map(Into::into));
                let meant = closest(&name, known.iter().map(|it| it.as_str()));
                let message = format!("nothing provides the variable `{name}`");
                Err(Diagnostic::error(Code::UnknownVariable, "", message)
                    .with_any_help(meant.map(|it| format!("did you mean `{it}`?"))))
            }
            (None, _) => Ok(Value::Null),
        }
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
