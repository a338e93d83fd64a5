//! A plugin's only way to the game.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::value::Value;
use crate::host::Host;
use crate::model::command::{Failure, Ticket};
use crate::model::expr::Environment;

/// What a [`Plugin`](super::Plugin) can reach while it is being called.
///
/// ```
/// use cueline::{Context, Failure};
///
/// fn pay(price: f64, context: &mut Context) -> Result<(), Failure> {
///     let coins = context.get("coins").and_then(|coins| coins.as_number()).unwrap_or(0.0);
///     context.set("coins", coins - price)
/// }
/// ```
pub struct Context<'a>(pub(crate) &'a mut dyn Link);

/// One thing that a plugin asks for. It is data, so that it can cross a library boundary.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    Get(String),
    Set(String, Value),
    Call(String, Vec<Value>),
    Finish(Ticket),
}

pub(crate) trait Link {
    fn serve(&mut self, request: Request) -> Result<Value, String>;
}

impl Context<'_> {
    /// The value of a variable, unless it is absent or null.
    pub fn get(&mut self, name: &str) -> Option<Value> {
        self.0.serve(Request::Get(name.to_owned())).ok().filter(|value| *value != Value::Null)
    }

    /// Sets a variable, as a script would.
    ///
    /// # Errors
    /// It is read-only, or the game's storage takes another type.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Failure> {
        self.0.serve(Request::Set(name.to_owned(), value.into()))?;
        Ok(())
    }

    /// Calls a function of the game's, of another plugin's, or a built-in one.
    ///
    /// # Errors
    /// Nothing provides it, or it fails.
    pub fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Failure> {
        Ok(self.0.serve(Request::Call(name.to_owned(), arguments.to_vec()))?)
    }

    /// Ends a command or cue that lasts [until it is finished](crate::Life::UntilFinished).
    pub fn finish(&mut self, ticket: Ticket) {
        let _ = self.0.serve(Request::Finish(ticket));
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Context")
    }
}

impl Link for Host<'_> {
    fn serve(&mut self, request: Request) -> Result<Value, String> {
        let plain = |name: &'_ str| crate::model::expr::variable_name(name);
        let outcome = match request {
            Request::Get(name) => self.get(&plain(&name)).map(Option::unwrap_or_default),
            Request::Set(name, value) => self.set(&plain(&name), value).map(|()| Value::Null),
            Request::Call(name, arguments) => self.function(&name, &arguments),
            Request::Finish(ticket) => {
                self.services.finish(ticket);
                Ok(Value::Null)
            }
        };
        outcome.map_err(|fault| fault.message)
    }
}
