//! The plugins of one director, and their saved state.

use std::any::Any;
use std::collections::BTreeMap;

use super::handover::{hand_over, lend_copy};
use super::{Declaration, Glyph, Plugin};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::host::{PANICKED, Services, guarded};
use crate::model::barrier::Barrier;
use crate::model::command::{Failure, HandlerKind, Ticket};
use crate::model::markup::Tag;

#[derive(Default)]
pub(crate) struct Plugins {
    pub(super) slots: Vec<Slot>,
    /// Saved state whose plugin has not been added. It is saved again as it is.
    parked: BTreeMap<String, serde_json::Value>,
    /// Failures that came when there was nobody to tell.
    pub(crate) unreported: Vec<Diagnostic>,
}

pub(super) struct Slot {
    pub(super) declaration: Declaration,
    /// Taken out while it runs, which is what keeps it from being entered twice.
    pub(super) plugin: Option<Box<dyn Plugin>>,
    /// The tickets that it has yet to finish.
    pub(super) owed: Vec<Ticket>,
    /// Its last failure in each kind of call, which is not reported again each frame.
    complaints: BTreeMap<&'static str, String>,
    /// Its effects that have panicked, which are not called again until a reload.
    pub(super) broken_effects: Vec<String>,
    /// Whether it has heard how each stage's controls stand.
    pub(super) is_greeted: bool,
}

fn warning(message: String) -> Diagnostic {
    Diagnostic::new(Severity::Warning, Code::Plugin, "", message)
}

impl Slot {
    fn new(plugin: Box<dyn Plugin>) -> Result<Self, Failure> {
        Ok(Self {
            declaration: guarded(|| Ok(plugin.declare()))?,
            plugin: Some(plugin),
            owed: Vec::new(),
            complaints: BTreeMap::new(),
            broken_effects: Vec::new(),
            is_greeted: false,
        })
    }

    /// Takes the state of the plugin that it replaces, and says what of that is lost.
    fn take_over_from(&mut self, old: &Self) -> Result<Option<Diagnostic>, Failure> {
        let name = &self.declaration.name;
        let lost = match (old.save(), self.plugin.as_deref_mut()) {
            (Ok(serde_json::Value::Null), _) | (_, None) => None,
            (Ok(state), Some(plugin)) => hand_over(state, plugin)?.map(|loss| loss.to_string()),
            (Err(failure), _) => Some(format!("starts afresh, since saving failed: {failure}")),
        };
        Ok(lost.map(|lost| warning(format!("the plugin `{name}` {lost}"))))
    }

    /// The diagnostic for a failure, unless it is the same as the last.
    pub(super) fn complain(
        &mut self,
        doing: &'static str,
        failure: &Failure,
    ) -> Option<Diagnostic> {
        let message = format!("the plugin `{}` failed {doing}: {failure}", self.declaration.name);
        (self.complaints.get(doing) != Some(&message)).then(|| {
            self.complaints.insert(doing, message.clone());
            warning(message)
        })
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        guarded(|| self.plugin.as_ref().map_or(Ok(serde_json::Value::Null), |plugin| plugin.save()))
    }

    fn restore(&mut self, state: serde_json::Value) -> Option<Diagnostic> {
        let plugin = self.plugin.as_mut()?;
        guarded(|| plugin.restore(state))
            .err()
            .and_then(|failure| self.complain("to restore its state", &failure))
    }
}

impl Plugins {
    pub(crate) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub(crate) fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.slots.iter().map(|slot| &slot.declaration)
    }

    /// The plugin that provides a function. Of several, the last added.
    pub(crate) fn with_function(&self, name: &str) -> Option<usize> {
        self.slots.iter().rposition(|slot| slot.declaration.functions.iter().any(|own| own == name))
    }

    pub(crate) fn with_handler(&self, kind: HandlerKind, name: &str) -> Option<usize> {
        self.slots.iter().rposition(|Slot { declaration, .. }| {
            if kind == HandlerKind::Command { &declaration.commands } else { &declaration.cues }
                .iter()
                .any(|own| own == name)
        })
    }

    pub(crate) fn find<P: Plugin>(&self) -> Option<&P> {
        self.slots.iter().find_map(|slot| (slot.plugin.as_deref()? as &dyn Any).downcast_ref())
    }

    pub(crate) fn find_mut<P: Plugin>(&mut self) -> Option<&mut P> {
        self.slots
            .iter_mut()
            .find_map(|slot| (slot.plugin.as_deref_mut()? as &mut dyn Any).downcast_mut())
    }

    /// Lends `reach` the plugin of type `P`, or else a copy of the one that has a `P`'s name.
    pub(crate) fn reach<P: Plugin + Default, T>(
        &mut self,
        reach: impl FnOnce(&mut P) -> T,
    ) -> Result<T, Diagnostic> {
        if let Some(plugin) = self.find_mut() {
            return Ok(reach(plugin));
        }
        let copy = P::default();
        let name = copy.declare().name;
        let slot = self.slots.iter_mut().find(|slot| slot.declaration.name == name);
        let outcome = match slot.and_then(|slot| slot.plugin.as_deref_mut()) {
            Some(plugin) => lend_copy(plugin, copy, reach),
            None => Err("it has not been added".into()),
        };
        outcome.map_err(|failure| {
            Diagnostic::error(
                Code::Plugin,
                "",
                format!("the plugin `{name}` cannot be reached: {failure}"),
            )
        })
    }

    /// Runs a plugin's effect. Returns whether any plugin has it.
    pub(crate) fn animate(&mut self, effect: &Tag, time: f32, glyphs: &mut [Glyph]) -> bool {
        let has_it = |slot: &&mut Slot| {
            slot.declaration.effects.iter().any(|own| own.eq_ignore_ascii_case(effect.name()))
        };
        let Some(slot) = self.slots.iter_mut().rfind(has_it) else { return false };
        let is_broken = slot.broken_effects.iter().any(|it| it.eq_ignore_ascii_case(effect.name()));
        if let Some(plugin) = slot.plugin.as_mut().filter(|_| !is_broken)
            && let Err(mut failure) = guarded(|| plugin.effect(effect, time, glyphs))
        {
            if failure.to_string().starts_with(PANICKED) {
                slot.broken_effects.push(effect.name().to_owned());
                failure =
                    format!("{failure}; `{}` is off until the next reload", effect.name()).into();
            }
            self.unreported.extend(slot.complain("in an effect", &failure));
        }
        true
    }

    /// The state of every plugin, and the failures of those that could give none.
    pub(crate) fn save(&self) -> (BTreeMap<String, serde_json::Value>, Vec<Diagnostic>) {
        let (mut states, mut failures) = (self.parked.clone(), Vec::new());
        for slot in &self.slots {
            let name = &slot.declaration.name;
            match slot.save() {
                Ok(serde_json::Value::Null) => {}
                Ok(state) => drop(states.insert(name.clone(), state)),
                Err(failure) => {
                    let message =
                        format!("the plugin `{name}` failed to save its state: {failure}");
                    failures.push(warning(message));
                }
            }
        }
        (states, failures)
    }

    /// Gives each plugin its state. Those that have none get `absent`, if that is something.
    pub(crate) fn restore(
        &mut self,
        mut states: BTreeMap<String, serde_json::Value>,
        absent: Option<&serde_json::Value>,
    ) -> Vec<Diagnostic> {
        let restore = |slot: &mut Slot| {
            states
                .remove(&slot.declaration.name)
                .or_else(|| absent.cloned())
                .and_then(|state| slot.restore(state))
        };
        let failures = self.slots.iter_mut().filter_map(restore).collect();
        if absent.is_some() {
            self.parked.clear();
        }
        self.parked.append(&mut states);
        failures
    }
}

impl Services {
    pub(crate) fn finish(&mut self, ticket: Ticket) {
        self.plugins.slots.iter_mut().for_each(|slot| slot.owed.retain(|owed| *owed != ticket));
        self.finished.push(ticket);
    }

    /// Adds a plugin. It takes the place and the state of one with the same name.
    pub(crate) fn add_plugin(&mut self, plugin: Box<dyn Plugin>) {
        let Plugins { slots, parked, unreported } = &mut self.plugins;
        let mut slot = match Slot::new(plugin) {
            Ok(slot) => slot,
            Err(failure) => {
                let message =
                    format!("a plugin failed to declare itself, and is not added: {failure}");
                return unreported.push(warning(message));
            }
        };
        let name = slot.declaration.name.clone();
        // Earlier checkpoints lack it, which does no harm if it is new and scripts cannot call it.
        let is_new = slots.iter().all(|old| old.declaration.name != name);
        if !is_new || !slot.declaration.reversible.is_empty() {
            self.journal.cut(Barrier::Plugin(name.clone()));
        }
        let Some(old) = slots.iter_mut().find(|old| old.declaration.name == name) else {
            unreported.extend(parked.remove(&name).and_then(|state| slot.restore(state)));
            return slots.push(slot);
        };
        match slot.take_over_from(old) {
            Ok(loss) => {
                unreported.extend(loss);
                self.finished.append(&mut std::mem::replace(old, slot).owed);
            }
            Err(failure) => unreported.push(warning(format!(
                "the new plugin `{name}` cannot save and restore, so the old one stays: {failure}"
            ))),
        }
    }

    /// Removes a plugin. Whatever waited for it goes on.
    pub(crate) fn remove_plugin(&mut self, name: &str) -> Option<Box<dyn Plugin>> {
        let index = self.plugins.slots.iter().position(|slot| slot.declaration.name == name)?;
        self.journal.cut(Barrier::Plugin(name.to_owned()));
        let mut slot = self.plugins.slots.remove(index);
        self.finished.append(&mut slot.owed);
        slot.plugin
    }
}
