//! Counting the entries of indexes that searches read, for tests of how that grows.

use std::cell::Cell;

thread_local!(static PROBES: Cell<u64> = const { Cell::new(0) });

/// Does nothing in an optimised build, since benchmarks have the tests' hooks too.
#[inline(always)]
pub(super) fn count_probe() {
    if cfg!(debug_assertions) {
        PROBES.set(PROBES.get() + 1);
    }
}

/// How many entries this thread has read so far.
pub fn probes_on_this_thread() -> u64 {
    PROBES.get()
}
