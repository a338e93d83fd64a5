//! The editor's end of the link.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::connection::{Connection, LinkEvent, UnixListener, UnixStream, spawn};
use super::directory::{Directory, Entry};
use super::messages::{ToEditor, ToGame};

/// Waits for games, on a thread of its own, until it is dropped.
#[derive(Debug)]
pub struct Listener {
    entry: Entry,
    /// The lock on the entry. The thread ends once it is gone.
    lock: Option<Arc<File>>,
}

impl Listener {
    /// Starts listening. `tell` gets all that games do, on other threads. No game connects until
    /// its project is [announced](Self::announce).
    ///
    /// # Errors
    /// The directory is open to other users, or no socket can be made in it.
    pub fn open(
        directory: &Directory,
        tell: impl Fn(LinkEvent<ToEditor, ToGame>) + Clone + Send + 'static,
    ) -> io::Result<Self> {
        let blame = |error| directory.blame(&error);
        let (entry, lock) = directory.add_entry().map_err(blame)?;
        let lock = Arc::new(lock);
        let held = Arc::downgrade(&lock);
        let listener = Self { entry, lock: Some(lock) };
        let socket = UnixListener::bind(listener.entry.socket()).map_err(blame)?;
        spawn(move || {
            let streams = socket.incoming().take_while(|_| held.strong_count() > 0);
            for stream in streams {
                if let Err(error) = stream.and_then(|it| Connection::start(it, tell.clone())) {
                    log::warn!("a game cannot join the live link: {error}");
                    std::thread::sleep(super::game::LOOK_AGAIN);
                }
            }
        })?;
        Ok(listener)
    }

    /// Says which folders the editor has open. A game connects if its project is in one of them, or
    /// holds one.
    ///
    /// # Errors
    /// The list cannot be written.
    pub fn announce(&self, folders: impl IntoIterator<Item = PathBuf>) -> io::Result<()> {
        let folders = folders.into_iter().filter_map(|folder| folder.canonicalize().ok());
        self.entry.set_folders(&Vec::from_iter(folders))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.lock = None;
        // This wakes the thread, which then ends.
        let _ = UnixStream::connect(self.entry.socket());
        self.entry.remove();
    }
}
