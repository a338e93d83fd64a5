//! How a system's input and output become a script's arguments and results.
//!
//! No other crate can name these traits, and so none can implement them.

use std::collections::BTreeMap;
use std::fmt::Display;

use bevy::prelude::{In, SystemInput, World};
use cueline::{Access, Bindings, Call, Command, FromValue, Life, Outcome, Value};

use super::calls::Kind;

/// The input of a system that a script calls: nothing, `In` of one value, or `In` of a tuple of `N`.
///
/// `Shape` only tells the implementations apart.
#[diagnostic::on_unimplemented(
    message = "a script cannot pass `{Self}` to a system",
    note = "take `In<T>` or `In<(A, B)>` of numbers, `bool` and `String`, with one name for each"
)]
pub trait Arguments<Shape, const N: usize>: SystemInput + 'static {
    fn function<R: Outcome<Value>>(
        name: &str,
        run: impl FnMut(&mut Access<World>, Self::Inner<'static>) -> R + Send + 'static,
    ) -> Bindings<World>;

    fn handler(
        kind: Kind,
        name: &str,
        names: [&'static str; N],
        run: impl FnMut(&mut Access<World>, &Command, Self::Inner<'static>) -> Result<Life, String>
        + Send
        + 'static,
    ) -> Bindings<World>;
}

macro_rules! arguments {
    ($count:literal, $input:ty, $value:expr $(, $name:ident: $type:ident)*) => {
        impl<$($type: FromValue + 'static),*> Arguments<($($type,)*), $count> for $input {
            fn function<R: Outcome<Value>>(
                name: &str,
                mut run: impl FnMut(&mut Access<World>, Self::Inner<'static>) -> R + Send + 'static,
            ) -> Bindings<World> {
                let function = move |access: &mut Access<World> $(, $name: $type)*| run(access, $value);
                Bindings::new().function_with_access(name, function)
            }

            fn handler(
                kind: Kind,
                name: &str,
                names: [&'static str; $count],
                mut run: impl FnMut(&mut Access<World>, &Command, Self::Inner<'static>) -> Result<Life, String>
                    + Send
                    + 'static,
            ) -> Bindings<World> {
                let handler = move |access: &mut Access<World>, call: &mut Call $(, $name: $type)*| {
                    run(access, call, $value)
                };
                match kind {
                    Kind::Command => Bindings::new().command_with_access(name, names, handler),
                    Kind::Cue => Bindings::new().cue_with_access(name, names, handler),
                }
            }
        }
    };
}

arguments!(0, (), ());
arguments!(1, In<A>, a, a: A);
arguments!(2, In<(A, B)>, (a, b), a: A, b: B);
arguments!(3, In<(A, B, C)>, (a, b, c), a: A, b: B, c: C);
arguments!(4, In<(A, B, C, D)>, (a, b, c, d), a: A, b: B, c: C, d: D);
arguments!(5, In<(A, B, C, D, E)>, (a, b, c, d, e), a: A, b: B, c: C, d: D, e: E);
arguments!(6, In<(A, B, C, D, E, F)>, (a, b, c, d, e, f), a: A, b: B, c: C, d: D, e: E, f: F);

/// An error's own words. Bevy's errors print a backtrace after those, which is no use to a writer.
pub(super) fn first_line(error: impl Display) -> String {
    error.to_string().lines().next().unwrap_or_default().to_owned()
}

/// What a function's system returns: a value, or a `Result` of one.
pub trait FunctionOutput: 'static {
    type Value: Outcome<Value>;

    fn into_result(self) -> Result<Self::Value, String>;
}

macro_rules! plain_output {
    ($($(for<$item:ident>)? [$type:ty])*) => {$(
        impl<$($item: Outcome<Value> + 'static)?> FunctionOutput for $type {
            type Value = Self;

            fn into_result(self) -> Result<Self, String> {
                Ok(self)
            }
        }
    )*};
}

plain_output!([()] [Value] [bool] [String] [&'static str] [f32] [f64] [usize]);
plain_output!([i8][i16][i32][i64][u8][u16][u32][u64]);
plain_output!(for<T> [Option<T>] for<T> [Vec<T>] for<T> [BTreeMap<String, T>]);

impl<T: FunctionOutput, E: Display + 'static> FunctionOutput for Result<T, E> {
    type Value = T::Value;

    fn into_result(self) -> Result<T::Value, String> {
        self.map_err(first_line)?.into_result()
    }
}

/// What a command's or a cue's system returns: nothing, a [`Life`], or a `Result` of either.
pub trait CommandOutput: 'static {
    fn into_life(self) -> Result<Life, String>;
}

impl CommandOutput for () {
    fn into_life(self) -> Result<Life, String> {
        Ok(Life::Instant)
    }
}

impl CommandOutput for Life {
    fn into_life(self) -> Result<Life, String> {
        Ok(self)
    }
}

impl<T: CommandOutput, E: Display + 'static> CommandOutput for Result<T, E> {
    fn into_life(self) -> Result<Life, String> {
        self.map_err(first_line)?.into_life()
    }
}
