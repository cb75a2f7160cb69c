//! The index entries whose keys have the same first byte, and sorting them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::{ContainerWriter, IndexWriter, Result, Spool, Spooled};

/// How many entries are encoded before they are written.
const BATCH: usize = 1 << 14;

/// A little-endian `u64`: the 32 bits of a key after its first byte, then the payload.
pub(crate) type Entry = [u8; 8];

/// Entries in order of key, then payload.
#[derive(Debug)]
pub(crate) struct Bucket {
    first_byte: u8,
    entries: Spooled,
    /// Ranges of the entries, in order, each with the few of them that go into the index.
    thinned: Vec<(Range<usize>, Vec<Entry>)>,
}

impl Bucket {
    /// Takes entries in order of payload. Only the bits of `key_mask` are kept of each key.
    pub(super) fn sorted(first_byte: u8, mut entries: Vec<Entry>, key_mask: u64) -> Self {
        sort(&mut entries, key_mask);
        Self { first_byte, entries: Spooled::Held(entries.into_flattened()), thinned: Vec::new() }
    }

    /// Joins buckets that lie end to end in `parts`, each sorted and ending at one of the `ends`.
    pub(super) fn joined(first_byte: u8, parts: &[u8], ends: &[usize], mut out: Spool) -> Result<Self> {
        let entries: &[Entry] = parts.as_chunks().0;
        let head =
            |at: usize, end: usize| (at < end).then(|| Reverse((u64::from_le_bytes(entries[at]), at, end)));
        let starts = [0].iter().chain(ends);
        let mut heads: BinaryHeap<_> = starts.zip(ends).filter_map(|(&at, &end)| head(at, end)).collect();
        while let Some(Reverse((_, at, end))) = heads.pop() {
            out.write(&entries[at])?;
            heads.extend(head(at + 1, end));
        }
        Ok(Self { first_byte, entries: out.close()?, thinned: Vec::new() })
    }

    /// The bits of an entry's key that have been kept.
    #[inline]
    pub fn key(&self, entry: Entry) -> u64 {
        u64::from(self.first_byte) << 56 | u64::from_le_bytes(entry) >> 32 << 24
    }

    #[inline]
    pub fn payload(entry: Entry) -> u32 {
        u64::from_le_bytes(entry) as u32
    }

    /// Gives `choose` the entries of each key that has `least` or more. It returns the payloads that stay, in order.
    pub fn thin(&mut self, least: usize, mut choose: impl FnMut(&[Entry]) -> Result<Vec<u32>>) -> Result<()> {
        let entries: &[Entry] = self.entries.as_chunks().0;
        let key = |entry: &Entry| u64::from_le_bytes(*entry) >> 32;
        let mut start = 0;
        for same_key in entries.chunk_by(|a, b| key(a) == key(b)) {
            let range = start..start + same_key.len();
            start = range.end;
            if same_key.len() >= least {
                let entry = |payload: u32| (key(&same_key[0]) << 32 | u64::from(payload)).to_le_bytes();
                self.thinned.push((range, choose(same_key)?.into_iter().map(entry).collect()));
            }
        }
        Ok(())
    }

    pub fn entries(&self) -> &[Entry] {
        self.entries.as_chunks().0
    }

    /// Writes the entries that stay into the open section.
    pub(super) fn write(&self, index: &mut IndexWriter, out: &mut ContainerWriter) -> Result<()> {
        let mut write = |entries: &[Entry]| {
            entries.chunks(BATCH).try_for_each(|batch| {
                for &entry in batch {
                    index.push(self.key(entry), Self::payload(entry).into());
                }
                index.flush(|bytes| out.write(bytes))
            })
        };
        let mut next = 0;
        for (range, kept) in &self.thinned {
            write(&self.entries()[next..range.start])?;
            write(kept)?;
            next = range.end;
        }
        write(&self.entries()[next..])
    }
}

/// Entries arrive in order of payload, so a stable sort on the key is enough: a radix sort, 11 bits at a time.
fn sort(entries: &mut Vec<Entry>, key_mask: u64) {
    const DIGITS: usize = 2048;
    const SHIFTS: [u32; 3] = [32, 43, 54];
    let mask = key_mask << 8 | u64::from(u32::MAX);
    let digit = |entry: Entry, shift: u32| (u64::from_le_bytes(entry) >> shift) as usize % DIGITS;
    for entry in entries.iter_mut() {
        *entry = (u64::from_le_bytes(*entry) & mask).to_le_bytes();
    }
    if entries.len() < 1024 {
        return entries.sort_unstable_by_key(|&entry| u64::from_le_bytes(entry));
    }
    let mut counts = [[0_u32; DIGITS]; SHIFTS.len()];
    for &entry in entries.iter() {
        for (counts, shift) in counts.iter_mut().zip(SHIFTS) {
            counts[digit(entry, shift)] += 1;
        }
    }
    let mut scratch = vec![[0; 8]; entries.len()];
    for (starts, shift) in counts.iter_mut().zip(SHIFTS) {
        let mut start = 0;
        for count in starts.iter_mut() {
            start += std::mem::replace(count, start);
        }
        for &entry in entries.iter() {
            let place = &mut starts[digit(entry, shift)];
            scratch[*place as usize] = entry;
            *place += 1;
        }
        std::mem::swap(entries, &mut scratch);
    }
}
