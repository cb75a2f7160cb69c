//! The fingerprints of the games that are not in a finished segment yet.

use std::collections::BTreeSet;

use crate::engine::KeyBits;
use crate::store::records::Fingerprint;

/// The bits of an entry that hold a game's number. The fingerprint has the rest.
const NUMBER: u64 = (1 << 24) - 1;
/// What a set spends on an entry, at worst.
const ENTRY_BYTES: usize = 24;

/// A set for each kind.
#[derive(Debug)]
pub(super) struct Fingerprints {
    sets: [BTreeSet<u64>; 2],
    key_bits: KeyBits,
}

impl Fingerprints {
    pub fn new(key_bits: KeyBits) -> Self {
        Self { sets: Default::default(), key_bits }
    }

    /// Whether it can take another game, and stay within about this many bytes.
    pub fn has_room(&self, bytes: usize) -> bool {
        let entries = self.sets.iter().map(BTreeSet::len).sum::<usize>();
        entries < (bytes / ENTRY_BYTES).min(NUMBER as usize)
    }

    pub fn insert(&mut self, kind: Fingerprint, hash: u64, game: u32) {
        self.sets[kind as usize].insert(self.key_bits.cut(hash) | u64::from(game));
    }

    /// The numbers of the games that may have a fingerprint, lowest first.
    pub fn nominees(&self, kind: Fingerprint, hash: u64) -> impl Iterator<Item = u32> {
        let first = self.key_bits.cut(hash);
        self.sets[kind as usize].range(first..=first | NUMBER).map(|entry| (entry & NUMBER) as u32)
    }

    pub fn clear(&mut self) {
        self.sets = Default::default();
    }
}
