//! Gives a plugin the state of the one that it replaces, whose fields may have been others.

use std::fmt;

use serde_json::Value;

use super::Plugin;
use crate::host::guarded;
use crate::model::command::Failure;

/// The parts of a state that its new owner refused, as JSON pointers.
pub(super) struct Loss(Vec<String>);

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = self.0.iter().filter_map(|pointer| pointer.strip_prefix('/'));
        match fields.collect::<Vec<_>>().join("`, `").as_str() {
            "" => write!(f, "starts afresh, since its old state does not fit"),
            fields => write!(f, "has reset what no longer fits in its state: `{fields}`"),
        }
    }
}

/// Restores `state` into a plugin that has just been made. If that refuses it whole, it keeps its
/// own value of each field that is new or that it refuses, and takes all the others.
///
/// # Errors
/// It does not take even its own state back, so the fault is in its code.
pub(super) fn hand_over(state: Value, plugin: &mut dyn Plugin) -> Result<Option<Loss>, Failure> {
    let own = guarded(|| plugin.save())?;
    let mut handover = Handover { plugin, accepted: own, refused: Vec::new() };
    if handover.restore(state.clone()).is_ok() {
        return Ok(None);
    }
    handover.offer_parts("", &state);
    // A refusal may have left it half restored.
    handover.restore(handover.accepted.clone())?;
    Ok((!handover.refused.is_empty()).then_some(Loss(handover.refused)))
}

/// Lends `reach` a `copy` with the state of `live`, and writes back only what `reach` changes.
/// So the fields that only `live` has keep their values.
pub(super) fn lend_copy<P: Plugin, T>(
    live: &mut dyn Plugin,
    mut copy: P,
    reach: impl FnOnce(&mut P) -> T,
) -> Result<T, Failure> {
    let mut state = guarded(|| live.save())?;
    if !state.is_null()
        && let Some(Loss(fields)) = hand_over(state.clone(), &mut copy)?
    {
        return Err(format!(
            "its state no longer fits the game's type, at `{}`",
            fields.join("`, `")
        )
        .into());
    }
    let before = guarded(|| copy.save())?;
    let result = reach(&mut copy);
    let after = guarded(|| copy.save())?;
    if before != after {
        patch(&mut state, &before, after);
        guarded(|| live.restore(state))?;
    }
    Ok(result)
}

/// Changes in `state` what differs between `before` and `after`.
fn patch(state: &mut Value, before: &Value, after: Value) {
    match (state, before, after) {
        (Value::Object(state), Value::Object(before), Value::Object(after)) => {
            state.retain(|name, _| after.contains_key(name) || !before.contains_key(name));
            for (name, value) in after {
                match (state.get_mut(&name), before.get(&name)) {
                    (_, Some(old)) if *old == value => {}
                    (Some(field), Some(old)) => patch(field, old, value),
                    _ => drop(state.insert(name, value)),
                }
            }
        }
        (state, _, after) => *state = after,
    }
}

struct Handover<'a> {
    plugin: &'a mut dyn Plugin,
    /// The plugin's own state, with each old value that it has taken so far.
    accepted: Value,
    refused: Vec<String>,
}

impl Handover<'_> {
    fn restore(&mut self, state: Value) -> Result<(), Failure> {
        guarded(|| self.plugin.restore(state))
    }

    /// Offers one by one the fields of `old`, which was refused as a whole at `pointer`.
    fn offer_parts(&mut self, pointer: &str, old: &Value) {
        let has_fields = self.accepted.pointer(pointer).is_some_and(Value::is_object);
        let Some(fields) = old.as_object().filter(|_| has_fields) else {
            return self.refused.push(pointer.to_owned());
        };
        for (name, value) in fields {
            let mut tried = self.accepted.clone();
            if let Some(parent) = tried.pointer_mut(pointer) {
                parent[name] = value.clone();
            }
            if self.restore(tried.clone()).is_ok() {
                self.accepted = tried;
            } else {
                let step = name.replace('~', "~0").replace('/', "~1");
                self.offer_parts(&format!("{pointer}/{step}"), value);
            }
        }
    }
}
