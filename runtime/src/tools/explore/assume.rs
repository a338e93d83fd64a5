//! The values that are tried for the functions and variables that the game provides.

use std::collections::BTreeMap;

use super::Exploring;
use super::relevance::{Relevance, Usage};
use crate::base::value::{Type, Value};
use crate::play::director::Director;
use crate::project::Project;
use crate::story::UseKind;

/// The most combinations of values that are tried. Past it, one value is changed at a time.
const COMBINATIONS: usize = 256;
/// The most values that are tried for one function or variable.
const VALUES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Function,
    Variable,
}

/// A function or variable of the game's.
#[derive(Debug)]
pub(super) struct Unknown {
    pub(super) kind: Kind,
    pub(super) name: String,
    pub(super) values: Vec<Value>,
    /// What the command line gives it unasked.
    pub(super) default: Option<Value>,
}

#[derive(Debug)]
pub(super) struct Assumed {
    pub(super) unknowns: Vec<Unknown>,
    /// Each game that is played against: for each unknown, the index of its value.
    pub(super) games: Vec<Vec<usize>>,
    is_every_combination: bool,
}

impl Assumed {
    pub(super) fn of(project: &Project, options: &Exploring, relevance: &Relevance) -> Self {
        let (manifest, director) = (project.manifest(), Director::<()>::new(project.clone()));
        let uses = project.story().units.iter().flat_map(|unit| &unit.uses);
        let called = uses
            .filter(|it| matches!(it.kind, UseKind::Function(_)))
            .map(|it| (it.named.name.as_str(), None));
        let declared =
            manifest.functions().map(|(name, signature)| (name, Some(signature.result())));
        let mut functions: BTreeMap<_, _> = called.chain(declared).collect();
        functions.retain(|name, _| !director.has_function(name));
        let variables = manifest.variables().map(|(name, kind)| (name, Some(kind))).collect();
        let mut unknowns = Vec::new();
        let sides = [
            (Kind::Function, functions, &relevance.functions, &options.stubs),
            (Kind::Variable, variables, &relevance.variables, &options.variables),
        ];
        for (kind, mut types, usages, given) in sides {
            given.iter().for_each(|(name, _)| _ = types.entry(name).or_default());
            unknowns.extend(types.into_iter().map(|(name, declared)| {
                let sample = manifest.samples().find(|(it, _)| *it == name).map(|(_, value)| value);
                let values = match given.iter().rfind(|(it, _)| it == name) {
                    Some((_, value)) => vec![value.clone()],
                    None => candidates(declared, usages.get(name), sample),
                };
                Unknown { kind, name: name.to_owned(), values, default: declared.map(Type::zero) }
            }));
        }
        let sizes: Vec<_> = unknowns.iter().map(|it| it.values.len()).collect();
        let count = sizes.iter().try_fold(1usize, |count, size| {
            count.checked_mul(*size).filter(|it| *it <= COMBINATIONS)
        });
        let games = count.map_or_else(
            || one_at_a_time(&sizes),
            |count| (0..count).map(|nth| combination(nth, &sizes)).collect(),
        );
        Self { unknowns, games, is_every_combination: count.is_some() }
    }

    /// What one game gives each unknown.
    pub(super) fn values(&self, game: usize) -> impl Iterator<Item = (&Unknown, &Value)> {
        self.unknowns
            .iter()
            .zip(&self.games[game])
            .map(|(unknown, at)| (unknown, &unknown.values[*at]))
    }

    pub(super) fn describe(&self) -> Vec<String> {
        let sentence = |Unknown { kind, name, values, .. }: &Unknown| {
            let quoted = |value: &Value| {
                value.as_str().map_or(value.to_string(), |text| format!("\"{text}\""))
            };
            let values = values.iter().map(quoted).collect::<Vec<_>>().join(" or ");
            match kind {
                Kind::Function => format!(
                    "`{name}` returns {values}, the same for any arguments and all through a route"
                ),
                Kind::Variable => {
                    format!("`{name}` starts as {values}, and only the dialogue changes it")
                }
            }
        };
        let partly = (!self.is_every_combination).then(|| {
            "those values were changed one at a time, not in every combination".to_owned()
        });
        let commands = "every command and cue succeeds at once, and changes nothing".to_owned();
        self.unknowns.iter().map(sentence).chain(partly).chain([commands]).collect()
    }
}

/// The values that can tell a story's conditions apart: each constant that they name, and its neighbours.
pub(super) fn candidates(
    declared: Option<Type>,
    usage: Option<&Usage>,
    sample: Option<&Value>,
) -> Vec<Value> {
    let Some(usage) = usage else { return vec![declared.unwrap_or(Type::Bool).zero()] };
    let guessed = usage.compared.first().or(sample).map_or(Type::Bool, Value::type_of);
    let kind = declared.filter(|it| *it != Type::Any).unwrap_or(guessed);
    let mut compared = usage.compared.clone();
    compared.sort_by(|one, other| one.coerce().total_cmp(&other.coerce()));
    let around = |value: &Value| match value {
        Value::Number(number) => [number - 1.0, *number, number + 1.0]
            .into_iter()
            .filter(|it| *it >= number.min(0.0))
            .map(Value::from)
            .collect(),
        other => vec![other.clone()],
    };
    let other = match kind {
        Type::Bool => Some(true.into()),
        Type::Number => Some(1.into()),
        _ => compared.is_empty().then(|| "text".into()),
    };
    let mut values = vec![kind.zero()];
    for value in other.into_iter().chain(compared.iter().flat_map(around)).chain(sample.cloned()) {
        if !values.contains(&value) && value.type_of().agrees_with(kind) {
            values.push(value);
        }
    }
    // The highest opens the most doors.
    values.drain(values.len().min(VALUES) - 1..values.len() - 1);
    values
}

fn combination(mut nth: usize, sizes: &[usize]) -> Vec<usize> {
    let digit = |size: &usize| {
        let rest = nth / size;
        std::mem::replace(&mut nth, rest) % size
    };
    sizes.iter().map(digit).collect()
}

/// All first values and all last values, and each of those with one value changed.
fn one_at_a_time(sizes: &[usize]) -> Vec<Vec<usize>> {
    let bases = [vec![0; sizes.len()], sizes.iter().map(|size| size - 1).collect()];
    let mut games = bases.to_vec();
    for base in &bases {
        for (at, size) in sizes.iter().enumerate() {
            let others = (0..*size).filter(|value| *value != base[at]);
            games.extend(others.map(|value| [&base[..at], &[value], &base[at + 1..]].concat()));
        }
    }
    games
}
