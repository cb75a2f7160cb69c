//! Which blocks of a file have passed their checksum.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Two bits a block. The bits guard no other memory, and one that is missed only repeats a check.
#[derive(Debug)]
pub(super) struct Checked {
    blocks: usize,
    passed: Box<[AtomicU64]>,
    /// The block has passed, and so has the next if there is one. One test then covers any short read.
    paired: Box<[AtomicU64]>,
}

impl Checked {
    pub fn new(blocks: usize, all_passed: bool) -> Self {
        let bits =
            || (0..=blocks / 64).map(|_| AtomicU64::new(if all_passed { u64::MAX } else { 0 })).collect();
        Self { blocks, passed: bits(), paired: bits() }
    }

    pub fn has_passed(&self, block: usize) -> bool {
        is_set(&self.passed, block)
    }

    #[inline(always)]
    pub fn has_passed_with_next(&self, block: usize) -> bool {
        is_set(&self.paired, block)
    }

    pub fn pass(&self, block: usize) {
        self.passed[block / 64].fetch_or(1 << (block % 64), Relaxed);
        for first in block.saturating_sub(1)..=block {
            if self.has_passed(first) && (first + 1 >= self.blocks || self.has_passed(first + 1)) {
                self.paired[first / 64].fetch_or(1 << (first % 64), Relaxed);
            }
        }
    }
}

#[inline(always)]
fn is_set(bits: &[AtomicU64], number: usize) -> bool {
    bits.get(number / 64).is_some_and(|word| word.load(Relaxed) >> (number % 64) & 1 != 0)
}
