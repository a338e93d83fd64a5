//! The runtime's one look at a real clock, as a last resort against a run that would hang the game.
//!
//! One operation on a large value may take milliseconds, so their number does not bound the time. No
//! run that a game could live with comes near the limit, so play stays repeatable.

use std::cell::Cell;
use std::time::Instant;

use crate::base::limits;

thread_local! {
    static STARTED: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Times the outermost run on this thread until it is dropped. A browser has no clock to ask.
pub(super) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub(super) fn start() -> Self {
        let has_clock = cfg!(not(target_arch = "wasm32"));
        Self(STARTED.replace(STARTED.get().or_else(|| has_clock.then(Instant::now))))
    }

    pub(super) fn is_late() -> bool {
        STARTED.get().is_some_and(|started| started.elapsed().as_secs() >= limits::RUN_SECONDS)
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        STARTED.set(self.0);
    }
}
