//! One open stream of a sound device.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use cueline::ClipEnd;
use rodio::mixer::Mixer;

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One open stream. Dropping it ends its voice clips and closes the stream.
pub(super) struct Connection {
    pub(super) mixer: Mixer,
    ends: Mutex<Vec<Weak<ClipEnd>>>,
    close: Sender<()>,
}

impl Connection {
    /// Dropping the connection sends on `close`.
    pub(super) fn new(mixer: Mixer, close: Sender<()>) -> Self {
        Self { mixer, ends: Mutex::default(), close }
    }

    /// Has `end` signalled if the device goes away while its clip is kept.
    pub(super) fn signal_when_lost(&self, end: &Arc<ClipEnd>) {
        let mut ends = lock(&self.ends);
        ends.retain(|end| end.strong_count() > 0);
        ends.push(Arc::downgrade(end));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        lock(&self.ends).iter().filter_map(Weak::upgrade).for_each(|end| end.signal());
        let _ = self.close.send(());
    }
}
