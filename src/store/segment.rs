//! Reading one segment. Games and nodes have local numbers here, from 0.

use std::sync::OnceLock;

use super::{GameId, Meta, NodeId, Numbering, OF_GAMES, OF_NODES, sections};
use crate::engine::{
    Container, Fields, Index, Intervals, Need, Result, Section, SectionName, SegmentRef, StorageError,
};
use crate::games::GameRow;
use crate::positions::{Pointer, Run, Shortcuts};

#[derive(Debug)]
pub(crate) struct Segment {
    pub file: Container,
    pub meta: Meta,
    pub numbering: Numbering,
    /// Divides by the stride: see [`Segment::record_of`].
    pub(crate) reciprocal: u64,
    pub(crate) boards: Section,
    pub(crate) runs: Intervals<{ Run::LEN }, { Run::STEP }>,
    pub(crate) shortcuts: Shortcuts,
    pub(crate) extra_boards: Section,
    pub(crate) extras: Intervals<{ Pointer::LEN }, { Pointer::STEP }>,
    pub(crate) move_records: Section,
    pub(crate) games: Intervals<{ GameRow::LEN }, { GameRow::STEP }>,
    pub(crate) trees: Section,
    pub(crate) data: Section,
    pub(crate) data_bounds: Section,
    pub(crate) data_pages: Section,
    pub(crate) name_text: Section,
    pub(crate) name_bounds: Section,
    pub(crate) busy_data: Section,
    pub(crate) busy_table: Section,
    pub added_comments: Section,
    /// Whether the rows of its added comments have ids, as they do from version 2 on.
    pub has_comment_ids: bool,
    /// If they have none, the offset of each, from first use.
    pub(crate) comment_offsets: OnceLock<Vec<u32>>,
    pub(crate) edits: Section,
    pub(crate) edited_rows: Section,
    pub(crate) logs: Section,
    pub(crate) folders: Section,
    pub(crate) values: Section,
    pub(crate) removals: Section,
    pub thin: Index,
    pub positions: Index,
    pub commented: Index,
    pub identical: Index,
    pub added_by_key: Index,
    pub added_by_game: Index,
    pub added_by_id: Index,
    pub edited: Index,
    pub originals: Index,
    pub logs_by_game: Index,
    pub values_by_key: Index,
    pub contexts: Index,
    /// In version 2, which lacks that index, its keys and numbers from first use.
    pub(crate) context_keys: OnceLock<Vec<(u64, u64)>>,
    /// What the manifest knows of it, if there is a manifest.
    pub listed: Option<SegmentRef>,
}

impl Segment {
    /// Reads the segment's own description and its gaps, and nothing that grows with its games.
    pub fn open(file: Container, listed: Option<SegmentRef>) -> Result<Self> {
        file.require_known(sections::ALL, Need::ToRead)?;
        let meta = Self::read_meta(&file)?;
        let numbering = Self::read_numbering(&file, &meta)?;
        Ok(Self { listed, ..Self::with_meta(file, meta, numbering)? })
    }

    pub fn read_numbering(file: &Container, meta: &Meta) -> Result<Numbering> {
        let numbering = Numbering::read(file)?;
        let last = numbering.last();
        if last.skipped == meta.skipped
            && last.stored[OF_GAMES] <= meta.games
            && last.stored[OF_NODES] <= meta.nodes
        {
            return Ok(numbering);
        }
        Err(file.damaged(file.section(sections::GAPS), 0, "the runs of dropped games do not fit the segment"))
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
    pub fn with_meta(file: Container, meta: Meta, numbering: Numbering) -> Result<Self> {
        let has_comment_ids = file.section(sections::ADDED_WITHOUT_IDS).is_empty();
        let added_comments = if has_comment_ids { sections::ADDED } else { sections::ADDED_WITHOUT_IDS };
        Ok(Self {
            reciprocal: (1_u64 << 34).div_ceil(meta.layout.stride.get().into()),
            boards: file.section(sections::BOARDS),
            runs: Intervals::open(&file, sections::RUNS),
            shortcuts: Shortcuts::default(),
            extra_boards: file.section(sections::EXTRA_BOARDS),
            extras: Intervals::open(&file, sections::EXTRAS),
            move_records: file.section(sections::MOVES),
            games: Intervals::open(&file, sections::GAMES),
            trees: file.section(sections::TREES),
            data: file.section(sections::DATA),
            data_bounds: file.section(sections::DATA_BOUNDS),
            data_pages: file.section(sections::DATA_PAGES),
            name_text: file.section(sections::NAME_TEXT),
            name_bounds: file.section(sections::NAME_BOUNDS),
            busy_data: file.section(sections::BUSY_DATA),
            busy_table: file.section(sections::BUSY_TABLE),
            added_comments: file.section(added_comments),
            has_comment_ids,
            comment_offsets: OnceLock::new(),
            edits: file.section(sections::EDITS[0]),
            edited_rows: file.section(sections::EDITS[1]),
            logs: file.section(sections::LOGS),
            folders: file.section(sections::FOLDERS),
            values: file.section(sections::VALUES),
            removals: file.section(sections::REMOVALS),
            thin: Index::open(&file, sections::THIN)?,
            positions: Index::open(&file, sections::POSITIONS)?,
            commented: Index::open(&file, sections::COMMENTED)?,
            identical: Index::open(&file, sections::IDENTICAL)?,
            added_by_key: Index::open(&file, sections::ADDED_BY_KEY)?,
            added_by_game: Index::open(&file, sections::ADDED_BY_GAME)?,
            added_by_id: Index::open(&file, sections::ADDED_BY_ID)?,
            edited: Index::open(&file, sections::EDITED)?,
            originals: Index::open(&file, sections::ORIGINALS)?,
            logs_by_game: Index::open(&file, sections::LOGS_BY_GAME)?,
            values_by_key: Index::open(&file, sections::VALUES_BY_KEY)?,
            contexts: Index::open(&file, sections::CONTEXTS)?,
            context_keys: OnceLock::new(),
            listed: None,
            meta,
            numbering,
            file,
        })
    }

    #[inline]
    pub fn node_id(&self, node: u32) -> NodeId {
        NodeId(self.meta.first_node.0 + self.numbering.offset_of(OF_NODES, node))
    }

    #[inline]
    pub fn game_id(&self, game: u32) -> GameId {
        GameId(self.meta.first_game.0 + self.numbering.offset_of(OF_GAMES, game))
    }

    /// The number of a node whose id is among the segment's. If its game has been dropped, the error is the
    /// first game of that run of dropped ones.
    #[inline(always)]
    pub fn node_number(&self, id: NodeId) -> std::result::Result<u32, GameId> {
        let number = self.numbering.number_at(OF_NODES, id.0 - self.meta.first_node.0);
        number.map_err(|offset| GameId(self.meta.first_game.0 + offset))
    }

    /// The number of a game whose id is among the segment's, unless it lies in a gap.
    #[inline]
    pub fn game_number(&self, id: GameId) -> Option<u32> {
        self.numbering.number_at(OF_GAMES, id.0 - self.meta.first_game.0).ok()
    }

    /// What follows the `u32` length at an offset of a section, and where it ends.
    pub fn record_at(&self, section: Section, offset: usize) -> Result<(&[u8], usize)> {
        let rest = self.file.rest(section, offset)?;
        let len = u32::from_le_bytes(*self.file.row(rest, 0)?) as usize;
        Ok((self.file.read(rest, 4, len)?, offset + 4 + len))
    }

    /// The records that lie end to end in a section, each with its offset. `read` gives the one at an offset, and
    /// where it ends. After one that cannot be read, what is left of `indexes` says where the next starts. So without
    /// any, nothing follows an error.
    pub fn end_to_end<T, const N: usize>(
        &self,
        section: Section,
        indexes: [&Index; N],
        read: impl Fn(usize) -> Result<(T, usize)>,
    ) -> impl Iterator<Item = Result<(usize, T)>> {
        let mut next = Some(0);
        let mut starts = None;
        std::iter::from_fn(move || {
            let offset = next.filter(|&offset| offset < section.len())?;
            let record = read(offset);
            next = match &record {
                Ok((_, end)) => Some(*end),
                Err(_) => {
                    let starts = starts.get_or_insert_with(|| indexed_offsets(&self.file, &indexes));
                    starts.get(starts.partition_point(|&start| start <= offset)).copied()
                }
            };
            Some(record.map(|(record, _)| (offset, record)))
        })
    }

    /// The rows of a section that has nothing else. `cause` is for one that `decode` refuses.
    pub fn all_rows<T>(
        &self,
        name: SectionName,
        cause: &str,
        decode: impl Fn(&mut Fields<'_>) -> Option<T>,
    ) -> Result<Vec<T>> {
        let section = self.file.section(name);
        let mut fields = Fields(self.file.whole(section)?);
        let mut rows = Vec::new();
        while !fields.is_empty() {
            let offset = section.len() - fields.0.len();
            rows.push(decode(&mut fields).ok_or_else(|| self.file.damaged(section, offset, cause))?);
        }
        Ok(rows)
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

    /// The games that this segment removes, in order. They lie in earlier ones.
    pub fn removals(&self) -> Result<impl Iterator<Item = GameId>> {
        Ok(self.file.whole(self.removals)?.as_chunks().0.iter().map(|&id| GameId(u64::from_le_bytes(id))))
    }
}

fn indexed_offsets(file: &Container, indexes: &[&Index]) -> Vec<usize> {
    let mut offsets: Vec<_> =
        indexes.iter().flat_map(|index| index.intact_payloads(file)).map(|at| at as usize).collect();
    offsets.sort_unstable();
    offsets
}
