//! Keeps the system's sound device open, and opens it again when it has gone away.
//!
//! Not every lost device is reported, so one also counts as lost once it has stopped taking samples.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use cueline_view::SoundError;
use rodio::Source;
use rodio::mixer::Mixer;
use rodio::source::Zero;

use super::connection::{Connection, lock};
use super::system::open_default;

/// Opens a stream, which sends on the channel if its device goes away. The stream plays what the
/// mixer is given, until the box is dropped.
pub(super) type Open = dyn Fn(Sender<()>) -> Result<(Mixer, Box<dyn Any>), String> + Send + Sync;

/// The open connection, or the reason that there is none.
type Slot = Mutex<Result<Arc<Connection>, String>>;

/// The system's default sound device. The first sound opens it, so a silent game never touches it.
pub(crate) struct Device {
    open: Arc<Open>,
    /// For how long a stream may take no samples. It is also the first wait before another try.
    patience: Duration,
    slot: Option<Arc<Slot>>,
}

impl Device {
    pub(crate) fn new() -> Self {
        Self::with(Arc::new(open_default), Duration::from_secs(2))
    }

    pub(super) fn with(open: Arc<Open>, patience: Duration) -> Self {
        Self { open, patience, slot: None }
    }

    pub(super) fn connection(&mut self) -> Result<Arc<Connection>, SoundError> {
        let slot = self.slot.get_or_insert_with(|| {
            let slot = Arc::new(Mutex::new(Err("no thread could be started for it".to_owned())));
            let (tried, has_tried) = mpsc::channel();
            let (open, patience) = (self.open.clone(), self.patience);
            Keeper { open, patience, slot: Arc::downgrade(&slot) }.spawn(Some(tried));
            let _ = has_tried.recv();
            slot
        });
        lock(slot).clone().map_err(SoundError::NoDevice)
    }
}

/// A thread that holds one stream, since a stream cannot move to another.
struct Keeper {
    open: Arc<Open>,
    patience: Duration,
    slot: Weak<Slot>,
}

impl Keeper {
    /// `tried` is dropped once the slot has the outcome of the first try.
    fn spawn(self, tried: Option<Sender<()>>) {
        let _ = std::thread::Builder::new().name("cueline-sound".into()).spawn(|| self.run(tried));
    }

    /// Returns `None` once the [`Device`] is gone.
    fn publish(&self, connection: Result<Arc<Connection>, String>) -> Option<()> {
        self.slot.upgrade().map(|slot| *lock(&slot) = connection)
    }

    fn run(self, mut tried: Option<Sender<()>>) -> Option<()> {
        let (close, closed) = mpsc::channel();
        let mut wait = self.patience;
        let (mixer, _stream) = loop {
            match (self.open)(close.clone()) {
                Ok(opened) => break opened,
                Err(why) => self.publish(Err(why))?,
            }
            tried.take();
            std::thread::sleep(wait);
            // ALSA prints each failure, so a machine with no device is asked less and less often.
            wait = (wait * 2).min(self.patience * 16);
            self.slot.upgrade()?;
        };
        let has_played = Arc::new(AtomicBool::new(false));
        let beat = has_played.clone();
        let beat = move |_: &mut Zero| beat.store(true, Ordering::Relaxed);
        mixer.add(Zero::new(1, 8000).periodic_access(Duration::from_millis(10), beat));
        self.publish(Ok(Arc::new(Connection::new(mixer, close))))?;
        drop(tried);
        while closed.recv_timeout(self.patience) == Err(RecvTimeoutError::Timeout)
            && has_played.swap(false, Ordering::Relaxed)
        {}
        self.publish(Err("it has gone away".into()))?;
        // A device that opens and fails at once must not keep a core busy.
        std::thread::sleep(self.patience / 8);
        // Closing a lost ALSA stream can block for good, so another thread opens the next.
        self.spawn(None);
        Some(())
    }
}
