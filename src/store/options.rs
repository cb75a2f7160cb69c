//! How a writer works.

use std::sync::Arc;

use super::{Layout, MAX_ROWS, PositionIndex, Stride};
use crate::engine::{FileMaker, KeyBits, OsVfs, Sorter, Spool, Vfs, available_threads};

const MAX_THREADS: usize = 256;
/// The budget that each thread needs. The games that it has under way take about half of this.
const BUDGET_PER_THREAD: usize = 16 << 20;

/// How a [`Writer`](crate::Writer) works. The defaults suit most uses.
///
/// ```
/// use okonomi::{Options, Writer};
/// # let folder = tempfile::tempdir()?;
///
/// let options = Options::new().small().memory_budget(64 << 20).threads(2);
/// let writer = Writer::open(&folder, options)?;
/// assert_eq!(writer.snapshot()?.info().games, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    stride: Option<Stride>,
    index: Option<PositionIndex>,
    pattern_index: Option<bool>,
    pub(super) memory: usize,
    pub(super) threads: usize,
    pub(super) create: bool,
    pub(super) key_bits: KeyBits,
    pub(super) max_nodes: u32,
    pub(crate) vfs: Arc<dyn Vfs>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self {
            stride: None,
            index: None,
            pattern_index: None,
            memory: 512 << 20,
            threads: 0,
            create: true,
            key_bits: KeyBits::FULL,
            max_nodes: MAX_ROWS,
            vfs: Arc::new(OsVfs),
        }
    }

    /// The stride of the segments written from now on. The store remembers it; a new store has stride 1.
    pub fn stride(self, stride: Stride) -> Self {
        Self { stride: Some(stride), ..self }
    }

    /// How the segments written from now on find positions. The store remembers it; a new store has the full index.
    pub fn index(self, index: PositionIndex) -> Self {
        Self { index: Some(index), ..self }
    }

    /// Whether the segments written from now on have the index that speeds up [`Store::search`](crate::Store::search).
    /// It takes about three bytes a position, and more in variations. The store remembers the choice; a new store has it.
    pub fn pattern_index(self, wanted: bool) -> Self {
        Self { pattern_index: Some(wanted), ..self }
    }

    /// The largest stride and the thin index: a tenth of the default's size, with the same answers.
    pub fn small(self) -> Self {
        self.stride(Stride::MAX).index(PositionIndex::Thin)
    }

    /// About how many bytes the writer may hold, 512 MiB by default. The rest goes to files in the store.
    ///
    /// Mapped files do not count, and nor do the file and the game being read. However low the budget, a writer
    /// needs some 20 MiB, and up to a byte for each node of the segment that it is writing.
    pub fn memory_budget(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// How many threads replay games. 0, the default, is one for each core. Ids never depend on it.
    ///
    /// Past two, at most one thread is used for each 16 MiB of the [budget](Options::memory_budget). Values that
    /// outgrow the budget are written by two more threads, or with 1 by the caller's own.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Whether a store is created if the folder is missing or empty, as it is by default.
    pub fn create(self, create: bool) -> Self {
        Self { create, ..self }
    }

    /// The layout that was asked for, and another's where nothing was.
    pub(crate) fn layout_or(&self, other: Layout) -> Layout {
        Layout {
            stride: self.stride.unwrap_or(other.stride),
            index: self.index.unwrap_or(other.index),
            pattern_index: self.pattern_index.unwrap_or(other.pattern_index),
        }
    }

    /// The threads that were asked for, as far as the budget has room for their work.
    pub(super) fn affordable_threads(&self) -> usize {
        let wanted = if self.threads == 0 { available_threads() } else { self.threads };
        wanted.min((self.memory / BUDGET_PER_THREAD).clamp(2, MAX_THREADS))
    }
}

#[cfg(feature = "internals")]
#[doc(hidden)]
impl Options {
    /// Writes to another file system.
    pub fn vfs(self, vfs: Arc<dyn Vfs>) -> Self {
        Self { vfs, ..self }
    }

    /// Keeps only this many bits of every key, so that keys collide. Use the same for a store's whole life.
    pub fn key_bits(self, bits: u8) -> Self {
        Self { key_bits: KeyBits::new(bits.clamp(1, 40)), ..self }
    }

    /// Lowers the cap on the nodes in a segment.
    pub fn max_segment_nodes(self, nodes: u32) -> Self {
        Self { max_nodes: nodes.min(MAX_ROWS), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub file_maker: Arc<FileMaker>,
    pub layout: Layout,
    /// The writer's whole budget, in bytes. A builder takes about half.
    pub memory: usize,
    pub threads: usize,
    pub key_bits: KeyBits,
    /// The most nodes in a segment that has more than one game.
    pub max_nodes: u32,
}

impl Settings {
    pub fn spool(&self) -> Spool {
        Spool::new(&self.file_maker, self.memory / 128)
    }

    pub(crate) fn sorter(&self, share: usize) -> Sorter {
        Sorter::new(&self.file_maker, self.memory / share, self.key_bits)
    }
}
