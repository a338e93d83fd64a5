//! The functions that every script can call, unless the game provides one of the same name.

use fastrand::Rng;

use super::{Fault, dotnet_text, format};
use crate::base::value::{Type, Value};

/// The parameters and result of a built-in function.
pub(crate) fn signature(name: &str) -> Option<(&'static [Type], Type)> {
    SIGNATURES
        .iter()
        .find(|(names, ..)| names.contains(&name))
        .map(|(_, parameters, result)| (*parameters, *result))
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    SIGNATURES.iter().flat_map(|(names, ..)| names.iter().copied())
}

const SIGNATURES: &[(&[&str], &[Type], Type)] = {
    use Type::{Any, Bool, Number, String};
    &[
        (&["random"], &[], Number),
        (&["dice", "round", "floor", "ceil", "inc", "dec", "decimal", "int"], &[Number], Number),
        (
            &["random_range", "random_range_float", "round_places", "min", "max"],
            &[Number, Number],
            Number,
        ),
        (&["string"], &[Any], String),
        (&["number"], &[Any], Number),
        (&["bool"], &[Any], Bool),
        (&["format_invariant"], &[Number], String),
        (&["format"], &[String, Any], String),
        (&["visited", "has_any_content"], &[String], Bool),
        (&["visited_count"], &[String], Number),
    ]
};

/// Refuses a call to a built-in function that has too few or too many arguments.
pub(crate) fn check_arity(name: &str, arguments: &[Value]) -> Result<(), Fault> {
    match signature(name) {
        Some((parameters, _)) if parameters.len() != arguments.len() => {
            Err(Fault::new(wrong_arity(name, parameters.len(), arguments.len())))
        }
        _ => Ok(()),
    }
}

pub(crate) fn wrong_arity(name: &str, wanted: usize, given: usize) -> String {
    format!("`{name}` takes {wanted} argument{}, not {given}", if wanted == 1 { "" } else { "s" })
}

/// Calls a function that depends on its arguments alone. `None` if `name` is not one.
pub(crate) fn pure(name: &str, arguments: &[Value]) -> Option<Result<Value, Fault>> {
    if let Err(fault) = check_arity(name, arguments) {
        return Some(Err(fault));
    }
    let first = arguments.first()?;
    let (x, y) = (first.coerce(), arguments.last()?.coerce());
    let refuse = |what: &str| Err(Fault::new(format!("`{first}` cannot be read as {what}")));
    Some(Ok(match name {
        "round" => x.round_ties_even().into(),
        "round_places" => {
            let scale = 10f64.powi(y.clamp(0.0, 15.0) as i32);
            ((x * scale).round_ties_even() / scale).into()
        }
        "floor" => x.floor().into(),
        "ceil" => x.ceil().into(),
        "inc" => (x.floor() + 1.0).into(),
        "dec" => (x.ceil() - 1.0).into(),
        "int" => x.trunc().into(),
        // Cutting the printed number keeps 4.51 from giving 0.5099999999999998.
        "decimal" => x
            .to_string()
            .split_once('.')
            .and_then(|(_, part)| format!("0.{part}").parse().ok())
            .map_or(0.0, |part: f64| part.copysign(x))
            .into(),
        "min" => x.min(y).into(),
        "max" => x.max(y).into(),
        "string" => first.readable().as_str().into(),
        "format_invariant" => dotnet_text(&Value::Number(x)).into(),
        "format" => {
            return Some(format::composite(&first.to_string(), arguments.last()?).map(Value::Text));
        }
        "number" if x.is_nan() => return Some(refuse("a number")),
        "number" => x.into(),
        "bool" => match first.as_str().map(|text| text.trim().to_ascii_lowercase()).as_deref() {
            Some("true") => true.into(),
            Some("false") => false.into(),
            Some(_) => return Some(refuse("true or false")),
            None => first.is_truthy().into(),
        },
        _ => return None,
    }))
}

/// Calls a function that draws from the random generator. `None` if `name` is not one.
pub(crate) fn random(
    name: &str,
    arguments: &[Value],
    rng: &mut Rng,
) -> Option<Result<Value, Fault>> {
    let mut whole_steps = |low: f64, high: f64| match high - low {
        steps @ 0.0..=1e15 => Ok(Value::Number(low + rng.u64(0..=steps as u64) as f64)),
        _ => Err(Fault::new(format!("`{name}` has no number to pick from {low} to {high}"))),
    };
    Some(match (name, arguments) {
        ("dice", [sides]) => whole_steps(1.0, sides.coerce()),
        ("random_range", [low, high]) => whole_steps(low.coerce(), high.coerce()),
        ("random_range_float", [low, high]) => {
            Ok((low.coerce() + rng.f64() * (high.coerce() - low.coerce())).into())
        }
        ("random", []) => Ok(rng.f64().into()),
        _ => return None,
    })
}
