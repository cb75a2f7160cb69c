//! Writing the pattern index, within its allowance of four bytes a node.

use std::collections::BTreeMap;

use super::Settings;
use super::derived::Derived;
use crate::engine::{ContainerWriter, Result, Spool};
use crate::go::Size;
use crate::store::records::{Block, BlockRow, LANES, Timeline, sections};

/// The bytes that the index may take for each node. A block that would take more is left out, and a search
/// makes it from the moves.
const ALLOWANCE: usize = 4;
/// What the two sections take in the directory, and the checksums a thousandth of the rest.
const OVERHEAD: usize = 40;

#[derive(Debug)]
pub(super) struct PatternsWriter {
    /// The games of each size that wait for their block to fill.
    open: BTreeMap<Size, Vec<(u32, Timeline)>>,
    held: usize,
    limit: usize,
    allowed: usize,
    blocks: Spool,
    rows: Vec<u8>,
}

impl PatternsWriter {
    pub fn new(settings: &Settings) -> Self {
        let open = BTreeMap::new();
        let blocks = settings.spool();
        let limit = (settings.memory / 32).clamp(1 << 20, 1 << 28);
        Self { open, held: 0, limit, allowed: 0, blocks, rows: Vec::new() }
    }

    pub fn add(&mut self, number: u32, game: Derived) -> Result<()> {
        let size = game.size;
        self.allowed += ALLOWANCE * game.nodes.len();
        // A block has every game of its size within its range, so it ends before one that it cannot have.
        let Some(timeline) = game.timeline else { return self.close(size) };
        let games = self.open.entry(size).or_default();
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
        let Some(games) = self.open.remove(&size) else { return Ok(()) };
        self.held -= games.iter().map(|(_, game)| game.bytes()).sum::<usize>();
        let offset = self.blocks.len();
        let changes = games.iter().map(|(_, game)| game.changes.len()).sum();
        let len = Block::len_of(size, games.len(), changes);
        let total = offset + len + self.rows.len() + BlockRow::LEN;
        if total + total / 1000 + OVERHEAD > self.allowed {
            return Ok(());
        }
        let first_game = games[0].0;
        let last_game = games[games.len() - 1].0;
        self.rows.extend(BlockRow { first_game, last_game, size, games: games.len(), len, offset }.encode());
        self.blocks.write(&Block::encode(size, &games))
    }
}
