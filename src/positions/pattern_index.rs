//! Reading, writing and checking the blocks of a segment's pattern index.

use std::collections::BTreeMap;

use super::{Block, BlockRow, Derived, GROUP, LANES, Plane, Timeline};
use crate::engine::{ContainerWriter, Result, Spool, StorageError};
use crate::games::{StoredGame, check_game};
use crate::go::{Point, Size};
use crate::store::{IndexSums, Segment, Settings, sections};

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

    /// The same for the times of a rectangle in one game, if no game of another size comes before that.
    pub fn prefetch_rectangle(&self, row: &BlockRow, game: u32, origin: Point, size: Size) {
        let blocks = self.file.section(sections::PATTERN_BLOCKS);
        let group = game.wrapping_sub(row.first_game) as usize / GROUP;
        let times = (3 + group) * row.size.area() + 1;
        for y in 0..size.rows() {
            let first = row.size.index(origin.moved_by(Point::at(0, y)));
            // Each time takes as much as a plane, and two of those share a line of the cache.
            for at in (first..=first + usize::from(size.columns())).step_by(2) {
                self.file.prefetch(blocks, row.offset.wrapping_add((times + at) * size_of::<Plane>()));
            }
        }
        self.prefetch_game(game);
    }

    #[cold]
    pub fn damaged_block(&self, offset: usize) -> StorageError {
        let cause = "the pattern index does not agree with the games";
        self.file.damaged(self.file.section(sections::PATTERN_BLOCKS), offset, cause)
    }
}

/// A block of less than a group of games is left out if it would take more than this many bytes a node, as after a commit
/// of one game. A search makes it from the moves.
const ALLOWANCE: usize = 4;

#[derive(Debug)]
pub(super) struct PatternsWriter {
    /// The games of each size that wait for their block to fill, and how many nodes they have.
    open: BTreeMap<Size, (Vec<(u32, Timeline)>, usize)>,
    held: usize,
    limit: usize,
    blocks: Spool,
    rows: Vec<u8>,
}

impl PatternsWriter {
    pub fn new(settings: &Settings) -> Self {
        let open = BTreeMap::new();
        let blocks = settings.spool();
        let limit = (settings.memory / 32).clamp(1 << 20, 1 << 28);
        Self { open, held: 0, limit, blocks, rows: Vec::new() }
    }

    pub fn add(&mut self, number: u32, game: Derived) -> Result<()> {
        let size = game.size;
        // A block has every game of its size within its range, so it ends before one that it cannot have.
        let Some(timeline) = game.timeline else { return self.close(size) };
        let (games, nodes) = self.open.entry(size).or_default();
        *nodes += game.nodes.len();
        self.held += timeline.bytes();
        games.push((number, timeline));
        if games.len() == LANES {
            self.close(size)?;
        }
        if self.held > self.limit { self.close_all() } else { Ok(()) }
    }

    pub fn finish(mut self, out: &mut ContainerWriter) -> Result<()> {
        self.close_all()?;
        self.blocks.finish(out, sections::PATTERN_BLOCKS)?;
        out.section(sections::PATTERN_TABLE, &self.rows)
    }

    fn close_all(&mut self) -> Result<()> {
        while let Some(&size) = self.open.keys().next_back() {
            self.close(size)?;
        }
        Ok(())
    }

    fn close(&mut self, size: Size) -> Result<()> {
        let Some((games, nodes)) = self.open.remove(&size) else { return Ok(()) };
        self.held -= games.iter().map(|(_, game)| game.bytes()).sum::<usize>();
        if games.len() < GROUP && Block::least_len(size, games.len()) > ALLOWANCE * nodes {
            return Ok(());
        }
        let block = Block::encode(size, &games);
        let offset = self.blocks.len();
        let len = block.len();
        let first_game = games[0].0;
        let last_game = games[games.len() - 1].0;
        self.rows.extend(BlockRow { first_game, last_game, size, games: games.len(), len, offset }.encode());
        self.blocks.write(&block)
    }
}

/// A segment's blocks, by size and last game.
#[derive(Debug, Default)]
pub(crate) struct Blocks(BTreeMap<(Size, u32), BlockRow>);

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
pub(crate) fn check_block(segment: &Segment, row: BlockRow, sums: &mut IndexSums<'_>) -> Vec<StorageError> {
    let mut faults = Vec::new();
    let mut timelines = Vec::new();
    let mut games = 0;
    // Earlier versions listed the changes of variations in another way, so only checksums vouch for those blocks.
    let mut is_comparable = true;
    for number in row.first_game..=row.last_game {
        let checked = segment.game(number).and_then(|game| {
            if game.row.size() != Some(row.size) {
                return Ok(None);
            }
            games += 1;
            is_comparable &= segment.meta.is_current() || game.row.main_line() == game.row.nodes();
            check_game(game, sums)
        });
        match checked {
            Ok(Some(timeline)) if games <= row.games => timelines.push((number, timeline)),
            Ok(_) => {}
            Err(fault) => faults.push(fault),
        }
    }
    let is_block = |bytes: &[u8]| {
        (games, timelines.len()) == (row.games, row.games)
            && (!is_comparable || bytes == Block::encode(row.size, &timelines))
    };
    if faults.is_empty() && !segment.block_bytes(&row).is_ok_and(is_block) {
        faults.push(segment.damaged_block(row.offset));
    }
    faults
}
