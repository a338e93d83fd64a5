//! Calls into plugins, with the host lent to them, so that none can do harm.

use std::time::Duration;

use super::{Context, Plugin};
use crate::base::time::Micros;
use crate::host::{Host, guarded};
use crate::model::command::{Command, Failure, HandlerKind, Life};
use crate::model::event::{Event, EventKind};

impl Host<'_> {
    /// Lends a plugin the host. If it panics, nothing waits for its tickets any longer.
    pub(crate) fn with_plugin<T>(
        &mut self,
        index: usize,
        run: impl FnOnce(&mut dyn Plugin, &mut Context<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut plugin = self.services.plugins.slots[index]
            .plugin
            .take()
            .ok_or("the plugin cannot call itself")?;
        let outcome = guarded(|| Ok(run(&mut *plugin, &mut Context(&mut self.reborrow()))));
        let slot = &mut self.services.plugins.slots[index];
        slot.plugin = Some(plugin);
        outcome.inspect_err(|_| self.services.finished.append(&mut slot.owed))?
    }

    pub(crate) fn perform_in_plugin(
        &mut self,
        index: usize,
        kind: HandlerKind,
        command: &Command,
    ) -> Result<Life, Failure> {
        let life = self.with_plugin(index, |plugin, context| match kind {
            HandlerKind::Command => plugin.command(command, context),
            HandlerKind::Cue => plugin.cue(command, context),
        })?;
        if life == Life::UntilFinished
            && command.is_blocking
            && !self.services.finished.contains(&command.ticket)
        {
            self.services.plugins.slots[index].owed.push(command.ticket);
        }
        Ok(life)
    }

    /// Calls one plugin that is not running already. If it fails, the others are told, and nothing
    /// waits for its tickets any longer, since these calls are where it would finish them.
    fn notify(
        &mut self,
        index: usize,
        doing: &'static str,
        run: impl FnOnce(&mut dyn Plugin, &mut Context<'_>) -> Result<(), Failure>,
    ) {
        if self.services.plugins.slots[index].plugin.is_none() {
            return;
        }
        let Err(failure) = self.with_plugin(index, run) else { return };
        let slot = &mut self.services.plugins.slots[index];
        self.services.finished.append(&mut slot.owed);
        if let Some(diagnostic) = slot.complain(doing, &failure) {
            let plugin = slot.plugin.take();
            self.report(diagnostic);
            self.services.plugins.slots[index].plugin = plugin;
        }
    }

    pub(crate) fn tell_plugins(&mut self, event: &Event) {
        for index in 0..self.services.plugins.slots.len() {
            let slot = &mut self.services.plugins.slots[index];
            match event.kind {
                EventKind::CueSkipped(ticket) => slot.owed.retain(|owed| *owed != ticket),
                EventKind::Reloaded => slot.broken_effects.clear(),
                _ => {}
            }
            self.notify(index, "on an event", |plugin, context| plugin.event(event, context));
        }
    }

    /// Tells each plugin that was added since the last update these events, and the others nothing.
    pub(crate) fn greet_plugins<I: Iterator<Item = Event>>(&mut self, events: impl Fn() -> I) {
        for index in 0..self.services.plugins.slots.len() {
            if !std::mem::replace(&mut self.services.plugins.slots[index].is_greeted, true) {
                events().for_each(|event| {
                    self.notify(index, "on an event", |plugin, context| {
                        plugin.event(&event, context)
                    });
                });
            }
        }
    }

    pub(crate) fn update_plugins(&mut self, elapsed: Micros) {
        for index in 0..self.services.plugins.slots.len() {
            self.notify(index, "in its update", |plugin, context| {
                plugin.update(elapsed.into(), context)
            });
        }
    }

    /// For how long, at most, plugins hold this conversation's auto-advance.
    pub(crate) fn plugin_hold(&mut self) -> Micros {
        let Some(conversation) = self.conversation else { return Micros::ZERO };
        let mut longest = Duration::ZERO;
        for index in 0..self.services.plugins.slots.len() {
            self.notify(index, "to say what it holds", |plugin, _| {
                longest = longest.max(plugin.hold(conversation));
                Ok(())
            });
        }
        longest.into()
    }
}
