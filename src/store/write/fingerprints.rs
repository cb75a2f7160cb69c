//! The fingerprints of the games that are not in a finished segment yet.

use std::collections::BTreeSet;

use crate::engine::KeyBits;

/// The bits of an entry that hold a game's number. The fingerprint has the rest.
const NUMBER: u64 = (1 << 24) - 1;
/// What a set spends on an entry, at worst.
const ENTRY_BYTES: usize = 24;

#[derive(Debug)]
pub(super) struct Fingerprints {
    entries: BTreeSet<u64>,
    key_bits: KeyBits,
}

impl Fingerprints {
    pub fn new(key_bits: KeyBits) -> Self {
        Self { entries: BTreeSet::new(), key_bits }
    }

    /// Whether it can take another game, and stay within about this many bytes.
    pub fn has_room(&self, bytes: usize) -> bool {
        self.entries.len() < (bytes / ENTRY_BYTES).min(NUMBER as usize)
    }

    pub fn insert(&mut self, hash: u64, game: u32) {
        self.entries.insert(self.key_bits.cut(hash) | u64::from(game));
    }

    /// The numbers of the games that may have a fingerprint, lowest first.
    pub fn nominees(&self, hash: u64) -> impl Iterator<Item = u32> {
        let first = self.key_bits.cut(hash);
        self.entries.range(first..=first | NUMBER).map(|entry| (entry & NUMBER) as u32)
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}
