//! How segments are built.

use std::sync::Arc;

use crate::engine::{FileMaker, KeyBits, Sorter, Spool};
use crate::store::Layout;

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

    pub(super) fn sorter(&self, share: usize) -> Sorter {
        Sorter::new(&self.file_maker, self.memory / share, self.key_bits)
    }
}
