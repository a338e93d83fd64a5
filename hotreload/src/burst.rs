//! Decides when a save is over, since one save is several events and a branch switch is hundreds.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use notify::event::{CreateKind, EventKind, ModifyKind, RenameMode};

/// The silence that ends a burst.
pub(crate) const QUIET: Duration = Duration::from_millis(20);
/// The silence to wait for while a file is gone, since some editors move it away before they write.
/// It is also the one after many files, since a tool that writes those may stop for breath.
const MISSING: Duration = Duration::from_millis(200);
/// The silence to wait for after a file was made. A link is made too, and is never closed.
const EMPTY: Duration = Duration::from_millis(750);
/// A burst is taken as it is after this long, though it goes on or a file is still open.
pub(crate) const LONGEST: Duration = Duration::from_secs(10);
/// More files than this are not one save.
const MANY: usize = 4;

/// Only inotify says when a writer closes its file.
const REPORTS_CLOSING: bool = cfg!(any(target_os = "linux", target_os = "android"));

/// How a file stands after its last event.
#[derive(Debug, Clone, Copy)]
enum Standing {
    Whole,
    Missing,
    Empty,
    Unfinished,
}

/// The events since the files were last read.
pub(crate) struct Burst {
    began: Instant,
    last: Instant,
    files: HashMap<PathBuf, Standing>,
    /// How many of them stand in each way.
    counts: [usize; 4],
}

impl Burst {
    pub(crate) fn new(now: Instant) -> Self {
        Self { began: now, last: now, files: HashMap::new(), counts: [0; 4] }
    }

    /// Takes in an event, with those of its paths that matter.
    pub(crate) fn note(&mut self, kind: EventKind, paths: Vec<PathBuf>, now: Instant) {
        self.last = now;
        let (standing, count) = match kind {
            // A file that took a name which matters is not waited for under its old one.
            EventKind::Modify(ModifyKind::Name(RenameMode::Both)) if paths.len() == 2 => {
                (Standing::Whole, 1)
            }
            EventKind::Modify(ModifyKind::Name(RenameMode::Both) | ModifyKind::Metadata(_)) => {
                return;
            }
            EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(RenameMode::From)) => {
                (Standing::Missing, paths.len())
            }
            EventKind::Create(CreateKind::File) if REPORTS_CLOSING => {
                (Standing::Empty, paths.len())
            }
            EventKind::Modify(ModifyKind::Data(_)) if REPORTS_CLOSING => {
                (Standing::Unfinished, paths.len())
            }
            _ => (Standing::Whole, paths.len()),
        };
        for path in paths.into_iter().take(count) {
            self.counts[standing as usize] += 1;
            if let Some(was) = self.files.insert(path, standing) {
                self.counts[was as usize] -= 1;
            }
        }
    }

    /// When to stop waiting for anything.
    pub(crate) fn limit(&self) -> Instant {
        self.began + LONGEST
    }

    /// When it is over, if nothing more happens.
    pub(crate) fn deadline(&self) -> Instant {
        let any = |standing: Standing| self.counts[standing as usize] > 0;
        let silence = if any(Standing::Unfinished) {
            LONGEST
        } else if any(Standing::Empty) {
            EMPTY
        } else if any(Standing::Missing) || self.files.len() > MANY {
            MISSING
        } else {
            QUIET
        };
        (self.last + silence).min(self.limit())
    }
}

#[cfg(test)]
mod tests {
    use notify::event::{AccessKind, AccessMode, DataChange};

    use super::*;

    const MOVED_AWAY: EventKind = EventKind::Modify(ModifyKind::Name(RenameMode::From));
    const MOVED: EventKind = EventKind::Modify(ModifyKind::Name(RenameMode::Both));
    const CREATED: EventKind = EventKind::Create(CreateKind::File);
    const WRITTEN: EventKind = EventKind::Modify(ModifyKind::Data(DataChange::Any));
    const CLOSED: EventKind = EventKind::Access(AccessKind::Close(AccessMode::Write));

    fn silence_after(events: &[(EventKind, &str)]) -> Duration {
        let now = Instant::now();
        let mut burst = Burst::new(now);
        for (kind, paths) in events {
            burst.note(*kind, paths.split(' ').map(PathBuf::from).collect(), now);
        }
        burst.deadline() - now
    }

    #[test]
    fn a_scan_waits_for_a_file_to_come_back_and_to_be_closed() {
        let save = [MOVED_AWAY, CREATED, WRITTEN, CLOSED].map(|kind| (kind, "a.dlg"));
        let open = if REPORTS_CLOSING { [EMPTY, LONGEST] } else { [QUIET; 2] };
        let silences = [1, 2, 3, 4].map(|count| silence_after(&save[..count]));
        assert_eq!(silences, [MISSING, open[0], open[1], QUIET]);
    }

    #[test]
    fn only_a_file_that_was_renamed_out_of_sight_is_waited_for() {
        assert_eq!(silence_after(&[(MOVED_AWAY, "draft"), (MOVED, "draft a.dlg")]), QUIET);
        assert_eq!(silence_after(&[(MOVED_AWAY, "a.dlg"), (MOVED, "a.dlg")]), MISSING);
    }

    #[test]
    fn many_files_wait_for_more() {
        assert_eq!(silence_after(&[(CLOSED, "a b")]), QUIET);
        assert_eq!(silence_after(&[(CLOSED, "a b c d e")]), MISSING);
    }

    #[test]
    fn a_burst_that_never_ends_is_still_scanned() {
        let began = Instant::now();
        let mut burst = Burst::new(began);
        burst.note(EventKind::Any, vec!["a.dlg".into()], began + LONGEST);
        assert_eq!(burst.deadline(), began + LONGEST);
    }
}
