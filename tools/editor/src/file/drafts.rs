//! Unsaved work, kept on disk so that it outlives a crash.
//!
//! A draft is a plain database named `FILE-BASE-OWNER.dialogue.ron`: hashes of the path that it
//! belongs to and of the version that it was edited from, and the name of a file that its editor
//! keeps locked. The system releases that lock however the editor ends.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use cueline::talks::Database;

use super::{DatabaseFile, ENDING, Version};

/// How long edits are gathered before they are written.
const DELAY: Duration = Duration::from_millis(500);

/// The start of the name of every draft of a file, or of a database that has none yet.
fn prefix(path: Option<&Path>) -> String {
    let bytes = path.map_or(&[][..], |path| path.as_os_str().as_encoded_bytes());
    format!("{:016x}-", xxhash_rust::xxh3::xxh3_64(bytes))
}

/// A draft whose editor is gone.
#[derive(Debug)]
pub(crate) struct Orphan {
    pub(crate) database: Database,
    /// The [hash](Version::hash) of the version that it was edited from.
    pub(crate) base: u64,
    files: [PathBuf; 2],
}

impl Orphan {
    /// The latest for this file.
    pub(crate) fn find(folder: &Path, of: Option<&Path>) -> Option<Self> {
        let (drafts, prefix) = (folder.read_dir().ok()?.flatten(), prefix(of));
        let orphans = drafts.filter_map(|draft| {
            let (path, name) = (draft.path(), draft.file_name().into_string().ok()?);
            let (base, owner) =
                name.strip_prefix(&prefix)?.strip_suffix(ENDING)?.split_once('-')?;
            let lock = folder.join(owner);
            if File::open(&lock).is_ok_and(|lock| lock.try_lock().is_err()) {
                return None;
            }
            let database = Version::read(&path).ok()?.parse(&path)?.ok()?;
            let orphan =
                Self { database, base: u64::from_str_radix(base, 16).ok()?, files: [path, lock] };
            Some((draft.metadata().ok()?.modified().ok(), orphan))
        });
        orphans.max_by_key(|(time, _)| *time).map(|(_, orphan)| orphan)
    }

    pub(crate) fn discard(&self) {
        self.files.iter().for_each(|file| _ = fs::remove_file(file));
    }
}

/// What the draft is to be: the start of its name and its content, or nothing.
type Wanted = Option<(String, Arc<Database>)>;

enum Order {
    Draft(Wanted),
    /// The next draft holds this one's work.
    Supersede(Box<Orphan>),
}

/// Writes one editor's draft on a thread of its own. Dropping it finishes what is pending.
#[derive(Debug)]
pub(crate) struct Drafts {
    running: Option<(Sender<Order>, JoinHandle<()>)>,
    failures: Receiver<io::Error>,
}

impl Drafts {
    pub(crate) fn new(folder: PathBuf) -> Self {
        let ((orders, received), (failed, failures)) = (mpsc::channel(), mpsc::channel());
        let keeper = Keeper { folder, lock: None, written: None };
        let thread = std::thread::spawn(move || keeper.run(&received, &failed));
        Self { running: Some((orders, thread)), failures }
    }

    pub(crate) fn keep(&self, file: Option<&DatabaseFile>, database: Arc<Database>) {
        let base = file.map_or(0, |file| file.known().hash());
        let name = format!("{}{base:016x}-", prefix(file.map(DatabaseFile::path)));
        self.send(Order::Draft(Some((name, database))));
    }

    pub(crate) fn discard(&self) {
        self.send(Order::Draft(None));
    }

    /// Removes an orphan once the next draft is safely written.
    pub(crate) fn supersede(&self, orphan: Orphan) {
        self.send(Order::Supersede(Box::new(orphan)));
    }

    pub(crate) fn failure(&self) -> Option<io::Error> {
        self.failures.try_iter().last()
    }

    fn send(&self, order: Order) {
        if let Some((orders, _)) = &self.running {
            let _ = orders.send(order);
        }
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.running.take() {
            drop(orders);
            let _ = thread.join();
        }
    }
}

struct Keeper {
    folder: PathBuf,
    lock: Option<tempfile::NamedTempFile>,
    written: Option<PathBuf>,
}

impl Keeper {
    fn run(mut self, orders: &Receiver<Order>, failed: &Sender<io::Error>) {
        let mut superseded = Vec::new();
        while let Ok(first) = orders.recv() {
            let (deadline, mut wanted) = (Instant::now() + DELAY, None);
            let later =
                || orders.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok();
            for order in [first].into_iter().chain(std::iter::from_fn(later)) {
                match order {
                    Order::Draft(draft) => wanted = Some(draft),
                    Order::Supersede(orphan) => superseded.push(orphan),
                }
            }
            match wanted.map(|wanted| self.write(wanted)) {
                Some(Ok(())) => superseded.drain(..).for_each(|orphan| orphan.discard()),
                Some(Err(error)) => _ = failed.send(error),
                None => {}
            }
        }
    }

    fn write(&mut self, wanted: Wanted) -> io::Result<()> {
        let mut path = None;
        if let Some((name, database)) = wanted {
            let name = format!("{name}{}{ENDING}", self.owner()?);
            super::write_atomically(
                path.insert(self.folder.join(name)),
                database.write().text().as_bytes(),
            )?;
        }
        let old = std::mem::replace(&mut self.written, path);
        old.filter(|old| Some(old) != self.written.as_ref()).map_or(Ok(()), fs::remove_file)
    }

    fn owner(&mut self) -> io::Result<String> {
        let lock = match &mut self.lock {
            Some(lock) => lock,
            none => {
                fs::create_dir_all(&self.folder)?;
                let lock =
                    none.insert(tempfile::Builder::new().prefix("lock").tempfile_in(&self.folder)?);
                // Where files cannot be locked, a live draft is offered too, which loses nothing.
                let _ = lock.as_file().try_lock();
                lock
            }
        };
        Ok(super::name(lock.path()))
    }
}
