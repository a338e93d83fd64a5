//! Watches a project's folder, and reads what changed on a thread of its own.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use cueline::{Changes, Code, Diagnostic, Folder, Severity};
use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecursiveMode, Watcher as _};

use crate::burst::Burst;

/// Watches a [`Folder`]. However an editor saves, one save is one [`Changes`].
///
/// Dropping it ends its threads.
#[derive(Debug)]
pub struct Watcher {
    changes: Receiver<Changes>,
    _events: notify::RecommendedWatcher,
}

impl Watcher {
    /// Starts watching. Whatever was saved since `folder` was last scanned comes first.
    ///
    /// # Errors
    /// The system refuses to watch the folder.
    pub fn new(folder: Folder) -> Result<Self, Diagnostic> {
        let name = folder.root().to_string_lossy().into_owned();
        let refused = |why: &dyn std::fmt::Display| {
            Diagnostic::new(
                Severity::Error,
                Code::Unreadable,
                &name,
                format!("it cannot be watched: {why}"),
            )
        };
        let root = folder.root().canonicalize().map_err(|error| refused(&error))?;
        let ((event_sender, events), (sender, changes)) = (mpsc::channel(), mpsc::channel());
        let mode = if folder.is_recursive() {
            RecursiveMode::Recursive
        } else {
            RecursiveMode::NonRecursive
        };
        let mut watcher =
            notify::recommended_watcher(event_sender).map_err(|error| refused(&error))?;
        watcher.watch(&root, mode).map_err(|error| refused(&error))?;
        let thread = std::thread::Builder::new().name("cueline-watcher".into());
        thread
            .spawn(move || relay(folder, &root, &events, &sender))
            .map_err(|error| refused(&error))?;
        Ok(Self { changes, _events: watcher })
    }

    /// All that was saved since the last call, if anything was. It never blocks.
    pub fn poll(&self) -> Option<Changes> {
        self.changes.try_iter().reduce(Changes::and)
    }

    /// The same, but it waits up to `timeout` for a save.
    pub fn wait(&self, timeout: Duration) -> Option<Changes> {
        let first = self.changes.recv_timeout(timeout).ok()?;
        Some(self.changes.try_iter().fold(first, Changes::and))
    }
}

/// Scans after each burst of events, until the watcher is dropped.
fn relay(
    mut folder: Folder,
    root: &Path,
    events: &Receiver<notify::Result<Event>>,
    sender: &mpsc::Sender<Changes>,
) {
    let mut burst = Some(Burst::new(Instant::now()));
    loop {
        let event = match &burst {
            Some(burst) if burst.deadline() <= Instant::now() => Err(RecvTimeoutError::Timeout),
            Some(burst) => {
                events.recv_timeout(burst.deadline().saturating_duration_since(Instant::now()))
            }
            None => events.recv().map_err(Into::into),
        };
        let now = Instant::now();
        match event {
            Ok(Ok(event)) if !event.need_rescan() => {
                for path in
                    event.paths.into_iter().filter(|path| matters(event.kind, path, root, &folder))
                {
                    burst.get_or_insert_with(|| Burst::new(now)).note(event.kind, path, now);
                }
            }
            // Events were lost, and a scan finds whatever they were about.
            Ok(lost) => {
                lost.err()
                    .into_iter()
                    .for_each(|error| log::warn!("watching {}: {error}", root.display()));
                burst.get_or_insert_with(|| Burst::new(now));
            }
            Err(RecvTimeoutError::Timeout) => {
                burst = None;
                let changes = folder.scan();
                if !changes.is_empty() && sender.send(changes).is_err() {
                    return;
                }
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn matters(kind: EventKind, path: &Path, root: &Path, folder: &Folder) -> bool {
    let relative = path.strip_prefix(root).unwrap_or(path);
    // A folder that was moved or deleted can no longer be told from a file, but for its name.
    let may_be_folder = || {
        (path.is_dir() || (path.extension().is_none() && !path.exists()))
            && folder.includes(&relative.join("any.dlg"))
    };
    match kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => folder.includes(relative),
        EventKind::Access(_) => false,
        EventKind::Create(notify::event::CreateKind::File)
        | EventKind::Remove(notify::event::RemoveKind::File) => folder.includes(relative),
        EventKind::Modify(notify::event::ModifyKind::Data(_)) => folder.includes(relative),
        _ => folder.includes(relative) || may_be_folder(),
    }
}
