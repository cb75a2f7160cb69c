//! Sorting index entries within a memory limit.
//!
//! Keys are uniform, so entries are dealt into 256 buckets by their first byte and each bucket is sorted on
//! its own. Past the limit all buckets go to a temporary file, from which each is read back in pieces.

use std::ops::Range;
use std::sync::Arc;

use super::{ContainerWriter, Drafts, IndexWriter, KeyBits, Result, Spool, Tag, pipeline};

const BUCKETS: usize = 256;
/// Fewer entries than this are sorted on one thread.
const FEW: usize = 1 << 14;

/// Entries in order of key, then payload.
#[derive(Debug)]
pub(crate) struct Bucket {
    first_byte: u8,
    /// The next 32 bits of the key, then the payload.
    pub entries: Vec<u64>,
}

impl Bucket {
    /// Whether two entries have the same key.
    #[inline]
    pub fn same_key(a: &u64, b: &u64) -> bool {
        a >> 32 == b >> 32
    }

    #[inline]
    pub fn payload(entry: u64) -> u32 {
        entry as u32
    }

    fn write(&self, index: &mut IndexWriter) {
        for &entry in &self.entries {
            index.push(u64::from(self.first_byte) << 56 | entry >> 32 << 24, Self::payload(entry).into());
        }
    }

    /// Entries arrive in order of payload, so a stable sort on the key is enough.
    fn sort(&mut self, key_mask: u64) {
        let mask = key_mask << 8 | u64::from(u32::MAX);
        self.entries.iter_mut().for_each(|entry| *entry &= mask);
        if self.entries.len() < 1024 {
            return self.entries.sort_unstable();
        }
        let mut scratch = vec![0; self.entries.len()];
        for shift in [32, 43, 54] {
            let digit = |entry: u64| (entry >> shift) as usize % 2048;
            let mut starts = [0_u32; 2048];
            self.entries.iter().for_each(|&entry| starts[digit(entry)] += 1);
            starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
            for &entry in &self.entries {
                scratch[starts[digit(entry)] as usize] = entry;
                starts[digit(entry)] += 1;
            }
            std::mem::swap(&mut self.entries, &mut scratch);
        }
    }
}

#[derive(Debug)]
pub(crate) struct Sorter {
    key_bits: KeyBits,
    buckets: Box<[Vec<u64>; BUCKETS]>,
    len: usize,
    /// How many more entries fit in memory, and how many at most.
    room: usize,
    capacity: usize,
    spill: Spool,
    /// For each spill and bucket, its bytes in the spool.
    pieces: Vec<Range<usize>>,
}

impl Sorter {
    /// A sorter that keeps about `limit` bytes in memory.
    pub fn new(drafts: &Arc<Drafts>, limit: usize, key_bits: KeyBits) -> Self {
        let capacity = (limit / 8).max(1);
        let (buckets, spill) =
            (Box::new([const { Vec::new() }; BUCKETS]), Spool::new(drafts, limit.min(1 << 16)));
        Self { key_bits, buckets, len: 0, room: capacity, capacity, spill, pieces: Vec::new() }
    }

    /// Adds an entry. No payload may be below an earlier one.
    #[inline]
    pub fn push(&mut self, key: u64, payload: u32) -> Result<()> {
        if self.room == 0 {
            self.spill()?;
        }
        let key = self.key_bits.cut(key);
        self.buckets[(key >> 56) as usize].push(key << 8 | u64::from(payload));
        (self.len, self.room) = (self.len + 1, self.room - 1);
        Ok(())
    }

    /// Adds an entry for each key, with payloads that count up from `first`.
    pub fn extend(&mut self, keys: &[u64], first: u32) -> Result<()> {
        keys.iter().zip(first..).try_for_each(|(&key, payload)| self.push(key, payload))
    }

    #[cold]
    fn spill(&mut self) -> Result<()> {
        for bucket in self.buckets.iter_mut() {
            let bytes: Vec<[u8; 8]> = bucket.drain(..).map(u64::to_le_bytes).collect();
            self.pieces.push(self.spill.len()..self.spill.len() + 8 * bytes.len());
            self.spill.write(bytes.as_flattened())?;
        }
        self.room = self.capacity;
        Ok(())
    }

    /// Writes the entries as an index.
    pub fn finish(
        self,
        out: &mut ContainerWriter,
        name: Tag,
        payload_end: u64,
        threads: usize,
    ) -> Result<()> {
        self.finish_with(out, name, payload_end, threads, |_| Ok(()), |()| Ok(()))
    }

    /// As [`Sorter::finish`]. `thin` may take entries out of each sorted bucket, on any thread; `collect` is
    /// given its results in order.
    pub fn finish_with<T: Send>(
        mut self,
        out: &mut ContainerWriter,
        name: Tag,
        payload_end: u64,
        threads: usize,
        thin: impl Fn(&mut Bucket) -> Result<T> + Sync,
        mut collect: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut index = IndexWriter::new(self.len, payload_end, self.key_bits);
        let key_mask = index.key_mask();
        let sort = |mut bucket: Bucket| {
            bucket.sort(key_mask);
            thin(&mut bucket).map(|taken| (bucket, taken))
        };
        let mut write = |sorted: Result<(Bucket, T)>| {
            let (bucket, taken) = sorted?;
            bucket.write(&mut index);
            collect(taken)?;
            index.flush(|entries| out.write(entries))
        };
        pipeline(if self.len < FEW { 1 } else { threads }, sort, &mut write, |pipeline| {
            for (number, held) in self.buckets.iter_mut().enumerate() {
                let mut entries = std::mem::take(held);
                if !self.pieces.is_empty() {
                    let newest = std::mem::take(&mut entries);
                    for piece in self.pieces.iter().skip(number).step_by(BUCKETS) {
                        let bytes = self.spill.read(piece.start, piece.len())?;
                        entries.extend(bytes.as_chunks().0.iter().map(|&entry| u64::from_le_bytes(entry)));
                    }
                    entries.extend(newest);
                }
                if !entries.is_empty() {
                    pipeline.submit(Bucket { first_byte: number as u8, entries }, 1)?;
                }
            }
            Ok(())
        })?;
        index.finish(out, name)
    }
}
