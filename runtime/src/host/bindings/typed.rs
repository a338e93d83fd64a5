//! Lets ordinary closures be functions, commands and cues: their arguments and results convert here.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Deref;

use crate::base::value::{Fields, Type, Value};
use crate::model::command::{Command, Failure, Life};
use crate::model::signature::Signature;

/// Other crates cannot name this, and so cannot implement a trait whose methods take it.
mod sealed {
    #[derive(Debug)]
    pub struct Seal;
}

pub(super) use sealed::Seal;

/// A Rust type that a [`Value`] can be read as: a parameter, or a variable of the game's.
pub trait FromValue: Sized {
    /// The type that scripts know it as.
    const TYPE: Type;

    /// `None` if the value does not fit.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! from_value {
    ($($rust:ty),+ as $type:ident => |$value:ident| $read:expr) => {$(
        impl FromValue for $rust {
            const TYPE: Type = Type::$type;

            fn from_value($value: &Value) -> Option<Self> {
                $read
            }
        }
    )+};
}

from_value!(Value as Any => |value| Some(value.clone()));
from_value!(bool as Bool => |value| value.as_bool());
from_value!(String as String => |value| (*value != Value::Null && !value.is_collection()).then(|| value.to_string()));
from_value!(f64 as Number => |value| value.as_number());
from_value!(f32 as Number => |value| value.as_number().map(|number| number as f32));
from_value!(i8, i16, i32, i64, u8, u16, u32, u64, usize as Number => |value| {
    value.as_number().filter(|number| number.fract() == 0.0).and_then(|whole| Self::try_from(whole as i128).ok())
});

/// Null, or an argument that is left out, is `None`.
impl<T: FromValue> FromValue for Option<T> {
    const TYPE: Type = T::TYPE;

    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::Null { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// An array of Rhai's, each of whose items fits `T`.
impl<T: FromValue> FromValue for Vec<T> {
    const TYPE: Type = Type::Any;

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Array(items) = value else { return None };
        items.iter().map(T::from_value).collect()
    }
}

/// A map of Rhai's, each of whose values fits `T`.
impl<T: FromValue> FromValue for BTreeMap<String, T> {
    const TYPE: Type = Type::Any;

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Map(fields) = value else { return None };
        fields.iter().map(|(name, value)| Some((name.to_owned(), T::from_value(value)?))).collect()
    }
}

/// What a closure may return for a `T`: something that is one, or a `Result` of that.
///
/// Only Cueline implements it.
pub trait Outcome<T> {
    /// The type that scripts know it as.
    #[doc(hidden)]
    const TYPE: Type = Type::Any;

    #[doc(hidden)]
    const IS_INTEGER: bool = false;

    #[doc(hidden)]
    fn into_result(self, _: Seal) -> Result<T, Failure>;
}

macro_rules! outcome {
    ($($rust:ty),+ as $type:ident) => { outcome!($($rust),+ as $type, false); };
    ($($rust:ty),+ as $type:ident, $is_integer:literal) => {$(
        impl Outcome<Value> for $rust {
            const TYPE: Type = Type::$type;
            const IS_INTEGER: bool = $is_integer;

            fn into_result(self, _: Seal) -> Result<Value, Failure> {
                Ok(self.into())
            }
        }
    )+};
}

outcome!((), Value as Any);
outcome!(bool as Bool);
outcome!(String, &'static str as String);
outcome!(f32, f64 as Number);
outcome!(i8, i16, i32, i64, u8, u16, u32, u64, usize as Number, true);

impl<T: Outcome<Value>> Outcome<Value> for Option<T> {
    const TYPE: Type = T::TYPE;
    const IS_INTEGER: bool = T::IS_INTEGER;

    fn into_result(self, _: Seal) -> Result<Value, Failure> {
        self.map_or(Ok(Value::Null), |value| value.into_result(Seal))
    }
}

impl<T: Outcome<Value>> Outcome<Value> for Vec<T> {
    fn into_result(self, _: Seal) -> Result<Value, Failure> {
        self.into_iter()
            .map(|item| item.into_result(Seal))
            .collect::<Result<_, _>>()
            .map(Value::Array)
    }
}

impl<T: Outcome<Value>> Outcome<Value> for BTreeMap<String, T> {
    fn into_result(self, _: Seal) -> Result<Value, Failure> {
        let fields = self.into_iter().map(|(name, value)| Ok((name, value.into_result(Seal)?)));
        fields.collect::<Result<_, _>>().map(Value::Map)
    }
}

impl Outcome<Life> for () {
    fn into_result(self, _: Seal) -> Result<Life, Failure> {
        Ok(Life::Instant)
    }
}

impl Outcome<Life> for Life {
    fn into_result(self, _: Seal) -> Result<Life, Failure> {
        Ok(self)
    }
}

impl<T, O: Outcome<T>, E: Display> Outcome<T> for Result<O, E> {
    const TYPE: Type = O::TYPE;
    const IS_INTEGER: bool = O::IS_INTEGER;

    fn into_result(self, _: Seal) -> Result<T, Failure> {
        self.map_err(|error| error.to_string())?.into_result(Seal)
    }
}

/// A command or cue in its handler's hands. It has all that a [`Command`] has.
///
/// ```
/// use cueline::{Bindings, Call};
///
/// let bindings = Bindings::new().command("pay", ["price"], |coins: &mut u32, call: &mut Call, price: u32| {
///     call.set("paid", *coins >= price);
///     *coins = coins.checked_sub(price).unwrap_or(*coins);
/// });
/// ```
#[derive(Debug)]
pub struct Call {
    command: Command,
    writes: Vec<(String, Value)>,
}

impl Call {
    pub(crate) fn new(command: Command) -> Self {
        Self { command, writes: Vec::new() }
    }

    /// Sets a variable as soon as the handler returns, before the script goes on.
    pub fn set(&mut self, variable: &str, value: impl Into<Value>) {
        self.writes.push((crate::model::expr::variable_name(variable).into(), value.into()));
    }

    pub(crate) fn into_writes(self) -> Vec<(String, Value)> {
        self.writes
    }
}

impl Deref for Call {
    type Target = Command;

    fn deref(&self) -> &Command {
        &self.command
    }
}

/// A closure over `&mut G` and up to six [`FromValue`] parameters, that gives a value.
///
/// `Shape` only tells the implementations apart. Only Cueline implements it.
pub trait Function<G, Shape>: Send + 'static {
    #[doc(hidden)]
    fn signature(_: Seal) -> Signature;

    #[doc(hidden)]
    fn run(&mut self, game: &mut G, arguments: &[Value]) -> Result<Value, Failure>;
}

/// A closure over `&mut G`, an optional `&mut` [`Call`], and `N` [`FromValue`] parameters, that
/// gives nothing or a [`Life`].
///
/// `Shape` only tells the implementations apart. Only Cueline implements it.
pub trait Handler<G, Shape, const N: usize>: Send + 'static {
    #[doc(hidden)]
    fn signature(_: Seal) -> Signature;

    #[doc(hidden)]
    fn run(&mut self, game: &mut G, call: &mut Call, names: &[&str; N]) -> Result<Life, Failure>;
}

fn argument<T: FromValue>(value: Option<&Value>, name: impl Display) -> Result<T, Failure> {
    T::from_value(value.unwrap_or(&Value::Null)).ok_or_else(|| match value {
        Some(value) => {
            format!("its argument {name} is `{value}`, which does not fit {}", describe::<T>())
                .into()
        }
        None => format!("its argument {name} is missing").into(),
    })
}

/// A type as a writer and a programmer can both read it: `a number (u32)`.
pub(crate) fn describe<T: FromValue>() -> String {
    let rust = std::any::type_name::<T>()
        .trim_end_matches('>')
        .rsplit([':', '<'])
        .next()
        .unwrap_or_default();
    let takes = |empty| T::from_value(&empty).is_some();
    match T::TYPE {
        Type::Number => format!("a number ({rust})"),
        Type::Any if takes(Value::Array([].into())) => format!("an array (of {rust})"),
        Type::Any if takes(Value::Map(Fields::default())) => format!("a map (of {rust})"),
        other => format!("a {other}"),
    }
}

/// The signature of parameters with these types, of which those marked can be left out.
fn signature(parameters: &[(Type, bool)], result: Type) -> Signature {
    let required =
        parameters.iter().rposition(|(_, is_optional)| !is_optional).map_or(0, |last| last + 1);
    Signature {
        parameters: parameters.iter().map(|(kind, _)| *kind).collect(),
        required,
        rest: None,
        result,
        ..Signature::any()
    }
}

macro_rules! closures {
    ($count:literal $(, $parameter:ident $index:tt)*) => {
        impl<G, F, R: Outcome<Value> $(, $parameter: FromValue)*> Function<G, fn($($parameter),*) -> R> for F
        where
            F: FnMut(&mut G $(, $parameter)*) -> R + Send + 'static,
        {
            fn signature(_: Seal) -> Signature {
                let parameters = [$(($parameter::TYPE, $parameter::from_value(&Value::Null).is_some())),*];
                Signature { is_integer: R::IS_INTEGER, ..signature(&parameters, R::TYPE) }
            }

            fn run(&mut self, game: &mut G, arguments: &[Value]) -> Result<Value, Failure> {
                if arguments.get($count).is_some() {
                    return Err(format!("it takes {} arguments, not {}", $count, arguments.len()).into());
                }
                self(game $(, argument(arguments.get($index), $index + 1)?)*).into_result(Seal)
            }
        }

        closures!(@handler $count, fn($($parameter),*) -> R, (), call, () $(, $parameter $index)*);
        closures!(@handler $count, (Call, fn($($parameter),*) -> R), (&mut Call,), call, (call,) $(, $parameter $index)*);
    };
    (@handler $count:literal, $shape:ty, ($($extra:ty,)?), $call:ident, ($($passed:ident,)?) $(, $parameter:ident $index:tt)*) => {
        impl<G, F, R: Outcome<Life> $(, $parameter: FromValue)*> Handler<G, $shape, $count> for F
        where
            F: FnMut(&mut G $(, $extra)? $(, $parameter)*) -> R + Send + 'static,
        {
            fn signature(_: Seal) -> Signature {
                signature(&[$(($parameter::TYPE, $parameter::from_value(&Value::Null).is_some())),*], Type::Any)
            }

            #[allow(unused_variables, clippy::let_unit_value, reason = "with no parameters, nothing is read")]
            fn run(&mut self, game: &mut G, $call: &mut Call, names: &[&str; $count]) -> Result<Life, Failure> {
                let arguments = ($(argument::<$parameter>($call.argument(names[$index], $index), format_args!("`{}`", names[$index]))?,)*);
                self(game $(, $passed)? $(, arguments.$index)*).into_result(Seal)
            }
        }
    };
}

closures!(0);
closures!(1, P0 0);
closures!(2, P0 0, P1 1);
closures!(3, P0 0, P1 1, P2 2);
closures!(4, P0 0, P1 1, P2 2, P3 3);
closures!(5, P0 0, P1 1, P2 2, P3 3, P4 4);
closures!(6, P0 0, P1 1, P2 2, P3 3, P4 4, P5 5);
