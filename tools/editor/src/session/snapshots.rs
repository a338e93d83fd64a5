//! Copies of the database for other threads.

use std::sync::Arc;

use cueline::talks::Database;

/// Copying a large database for each letter typed would take more than a frame, so a copy that its
/// readers have let go of is brought up to date instead.
#[derive(Default)]
pub(super) struct Snapshots(Vec<Arc<Database>>);

impl Snapshots {
    pub(super) fn take(&mut self, database: &Database) -> Arc<Database> {
        for shared in &mut self.0 {
            if let Some(copy) = Arc::get_mut(shared) {
                catch_up(copy, database);
                return shared.clone();
            }
        }
        self.0.push_mut(Arc::new(database.clone())).clone()
    }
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
