//! The values that are in no segment yet, in shards so that threads seldom wait for each other.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::engine::{KeyBits, Result};
use crate::go::{Color, Position, Symmetry, Target};
use crate::store::build::ValueSupply;
use crate::store::records::{MAX_ROWS, ValueEntry};

/// Shards go by the first bits of the key, so that in order they give all keys in order.
const SHARD_BITS: u32 = 6;
/// What an entry takes in the slots and the map, with their spare room.
const OVERHEAD: usize = 64;

#[derive(Debug)]
pub(super) struct Memtable {
    shards: Vec<Padded>,
    key_bits: KeyBits,
}

/// On cache lines of its own.
#[derive(Debug)]
#[repr(align(128))]
struct Padded(Mutex<Shard>);

#[derive(Debug, Default)]
pub(super) struct Shard {
    /// Entries as a segment holds them, with those that have been replaced.
    heap: Vec<u8>,
    slots: Vec<Slot>,
    /// The newest slot for each key.
    heads: HashMap<u64, u32, BuildHasherDefault<KeyHasher>>,
    limit: usize,
}

/// One position.
#[derive(Clone, Copy, Debug)]
struct Slot {
    key: u64,
    offset: usize,
    /// Another position with the same key.
    next: Option<u32>,
}

/// Keys are hashes already, but only their first 40 bits are kept and a shard's all start alike.
#[derive(Debug, Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = self.0 << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0 >> 24 ^ self.0 << SHARD_BITS
    }
}

impl Memtable {
    /// A table that is full at about `limit` bytes.
    pub fn new(limit: usize, key_bits: KeyBits) -> Self {
        let shard = |_| Padded(Mutex::new(Shard { limit: limit >> SHARD_BITS, ..Shard::default() }));
        Self { shards: (0..1 << SHARD_BITS).map(shard).collect(), key_bits }
    }

    /// The part of a key that is kept, and its shard.
    #[inline]
    pub fn lock(&self, key: u64) -> (u64, MutexGuard<'_, Shard>) {
        let key = self.key_bits.cut(key);
        (key, self.shards[(key >> (64 - SHARD_BITS)) as usize].lock())
    }

    pub fn lock_all(&self) -> AllShards<'_> {
        AllShards(self.shards.iter().map(Padded::lock).collect())
    }
}

impl Padded {
    /// A caller's closure runs before a shard is changed, so its panic leaves the shard sound.
    #[inline]
    fn lock(&self) -> MutexGuard<'_, Shard> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shard {
    #[inline]
    pub fn get(&self, key: u64, target: &Target<'_>, to_play: Color) -> Option<(&[u8], Symmetry)> {
        self.find(key, target, to_play).map(|(_, entry, symmetry)| (entry.value(), symmetry))
    }

    #[inline]
    pub fn put(&mut self, key: u64, target: &Target<'_>, position: &Position, value: &[u8]) {
        let old = self.find(key, target, position.to_play).map(|(slot, entry, _)| (slot, entry.bytes.len()));
        let offset = self.heap.len();
        ValueEntry::encode(key, position, value, &mut self.heap);
        match old {
            Some((slot, len)) if len == self.heap.len() - offset => {
                self.heap.copy_within(offset.., self.slots[slot].offset);
                self.heap.truncate(offset);
            }
            Some((slot, _)) => self.slots[slot].offset = offset,
            None => {
                let next = self.heads.insert(key, self.slots.len() as u32);
                self.slots.push(Slot { key, offset, next });
            }
        }
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.heap.len() + OVERHEAD * self.slots.len() > self.limit
            || self.slots.len() > (MAX_ROWS >> (SHARD_BITS + 1)) as usize
    }

    #[inline]
    fn find(
        &self,
        key: u64,
        target: &Target<'_>,
        to_play: Color,
    ) -> Option<(usize, ValueEntry<'_>, Symmetry)> {
        let chain =
            std::iter::successors(self.heads.get(&key).copied(), |&slot| self.slots[slot as usize].next);
        chain.map(|slot| slot as usize).find_map(|slot| {
            let entry = ValueEntry::decode(&self.heap[self.slots[slot].offset..])?;
            Some((slot, entry, entry.symmetry_to(target, to_play)?))
        })
    }
}

pub(super) struct AllShards<'a>(Vec<MutexGuard<'a, Shard>>);

impl AllShards<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|shard| shard.slots.is_empty())
    }

    pub fn supply(&self) -> ValueSupply<impl Iterator<Item = Result<ValueEntry<'_>>>> {
        let entries = self.0.iter().flat_map(|shard| {
            let mut order: Vec<_> = shard.slots.iter().map(|slot| (slot.key, slot.offset)).collect();
            order.sort_unstable();
            order.into_iter().filter_map(|(_, offset)| ValueEntry::decode(&shard.heap[offset..]).map(Ok))
        });
        let count = self.0.iter().map(|shard| shard.slots.len()).sum();
        ValueSupply { entries, count, bytes: self.0.iter().map(|shard| shard.heap.len()).sum() }
    }

    pub fn clear(&mut self) {
        for shard in &mut self.0 {
            let limit = shard.limit;
            shard.heap.clear();
            // One large value must not leave every shard that it visits oversized for good.
            shard.heap.shrink_to(2 * limit);
            shard.slots.clear();
            shard.heads.clear();
        }
    }
}
