//! A position that occurs often: its summary and its list of occurrences, and how those are written and checked.

use std::collections::HashMap;

use byteorder::{ByteOrder, LittleEndian};

use super::{Occurrences, Pointer, Tally};
use crate::engine::{Bucket, ContainerWriter, Entry, IndexWriter, Result, Sorter, Spool, Spooled};
use crate::games::{GameCursor, Link, MoveRecord};
use crate::go::{Board, Symmetry, Target};
use crate::store::{IndexKind, IndexSums, PositionIndex, Segment, Settings, sections};

/// A position with this many occurrences in a segment is busy.
pub(crate) const BUSY: usize = 32;
/// The bytes for one next move: its move record, then its counts.
pub(crate) const MOVE_COUNTS: usize = 2 + Counts::LEN;

/// Games, and how many of them each side won. Signed, so that removed games can be counted out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub games: i64,
    pub black_wins: i64,
    pub white_wins: i64,
}

impl Counts {
    pub const LEN: usize = 12;

    pub fn encode(self) -> [u8; Self::LEN] {
        let mut bytes = [0; Self::LEN];
        LittleEndian::write_u32_into(
            &[self.games, self.black_wins, self.white_wins].map(|n| n as u32),
            &mut bytes,
        );
        bytes
    }

    #[inline]
    pub fn decode(bytes: &[u8]) -> Self {
        let [games, black_wins, white_wins] = [0, 4, 8].map(|at| LittleEndian::read_u32(&bytes[at..]).into());
        Self { games, black_wins, white_wins }
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.games += other.games;
        self.black_wins += other.black_wins;
        self.white_wins += other.white_wins;
    }
}

/// What comes before a busy position's next moves and occurrences.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BusyHeader {
    pub occurrences: u32,
    pub moves: u32,
    pub counts: Counts,
}

impl BusyHeader {
    pub const LEN: usize = 8 + Counts::LEN;

    pub fn encode(self) -> [u8; Self::LEN] {
        let mut bytes = [0; Self::LEN];
        LittleEndian::write_u32_into(&[self.occurrences, self.moves], &mut bytes[..8]);
        bytes[8..].copy_from_slice(&self.counts.encode());
        bytes
    }

    pub fn decode(bytes: &[u8; Self::LEN]) -> Self {
        let occurrences = LittleEndian::read_u32(bytes);
        let moves = LittleEndian::read_u32(&bytes[4..]);
        Self { occurrences, moves, counts: Counts::decode(&bytes[8..]) }
    }
}

/// A node that has a position, with enough to count it without reading its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Occurrence {
    pub node: u32,
    /// Turns the node's stones into those of the position.
    pub symmetry: Symmetry,
    pub has_ko: bool,
    /// See [`MoveRecord::outlook`].
    pub outlook: MoveRecord,
}

impl Occurrence {
    pub const LEN: usize = 6;

    pub fn encode(self) -> [u8; Self::LEN] {
        let [a, b, c, d] =
            (self.node << 4 | u32::from(self.has_ko) << 3 | u32::from(self.symmetry.number())).to_le_bytes();
        let [e, f] = self.outlook.to_bytes();
        [a, b, c, d, e, f]
    }

    #[inline(always)]
    pub fn decode(bytes: &[u8; Self::LEN]) -> Self {
        let bits = LittleEndian::read_u32(bytes);
        Self {
            node: bits >> 4,
            symmetry: Symmetry::new(bits as u8 & 7).unwrap_or_default(),
            has_ko: bits & 8 != 0,
            outlook: MoveRecord::from_bytes([bytes[4], bytes[5]]),
        }
    }
}

/// How many occurrences ahead boards are asked for.
const AHEAD: usize = 8;

/// Writes the index and the summaries. `segment` has the boards, moves and games that are already written.
pub(super) fn write_exact_keys(
    out: &mut ContainerWriter,
    positions: Sorter,
    segment: &Segment,
    settings: &Settings,
) -> Result<()> {
    let mut data = settings.spool();
    let mut table = Vec::new();
    let collect = |(records, pointers): (Spooled, Vec<Pointer>)| {
        table.extend(pointers.iter().map(|&row| Pointer { offset: data.len() + row.offset, ..row }));
        data.write(&records)
    };
    let thin = |bucket: &mut Bucket| take_busy(bucket, segment, settings);
    let nodes = segment.meta.nodes.into();
    let index = match settings.layout.index {
        PositionIndex::Full => IndexWriter::new(positions.len(), nodes, settings.key_bits),
        PositionIndex::Thin => IndexWriter::lean(positions.len(), nodes, settings.key_bits),
    };
    positions.finish_with(out, sections::POSITIONS, index, settings.threads, thin, collect)?;
    data.finish(out, sections::BUSY_DATA)?;
    table.sort_unstable();
    table.iter().try_for_each(|row| out.write(&row.encode()))?;
    out.end_section(sections::BUSY_TABLE);
    Ok(())
}

/// Leaves only the witness of each busy position in the bucket. Gives their records, and where each one starts.
fn take_busy(bucket: &mut Bucket, segment: &Segment, settings: &Settings) -> Result<(Spooled, Vec<Pointer>)> {
    let mut records = occurrence_spool(settings);
    let mut pointers = Vec::new();
    bucket.thin(BUSY, |entries| {
        let mut indexed = Vec::new();
        for class in classes(segment, entries, settings)? {
            let bytes = class.occurrences.close()?;
            let occurrences = bytes.as_chunks().0;
            let node = |bytes| Occurrence::decode(bytes).node;
            if occurrences.len() < BUSY {
                indexed.extend(occurrences.iter().map(node));
                continue;
            }
            let witness = node(&occurrences[0]);
            indexed.push(witness);
            pointers.push(Pointer { node: witness, offset: records.len() });
            records.write(&summary(segment, &class.board, occurrences)?)?;
            records.write(&bytes)?;
        }
        indexed.sort_unstable();
        Ok(indexed)
    })?;
    Ok((records.close()?, pointers))
}

/// Each thread has a few of these at a time.
fn occurrence_spool(settings: &Settings) -> Spool {
    Spool::new(&settings.file_maker, (settings.memory / 64 / settings.threads).max(1 << 12))
}

/// The nodes that have one position.
struct Class {
    /// The board of the first node, which is the witness.
    board: Board,
    occurrences: Spool,
}

/// Sorts nodes whose keys look equal into positions that really are.
fn classes(segment: &Segment, entries: &[Entry], settings: &Settings) -> Result<Vec<Class>> {
    let new_class = |board| Class { board, occurrences: occurrence_spool(settings) };
    let first = segment.board(Bucket::payload(entries[0]))?;
    let target = Target::new(&first);
    // Nearly always every node is of the first one's class.
    let mut usual = new_class(first);
    let mut others: Vec<Class> = Vec::new();
    let mut others_by_key: HashMap<u64, Vec<usize>> = HashMap::new();
    for (at, &entry) in entries.iter().enumerate() {
        if let Some(&ahead) = entries.get(at + AHEAD) {
            segment.prefetch_board(Bucket::payload(ahead))?;
            segment.prefetch_move(Bucket::payload(ahead));
        }
        let node = Bucket::payload(entry);
        let board = segment.board(node)?;
        if let Some(occurrence) = segment.occurrence(&target, node, &board)? {
            usual.occurrences.write(&occurrence.encode())?;
            continue;
        }
        let alike = others_by_key.entry(board.key()).or_default();
        let is_its_class = |&class: &usize| Target::new(&others[class].board).symmetry_from(&board).is_some();
        let number = alike.iter().copied().find(is_its_class).unwrap_or(others.len());
        if number == others.len() {
            alike.push(number);
            others.push(new_class(board));
        }
        let class = &mut others[number];
        if let Some(occurrence) = segment.occurrence(&Target::new(&class.board), node, &board)? {
            class.occurrences.write(&occurrence.encode())?;
        }
    }
    others.push(usual);
    Ok(others)
}

/// The part of a busy position's record that comes before its occurrences.
fn summary(segment: &Segment, witness: &Board, occurrences: &[[u8; Occurrence::LEN]]) -> Result<Vec<u8>> {
    let folds: Vec<_> = Target::new(witness).symmetries_from(witness).collect();
    let mut tally = Tally::new(witness.size(), &folds, false);
    let mut games = GameCursor::new(segment);
    for (at, occurrence) in occurrences.iter().map(Occurrence::decode).enumerate() {
        if let Some(ahead) = occurrences.get(at + AHEAD) {
            segment.prefetch_game_of(Occurrence::decode(ahead).node)?;
        }
        tally.count(games.game_of(occurrence.node)?, occurrence, 1)?;
    }
    let moves = tally.moves();
    let header = BusyHeader {
        occurrences: occurrences.len() as u32,
        moves: moves.len() as u32,
        counts: tally.total.counts,
    };
    let mut record = header.encode().to_vec();
    for (played, counts) in moves {
        record.extend(MoveRecord::new(Some(played), Link::Follows).to_bytes());
        record.extend(counts.encode());
    }
    Ok(record)
}

/// The number of busy positions.
pub(crate) fn busy_count(segment: &Segment) -> usize {
    segment.file.section(sections::BUSY_TABLE).len() / Pointer::LEN
}

/// Checks a row of the table of busy positions, and enters the occurrences that the index leaves to it.
pub(crate) fn check_busy(segment: &Segment, number: usize, sums: &mut IndexSums<'_>) -> Result<()> {
    let file = &segment.file;
    let table = segment.file.section(sections::BUSY_TABLE);
    let require = |holds: bool, cause: &str| {
        if holds { Ok(()) } else { Err(file.damaged(table, number * Pointer::LEN, cause)) }
    };
    let witness_at = |number: usize| file.row(table, number).map(|row| Pointer::decode(row).node);
    let witness = witness_at(number)?;
    let before = number.checked_sub(1).map(witness_at).transpose()?;
    require(before < Some(witness) && witness < segment.meta.nodes, "busy positions are out of order")?;
    let Some(busy) = segment.busy(witness, Symmetry::IDENTITY)? else {
        return require(false, "busy positions are out of order");
    };

    let board = segment.board(witness)?;
    let target = Target::new(&board);
    let mut indexed = Vec::new();
    let key = target.key();
    for payload in segment.positions.nominees(file, key) {
        let node = segment.indexed_node(&segment.positions, payload?)?;
        if target.symmetry_from(&segment.board(node)?).is_some() {
            indexed.push(node);
        }
    }
    require(indexed == [witness], "a busy position is not indexed by its witness alone")?;

    let folds: Vec<_> = target.symmetries_from(&board).collect();
    let mut tally = Tally::new(board.size(), &folds, false);
    let mut games = GameCursor::new(segment);
    let occurrences = Occurrences::Busy(busy);
    let mut last = None;
    for at in 0..occurrences.len() {
        let stored = occurrences.get(segment, at)?;
        let node = stored.node;
        let follows = last.replace(node).map_or(node == witness, |last| last < node);
        require(follows && node < segment.meta.nodes, "a busy position's occurrences are out of order")?;
        let expected = segment.occurrence(&target, node, &segment.board(node)?)?;
        require(expected == Some(stored), "an occurrence of a busy position does not agree with its node")?;
        tally.count(games.game_of(node)?, stored, 1)?;
        if node != witness {
            sums.find(IndexKind::Positions, key, node.into());
        }
    }
    let as_stored = |(played, counts)| (MoveRecord::new(Some(played), Link::Follows), counts);
    let moves = tally.moves().into_iter().map(as_stored);
    let agrees = last.is_some() && busy.counts == tally.total.counts && busy.moves(segment)?.eq(moves);
    require(agrees, "a busy position's summary does not agree with its occurrences")
}
