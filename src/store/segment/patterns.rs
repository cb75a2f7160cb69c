//! A segment's pattern index.

use super::Segment;
use crate::engine::{Result, StorageError};
use crate::store::records::{Block, BlockRow, Plane, sections};

impl Segment {
    /// The stored blocks. Those of one size are in order of game.
    pub fn block_rows(&self) -> Result<impl Iterator<Item = Result<BlockRow>>> {
        let rows = self.file.whole(self.file.section(sections::PATTERN_TABLE))?.as_chunks().0;
        let decode = |row| BlockRow::decode(row).filter(|row| row.last_game < self.meta.games);
        Ok(rows.iter().map(move |row| decode(row).ok_or_else(|| self.damaged_block(0))))
    }

    pub fn block_bytes(&self, row: &BlockRow) -> Result<&[u8]> {
        self.file.read(self.file.section(sections::PATTERN_BLOCKS), row.offset, row.len)
    }

    pub fn block(&self, row: &BlockRow) -> Result<Block<'_>> {
        Block::decode(row.size, row.games, self.block_bytes(row)?)
            .ok_or_else(|| self.damaged_block(row.offset))
    }

    /// Starts to bring into the cache a block's planes of some points, and its plane of plain games.
    pub fn prefetch_planes(&self, row: &BlockRow, points: impl Iterator<Item = usize>) {
        let blocks = self.file.section(sections::PATTERN_BLOCKS);
        let prefetch =
            |plane: usize| self.file.prefetch(blocks, row.offset.wrapping_add(plane * size_of::<Plane>()));
        let area = row.size.area();
        points.flat_map(|point| [2 * point, 2 * point + 2, 2 * area + point]).for_each(prefetch);
        prefetch(3 * area);
    }

    #[cold]
    pub fn damaged_block(&self, offset: usize) -> StorageError {
        let cause = "the pattern index does not agree with the games";
        self.file.damaged(self.file.section(sections::PATTERN_BLOCKS), offset, cause)
    }
}
