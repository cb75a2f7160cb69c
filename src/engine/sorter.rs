//! Sorting index entries within a memory limit.
//!
//! Keys are uniform, so entries are dealt into 256 buckets by their first byte and each bucket is sorted on
//! its own. Past the limit all buckets go to a temporary file, from which each is read back in pieces. A bucket
//! that is too large to hold, as when one key has millions of entries, is sorted in parts and joined on disk.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use super::{
    ContainerWriter, FileMaker, IndexWriter, KeyBits, Result, SectionName, Spool, Spooled, pipeline, prefetch,
};

const BUCKETS: usize = 256;
/// Fewer entries than this are sorted on one thread.
const FEW: usize = 1 << 14;
/// A bucket of this many entries is sorted in memory, however low the limit.
const ALWAYS_HELD: usize = 1024;

#[derive(Debug)]
pub(crate) struct Sorter {
    file_maker: Arc<FileMaker>,
    key_bits: KeyBits,
    buckets: Box<[Vec<Entry>; BUCKETS]>,
    len: usize,
    /// How many more entries fit in memory.
    room: usize,
    /// How many fit at most.
    capacity: usize,
    spill: Spool,
    /// For each spill and bucket, its bytes in the spool.
    pieces: Vec<Range<usize>>,
}

/// A bucket on its way to a thread.
enum Gathered {
    Unsorted(u8, Vec<Entry>),
    Sorted(Bucket),
}

impl Sorter {
    /// A sorter that keeps about `limit` bytes in memory.
    pub fn new(file_maker: &Arc<FileMaker>, limit: usize, key_bits: KeyBits) -> Self {
        let capacity = (limit / size_of::<Entry>()).max(1);
        Self {
            file_maker: Arc::clone(file_maker),
            key_bits,
            buckets: Box::new([const { Vec::new() }; BUCKETS]),
            len: 0,
            room: capacity,
            capacity,
            spill: Spool::new(file_maker, limit.min(1 << 16)),
            pieces: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds an entry. No payload may be below an earlier one.
    #[inline]
    pub fn push(&mut self, key: u64, payload: u32) -> Result<()> {
        if self.room == 0 {
            self.spill()?;
        }
        let key = self.key_bits.cut(key);
        let bucket = &mut self.buckets[(key >> 56) as usize];
        // The processor does not follow this many streams of writes on its own.
        prefetch(bucket, bucket.len() + 16);
        bucket.push((key << 8 | u64::from(payload)).to_le_bytes());
        self.len += 1;
        self.room -= 1;
        Ok(())
    }

    /// Adds an entry for each key, with payloads that count up from `first`.
    pub fn extend(&mut self, keys: &[u64], first: u32) -> Result<()> {
        keys.iter().zip(first..).try_for_each(|(&key, payload)| self.push(key, payload))
    }

    /// Makes room for this many entries in all, as far as the limit allows, so that no bucket has to move.
    pub fn reserve(&mut self, entries: usize) {
        let each = entries.min(self.capacity) / BUCKETS;
        self.buckets.iter_mut().for_each(|bucket| bucket.reserve_exact(each + each / 8));
    }

    #[cold]
    fn spill(&mut self) -> Result<()> {
        for bucket in self.buckets.iter_mut() {
            let start = self.spill.len();
            self.spill.write(bucket.as_flattened())?;
            self.pieces.push(start..self.spill.len());
            bucket.clear();
            // A common key must not leave its bucket oversized for good.
            bucket.shrink_to(2 * self.capacity / BUCKETS);
        }
        self.room = self.capacity;
        Ok(())
    }

    /// Writes the entries as an index.
    pub fn finish(
        self,
        out: &mut ContainerWriter,
        name: SectionName,
        payload_end: u64,
        threads: usize,
    ) -> Result<()> {
        let index = IndexWriter::new(self.len, payload_end, self.key_bits);
        self.finish_with(out, name, index, threads, |_| Ok(()), |()| Ok(()))
    }

    /// As [`Sorter::finish`], through a writer that is made for these entries. `thin` may [thin](Bucket::thin)
    /// each sorted bucket, on any thread; `collect` is given its results in order.
    pub fn finish_with<T: Send>(
        self,
        out: &mut ContainerWriter,
        name: SectionName,
        mut index: IndexWriter,
        threads: usize,
        thin: impl Fn(&mut Bucket) -> Result<T> + Sync,
        mut collect: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let work = |mut bucket: Bucket| thin(&mut bucket).map(|taken| (bucket, taken));
        self.for_each_bucket(index.key_mask(), threads, work, |(bucket, taken)| {
            bucket.write(&mut index, out)?;
            collect(taken)
        })?;
        index.finish(out, name)
    }

    /// Sorts by the bits of `key_mask`. `work` gets each bucket, on any thread, and
    /// `collect` its results in order.
    pub fn for_each_bucket<T: Send>(
        mut self,
        key_mask: u64,
        threads: usize,
        work: impl Fn(Bucket) -> Result<T> + Sync,
        mut collect: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let sort = |gathered: Gathered| match gathered {
            Gathered::Unsorted(first_byte, entries) => work(Bucket::sorted(first_byte, entries, key_mask)),
            Gathered::Sorted(bucket) => work(bucket),
        };
        let mut write = |done: Result<T>| collect(done?);
        let threads = if self.len < FEW { 1 } else { threads };
        pipeline(threads, sort, &mut write, |pipeline| {
            for first_byte in 0..=u8::MAX {
                let len = self.bucket_len(first_byte);
                if len > 0 {
                    // Sorting takes twice a bucket's bytes, so those under way get half of the limit.
                    let weight = pipeline.weight_of(len, self.capacity / 2);
                    pipeline.submit(self.gather(first_byte, key_mask)?, weight)?;
                }
            }
            Ok(())
        })
    }

    /// Where a bucket's spilled entries lie, oldest first.
    fn pieces_of(&self, first_byte: u8) -> Vec<Range<usize>> {
        self.pieces.iter().skip(first_byte.into()).step_by(BUCKETS).cloned().collect()
    }

    fn bucket_len(&self, first_byte: u8) -> usize {
        let spilled: usize = self.pieces_of(first_byte).iter().map(Range::len).sum();
        spilled / size_of::<Entry>() + self.buckets[usize::from(first_byte)].len()
    }

    fn gather(&mut self, first_byte: u8, key_mask: u64) -> Result<Gathered> {
        let most_held = (self.capacity / 4).max(ALWAYS_HELD);
        let len = self.bucket_len(first_byte);
        let pieces = self.pieces_of(first_byte);
        let newest = std::mem::take(&mut self.buckets[usize::from(first_byte)]);
        if len <= most_held && pieces.is_empty() {
            return Ok(Gathered::Unsorted(first_byte, newest));
        }
        if len <= most_held {
            let mut entries = Vec::with_capacity(len);
            for piece in pieces {
                entries.extend_from_slice(self.spill.read(piece.start, piece.len())?.as_chunks().0);
            }
            entries.extend(newest);
            return Ok(Gathered::Unsorted(first_byte, entries));
        }

        let part_bytes = most_held * size_of::<Entry>();
        let mut parts = Spool::new(&self.file_maker, part_bytes);
        let mut ends = Vec::new();
        let mut add_part = |entries: &[Entry]| {
            parts.write(Bucket::sorted(first_byte, entries.to_vec(), key_mask).entries().as_flattened())?;
            ends.push(parts.len() / size_of::<Entry>());
            Ok(())
        };
        for piece in pieces {
            for start in piece.clone().step_by(part_bytes) {
                add_part(self.spill.read(start, part_bytes.min(piece.end - start))?.as_chunks().0)?;
            }
        }
        newest.chunks(most_held).try_for_each(add_part)?;
        drop(newest);
        let joined = Spool::new(&self.file_maker, part_bytes);
        Bucket::joined(first_byte, &parts.close()?, &ends, joined).map(Gathered::Sorted)
    }
}

/// How many entries are encoded before they are written.
const BATCH: usize = 1 << 14;

/// A little-endian `u64`: the 32 bits of a key after its first byte, then the payload.
pub(crate) type Entry = [u8; 8];

/// The entries whose keys have the same first byte, in order of key, then payload.
#[derive(Debug)]
pub(crate) struct Bucket {
    first_byte: u8,
    entries: Spooled,
    /// Ranges of the entries, in order, each with the few of them that go into the index.
    thinned: Vec<(Range<usize>, Vec<Entry>)>,
}

impl Bucket {
    /// Takes entries in order of payload. Only the bits of `key_mask` are kept of each key.
    fn sorted(first_byte: u8, mut entries: Vec<Entry>, key_mask: u64) -> Self {
        sort(&mut entries, key_mask);
        Self { first_byte, entries: Spooled::Held(entries.into_flattened()), thinned: Vec::new() }
    }

    /// Joins buckets that lie end to end in `parts`, each sorted and ending at one of the `ends`.
    fn joined(first_byte: u8, parts: &[u8], ends: &[usize], mut out: Spool) -> Result<Self> {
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
    fn write(&self, index: &mut IndexWriter, out: &mut ContainerWriter) -> Result<()> {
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
