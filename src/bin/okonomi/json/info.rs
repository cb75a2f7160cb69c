//! The answer of `info`.

use okonomi::{Result, Store};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Info {
    pub games: u64,
    pub nodes: u64,
    pub explored_positions: u64,
    pub segments: usize,
    pub bytes: u64,
    pub stride: u8,
    pub format_version: u16,
}

impl Info {
    pub fn of(store: &Store) -> Result<Self> {
        let info = store.info();
        Ok(Self {
            games: info.games,
            nodes: info.nodes,
            explored_positions: store.value_count()?,
            segments: info.segments,
            bytes: info.bytes,
            stride: info.stride.get(),
            format_version: info.format_version,
        })
    }
}
