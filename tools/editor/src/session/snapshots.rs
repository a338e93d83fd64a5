//! Copies of the database for other threads.

use std::sync::Arc;

use cueline::talks::Database;

use crate::document::{Address, Lookup};

/// Copying a large database for each letter typed would take more than a frame, so a copy that its
/// readers have let go of is brought up to date instead.
#[derive(Default)]
pub(super) struct Snapshots(Vec<(Arc<Database>, Option<Stale>)>);

/// What may have changed since a copy was last taken.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Stale {
    Entry(Address),
    All,
}

impl Snapshots {
    pub(super) fn note(&mut self, change: Stale) {
        for (_, stale) in &mut self.0 {
            *stale = Some(if stale.is_none_or(|it| it == change) { change } else { Stale::All });
        }
    }

    pub(super) fn take(&mut self, database: &Database) -> Arc<Database> {
        for (shared, stale) in &mut self.0 {
            if let Some(copy) = Arc::get_mut(shared) {
                match stale.take() {
                    Some(Stale::Entry(at)) => _ = copy_entry(at, copy, database),
                    Some(Stale::All) => catch_up(copy, database),
                    None => {}
                }
                return shared.clone();
            }
        }
        self.0.push_mut((Arc::new(database.clone()), None)).0.clone()
    }
}

fn copy_entry(at: Address, copy: &mut Database, database: &Database) -> Option<()> {
    let conversation = copy.conversations.iter_mut().find(|it| it.id == at.conversation)?;
    conversation.entries.iter_mut().find(|it| it.id == at.entry)?.clone_from(database.entry(at)?);
    Some(())
}

fn catch_up(copy: &mut Database, database: &Database) {
    for (old, new) in copy.conversations.iter_mut().zip(&database.conversations) {
        let pairs = old.entries.iter_mut().zip(&new.entries);
        pairs.filter(|(old, new)| *old != *new).for_each(|(old, new)| old.clone_from(new));
    }
    if copy != database {
        copy.clone_from(database);
    }
}

#[cfg(test)]
mod tests {
    use super::super::Session;
    use crate::document::Command;

    #[test]
    fn each_copy_is_the_document_however_long_its_reader_kept_it() {
        let (mut session, mut held) = (Session::blank(), Vec::new());
        let conversation = session.database().conversations[0].id;
        for step in 0..60 {
            let entries = &session.database().conversations[0].entries;
            let mut entry = entries[step / 4 % entries.len()].clone();
            entry.dialogue_text.push('a');
            let command = match step % 11 {
                0 => Command::AddEntry { conversation, at: egui::Pos2::ZERO },
                _ => Command::SetEntry(conversation, Box::new(entry)),
            };
            session.apply(command, None).unwrap();
            if step % 17 == 16 {
                session.undo();
            }
            let copy = session.snapshots.take(session.document.database());
            assert_eq!(*copy, *session.database(), "step {step}");
            held.truncate(step % 3);
            held.push(copy);
        }
    }
}
