//! Shows that a command is at work. It draws on standard error, and only if that is a terminal.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that is over sooner than this shows nothing.
const DELAY: Duration = Duration::from_millis(300);
const TICK: Duration = Duration::from_millis(100);

/// The spinner of the work that is going on.
static CURRENT: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn current() -> Option<ProgressBar> {
    CURRENT.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Does `work`, under a spinner that says `what` it is and how long it has taken.
pub(crate) fn during<T>(what: &'static str, work: impl FnOnce() -> T) -> T {
    if current().is_some() {
        detail(what);
        return work();
    }
    let style = ProgressStyle::with_template("{spinner} {prefix} ({elapsed}) {wide_msg}");
    let bar = ProgressBar::hidden()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_prefix(what);
    let make_current = |bar| *CURRENT.lock().unwrap_or_else(PoisonError::into_inner) = bar;
    make_current(Some(bar.clone()));
    let outcome = std::thread::scope(|scope| {
        // The channel closes when the work ends, even by a panic.
        let (_working, ended) = mpsc::channel::<()>();
        let bar = &bar;
        scope.spawn(move || {
            let goes_on = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if goes_on(DELAY) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.tick();
                while goes_on(TICK) {
                    bar.tick();
                }
            }
        });
        work()
    });
    bar.finish_and_clear();
    make_current(None);
    outcome
}

/// Does `work` on each item, under a spinner that counts them. It stops at the first error.
pub(crate) fn each<T, E>(
    what: &'static str,
    items: &[T],
    mut work: impl FnMut(&T) -> Result<(), E>,
) -> Result<(), E> {
    during(what, || {
        items.iter().zip(1..).try_for_each(|(item, nth)| {
            detail(format!("{nth} of {}", items.len()));
            work(item)
        })
    })
}

/// Says beside the spinner how far the work has got.
pub(crate) fn detail(text: impl Into<String>) {
    if let Some(bar) = current() {
        bar.set_message(text.into());
    }
}

/// Prints with the spinner out of the way.
pub(crate) fn aside<T>(print: impl FnOnce() -> T) -> T {
    match current() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// A stream that is written with the spinner out of the way. That is slow, so buffer it.
pub(crate) struct Aside<W>(pub(crate) W);

impl<W: Write> Write for Aside<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        aside(|| self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
