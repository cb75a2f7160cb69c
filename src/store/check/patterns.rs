//! Holding the pattern index to the games. A block's games are checked with it, so each is replayed once.

use std::collections::BTreeMap;

use super::games::check_game;
use super::index_sums::IndexSums;
use crate::engine::{Result, StorageError};
use crate::go::Size;
use crate::store::records::{Block, BlockRow};
use crate::store::segment::{Segment, StoredGame};

/// A segment's blocks, by size and last game.
#[derive(Debug, Default)]
pub(super) struct Blocks(BTreeMap<(Size, u32), BlockRow>);

impl Blocks {
    pub fn read(segment: &Segment) -> Result<Self> {
        let mut blocks = Self::default();
        for row in segment.block_rows()? {
            let row = row?;
            if blocks.reaching(row.size, row.first_game).is_some() {
                return Err(segment.damaged_block(row.offset));
            }
            blocks.0.insert((row.size, row.last_game), row);
        }
        Ok(blocks)
    }

    pub fn rows(&self) -> impl Iterator<Item = BlockRow> {
        self.0.values().copied()
    }

    pub fn have(&self, game: StoredGame<'_>) -> bool {
        let block = game.row.size().and_then(|size| self.reaching(size, game.number));
        block.is_some_and(|block| block.first_game <= game.number)
    }

    /// The first block of a size that ends at or after a game.
    fn reaching(&self, size: Size, game: u32) -> Option<&BlockRow> {
        self.0.range((size, game)..=(size, u32::MAX)).next().map(|(_, row)| row)
    }
}

/// Checks a block's games, and then the block.
pub(super) fn check_block(segment: &Segment, row: BlockRow, sums: &mut IndexSums<'_>) -> Vec<StorageError> {
    let mut faults = Vec::new();
    let mut timelines = Vec::new();
    let mut games = 0;
    for number in row.first_game..=row.last_game {
        let checked = segment.game(number).and_then(|game| {
            if game.row.size() != Some(row.size) {
                return Ok(None);
            }
            games += 1;
            check_game(game, sums)
        });
        match checked {
            Ok(Some(timeline)) if games <= row.games => timelines.push((number, timeline)),
            Ok(_) => {}
            Err(fault) => faults.push(fault),
        }
    }
    let is_block = |bytes: &[u8]| {
        (games, timelines.len()) == (row.games, row.games) && bytes == Block::encode(row.size, &timelines)
    };
    if faults.is_empty() && !segment.block_bytes(&row).is_ok_and(is_block) {
        faults.push(segment.damaged_block(row.offset));
    }
    faults
}
