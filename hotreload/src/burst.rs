//! Decides when a save is over, since one save is several events and a branch switch is hundreds.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, EventKind, ModifyKind, RenameMode};

/// The silence that ends a burst.
const QUIET: Duration = Duration::from_millis(15);
/// The silence to wait for while a file is gone, since some editors move it away before they write.
const MISSING: Duration = Duration::from_millis(200);
/// The silence to wait for while a file is open for writing.
const UNFINISHED: Duration = Duration::from_millis(750);
/// A burst that never falls silent is taken as it is after this long.
const LONGEST: Duration = Duration::from_secs(3);

/// Only inotify says when a writer closes its file.
const REPORTS_CLOSING: bool = cfg!(any(target_os = "linux", target_os = "android"));

/// The events since the project was last scanned.
pub(crate) struct Burst {
    began: Instant,
    last: Instant,
    unfinished: HashSet<PathBuf>,
    missing: HashSet<PathBuf>,
}

impl Burst {
    pub(crate) fn new(now: Instant) -> Self {
        Self { began: now, last: now, unfinished: HashSet::new(), missing: HashSet::new() }
    }

    pub(crate) fn note(&mut self, kind: EventKind, path: PathBuf, now: Instant) {
        self.last = now;
        match kind {
            // This repeats the `From` and the `To` that came before it.
            EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => {}
            EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(RenameMode::From)) => {
                self.unfinished.remove(&path);
                self.missing.insert(path);
            }
            EventKind::Modify(ModifyKind::Data(_))
            | EventKind::Create(notify::event::CreateKind::File)
                if REPORTS_CLOSING =>
            {
                self.missing.remove(&path);
                self.unfinished.insert(path);
            }
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => {
                self.unfinished.remove(&path);
            }
            _ => _ = self.missing.remove(&path),
        }
    }

    /// When to scan, if nothing more happens.
    pub(crate) fn deadline(&self) -> Instant {
        let silence = match (self.unfinished.is_empty(), self.missing.is_empty()) {
            (false, _) => UNFINISHED,
            (true, false) => MISSING,
            (true, true) => QUIET,
        };
        (self.last + silence).min(self.began + LONGEST)
    }
}

#[cfg(test)]
mod tests {
    use notify::event::{CreateKind, DataChange};

    use super::*;

    fn silence_after(kinds: &[EventKind]) -> Duration {
        let now = Instant::now();
        let mut burst = Burst::new(now);
        kinds.iter().for_each(|kind| burst.note(*kind, "a.dlg".into(), now));
        burst.deadline() - now
    }

    #[test]
    fn a_scan_waits_for_a_file_to_come_back_and_to_be_closed() {
        let moved_away = EventKind::Modify(ModifyKind::Name(RenameMode::From));
        let (created, written) = (
            EventKind::Create(CreateKind::File),
            EventKind::Modify(ModifyKind::Data(DataChange::Any)),
        );
        let closed = EventKind::Access(AccessKind::Close(AccessMode::Write));
        assert_eq!(silence_after(&[moved_away]), MISSING);
        assert_eq!(
            silence_after(&[moved_away, created, written]),
            if REPORTS_CLOSING { UNFINISHED } else { QUIET }
        );
        assert_eq!(silence_after(&[moved_away, created, written, closed]), QUIET);
    }

    #[test]
    fn a_burst_that_never_ends_is_still_scanned() {
        let began = Instant::now();
        let mut burst = Burst::new(began);
        burst.note(EventKind::Any, "a.dlg".into(), began + LONGEST);
        assert_eq!(burst.deadline(), began + LONGEST);
    }
}
