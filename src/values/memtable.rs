//! The values that are in no segment yet, in shards so that threads seldom wait for each other.
//!
//! Each shard has two tables. Writes go to the *active* one. When one of those is full, they all become the *frozen*
//! ones, which can be read while they are written to a segment, and are then emptied.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Subject, Value, ValueEntry, ValueSupply};
use crate::engine::{KeyBits, Result, prefetch};
use crate::go::Symmetry;
use crate::store::MAX_ROWS;

const SHARD_BITS: u32 = 6;
/// What an entry takes in the slots and the map, with their spare room, and in the order for a segment.
const OVERHEAD: usize = 80;
/// How many entries ahead a spill asks for memory.
const AHEAD: usize = 8;

#[derive(Debug)]
pub(super) struct Memtable {
    shards: Vec<Shard>,
    key_bits: KeyBits,
    /// The bytes at which one table is full.
    limit: usize,
}

/// On cache lines of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Shard {
    /// Held from the reading of a value to its writing, and so while a caller's closure runs.
    turn: Mutex<()>,
    /// Held only for a moment, and never while a caller's closure runs.
    tables: Mutex<Tables>,
}

#[derive(Debug, Default)]
struct Tables {
    active: Table,
    frozen: Arc<Table>,
}

/// The sole right to write some subjects.
pub(super) type Turn<'a> = MutexGuard<'a, ()>;

impl Memtable {
    /// A table that takes about `budget` bytes.
    pub fn new(budget: usize, key_bits: KeyBits) -> Self {
        let shards = (0..1 << SHARD_BITS).map(|_| Shard::default()).collect();
        Self { shards, key_bits, limit: (budget / 2) >> SHARD_BITS }
    }

    /// Waits until no other thread writes the subject.
    #[inline]
    pub fn turn(&self, subject: &Subject<'_>) -> Turn<'_> {
        lock(&self.place(subject).1.turn)
    }

    /// What it knows of a subject, if anything: its value, or that it has been deleted.
    #[inline]
    pub fn get(&self, subject: &Subject<'_>) -> Option<Option<Value<'static>>> {
        let (key, shard) = self.place(subject);
        let tables = lock(&shard.tables);
        let (_, entry, symmetry) =
            tables.active.find(key, subject).or_else(|| tables.frozen.find(key, subject))?;
        Some(Value::of((entry, symmetry)).map(Value::into_owned))
    }

    /// Sets or deletes a subject's value, and says whether its table is now full.
    #[inline]
    pub fn set(&self, turn: Turn<'_>, subject: &Subject<'_>, value: Option<&[u8]>) -> bool {
        let (key, shard) = self.place(subject);
        let table = &mut lock(&shard.tables).active;
        table.set(key, subject, value);
        drop(turn);
        table.is_full(self.limit)
    }

    pub fn is_empty(&self) -> bool {
        let mut all = self.shards.iter().map(|shard| lock(&shard.tables));
        all.all(|tables| tables.active.slots.is_empty() && tables.frozen.slots.is_empty())
    }

    pub fn is_full_at(&self, subject: &Subject<'_>) -> bool {
        lock(&self.place(subject).1.tables).active.is_full(self.limit)
    }

    /// Freezes all active tables at one moment. The last frozen ones must have been [thawed](Memtable::thaw).
    pub fn freeze(&self) {
        let mut all: Vec<_> = self.shards.iter().map(|shard| lock(&shard.tables)).collect();
        for tables in &mut all {
            let Tables { active, frozen } = &mut **tables;
            std::mem::swap(active, Arc::make_mut(frozen));
        }
    }

    pub fn frozen(&self) -> Frozen {
        Frozen(self.shards.iter().map(|shard| Arc::clone(&lock(&shard.tables).frozen)).collect())
    }

    /// Empties the frozen tables, once a segment has their values.
    pub fn thaw(&self, frozen: Frozen) {
        drop(frozen);
        for shard in &self.shards {
            Arc::make_mut(&mut lock(&shard.tables).frozen).clear(self.limit);
        }
    }

    /// The part of a subject's key that is kept, and its shard. Keys that come in order, as they do from a
    /// segment, are spread over all shards.
    #[inline]
    fn place(&self, subject: &Subject<'_>) -> (u64, &Shard) {
        let key = self.key_bits.cut(subject.key);
        (key, &self.shards[(key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SHARD_BITS)) as usize])
    }
}

/// A caller's closure runs before a table is changed, so its panic leaves the table sound.
#[inline]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The frozen table of every shard.
pub(super) struct Frozen(Vec<Arc<Table>>);

impl Frozen {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|table| table.slots.is_empty())
    }

    pub fn supply(&self) -> ValueSupply<impl Iterator<Item = Result<ValueEntry<'_>>>> {
        let count = self.0.iter().map(|table| table.slots.len()).sum();
        // A key has 40 bits, which leaves room for the shard.
        let mut order = Vec::with_capacity(count);
        for (shard, table) in (0..).zip(&self.0) {
            order.extend(table.slots.iter().map(|slot| (slot.key | shard, slot.offset)));
        }
        order.sort_unstable_by_key(|&(key, _)| key);
        let bytes_at = |(key, offset): (u64, usize)| &self.0[key as usize % self.0.len()].heap[offset..];
        let entries = (0..count).filter_map(move |number| {
            let later = bytes_at(order[(number + AHEAD).min(count - 1)]);
            [0, 64, 128].into_iter().for_each(|offset| prefetch(later, offset));
            ValueEntry::decode(bytes_at(order[number])).map(Ok)
        });
        ValueSupply { entries, count, bytes: self.0.iter().map(|table| table.heap.len()).sum(), covers: None }
    }
}

#[derive(Clone, Debug, Default)]
struct Table {
    /// Entries as a segment holds them, with those that have been replaced.
    heap: Vec<u8>,
    slots: Vec<Slot>,
    /// The newest slot for each key.
    heads: HashMap<u64, u32, BuildHasherDefault<KeyHasher>>,
}

/// One subject.
#[derive(Clone, Copy, Debug)]
struct Slot {
    key: u64,
    offset: usize,
    /// Another subject with the same key.
    next: Option<u32>,
}

/// Keys are hashes already, but only their first 40 bits are kept.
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
        self.0 >> 24 ^ self.0
    }
}

impl Table {
    #[inline]
    fn set(&mut self, key: u64, subject: &Subject<'_>, value: Option<&[u8]>) {
        let old = self.find(key, subject).map(|(slot, entry, _)| (slot, entry.bytes.len()));
        let offset = self.heap.len();
        ValueEntry::encode(key, subject, value, &mut self.heap);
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
    fn find(&self, key: u64, subject: &Subject<'_>) -> Option<(usize, ValueEntry<'_>, Symmetry)> {
        let chain =
            std::iter::successors(self.heads.get(&key).copied(), |&slot| self.slots[slot as usize].next);
        chain.map(|slot| slot as usize).find_map(|slot| {
            let entry = ValueEntry::decode(&self.heap[self.slots[slot].offset..])?;
            Some((slot, entry, entry.symmetry_to(subject)?))
        })
    }

    #[inline]
    fn is_full(&self, limit: usize) -> bool {
        self.heap.len() + OVERHEAD * self.slots.len() > limit
            || self.slots.len() > (MAX_ROWS >> (SHARD_BITS + 1)) as usize
    }

    fn clear(&mut self, limit: usize) {
        self.heap.clear();
        // One large value must not leave every table that it visits oversized for good.
        self.heap.shrink_to(2 * limit);
        self.slots.clear();
        self.heads.clear();
    }
}
