//! Writing the index of exact keys, in which a busy position has one entry and a summary.

use std::collections::HashMap;

use super::Settings;
use crate::engine::{Bucket, ContainerWriter, Entry, IndexWriter, Result, Sorter, Spool, Spooled};
use crate::go::{Board, Target};
use crate::store::PositionIndex;
use crate::store::records::{BUSY, BusyHeader, Link, MoveRecord, Occurrence, Pointer, sections};
use crate::store::segment::{GameCursor, Segment};
use crate::store::tally::Tally;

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
