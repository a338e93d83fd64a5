//! Where variables are kept: in the game's own storage, or else in the state.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

use super::bindings::{Layer, Written};
use super::{Host, Services};
use crate::base::diagnostic::Code;
use crate::base::value::{Name, Value};
use crate::model::expr::Fault;

/// The variables that one conversation sees. It knows nothing of the story, and tells nobody.
pub(crate) struct Store<'a> {
    /// The game's storage, in the order in which it is asked.
    layers: &'a mut [Box<dyn Layer>],
    /// Whether those layers are the conversation's own, which replace the director's.
    is_own: bool,
    game: &'a mut dyn Any,
    memory: &'a mut BTreeMap<Name, Value>,
    /// Where writes go during a rehearsal.
    rehearsed: Option<&'a mut BTreeMap<Name, Value>>,
}

/// Where a variable that has been written is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holder {
    State,
    /// A field or a map of the game's.
    Game,
    /// Whatever a closure of the game's does with it.
    Setter,
}

impl Host<'_> {
    pub(crate) fn store(&mut self) -> Store<'_> {
        let Services { state, handlers, rehearsal, .. } = &mut *self.services;
        let (layers, is_own) = handlers.layers(self.conversation);
        let rehearsed = rehearsal.as_mut().map(|rehearsal| &mut rehearsal.written);
        Store { layers, is_own, game: self.game, memory: &mut state.variables, rehearsed }
    }
}

impl Store<'_> {
    /// What is stored under `name`, anywhere.
    pub(crate) fn get(&mut self, name: &str) -> Option<Value> {
        if let Some(value) = self.rehearsed.as_ref().and_then(|written| written.get(name)) {
            return Some(value.clone());
        }
        let bound = self.layers.iter_mut().find_map(|layer| layer.get(self.game, name));
        // A conversation with a whole store of its own does not see the director's memory.
        if bound.is_some() || self.is_own && self.layers.iter().any(|layer| layer.takes_all()) {
            return bound;
        }
        self.memory.get(name).cloned()
    }

    /// Sets a variable. Returns what it was, where it is kept, and what it is now: the game's
    /// storage may change a value, as by rounding it.
    pub(super) fn replace(
        &mut self,
        name: &str,
        value: Value,
    ) -> Result<(Option<Value>, Holder, Option<Value>), Fault> {
        if self.layers.is_empty()
            && self.rehearsed.is_none()
            && let Some(held) = self.memory.get_mut(name)
        {
            return Ok((Some(std::mem::replace(held, value.clone())), Holder::State, Some(value)));
        }
        Ok((self.get(name), self.set(name, value)?, self.get(name)))
    }

    pub(super) fn set(&mut self, name: &str, value: Value) -> Result<Holder, Fault> {
        if let Some(written) = &mut self.rehearsed {
            written.insert(name.into(), value);
            return Ok(Holder::State);
        }
        let mut answers = self.layers.iter_mut().map(|layer| layer.set(self.game, name, &value));
        match answers.find(|written| *written != Written::NotHere) {
            Some(Written::ReadOnly) => Err(read_only(name)),
            Some(Written::WrongType(wanted)) => {
                let message =
                    format!("the game's `{name}` cannot hold `{value}`: it takes {wanted}");
                Err(Fault::coded(Code::Type, message))
            }
            Some(Written::Done(holder)) => {
                // A stale copy would show through once the game's is unset.
                if !self.is_own {
                    self.memory.remove(name);
                }
                Ok(holder)
            }
            Some(Written::NotHere) | None => {
                match self.memory.get_mut(name) {
                    Some(held) => *held = value,
                    None => _ = self.memory.insert(name.into(), value),
                }
                Ok(Holder::State)
            }
        }
    }

    /// The name of every variable that the game or the state holds.
    pub(super) fn names(&mut self) -> BTreeSet<Name> {
        let bound = self.layers.iter_mut().flat_map(|layer| layer.names(self.game));
        bound.map(Name::from).chain(self.memory.keys().cloned()).collect()
    }
}

pub(super) fn read_only(name: &str) -> Fault {
    Fault::coded(Code::ReadOnly, format!("`{name}` is read-only"))
}
