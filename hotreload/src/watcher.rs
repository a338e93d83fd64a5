//! Watches a project's folder, and reads what changed on a thread of its own.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use cueline::{Changes, Diagnostic, Folder};
use notify::RecursiveMode;

use crate::burst::LONGEST;
use crate::folder_watch::{FolderWatch, Interest, WatchThread};

/// Watches a [`Folder`]. However an editor saves, one save is one [`Changes`].
///
/// Dropping it ends its threads.
///
/// ```no_run
/// use cueline::{Director, Folder, Project};
///
/// let mut folder = Folder::open("dialogue")?;
/// let mut director: Director = Director::new(Project::new(folder.scan())?);
/// let watcher = cueline_hotreload::Watcher::new(folder)?;
/// // Each frame:
/// if let Some(Err(errors)) = watcher.poll().map(|changes| director.apply(changes)) {
///     eprintln!("{errors}");
/// }
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug)]
pub struct Watcher {
    changes: Receiver<Changes>,
    _thread: WatchThread,
}

impl Watcher {
    /// Starts watching. Whatever was saved since `folder` was last scanned comes first.
    ///
    /// # Errors
    /// The system refuses to watch the folder.
    pub fn new(folder: Folder) -> Result<Self, Diagnostic> {
        let (sender, changes) = mpsc::channel();
        let mode = if folder.is_recursive() {
            RecursiveMode::Recursive
        } else {
            RecursiveMode::NonRecursive
        };
        let scanned = folder.clone();
        let work = move |watch| relay(scanned, watch, &sender);
        let thread = FolderWatch::spawn(folder.root(), mode, folder.clone(), work)?;
        Ok(Self { changes, _thread: thread })
    }

    /// All that was saved since the last call, if anything was. It never blocks.
    #[must_use]
    pub fn poll(&self) -> Option<Changes> {
        self.changes.try_iter().reduce(Changes::and)
    }

    /// The files that were saved since the last call. If there are none, it waits up to `timeout` for a save.
    #[must_use]
    pub fn wait(&self, timeout: Duration) -> Option<Changes> {
        let first = self.changes.recv_timeout(timeout).ok()?;
        Some(self.changes.try_iter().fold(first, Changes::and))
    }
}

impl Interest for Folder {
    fn has_file(&self, path: &Path) -> bool {
        self.includes(path)
    }

    fn has_folder(&self, path: &Path) -> bool {
        self.includes(&path.join("any.dlg"))
    }
}

/// Scans after each save. A scan that another save cut into waits, and goes with the next.
fn relay(mut folder: Folder, mut watch: FolderWatch<Folder>, sender: &Sender<Changes>) {
    let mut held: Option<(Changes, Instant)> = None;
    while watch.wait() {
        let (earlier, since) = held.take().unwrap_or_else(|| (Changes::new(), Instant::now()));
        let changes = earlier.and(folder.scan());
        watch.include(folder.asset_folders());
        if watch.is_disturbed() && since.elapsed() < LONGEST {
            held = Some((changes, since));
        } else if !changes.is_empty() && sender.send(changes).is_err() {
            return;
        }
    }
}
