//! Which blocks of a file have passed their checksum, and whether the file is worth reading ahead.
//!
//! A lookup needs a dozen scattered pages, and reading ahead would bring hundreds. A scan or a long run of lookups
//! needs most pages sooner or later, and is far quicker with it. So a file starts without, and gets it for good once
//! the blocks that are read for the first time show bulk work.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::FileBytes;
use super::layout::BLOCK;

/// A range of this many blocks is worth remembering as a whole.
const LONG: usize = 64;
/// A block that follows this many that have been read is part of a scan. The games that one lookup lists can have
/// their names in a dozen neighbouring blocks.
const IN_A_ROW: usize = 32;
/// Reading one block in this many on its own takes about a quarter as long as reading all of them ahead.
const SHARE: usize = 64;
/// However small the file, this many blocks are read on their own.
const FEW: usize = 256;

/// Two bits a block. The bits guard no other memory, and one that is missed only repeats a check.
#[derive(Debug, Default)]
pub(super) struct Blocks {
    count: usize,
    passed: Box<[AtomicU64]>,
    /// The block has passed, and so has the next if there is one. One test then covers any short read.
    paired: Box<[AtomicU64]>,
    /// The last long range that passed, so that reading one large record again and again costs O(1) each time.
    long_range: AtomicU64,
    reads_ahead: AtomicBool,
    /// How many blocks have been read without that.
    read_alone: AtomicUsize,
}

impl Blocks {
    /// The blocks of a body of `len` bytes.
    pub fn new(len: usize, all_passed: bool) -> Self {
        let count = len.div_ceil(BLOCK);
        let bits =
            || (0..=count / 64).map(|_| AtomicU64::new(if all_passed { u64::MAX } else { 0 })).collect();
        Self { count, passed: bits(), paired: bits(), ..Self::default() }
    }

    pub fn has_passed(&self, block: usize) -> bool {
        is_set(&self.passed, block)
    }

    /// Whether all of these have passed. It looks at 64 at a time.
    pub fn have_passed(&self, blocks: Range<usize>) -> bool {
        (blocks.start / 64..blocks.end.div_ceil(64)).all(|word| {
            let before = blocks.start.saturating_sub(64 * word);
            let after = (64 * word + 64).saturating_sub(blocks.end);
            let wanted = (u64::MAX << before) & (u64::MAX >> after);
            self.passed.get(word).is_some_and(|bits| bits.load(Relaxed) & wanted == wanted)
        })
    }

    #[inline(always)]
    pub fn has_passed_with_next(&self, block: usize) -> bool {
        is_set(&self.paired, block)
    }

    pub fn is_last_long_range(&self, blocks: &Range<usize>) -> bool {
        blocks.len() >= LONG && packed(blocks) == Some(self.long_range.load(Relaxed))
    }

    /// Takes a range whose blocks have all passed.
    pub fn remember_if_long(&self, blocks: Range<usize>) {
        if blocks.len() >= LONG
            && let Some(range) = packed(&blocks)
        {
            self.long_range.store(range, Relaxed);
        }
    }

    pub fn pass(&self, block: usize) {
        self.passed[block / 64].fetch_or(1 << (block % 64), Relaxed);
        for first in block.saturating_sub(1)..=block {
            if self.has_passed(first) && (first + 1 >= self.count || self.has_passed(first + 1)) {
                self.paired[first / 64].fetch_or(1 << (first % 64), Relaxed);
            }
        }
    }

    pub fn start_reading_ahead(&self, bytes: &impl FileBytes) {
        if !self.reads_ahead.swap(true, Relaxed) {
            bytes.read_ahead(true);
        }
    }

    /// Takes note of a block that is about to be read for the first time.
    pub fn note_first_read(&self, bytes: &impl FileBytes, block: usize) {
        if self.reads_ahead.load(Relaxed) {
            return;
        }
        let is_scan = block >= IN_A_ROW && self.have_passed(block - IN_A_ROW..block);
        if is_scan || self.read_alone.fetch_add(1, Relaxed) >= (self.count / SHARE).max(FEW) {
            self.start_reading_ahead(bytes);
        }
    }
}

#[inline(always)]
fn is_set(bits: &[AtomicU64], number: usize) -> bool {
    bits.get(number / 64).is_some_and(|word| word.load(Relaxed) >> (number % 64) & 1 != 0)
}

/// Both ends of a range in one word, if they fit.
fn packed(blocks: &Range<usize>) -> Option<u64> {
    let start = u32::try_from(blocks.start).ok()?;
    let end = u32::try_from(blocks.end).ok()?;
    Some(u64::from(start) << 32 | u64::from(end))
}
