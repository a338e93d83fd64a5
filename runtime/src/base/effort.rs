//! How much work logic has done, so that a loop of heavy steps is stopped as soon as one of light ones.
//!
//! A unit is about one operator. It is counted for the thread, since Rhai and Lua report it from hooks
//! that can borrow nothing.

use std::cell::Cell;

/// The units that count as one more step.
pub(crate) const STEP: usize = 200;
/// A diagnostic counts as 50 steps, so that a failing loop reaches the limit before it floods the game.
pub(crate) const REPORT: usize = 50 * STEP;

thread_local! {
    static SPENT: Cell<usize> = const { Cell::new(0) };
}

#[inline]
pub(crate) fn spend(units: usize) {
    SPENT.set(SPENT.get().wrapping_add(units));
}

/// Runs `work`, and says how many further steps it counts as.
pub(crate) fn weigh<T>(work: impl FnOnce() -> T) -> (T, u32) {
    let before = SPENT.get();
    let done = work();
    (done, (SPENT.get().wrapping_sub(before) / STEP).try_into().unwrap_or(u32::MAX))
}
