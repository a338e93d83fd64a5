//! The plugins' states at each place to which the player can go back.

use std::sync::Arc;

use serde_json::Value;

use super::Plugins;
use super::set::Slot;
use crate::host::guarded;
use crate::model::command::Failure;
use crate::model::controls::Stage;

/// One state for each plugin, in their order. Replacing or removing a plugin makes them void.
pub(crate) type Checkpoints = Vec<Arc<Value>>;

/// About how many bytes a state holds.
fn bytes_of(state: &Value) -> usize {
    size_of::<Value>()
        + match state {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(bytes_of).sum(),
            Value::Object(map) => {
                map.iter().map(|(key, it)| size_of::<String>() + key.len() + bytes_of(it)).sum()
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => 0,
        }
}

impl Slot {
    fn checkpoint(&self, stage: Stage) -> Result<Value, Failure> {
        guarded(|| self.plugin.as_ref().map_or(Ok(Value::Null), |it| it.checkpoint(stage)))
    }
}

impl Plugins {
    /// Each plugin's state, and the bytes of those that are not shared with `last`.
    ///
    /// # Errors
    /// The name of a plugin that failed to give its state, which is reported.
    pub(crate) fn checkpoints(
        &mut self,
        stage: Stage,
        last: &Checkpoints,
    ) -> Result<(Checkpoints, usize), String> {
        let (mut all, mut bytes) = (Vec::with_capacity(self.slots.len()), 0);
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let state = slot.checkpoint(stage).map_err(|failure| {
                self.unreported.extend(slot.complain("to give a checkpoint", &failure));
                slot.declaration.name.clone()
            })?;
            all.push(last.get(index).filter(|it| ***it == state).cloned().unwrap_or_else(|| {
                bytes += bytes_of(&state);
                Arc::new(state)
            }));
        }
        Ok((all, bytes))
    }

    /// Gives each plugin its checkpoint back, unless its state is still that.
    pub(crate) fn go_back(&mut self, stage: Stage, to: &Checkpoints) {
        for (slot, state) in self.slots.iter_mut().zip(to) {
            if !slot.checkpoint(stage).is_ok_and(|now| now == **state)
                && let Some(plugin) = &mut slot.plugin
                && let Err(failure) = guarded(|| plugin.go_back(Value::clone(state)))
            {
                self.unreported.extend(slot.complain("to go back", &failure));
            }
        }
    }

    pub(crate) fn declares_reversible(&self, plugin: usize, name: &str) -> bool {
        self.slots[plugin].declaration.reversible.iter().any(|own| own == name)
    }
}
