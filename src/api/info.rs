//! The size of a store, and damage to it.

use serde::Serialize;

use crate::engine::StorageError;
use crate::store::{PositionIndex, Result, Store};

/// The counts of [`StoreInfo`](crate::store::StoreInfo) and [`Store::explored_count`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct InfoReply {
    pub games: u64,
    pub records: u64,
    pub nodes: u64,
    pub explored_positions: u64,
    pub segments: usize,
    pub bytes: u64,
    pub stride: u8,
    pub index: PositionIndex,
    pub pattern_index: bool,
    pub format_version: u16,
}

/// Counts what a store holds.
pub fn info(store: &Store) -> Result<InfoReply> {
    let info = store.info();
    Ok(InfoReply {
        games: info.games,
        records: info.records,
        nodes: info.nodes,
        explored_positions: store.explored_count()?,
        segments: info.segments,
        bytes: info.bytes,
        stride: info.stride.get(),
        index: info.index,
        pattern_index: info.pattern_index,
        format_version: info.format_version,
    })
}

/// A [`StorageError`]: its file, its offset, and the message that has both and the cause.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct FaultLine {
    pub file: String,
    pub offset: Option<u64>,
    pub message: String,
}

impl From<&StorageError> for FaultLine {
    fn from(fault: &StorageError) -> Self {
        Self { file: fault.path().display().to_string(), offset: fault.offset(), message: fault.to_string() }
    }
}
