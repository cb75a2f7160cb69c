//! Deciding when a file is worth reading ahead.
//!
//! A lookup needs a dozen scattered pages, and reading ahead would bring hundreds. A scan or a long run of lookups
//! needs most pages sooner or later, and is far quicker with it. So a file starts without, and gets it for good once
//! the blocks that are read for the first time show bulk work.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::FileBytes;
use super::checked::Checked;

/// A block that follows this many that have been read is part of a scan. The games that one lookup lists can have
/// their names in a dozen neighbouring blocks.
const IN_A_ROW: usize = 32;
/// Reading one block in this many on its own takes about a quarter as long as reading all of them ahead.
const SHARE: usize = 64;
/// However small the file, this many blocks are read on their own.
const FEW: usize = 256;

#[derive(Debug)]
pub(super) struct ReadAhead {
    is_on: AtomicBool,
    blocks_read: AtomicUsize,
}

impl ReadAhead {
    pub fn off(bytes: &impl FileBytes) -> Self {
        bytes.read_ahead(false);
        Self { is_on: AtomicBool::new(false), blocks_read: AtomicUsize::new(0) }
    }

    /// For a file that has been told nothing.
    pub fn on() -> Self {
        Self { is_on: AtomicBool::new(true), blocks_read: AtomicUsize::new(0) }
    }

    pub fn turn_on(&self, bytes: &impl FileBytes) {
        if !self.is_on.swap(true, Relaxed) {
            bytes.read_ahead(true);
        }
    }

    /// Takes note of a block that is about to be read for the first time.
    pub fn note(&self, bytes: &impl FileBytes, checked: &Checked, block: usize) {
        if self.is_on.load(Relaxed) {
            return;
        }
        let is_scan = block >= IN_A_ROW && checked.have_passed(block - IN_A_ROW..block);
        if is_scan || self.blocks_read.fetch_add(1, Relaxed) >= (checked.blocks() / SHARE).max(FEW) {
            self.turn_on(bytes);
        }
    }
}
