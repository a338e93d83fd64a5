//! The time that something takes, and the memory that it asks for.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};
use std::time::{Duration, Instant};

/// Whether this is `cargo bench`. `cargo test` runs everything once and small, to see that it works.
pub(crate) fn is_in_earnest() -> bool {
    std::env::args().any(|argument| argument == "--bench")
}

/// `full`, or a hundredth of it under `cargo test`.
pub(crate) fn size(full: usize) -> usize {
    if is_in_earnest() { full } else { full / 100 }
}

/// The least time of the runs that fill a tenth of a second. Noise only ever adds time.
/// What `run` returns is dropped off the clock.
pub(crate) fn seconds<T>(mut run: impl FnMut() -> T) -> f64 {
    let (start, mut least) = (Instant::now(), Duration::MAX);
    loop {
        let began = Instant::now();
        let kept = black_box(run());
        least = least.min(began.elapsed());
        drop(kept);
        if !is_in_earnest() || start.elapsed() > Duration::from_millis(100) {
            return least.as_secs_f64();
        }
    }
}

/// The least of each figure over some rounds. What is compared is measured in turns, since a
/// machine's speed drifts.
pub(crate) fn in_turns(rounds: usize, mut round: impl FnMut() -> Vec<f64>) -> Vec<f64> {
    let least = |one: Vec<f64>, other: Vec<f64>| {
        one.iter().zip(other).map(|(one, other)| one.min(other)).collect()
    };
    let rounds = if is_in_earnest() { rounds } else { 1 };
    (0..rounds).map(|_| round()).reduce(least).unwrap_or_default()
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Heap {
    /// The most bytes that were held at once, over those held before.
    pub(crate) peak: f64,
    pub(crate) allocations: usize,
}

pub(crate) fn heap<T>(run: impl FnOnce() -> T) -> Heap {
    [&HELD, &PEAK].iter().for_each(|bytes| bytes.store(0, Relaxed));
    ALLOCATIONS.store(0, Relaxed);
    IS_COUNTING.store(true, Relaxed);
    let _kept = black_box(run());
    IS_COUNTING.store(false, Relaxed);
    Heap { peak: PEAK.load(Relaxed) as f64, allocations: ALLOCATIONS.load(Relaxed) }
}

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static HELD: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

/// The system's allocator. It counts only inside [`heap`], so that it slows no timing, least of all
/// that of an engine which allocates more.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(old: usize, new: usize) {
    if IS_COUNTING.load(Relaxed) {
        let more = new as isize - old as isize;
        PEAK.fetch_max(HELD.fetch_add(more, Relaxed) + more, Relaxed);
        ALLOCATIONS.fetch_add(usize::from(new > 0), Relaxed);
    }
}

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every call goes to the system's allocator, with its arguments unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}
