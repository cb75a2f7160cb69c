//! Writing a sorted index from entries that come in order.

use super::index::{PADDING, Shape};
use super::{ContainerWriter, Put, Result, SectionName};

/// Buckets hold up to about 2 to the power of this many entries.
const BUCKET_ORDER: u8 = 8;
/// The fewest bits of a lean index's remainder. With fewer, its directory would outgrow what they save.
const LEAN_REMAINDER: u8 = 8;
/// A lean index tells apart 2 to the power of this many times as many keys as it has entries, or more.
const LEAN_MARGIN: u8 = 3;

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

/// Encodes entries; the caller decides when they go into the open section.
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
