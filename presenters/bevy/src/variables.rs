//! The scripts' variables as a resource.

use std::collections::BTreeMap;

use bevy::prelude::*;
use cueline::Value;

use crate::dialogue::Dialogue;

/// The variables of the scripts, for any system to read and set. `$gold` is `gold`.
///
/// ```
/// use bevy::prelude::*;
/// use cueline_bevy::prelude::*;
///
/// fn pay_reward(mut variables: ResMut<Variables>) {
///     if variables.flag("found_oar") {
///         let coins = variables.number("coins");
///         variables.set("coins", coins + 5.0);
///         variables.set("found_oar", false);
///     }
/// }
/// ```
///
/// It is a copy of what the director holds. It is brought up to date before observers run and before
/// a script calls a system that takes it, and counts as changed only when a value has changed.
#[derive(Resource, Debug, Default)]
pub struct Variables {
    values: BTreeMap<String, Value>,
    /// What the game has set, and the director has yet to hear of.
    writes: Writes,
    /// The variables that live in the game's resources, and so change with no event.
    pub(crate) bound: Vec<String>,
}

type Writes = BTreeMap<String, Value>;

pub(crate) fn plain(name: &str) -> &str {
    name.strip_prefix('$').unwrap_or(name)
}

impl Variables {
    /// The value of a variable, if it has one.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(plain(name)).filter(|value| **value != Value::Null)
    }

    /// Whether the variable is `true`. No other value counts.
    pub fn flag(&self, name: &str) -> bool {
        self.get(name) == Some(&Value::Bool(true))
    }

    /// The variable's number, or 0 if it holds anything else.
    pub fn number(&self, name: &str) -> f64 {
        if let Some(Value::Number(number)) = self.get(name) { *number } else { 0.0 }
    }

    /// The variable's text, or an empty one if it holds anything else.
    pub fn text(&self, name: &str) -> &str {
        self.get(name).and_then(Value::as_str).unwrap_or_default()
    }

    /// Sets a variable, and creates it if need be. A value that a bound resource does not take is
    /// logged, and the variable goes back to what it was.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        self.values.insert(plain(name).to_owned(), value.clone());
        self.writes.insert(plain(name).to_owned(), value);
    }

    /// Every variable, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value))
    }
}

pub(crate) fn take_writes(mut variables: Mut<Variables>) -> Writes {
    std::mem::take(&mut variables.bypass_change_detection().writes)
}

pub(crate) fn write(writes: Writes, mut director: cueline::Variables<'_>) {
    for (name, value) in writes {
        if let Err(refusal) = director.set(&name, value) {
            error!("{refusal}");
        }
    }
}

/// Puts the director's values in the resource, under any writes that still wait.
pub(crate) fn show(mut values: BTreeMap<String, Value>, world: &mut World) {
    let variables = world.resource_mut::<Variables>();
    values.extend(variables.writes.clone());
    variables.map_unchanged(|it| &mut it.values).set_if_neq(values);
}

/// Gives the director what the game has set.
pub(crate) fn flush(dialogue: &mut Dialogue, world: &mut World) {
    let writes = take_writes(world.resource_mut());
    if !writes.is_empty() {
        write(writes, dialogue.variables(world));
    }
}

pub(crate) fn refresh(dialogue: &mut Dialogue, world: &mut World) {
    let values = dialogue.variables(world).all();
    dialogue.is_touched = false;
    show(values, world);
}

/// Whether the game has changed a bound variable since the resource was refreshed.
pub(crate) fn is_bound_changed(dialogue: &mut Dialogue, world: &mut World) -> bool {
    (0..world.resource::<Variables>().bound.len()).any(|index| {
        let name = world.resource::<Variables>().bound[index].clone();
        let now = dialogue.view.variables(world).get(&name).filter(|it| *it != Value::Null);
        now.as_ref() != world.resource::<Variables>().get(&name)
    })
}
