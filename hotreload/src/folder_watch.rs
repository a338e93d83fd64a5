//! Waits, on a thread of its own, for the saves in a folder.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};

use cueline::{Code, Diagnostic, Severity};
use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind, RemoveKind};
use notify::{Config, Event, EventKind, PollWatcher, RecursiveMode, Watcher};

use crate::burst::{Burst, QUIET};
use crate::git::IndexLock;

/// How often to look for a folder that is gone.
const ABSENCE: Duration = Duration::from_millis(100);
/// The variable that asks for polling, where the system reports no changes.
const POLL_VARIABLE: &str = "CUELINE_POLL";
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Which paths below the folder are worth waking for. They are relative to it.
pub(crate) trait Interest: Send + 'static {
    fn has_file(&self, path: &Path) -> bool;

    /// Whether a folder there could hold such files.
    fn has_folder(&self, path: &Path) -> bool;
}

enum Signal {
    Files(notify::Result<Event>),
    Stop,
}

/// The system's watcher, or one that polls if the user has asked for it.
fn notifier(sender: Sender<Signal>) -> notify::Result<Box<dyn Watcher + Send>> {
    if std::env::var_os(POLL_VARIABLE).is_none_or(|it| it.is_empty() || it == "0") {
        let send = move |event| _ = sender.send(Signal::Files(event));
        return Ok(Box::new(notify::recommended_watcher(send)?));
    }
    // No error ends polling, and a file that cannot be read would give the same one in each round.
    let send = move |event: notify::Result<Event>| {
        if event.is_ok() {
            let _ = sender.send(Signal::Files(event));
        }
    };
    Ok(Box::new(PollWatcher::new(send, Config::default().with_poll_interval(POLL_INTERVAL))?))
}

/// The handle of a [`FolderWatch`]'s thread, which ends once this is dropped.
#[derive(Debug)]
pub(crate) struct WatchThread(Sender<Signal>);

impl Drop for WatchThread {
    fn drop(&mut self) {
        let _ = self.0.send(Signal::Stop);
    }
}

pub(crate) struct FolderWatch<I> {
    root: PathBuf,
    /// Further folders, whose files count as the root's. The time at which each was made tells it from
    /// another that has taken its path.
    others: Vec<(PathBuf, Option<SystemTime>)>,
    /// Those that are wanted too, and are not there.
    absent: Vec<PathBuf>,
    mode: RecursiveMode,
    interest: I,
    watcher: Box<dyn Watcher + Send>,
    /// The system's watch ends when the folder itself is moved or deleted, or after an error.
    is_watching: bool,
    git: Option<IndexLock>,
    signals: Receiver<Signal>,
    burst: Option<Burst>,
    is_stopped: bool,
}

impl<I: Interest> FolderWatch<I> {
    /// Starts watching, and runs `work` on a new thread. Its first wait is over at once.
    pub(crate) fn spawn(
        folder: &Path,
        mode: RecursiveMode,
        interest: I,
        work: impl FnOnce(Self) + Send + 'static,
    ) -> Result<WatchThread, Diagnostic> {
        let refused = |why: &dyn Display| {
            let message = format!("it cannot be watched: {why}");
            Diagnostic::new(Severity::Error, Code::Unreadable, &folder.to_string_lossy(), message)
        };
        let root = folder.canonicalize().map_err(|error| refused(&error))?;
        let (sender, signals) = mpsc::channel();
        let thread = WatchThread(sender.clone());
        let mut watcher = notifier(sender).map_err(|error| refused(&error))?;
        watcher.watch(&root, mode).map_err(|error| refused(&error))?;
        let watch = Self {
            git: IndexLock::above(&root),
            root,
            others: Vec::new(),
            absent: Vec::new(),
            mode,
            interest,
            watcher,
            is_watching: true,
            signals,
            burst: Some(Burst::new(Instant::now())),
            is_stopped: false,
        };
        let builder = std::thread::Builder::new().name("cueline-watcher".into());
        builder.spawn(move || work(watch)).map_err(|error| refused(&error))?;
        Ok(thread)
    }

    /// Watches these folders too, from now on. One that is not there is watched once it is.
    pub(crate) fn include<'a>(&mut self, folders: impl Iterator<Item = &'a Path>) {
        self.absent = folders.map(Path::to_owned).collect();
        self.look_for_absent();
    }

    fn look_for_absent(&mut self) {
        self.absent.retain(|folder| {
            let Ok(folder) = folder.canonicalize() else { return true };
            let made = folder.metadata().and_then(|it| it.created()).ok();
            for (old, _) in self.others.extract_if(.., |old| old.0 == folder && old.1 != made) {
                let _ = self.watcher.unwatch(&old);
            }
            let is_new =
                !folder.starts_with(&self.root) && self.others.iter().all(|(it, _)| *it != folder);
            if is_new && self.watcher.watch(&folder, RecursiveMode::Recursive).is_ok() {
                self.others.push((folder.clone(), made));
                // What was saved there since the last scan went unseen.
                self.burst.get_or_insert_with(|| Burst::new(Instant::now()));
            }
            // On Windows, a deleted folder is still there until its last watch has ended.
            !folder.is_dir()
        });
    }

    /// Waits until a save has begun and is over. Returns false once the [`WatchThread`] is dropped.
    pub(crate) fn wait(&mut self) -> bool {
        while !self.is_stopped {
            let signal = match self.patience() {
                Some(Duration::ZERO) => {
                    self.burst = None;
                    return true;
                }
                Some(time) => self.signals.recv_timeout(time),
                None => self.signals.recv().map_err(Into::into),
            };
            match signal {
                Ok(signal) => self.take(signal),
                Err(error) => self.is_stopped = error == RecvTimeoutError::Disconnected,
            }
        }
        false
    }

    /// Whether another save has begun since the last wait, so that what was read may be half of it.
    pub(crate) fn is_disturbed(&mut self) -> bool {
        while let Ok(signal) = self.signals.try_recv() {
            self.take(signal);
        }
        self.burst.is_some()
    }

    /// How much longer the burst lasts if nothing happens. With none, when to look again, if ever.
    fn patience(&mut self) -> Option<Duration> {
        if !self.is_watching {
            let _ = self.watcher.unwatch(&self.root);
            self.is_watching = self.watcher.watch(&self.root, self.mode).is_ok();
            self.burst = Some(Burst::new(Instant::now()));
            return Some(ABSENCE);
        }
        self.look_for_absent();
        let Some(burst) = &self.burst else { return (!self.absent.is_empty()).then_some(ABSENCE) };
        let now = Instant::now();
        let left = burst.deadline().saturating_duration_since(now);
        let is_switching =
            || now < burst.limit() && self.git.as_ref().is_some_and(IndexLock::is_held);
        Some(if left.is_zero() && is_switching() { QUIET } else { left })
    }

    fn take(&mut self, signal: Signal) {
        let now = Instant::now();
        let (kind, paths) = match signal {
            Signal::Stop => return self.is_stopped = true,
            Signal::Files(Ok(event)) if !event.need_rescan() => {
                let Event { kind, mut paths, .. } = event;
                let is_gone =
                    matches!(kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
                self.is_watching &= !(is_gone && paths.contains(&self.root));
                let gone = self.others.iter().position(|(it, _)| is_gone && paths.contains(it));
                paths.retain(|path| self.matters(kind, path));
                if let Some((gone, _)) = gone.map(|at| self.others.swap_remove(at)) {
                    let _ = self.watcher.unwatch(&gone);
                    self.absent.push(gone);
                }
                if paths.is_empty() {
                    return;
                }
                (kind, paths)
            }
            // Events were lost, the one that closes a file perhaps among them. A scan finds what they were about.
            Signal::Files(lost) => {
                if let Err(error) = lost {
                    log::warn!("watching {}: {error}", self.root.display());
                    // With no watches to spare, those that there are must be kept.
                    if !matches!(error.kind, notify::ErrorKind::MaxFilesWatch) {
                        self.watch_anew();
                    }
                }
                return self.burst = Some(Burst::new(now));
            }
        };
        self.burst.get_or_insert_with(|| Burst::new(now)).note(kind, paths, now);
    }

    /// Starts every watch again, since an error does not say which of them it has ended.
    fn watch_anew(&mut self) {
        self.is_watching = false;
        for (folder, _) in self.others.drain(..) {
            let _ = self.watcher.unwatch(&folder);
            self.absent.push(folder);
        }
    }

    fn matters(&self, kind: EventKind, path: &Path) -> bool {
        let mut roots =
            [&self.root].into_iter().chain(self.others.iter().map(|(folder, _)| folder));
        let relative = roots.find_map(|root| path.strip_prefix(root).ok()).unwrap_or(path);
        // What was moved away can no longer be told from a file, and a folder may be called `act.1`.
        let may_be_folder = || !path.is_file() && self.interest.has_folder(relative);
        match kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Create(CreateKind::File)
            | EventKind::Remove(RemoveKind::File)
            | EventKind::Modify(ModifyKind::Data(_)) => self.interest.has_file(relative),
            EventKind::Access(_) => false,
            _ => self.interest.has_file(relative) || may_be_folder(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Everything;

    impl Interest for Everything {
        fn has_file(&self, _: &Path) -> bool {
            true
        }

        fn has_folder(&self, _: &Path) -> bool {
            true
        }
    }

    /// On Windows, notify reports a failed read and then unwatches.
    #[test]
    fn a_watch_that_an_error_has_ended_starts_again() {
        let (folder, (sender, waits)) = (tempfile::tempdir().unwrap(), mpsc::channel());
        let work = move |mut watch: FolderWatch<Everything>| {
            watch.watcher.unwatch(&watch.root).unwrap();
            watch.take(Signal::Files(Err(notify::Error::generic("the read failed"))));
            while watch.wait() && sender.send(()).is_ok() {}
        };
        let _thread =
            FolderWatch::spawn(folder.path(), RecursiveMode::Recursive, Everything, work).unwrap();
        let patience = Duration::from_secs(20);
        waits.recv_timeout(patience).unwrap();
        std::fs::write(folder.path().join("quay.dlg"), "").unwrap();
        waits.recv_timeout(patience).expect("the save went unseen");
    }
}
