//! Writes the journal: each change to the state, and each call whose effects cannot be taken back.

use super::{Entry, Mark};
use crate::base::key::Key;
use crate::base::value::{Name, Value};
use crate::host::Host;
use crate::host::state::Counts;
use crate::host::store::Holder;
use crate::model::barrier::Barrier;
use crate::model::command::{Command, HandlerKind, WAIT};

fn heap_bytes<'a>(values: impl IntoIterator<Item = &'a Value>) -> usize {
    values.into_iter().filter_map(Value::as_str).map(str::len).sum()
}

impl Host<'_> {
    /// Whether this is the conversation that the player can go back in, and it is playing.
    #[inline]
    pub(crate) fn is_recorded(&self) -> bool {
        let journal = &self.services.journal;
        journal.is_open && journal.conversation == self.conversation
    }

    /// Notes a place to which play can return. `None` unless the conversation is recorded.
    #[inline]
    pub(crate) fn mark(&mut self) -> Option<Mark> {
        if self.is_recorded() { self.write_mark() } else { None }
    }

    /// The mark that the next stop would have. `None` unless the conversation is recorded.
    pub(crate) fn next_mark(&self) -> Option<Mark> {
        self.is_recorded().then(|| self.services.journal.end())
    }

    fn write_mark(&mut self) -> Option<Mark> {
        let (stage, services) = (self.conversation?.stage, &mut *self.services);
        let (journal, seed) = (&mut services.journal, services.state.rng.get_seed());
        match services.plugins.checkpoints(stage, &journal.checkpoints) {
            Ok((plugins, bytes)) => {
                let mark = journal.end();
                journal.checkpoints.clone_from(&plugins);
                let copiers = services.handlers.of(self.conversation).flat_map(|it| &it.copiers);
                let game = copiers.filter_map(|copy| copy(self.game)).collect();
                journal.push(Entry::Mark { seed, plugins, game }, bytes);
                Some(mark)
            }
            Err(plugin) => {
                journal.cut(Barrier::Plugin(plugin));
                None
            }
        }
    }

    /// Makes final all that the conversation has done, if it is recorded.
    pub(crate) fn bar(&mut self, barrier: Barrier) {
        if self.is_recorded() {
            self.services.journal.cut(barrier);
        }
    }

    /// Changes the counts of a step.
    #[inline]
    pub(crate) fn change_counts<T>(
        &mut self,
        key: Key,
        change: impl FnOnce(&mut Counts) -> T,
    ) -> T {
        let counts = self.services.state.counts_mut(key);
        let (before, result, after) = (*counts, change(counts), *counts);
        self.record_counts(key, before, after);
        result
    }

    /// Adds one to a count of a step.
    pub(crate) fn count(&mut self, key: Key, which: fn(&mut Counts) -> &mut u32) {
        self.change_counts(key, |counts| *which(counts) = which(counts).saturating_add(1));
    }

    /// Counts a run of a command or call, and says whether it is to run.
    pub(crate) fn start_action(&mut self, key: Key) -> bool {
        let counts = self.services.state.counts.entry(key).or_default();
        let (before, is_due) = (*counts, !std::mem::take(&mut counts.ran_early));
        counts.displayed = counts.displayed.saturating_add(is_due.into());
        let after = *counts;
        self.record_counts(key, before, after);
        is_due
    }

    #[inline]
    fn record_counts(&mut self, key: Key, before: Counts, after: Counts) {
        if self.is_recorded() {
            self.services.journal.push(Entry::Counts { key, before, after }, 0);
        }
    }

    /// Writes a cell of the state's tables.
    pub(crate) fn put_in_table(&mut self, path: Name, value: Value) {
        if !self.is_recorded() {
            self.services.state.tables.insert(path, value);
            return;
        }
        let before = self.services.state.tables.insert(path.clone(), value.clone());
        let bytes = path.len() + heap_bytes(before.iter().chain([&value]));
        self.services.journal.push(Entry::Table { path, before, after: value }, bytes);
    }

    /// Notes that a variable has been written.
    pub(in crate::host) fn record_variable(
        &mut self,
        name: &str,
        holder: Holder,
        before: &Option<Value>,
        after: &Option<Value>,
    ) {
        if !self.is_recorded() {
            return;
        }
        if holder == Holder::Setter && !self.is_declared_reversible(name, |_| false) {
            return self.bar(Barrier::Setter(name.to_owned()));
        }
        if before != after {
            let bytes = heap_bytes(before.iter().chain(after));
            let (before, after) = (before.clone(), after.clone());
            let entry = Entry::Variable { name: name.into(), holder, before, after };
            self.services.journal.push(entry, bytes);
        }
    }

    /// Notes that a command is about to run.
    pub(in crate::host) fn record_command(&mut self, command: &Command) {
        if !self.services.journal.is_open {
            return;
        }
        let (kind, name) = (HandlerKind::Command, command.name());
        let mut handlers = self.services.handlers.of(self.conversation);
        let is_games = handlers.any(|it| it.handler(kind, name).is_some());
        drop(handlers);
        let plugin = self.services.plugins.with_handler(kind, name).filter(|_| !is_games);
        let is_reversible = self
            .is_declared_reversible(name, |it| it.handler_names(kind).any(|own| own == name))
            || plugin.map_or(name == WAIT && !is_games, |it| {
                self.services.plugins.declares_reversible(it, name)
            });
        // Going back puts a plugin's whole state back, whichever conversation has changed it.
        if !is_reversible && (self.is_recorded() || plugin.is_some()) {
            self.services.journal.cut(Barrier::Command(name.to_owned()));
        }
    }

    /// Notes that a command has run, so that it can be undone.
    pub(in crate::host) fn record_done(&mut self, command: &Command) {
        if self.is_recorded() {
            let named = command.named.iter().map(|(_, value)| value);
            let bytes = size_of::<Command>() + heap_bytes(named.chain(&command.positional));
            self.services.journal.push(Entry::Command(Box::new(command.clone())), bytes);
        }
    }

    /// Notes that a function is about to be called. The built-in ones change only the state.
    #[inline]
    pub(in crate::host) fn record_call(&mut self, name: &str) {
        if !self.services.journal.is_open {
            return;
        }
        let mut handlers = self.services.handlers.of(self.conversation);
        let is_games = handlers.any(|it| it.functions.contains_key(name));
        drop(handlers);
        let is_barrier = match self.services.plugins.with_function(name) {
            _ if is_games => self.is_recorded(),
            Some(plugin) => !self.services.plugins.declares_reversible(plugin, name),
            None => false,
        };
        if is_barrier && !self.is_declared_reversible(name, |it| it.functions.contains_key(name)) {
            self.services.journal.cut(Barrier::Function(name.to_owned()));
        }
    }

    /// Notes that logic uses something of its own that is no part of the state, such as a Lua table.
    #[cfg(feature = "any-lua")]
    pub(in crate::host) fn record_hidden_state(&mut self, name: &str) {
        if self.is_recorded() && !self.is_declared_reversible(name, |_| false) {
            self.bar(Barrier::Function(name.to_owned()));
        }
    }

    /// Whether the manifest or the game's bindings declare `name` reversible. What the director's
    /// bindings say does not hold for a handler that the conversation `provides` in its own.
    fn is_declared_reversible(
        &mut self,
        name: &str,
        provides: impl Fn(&crate::host::bindings::Handlers) -> bool,
    ) -> bool {
        let mut handlers = self.services.handlers.of(self.conversation);
        let nearest = handlers.find(|it| it.reversible.contains_key(name) || provides(it));
        nearest.is_some_and(|it| it.reversible.contains_key(name))
            || self.story.going_back.reversible.contains(name)
    }
}
