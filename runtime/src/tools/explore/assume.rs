//! The values that are tried for the functions and variables that the game provides.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::Exploring;
use super::relevance::{Relevance, Usage};
use crate::base::value::{Type, Value};
use crate::host::bindings::Bindings;
use crate::host::bindings::stubs::{call_text, stubbed_call};
use crate::model::expr::{ExprKind, variable_name};
use crate::play::director::Director;
use crate::project::Project;
use crate::story::{Declared, UseKind};

/// The most games that are played against unasked. If there are more combinations of values, one
/// value is changed at a time, and the search asks for the other games that it needs.
const COMBINATIONS: usize = 256;
/// The most values that are tried for one function or variable.
const VALUES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Function,
    /// One call of the function that has this index.
    Call(usize),
    Variable,
}

/// A function, call or variable of the game's.
#[derive(Debug)]
struct Unknown {
    kind: Kind,
    name: String,
    values: Vec<Value>,
    /// What the command line gives it unasked.
    default: Option<Value>,
}

#[derive(Debug, Default)]
pub(super) struct Unknowns {
    all: Vec<Unknown>,
    functions: HashMap<String, usize>,
    variables: HashMap<String, usize>,
}

impl Unknowns {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn values(&self, unknown: usize) -> &[Value] {
        &self.all[unknown].values
    }

    pub(super) fn of_call(&self, function: &str, arguments: &[Value]) -> Option<usize> {
        let any_call = self.functions.get(function)?;
        Some(*self.functions.get(&call_text(function, arguments)).unwrap_or(any_call))
    }

    pub(super) fn of_variable(&self, name: &str) -> Option<usize> {
        self.variables.get(name).copied()
    }

    fn push(&mut self, kind: Kind, name: &str, values: Vec<Value>, declared: Option<Type>) {
        let index = if kind == Kind::Variable { &mut self.variables } else { &mut self.functions };
        index.insert(name.to_owned(), self.all.len());
        self.all.push(Unknown {
            kind,
            name: name.into(),
            values,
            default: declared.map(Type::zero),
        });
    }

    fn add_functions(&mut self, project: &Project, options: &Exploring, relevance: &Relevance<'_>) {
        let (story, manifest) = (project.story(), project.manifest());
        let mut functions = BTreeMap::new();
        let uses = story.units.iter().flat_map(|unit| &unit.uses);
        let called = uses.filter(|it| matches!(it.kind, UseKind::Function(_)));
        functions.extend(called.map(|it| (it.named.name.as_str(), None)));
        for variable in story.variables.values() {
            let Declared::Computed(expr) = &variable.value else { continue };
            expr.walk(&mut |part| {
                if let ExprKind::Call(name, _) = &part.kind {
                    functions.insert(name.as_str(), None);
                }
            });
        }
        functions.extend(manifest.functions().map(|(name, it)| (name, Some(it.result()))));
        let director = Director::<()>::new(project.clone());
        functions.retain(|name, _| !director.has_function(name));
        let mut given = BTreeMap::new();
        for (stub, value) in &options.stubs {
            let (function, arguments) = stubbed_call(stub);
            functions.entry(function).or_default();
            given.insert(arguments.map_or(function.into(), |it| call_text(function, &it)), value);
        }
        for (name, declared) in functions {
            let sample = manifest.samples().find(|(it, _)| *it == name).map(|(_, value)| value);
            let (opening, mut any_call) = (format!("{name}("), relevance.functions.get(name));
            let used = relevance.functions.range(crate::base::value::Name::from(&opening)..);
            let used = used.take_while(|(call, _)| call.starts_with(&opening));
            let mut calls: BTreeMap<_, _> =
                used.map(|(call, it)| (call.as_str(), Some(it))).collect();
            // One call needs no stub of its own, and one stub answers every call.
            if given.contains_key(name) || (calls.len() == 1 && any_call.is_none()) {
                any_call = std::mem::take(&mut calls).into_values().next().flatten();
            }
            let given_calls = given.keys().filter(|call| call.starts_with(&opening));
            calls.extend(given_calls.map(|call| (call.as_str(), None)));
            let values = |name: &str, usage| match given.get(name) {
                Some(value) => vec![Value::clone(value)],
                None => candidates(declared, usage, sample),
            };
            let function = self.all.len();
            self.push(Kind::Function, name, values(name, any_call), declared);
            for (call, usage) in calls {
                self.push(Kind::Call(function), call, values(call, usage), declared);
            }
        }
    }

    fn add_variables(&mut self, project: &Project, options: &Exploring, relevance: &Relevance<'_>) {
        let manifest = project.manifest();
        let given: BTreeMap<_, _> =
            options.variables.iter().map(|(name, value)| (variable_name(name), value)).collect();
        let declared = manifest.variables().map(|(name, kind)| (name, Some(kind)));
        let all: BTreeMap<_, _> =
            given.keys().map(|it| (it.as_str(), None)).chain(declared).collect();
        for (name, declared) in all {
            let sample = manifest.samples().find(|(it, _)| *it == name).map(|(_, value)| value);
            let values = match given.get(name) {
                Some(value) => vec![Value::clone(value)],
                None => candidates(declared, relevance.variables.get(name), sample),
            };
            self.push(Kind::Variable, name, values, declared);
        }
    }
}

/// Names one value for each unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Game(usize);

/// For each unknown, the index of its value.
type Picks = Arc<[u8]>;

#[derive(Debug)]
pub(super) struct Assumed {
    pub(super) unknowns: Arc<Unknowns>,
    games: Vec<Picks>,
    by_picks: HashMap<Picks, Game>,
    /// The game whose values the [`bindings`](Self::bindings) give.
    bound: Arc<Mutex<Picks>>,
    pub(super) is_every_combination: bool,
}

impl Assumed {
    pub(super) fn of(project: &Project, options: &Exploring, relevance: &Relevance<'_>) -> Self {
        let mut unknowns = Unknowns::default();
        unknowns.add_functions(project, options, relevance);
        unknowns.add_variables(project, options, relevance);
        let sizes: Vec<_> = unknowns.all.iter().map(|it| it.values.len()).collect();
        let count = sizes.iter().try_fold(1usize, |count, size| {
            count.checked_mul(*size).filter(|it| *it <= COMBINATIONS)
        });
        let games: Vec<Picks> = count.map_or_else(
            || one_at_a_time(&sizes),
            |count| (0..count).map(|nth| combination(nth, &sizes)).collect(),
        );
        Self {
            unknowns: Arc::new(unknowns),
            by_picks: games.iter().cloned().zip((0..).map(Game)).collect(),
            bound: Arc::new(Mutex::new(games[0].clone())),
            games,
            is_every_combination: count.is_some(),
        }
    }

    pub(super) fn games(&self) -> impl Iterator<Item = Game> + use<> {
        (0..self.games.len()).map(Game)
    }

    fn picks_with(&self, game: Game, unknown: usize, value: u8) -> Vec<u8> {
        let mut picks = self.games[game.0].to_vec();
        picks[unknown] = value;
        picks
    }

    /// The game that differs from `game` in one value, if it has been played against.
    pub(super) fn find(&self, game: Game, unknown: usize, value: u8) -> Option<Game> {
        self.by_picks.get(&self.picks_with(game, unknown, value)[..]).copied()
    }

    /// The game that differs from `game` in one value.
    pub(super) fn changed(&mut self, game: Game, unknown: usize, value: u8) -> Game {
        let picks: Picks = self.picks_with(game, unknown, value).into();
        *self.by_picks.entry(picks.clone()).or_insert_with(|| {
            self.games.push(picks);
            Game(self.games.len() - 1)
        })
    }

    pub(super) fn value(&self, game: Game, unknown: usize) -> &Value {
        &self.unknowns.values(unknown)[usize::from(self.games[game.0][unknown])]
    }

    /// The functions, which answer as the game does that is [played against](Self::play_against).
    pub(super) fn bindings(&self) -> Bindings<()> {
        let functions = self.unknowns.all.iter().filter(|it| it.kind == Kind::Function);
        functions.fold(Bindings::new(), |bindings, Unknown { name, .. }| {
            let (unknowns, bound, own) = (self.unknowns.clone(), self.bound.clone(), name.clone());
            bindings.untyped_function(name, move |_, arguments| {
                let picks = bound.lock().unwrap_or_else(PoisonError::into_inner);
                let value = |it| unknowns.values(it)[usize::from(picks[it])].clone();
                unknowns.of_call(&own, arguments).map(value).unwrap_or_default()
            })
        })
    }

    pub(super) fn play_against(&self, game: Game) {
        *self.bound.lock().unwrap_or_else(PoisonError::into_inner) = self.games[game.0].clone();
    }

    /// The variables that a game starts otherwise than the command line would.
    pub(super) fn variables(&self, game: Game) -> Vec<(String, Value)> {
        self.differing(game, |it, value| {
            it.kind == Kind::Variable && it.default.as_ref() != Some(value)
        })
    }

    /// The stubs with which the command line answers as a game does.
    pub(super) fn stubs(&self, game: Game) -> Vec<(String, Value)> {
        self.differing(game, |it, value| match it.kind {
            Kind::Function => it.default.as_ref() != Some(value),
            Kind::Call(function) => self.value(game, function) != value,
            Kind::Variable => false,
        })
    }

    fn differing(
        &self,
        game: Game,
        differs: impl Fn(&Unknown, &Value) -> bool,
    ) -> Vec<(String, Value)> {
        let all = self.unknowns.all.iter().enumerate().map(|(nth, it)| (it, self.value(game, nth)));
        let differing = all.filter(|(it, value)| differs(it, value));
        differing.map(|(it, value)| (it.name.clone(), value.clone())).collect()
    }

    pub(super) fn describe(&self) -> Vec<String> {
        let all = &self.unknowns.all;
        let sentence = |(nth, Unknown { kind, name, values, .. }): (usize, &Unknown)| {
            let quoted = |value: &Value| {
                value.as_str().map_or(value.to_string(), |text| format!("\"{text}\""))
            };
            let values = values.iter().map(quoted).collect::<Vec<_>>().join(" or ");
            let has_calls = all.get(nth + 1).is_some_and(|it| it.kind == Kind::Call(nth));
            let other = if has_calls { "other " } else { "" };
            match kind {
                Kind::Function => format!(
                    "`{name}` returns {values}, the same for any {other}arguments and all through a route"
                ),
                Kind::Call(_) => format!("`{name}` returns {values}, the same all through a route"),
                Kind::Variable => {
                    format!("`{name}` starts as {values}, and only the dialogue changes it")
                }
            }
        };
        let partly = (!self.is_every_combination).then(|| {
            "those values were changed one at a time and as conditions asked, not in every combination"
                .to_owned()
        });
        let commands = "every command and cue succeeds at once, and changes nothing".to_owned();
        all.iter().enumerate().map(sentence).chain(partly).chain([commands]).collect()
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
        _ => compared.iter().all(|it| *it == kind.zero()).then(|| "text".into()),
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

fn combination(mut nth: usize, sizes: &[usize]) -> Picks {
    let digit = |size: &usize| {
        let rest = nth / size;
        (std::mem::replace(&mut nth, rest) % size) as u8
    };
    sizes.iter().map(digit).collect()
}

/// All first values and all last values, and each of those with one value changed.
fn one_at_a_time(sizes: &[usize]) -> Vec<Picks> {
    let bases = [vec![0; sizes.len()], sizes.iter().map(|size| *size as u8 - 1).collect()];
    let changes =
        sizes.iter().enumerate().flat_map(|(at, size)| (0..*size as u8).map(move |it| (at, it)));
    let changed = bases.iter().flat_map(|base| {
        let others = changes.clone().filter(|(at, value)| base[*at] != *value);
        others.map(|(at, value)| [&base[..at], &[value], &base[at + 1..]].concat())
    });
    bases.iter().cloned().chain(changed).take(COMBINATIONS).map(Picks::from).collect()
}
