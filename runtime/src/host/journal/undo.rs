//! Takes back what the journal holds.

use std::collections::BTreeMap;

use super::{Entry, Mark};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::key::KeyMap;
use crate::base::value::Value;
use crate::host::state::Counts;
use crate::host::store::Holder;
use crate::host::{Host, guarded};
use crate::model::barrier::Barrier;
use crate::model::command::Command;
use crate::model::event::{Event, EventKind};

impl Host<'_> {
    /// Whether all since `mark` can be undone. It cannot if someone else has since changed what the
    /// conversation did, for their change would be lost. Then all up to there becomes final.
    pub(crate) fn can_undo(&mut self, mark: Mark) -> bool {
        let journal = std::mem::take(&mut self.services.journal);
        let first = mark.0.saturating_sub(journal.start) as usize;
        let conflict = self.latest_conflict(journal.entries.range(first..).map(|it| &it.0));
        self.services.journal = journal;
        let journal = &mut self.services.journal;
        if let Some((later, barrier)) = conflict {
            journal.cut_before(Mark(journal.end().0 - later as u64), barrier);
        }
        journal.reaches(mark)
    }

    /// The last entry whose result is no longer there, as the number of entries after it.
    fn latest_conflict<'a>(
        &mut self,
        entries: impl DoubleEndedIterator<Item = &'a Entry>,
    ) -> Option<(usize, Barrier)> {
        let (mut variables, mut cells) = (BTreeMap::new(), BTreeMap::new());
        let (mut all_counts, mut game_will_change) = (KeyMap::default(), false);
        entries.rev().enumerate().find_map(|(later, entry)| {
            let barrier = match entry {
                Entry::Variable { name, holder, before, after } => {
                    let now = variables.insert(name, before).cloned();
                    let now = now.unwrap_or_else(|| self.store().get(name));
                    let is_unknown = game_will_change && *holder != Holder::State;
                    (!is_unknown && !is_same(now.as_ref(), after.as_ref()))
                        .then(|| Barrier::Changed(name.to_string()))
                }
                Entry::Counts { key, before, after } => {
                    let now = all_counts.insert(*key, *before);
                    let now = now.unwrap_or_else(|| self.services.state.counts(*key));
                    (Counts { ran_early: after.ran_early, ..now } != *after)
                        .then_some(Barrier::OtherConversation)
                }
                Entry::Table { path, before, after } => {
                    let now = cells.insert(path, before.as_ref());
                    let now = now.unwrap_or_else(|| self.services.state.tables.get(path));
                    (!is_same(now, Some(after))).then_some(Barrier::OtherConversation)
                }
                Entry::Command(command) => {
                    let mut handlers = self.services.handlers.of(self.conversation);
                    game_will_change |= handlers.any(|it| it.undo(command.name()).is_some());
                    None
                }
                Entry::Mark { .. } | Entry::Gone => None,
            };
            Some((later, barrier?))
        })
    }

    /// Undoes all since `mark`, the latest first. Plugins hear none of it: they get their state back.
    pub(crate) fn undo(&mut self, mark: Mark) {
        while self.services.journal.end() > mark
            && let Some((entry, bytes)) = self.services.journal.entries.pop_back()
        {
            self.services.journal.bytes -= bytes;
            let is_last = self.services.journal.end() == mark;
            let state = &mut self.services.state;
            match entry {
                Entry::Mark { seed, plugins, game } if is_last => {
                    game.into_iter().for_each(|copy| copy.0(self.game));
                    state.rng.seed(seed);
                    if let Some(conversation) = self.conversation {
                        self.services.plugins.go_back(conversation.stage, &plugins);
                    }
                }
                Entry::Mark { .. } | Entry::Gone => {}
                Entry::Counts { key, before, .. } if before == Counts::default() => {
                    state.counts.remove(&key);
                }
                Entry::Counts { key, before, .. } => *state.counts_mut(key) = before,
                Entry::Table { path, before: Some(value), .. } => {
                    state.tables.insert(path, value);
                }
                Entry::Table { path, before: None, .. } => _ = state.tables.remove(&path),
                Entry::Variable { name, holder, before, .. } => {
                    let value = before.clone().unwrap_or_default();
                    if before.is_none() && holder == Holder::State {
                        state.variables.remove(&name);
                    } else if let Err(fault) = self.store().set(&name, value.clone()) {
                        self.warn_game(fault.code, fault.message);
                        continue;
                    }
                    self.tell_game(EventKind::VariableChanged { name: name.into(), value });
                }
                Entry::Command(command) => self.undo_command(*command),
            }
        }
    }

    fn undo_command(&mut self, command: Command) {
        let mut handlers = self.services.handlers.of(self.conversation);
        let undo = handlers.find_map(|it| it.undo(command.name()));
        let outcome = undo.map(|undo| guarded(|| undo(self.game, &command)));
        drop(handlers);
        if let Some(Err(failure)) = outcome {
            let message = format!("undoing the command `{}` failed: {failure}", command.name());
            self.warn_game(Code::Logic, message);
        }
        self.tell_game(EventKind::CommandUndone(command));
    }

    fn warn_game(&mut self, code: Code, message: String) {
        log::warn!("{message}");
        self.tell_game(EventKind::Diagnostic(Diagnostic::new(
            Severity::Warning,
            code,
            "",
            message,
        )));
    }

    fn tell_game(&mut self, kind: EventKind) {
        self.services.outbox.push(Event { conversation: self.conversation, kind, script: None });
    }
}

/// Whether two values are one. Unlike with `==`, NaN is itself.
fn is_same(one: Option<&Value>, other: Option<&Value>) -> bool {
    let is_nan = |it: Option<&Value>| matches!(it, Some(Value::Number(number)) if number.is_nan());
    one == other || is_nan(one) && is_nan(other)
}
