//! The sorted index from uniform 64-bit keys to numbers.
//!
//! The leading bits of a key choose a bucket through a small directory, and only the next bits, its *remainder*,
//! are stored. Interpolation then picks a window of a few cache lines that nearly always holds the answer;
//! binary search over the rest of the bucket is the bound. A key only nominates: callers check each result.

use std::hint::select_unpredictable;
use std::ops::Range;

use byteorder::{ByteOrder, LittleEndian};

use super::container::partition_point;
use super::{Container, ContainerWriter, Put, Result, Section, SectionName, flatten_result};

/// Zero bytes after the entries, so that each can be read as a `u64`.
const PADDING: usize = 8;
/// The entries in a window.
const WINDOW: usize = 32;
/// Buckets hold up to about 2 to the power of this many entries.
const BUCKET_ORDER: u8 = 8;
/// The fewest bits of a lean index's remainder. With fewer, its directory would outgrow what they save.
const LEAN_REMAINDER: u8 = 8;
/// A lean index tells apart 2 to the power of this many times as many keys as it has entries, or more.
const LEAN_MARGIN: u8 = 3;

/// How an index divides its keys and entries, in bits.
#[derive(Clone, Copy, Debug)]
struct Shape {
    bucket: u8,
    remainder: u8,
    payload: u8,
}

impl Shape {
    #[inline]
    fn width(self) -> usize {
        usize::from(self.remainder + self.payload).div_ceil(8)
    }

    #[inline]
    fn bucket_of(self, key: u64) -> usize {
        (key >> 32 >> (32 - self.bucket)) as usize
    }

    /// The entry for this key with a payload of 0.
    #[inline]
    fn entry_of(self, key: u64) -> u64 {
        key << self.bucket >> (64 - self.remainder) << self.payload
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Index {
    entries: Section,
    directory: Section,
    shape: Shape,
    width: usize,
    entry_mask: u64,
    payload_mask: u64,
}

/// A search that has read the directory, and has asked for its window to be brought into the cache.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seek {
    /// The lowest entry that the key can have.
    entry: u64,
    bucket_start: usize,
    bucket_end: usize,
    window: usize,
}

impl Index {
    pub fn open(file: &Container, name: SectionName) -> Result<Self> {
        let (section, [bucket, remainder, payload]) = file.shaped_section(name);
        let mut entries = section;
        let mut directory = section;
        let mut shape = Shape { bucket: 0, remainder: 1, payload: 1 };
        if !section.is_empty() {
            if bucket > 28
                || remainder == 0
                || payload == 0
                || u16::from(remainder) + u16::from(payload.max(bucket)) > 64
            {
                return Err(file.damaged(section, 0, "the shape of an index makes no sense"));
            }
            let directory_len = 4 * ((1 << bucket) + 1);
            entries = file.part(section, 0, section.len().saturating_sub(directory_len))?;
            directory = file.part(section, entries.len(), directory_len)?;
            shape = Shape { bucket, remainder, payload };
        }
        let [entry_mask, payload_mask] =
            [shape.remainder + shape.payload, shape.payload].map(|bits| !0 >> (64 - bits));
        Ok(Self { entries, directory, shape, width: shape.width(), entry_mask, payload_mask })
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len().saturating_sub(PADDING) / self.width
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The bits of a key that the index tells apart.
    pub fn key_mask(&self) -> u64 {
        !0 << (64 - self.shape.bucket - self.shape.remainder)
    }

    /// Starts to bring the key's part of the directory into the cache.
    #[inline(always)]
    pub fn prefetch(&self, file: &Container, key: u64) {
        file.prefetch(self.directory, 4 * self.shape.bucket_of(key));
    }

    /// The first half of a search. Other work can be done before the second, [`Index::resolve`].
    #[inline(always)]
    pub fn seek(&self, file: &Container, key: u64) -> Result<Seek> {
        if self.is_empty() {
            return Ok(Seek::default());
        }
        let bounds = file.read(self.directory, 4 * self.shape.bucket_of(key), 8)?;
        let start = LittleEndian::read_u32(bounds) as usize;
        let len = (LittleEndian::read_u32(&bounds[4..]) as usize).saturating_sub(start);
        let guess = (((key << self.shape.bucket >> 32) * len as u64) >> 32) as usize;
        let window = start + guess.saturating_sub(WINDOW / 2).min(len.saturating_sub(WINDOW));
        for line in 0..4 {
            file.prefetch(self.entries, window.wrapping_mul(self.width).wrapping_add(64 * line));
        }
        Ok(Seek { entry: self.shape.entry_of(key), bucket_start: start, bucket_end: start + len, window })
    }

    #[inline(always)]
    pub fn resolve<'a>(&'a self, file: &'a Container, seek: Seek) -> Result<Candidates<'a>> {
        let Seek { entry, bucket_start, bucket_end, window } = seek;
        let mut unsure = bucket_start..bucket_end;
        if !unsure.is_empty() {
            // Most buckets fill the window, and with that known the compiler can leave out the tests for its end.
            let below = if unsure.len() >= WINDOW {
                self.count_below(file, window, WINDOW, entry)?
            } else {
                self.count_below(file, window, unsure.len(), entry)?
            };
            unsure = match below {
                0 => bucket_start..window,
                31 => window + 31..bucket_end,
                _ => window + below..window + below,
            };
        }
        let first = if unsure.is_empty() { unsure.start } else { self.search(file, unsure, entry)? };
        Ok(Candidates { index: self, file, entry, left: first..bucket_end })
    }

    /// How many of the `count` entries from number `first` on are less than `entry`. It has no branches, so that the
    /// processor can go on to the next query while this one waits.
    #[inline(always)]
    fn count_below(&self, file: &Container, first: usize, count: usize, entry: u64) -> Result<usize> {
        let bytes = file.read(self.entries, first.saturating_mul(self.width), count * self.width + 7)?;
        let mut below = 0;
        for step in [16, 8, 4, 2, 1] {
            let probed = self.decode(&bytes[((below + step).min(count) - 1) * self.width..]);
            below += select_unpredictable((probed < entry) & (below + step <= count), step, 0);
        }
        Ok(below)
    }

    /// The payloads of the entries that may be for this key, lowest first.
    #[inline(always)]
    pub fn candidates<'a>(&'a self, file: &'a Container, key: u64) -> Result<Candidates<'a>> {
        self.resolve(file, self.seek(file, key)?)
    }

    /// As [`Index::candidates`], with any error as an item.
    pub fn nominees<'a>(&'a self, file: &'a Container, key: u64) -> impl Iterator<Item = Result<u64>> + 'a {
        flatten_result(self.candidates(file, key))
    }

    /// Gives every entry, in order, as the bits of its key that are kept and its payload. Entries that are
    /// out of order, or that no bucket reaches, are damage.
    pub fn for_each(&self, file: &Container, mut visit: impl FnMut(u64, u64) -> Result<()>) -> Result<()> {
        let mut next = 0;
        let mut last = None;
        for bucket in 0..(self.directory.len() / 4).saturating_sub(1) {
            let bounds = file.read(self.directory, 4 * bucket, 8)?;
            let start = LittleEndian::read_u32(bounds);
            let end = LittleEndian::read_u32(&bounds[4..]);
            if start as usize != next || end < start {
                return Err(file.damaged(self.directory, 4 * bucket, "an index's directory is out of order"));
            }
            for number in next..end as usize {
                let entry = self.entry(file, number)?;
                if last.replace((bucket, entry)) >= Some((bucket, entry)) {
                    return Err(file.damaged(self.entries, number * self.width, "an index is out of order"));
                }
                let key = ((bucket as u64) << self.shape.remainder | entry >> self.shape.payload)
                    << self.key_mask().trailing_zeros();
                visit(key, entry & self.payload_mask)?;
            }
            next = end as usize;
        }
        if next == self.len() { Ok(()) } else { Err(self.damaged(file, "an index has entries in no bucket")) }
    }

    /// The payload of the entry with this number.
    pub fn payload(&self, file: &Container, number: usize) -> Result<u64> {
        Ok(self.entry(file, number)? & self.payload_mask)
    }

    /// The payload of every entry that can be read, for rescuing what a damaged index points at.
    pub fn intact_payloads<'a>(&'a self, file: &'a Container) -> impl Iterator<Item = u64> + 'a {
        (0..self.len()).filter_map(|number| self.payload(file, number).ok())
    }

    /// An error for an index that disagrees with what it points at.
    pub fn damaged(&self, file: &Container, cause: &str) -> super::StorageError {
        file.damaged(self.entries, 0, cause)
    }

    #[inline(never)]
    fn search(&self, file: &Container, range: Range<usize>, entry: u64) -> Result<usize> {
        partition_point(range, |number| Ok(self.entry(file, number)? < entry))
    }

    #[inline(always)]
    fn entry(&self, file: &Container, number: usize) -> Result<u64> {
        Ok(self.decode(file.read(self.entries, number.saturating_mul(self.width), 8)?))
    }

    #[inline(always)]
    fn decode(&self, bytes: &[u8]) -> u64 {
        // An optimised build counts nothing, since benchmarks have the tests' hooks too.
        #[cfg(all(debug_assertions, any(test, feature = "internals")))]
        PROBES.set(PROBES.get() + 1);
        LittleEndian::read_u64(bytes) & self.entry_mask
    }
}

/// The payloads that a key nominates.
#[derive(Clone, Debug)]
pub(crate) struct Candidates<'a> {
    index: &'a Index,
    file: &'a Container,
    entry: u64,
    left: Range<usize>,
}

impl Iterator for Candidates<'_> {
    type Item = Result<u64>;

    #[inline(always)]
    fn next(&mut self) -> Option<Result<u64>> {
        let payload = self.index.entry(self.file, self.left.next()?).map(|entry| entry ^ self.entry);
        match payload {
            Ok(payload) if payload <= self.index.payload_mask => Some(Ok(payload)),
            other => {
                self.left = 0..0;
                other.err().map(Err)
            }
        }
    }
}

/// How many leading bits of a key are kept: 40, unless a test wants collisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KeyBits(u8);

impl KeyBits {
    pub const FULL: Self = Self(40);

    /// From 1 to 40.
    pub const fn new(bits: u8) -> Self {
        assert!(bits >= 1 && bits <= Self::FULL.0);
        Self(bits)
    }

    #[inline]
    pub fn cut(self, key: u64) -> u64 {
        key & !0 << (64 - self.0)
    }
}

/// Encodes entries that come in order; the caller decides when they go into the open section.
#[derive(Debug)]
pub(crate) struct IndexWriter {
    shape: Shape,
    count: u32,
    /// Entries that have not been written yet.
    pending: Vec<u8>,
    directory: Vec<u8>,
}

impl IndexWriter {
    /// For at most `entries` entries, fewer than 2^32, whose payloads are below `payload_end`.
    pub fn new(entries: usize, payload_end: u64, key_bits: KeyBits) -> Self {
        let bucket = order(entries as u64).saturating_sub(BUCKET_ORDER).min(key_bits.0 - 1);
        let payload = order(payload_end).max(1);
        let shape = Shape { bucket, remainder: (key_bits.0 - bucket).min(64 - payload), payload };
        Self::of_shape(shape)
    }

    /// As [`IndexWriter::new`], with entries as narrow as will do if one search in ten or twenty may get a
    /// nominee of another key.
    pub fn lean(entries: usize, payload_end: u64, key_bits: KeyBits) -> Self {
        let payload = order(payload_end).max(1);
        let remainder = (payload + LEAN_REMAINDER).next_multiple_of(8) - payload;
        let bucket_order = (remainder - LEAN_MARGIN).min(BUCKET_ORDER);
        let bucket = order(entries as u64).saturating_sub(bucket_order).min(key_bits.0 - 1);
        Self::of_shape(Shape { bucket, remainder: remainder.min(key_bits.0 - bucket), payload })
    }

    fn of_shape(shape: Shape) -> Self {
        Self { shape, count: 0, pending: Vec::new(), directory: Vec::new() }
    }

    /// The bits of a key that the index keeps. Entries must come in order of these, then of payload.
    pub fn key_mask(&self) -> u64 {
        !0 << (64 - self.shape.bucket - self.shape.remainder)
    }

    #[inline]
    pub fn push(&mut self, key: u64, payload: u64) {
        self.start_buckets(self.shape.bucket_of(key));
        let end = self.pending.len() + self.shape.width();
        self.pending.put_u64(self.shape.entry_of(key) | payload);
        self.pending.truncate(end);
        self.count += 1;
    }

    /// Hands over the entries so far. They must be all that the open section holds when the index is finished.
    pub fn flush(&mut self, write: impl FnOnce(&[u8]) -> Result<()>) -> Result<()> {
        write(&self.pending)?;
        self.pending.clear();
        Ok(())
    }

    pub fn finish(mut self, out: &mut ContainerWriter, name: SectionName) -> Result<()> {
        if self.count > 0 {
            self.start_buckets(1 << self.shape.bucket);
            out.write(&self.pending)?;
            out.write(&[0; PADDING])?;
            out.write(&self.directory)?;
            out.end_shaped_section(name, [self.shape.bucket, self.shape.remainder, self.shape.payload]);
        }
        Ok(())
    }

    #[inline]
    fn start_buckets(&mut self, last: usize) {
        while self.directory.len() / 4 <= last {
            self.directory.put_u32(self.count);
        }
    }
}

/// The bits that it takes to number this many things.
fn order(count: u64) -> u8 {
    (u64::BITS - count.saturating_sub(1).leading_zeros()) as u8
}

#[cfg(any(test, feature = "internals"))]
thread_local!(static PROBES: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });

/// How many entries of indexes this thread has read so far, for tests of how that grows.
#[cfg(any(test, feature = "internals"))]
pub fn probes_on_this_thread() -> u64 {
    PROBES.get()
}
