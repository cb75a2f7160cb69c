//! How a writer works.

use std::sync::Arc;

use crate::engine::{KeyBits, OsVfs, Vfs, available_threads};
use crate::store::Stride;
use crate::store::records::MAX_ROWS;

const MAX_THREADS: usize = 256;
/// The budget that each thread needs. The games that it has under way take about half of this.
const BUDGET_PER_THREAD: usize = 16 << 20;

/// How a [`Writer`](crate::Writer) works. The defaults suit most uses.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) stride: Option<Stride>,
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
        let key_bits = KeyBits::FULL;
        let max_nodes = MAX_ROWS;
        let vfs = Arc::new(OsVfs);
        Self { stride: None, memory: 512 << 20, threads: 0, create: true, key_bits, max_nodes, vfs }
    }

    /// The stride of the segments written from now on. The store remembers it; a new store has stride 1.
    pub fn stride(self, stride: Stride) -> Self {
        Self { stride: Some(stride), ..self }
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
    /// Past two, at most one thread is used for each 16 MiB of the [budget](Options::memory_budget).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Whether a store is created if the folder is missing or empty, as it is by default.
    pub fn create(self, create: bool) -> Self {
        Self { create, ..self }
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
        Self { key_bits: KeyBits::new(bits), ..self }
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
