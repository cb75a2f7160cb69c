//! Reading one segment. Games and nodes have local numbers here, from 0.

mod added_comments;
mod boards;
mod games;
mod move_numbers;
mod patterns;
mod positions;
mod shortcuts;
mod values;

pub(crate) use games::{GameCursor, StoredGame};
pub(crate) use move_numbers::MoveNumbers;
pub(crate) use positions::{Busy, Occurrences};
pub(crate) use values::NewestValues;

use self::shortcuts::Shortcuts;
use super::records::{GameRow, Meta, Pointer, Run, sections};
use super::{GameId, NodeId};
use crate::engine::{Container, Index, Intervals, Need, Result, Section, SegmentRef, StorageError};

#[derive(Debug)]
pub(crate) struct Segment {
    pub file: Container,
    pub meta: Meta,
    /// Divides by the stride: see [`Segment::record_of`].
    reciprocal: u64,
    boards: Section,
    runs: Intervals<{ Run::LEN }, { Run::STEP }>,
    shortcuts: Shortcuts,
    extra_boards: Section,
    extras: Intervals<{ Pointer::LEN }, { Pointer::STEP }>,
    move_records: Section,
    games: Intervals<{ GameRow::LEN }, { GameRow::STEP }>,
    trees: Section,
    name_text: Section,
    name_bounds: Section,
    busy_data: Section,
    busy_table: Section,
    added_comments: Section,
    values: Section,
    removals: Section,
    pub positions: Index,
    pub commented: Index,
    pub identical: Index,
    pub same_moves: Index,
    pub added_by_key: Index,
    pub added_by_game: Index,
    pub values_by_key: Index,
    /// What the manifest knows of it, if there is a manifest.
    pub listed: Option<SegmentRef>,
}

impl Segment {
    /// Reads the segment's own description, and nothing that grows with its size.
    pub fn open(file: Container, listed: Option<SegmentRef>) -> Result<Self> {
        file.require_known(sections::ALL, Need::ToRead)?;
        let meta = Self::read_meta(&file)?;
        Ok(Self { listed, ..Self::with_meta(file, meta)? })
    }

    pub fn read_meta(file: &Container) -> Result<Meta> {
        let section = file.section(sections::META);
        // Counts that agree with the lengths of tables are safe to loop over and to allocate for.
        let meta = Meta::decode(file.whole(section)?).filter(|meta| {
            file.section(sections::MOVES).len() == 2 * meta.nodes as usize
                && file.section(sections::GAMES[0]).len() as u64
                    == GameRow::LEN as u64 * u64::from(meta.games)
        });
        meta.ok_or_else(|| file.damaged(section, 0, "the segment's counts make no sense"))
    }

    /// A segment whose description is known, and perhaps not yet written.
    pub fn with_meta(file: Container, meta: Meta) -> Result<Self> {
        Ok(Self {
            reciprocal: (1_u64 << 34).div_ceil(meta.stride.get().into()),
            boards: file.section(sections::BOARDS),
            runs: Intervals::open(&file, sections::RUNS),
            shortcuts: Shortcuts::default(),
            extra_boards: file.section(sections::EXTRA_BOARDS),
            extras: Intervals::open(&file, sections::EXTRAS),
            move_records: file.section(sections::MOVES),
            games: Intervals::open(&file, sections::GAMES),
            trees: file.section(sections::TREES),
            name_text: file.section(sections::NAME_TEXT),
            name_bounds: file.section(sections::NAME_BOUNDS),
            busy_data: file.section(sections::BUSY_DATA),
            busy_table: file.section(sections::BUSY_TABLE),
            added_comments: file.section(sections::ADDED),
            values: file.section(sections::VALUES),
            removals: file.section(sections::REMOVALS),
            positions: Index::open(&file, sections::POSITIONS)?,
            commented: Index::open(&file, sections::COMMENTED)?,
            identical: Index::open(&file, sections::IDENTICAL)?,
            same_moves: Index::open(&file, sections::SAME_MOVES)?,
            added_by_key: Index::open(&file, sections::ADDED_BY_KEY)?,
            added_by_game: Index::open(&file, sections::ADDED_BY_GAME)?,
            values_by_key: Index::open(&file, sections::VALUES_BY_KEY)?,
            listed: None,
            meta,
            file,
        })
    }

    #[inline]
    pub fn node_id(&self, node: u32) -> NodeId {
        NodeId(self.meta.first_node.0 + u64::from(node))
    }

    #[inline]
    pub fn game_id(&self, game: u32) -> GameId {
        GameId(self.meta.first_game.0 + u64::from(game))
    }

    /// The node that an entry of an index names.
    #[inline(always)]
    pub fn indexed_node(&self, index: &Index, payload: u64) -> Result<u32> {
        if payload < u64::from(self.meta.nodes) {
            Ok(payload as u32)
        } else {
            Err(index.damaged(&self.file, "an index names a node that the segment does not have"))
        }
    }

    /// An error for a segment that disagrees with itself or with the others.
    pub fn damaged(&self, cause: &str) -> StorageError {
        self.file.damaged(self.file.section(sections::META), 0, cause)
    }

    /// How many games this segment removes.
    pub fn removal_count(&self) -> usize {
        self.removals.len() / 8
    }

    /// The games that this segment removes, in order. They lie in it or in earlier ones.
    pub fn removals(&self) -> Result<impl Iterator<Item = GameId>> {
        Ok(self.file.whole(self.removals)?.as_chunks().0.iter().map(|&id| GameId(u64::from_le_bytes(id))))
    }
}
