//! Writing the index of positions, in which a busy position has one entry and a summary.

use std::collections::HashMap;

use super::Settings;
use crate::engine::{Bucket, ContainerWriter, Result, Sorter};
use crate::go::{Board, Target};
use crate::store::records::{BUSY, BusyHeader, Link, Occurrence, Pointer, Step, sections};
use crate::store::segment::{GameCursor, Segment};
use crate::store::tally::Tally;

/// How many occurrences ahead boards are asked for.
const AHEAD: usize = 8;

/// Writes the index and the summaries. `segment` has the boards, moves and games that are already written.
pub(super) fn write_positions(
    out: &mut ContainerWriter,
    positions: Sorter,
    segment: &Segment,
    settings: &Settings,
) -> Result<()> {
    let (mut data, mut table) = (settings.spool(), Vec::new());
    let collect = |records: Vec<(u32, Vec<u8>)>| {
        records.into_iter().try_for_each(|(node, record)| {
            table.push(Pointer { node, offset: data.len() });
            data.write(&record)
        })
    };
    let (nodes, thin) = (segment.meta.nodes.into(), |bucket: &mut Bucket| take_busy(bucket, segment));
    positions.finish_with(out, sections::POSITIONS, nodes, settings.threads, thin, collect)?;
    data.finish(out, sections::BUSY_DATA)?;
    table.sort_unstable();
    table.iter().try_for_each(|row| out.write(&row.encode()))?;
    out.end_section(sections::BUSY_TABLE);
    Ok(())
}

/// Leaves only the witness of each busy position in the bucket, and gives each witness with its record.
fn take_busy(bucket: &mut Bucket, segment: &Segment) -> Result<Vec<(u32, Vec<u8>)>> {
    const TAKEN: u64 = u64::MAX;
    let mut records = Vec::new();
    for entries in bucket.entries.chunk_by_mut(Bucket::same_key).filter(|entries| entries.len() >= BUSY) {
        let nodes: Vec<u32> = entries.iter().copied().map(Bucket::payload).collect();
        for class in classes(segment, &nodes)?.iter().filter(|class| class.occurrences.len() >= BUSY) {
            records.push((class.occurrences[0].node, class.encode(segment)?));
            let mut taken = class.occurrences[1..].iter().peekable();
            for entry in entries.iter_mut() {
                if taken.next_if(|occurrence| occurrence.node == Bucket::payload(*entry)).is_some() {
                    *entry = TAKEN;
                }
            }
        }
    }
    if !records.is_empty() {
        bucket.entries.retain(|&entry| entry != TAKEN);
    }
    Ok(records)
}

/// The nodes that have one position. The first is its witness.
struct Class {
    board: Board,
    occurrences: Vec<Occurrence>,
}

/// Sorts nodes whose keys look equal into positions that really are.
fn classes(segment: &Segment, nodes: &[u32]) -> Result<Vec<Class>> {
    let (mut classes, mut by_key) = (Vec::<Class>::new(), HashMap::<u64, Vec<usize>>::new());
    let first = segment.board(nodes[0])?;
    let (usual, mut occurrences) = (Target::new(&first), Vec::with_capacity(nodes.len()));
    'nodes: for (at, &node) in nodes.iter().enumerate() {
        if let Some(&ahead) = nodes.get(at + AHEAD) {
            segment.prefetch_board(ahead)?;
            segment.prefetch_step(ahead);
        }
        let board = segment.board(node)?;
        if let Some(occurrence) = segment.occurrence(&usual, node, &board)? {
            occurrences.push(occurrence);
            continue;
        }
        let alike = by_key.entry(board.key()).or_default();
        for &class in alike.iter() {
            if let Some(occurrence) = segment.occurrence(&Target::new(&classes[class].board), node, &board)? {
                classes[class].occurrences.push(occurrence);
                continue 'nodes;
            }
        }
        alike.push(classes.len());
        let witness = segment.occurrence(&Target::new(&board), node, &board)?;
        classes.push(Class { board, occurrences: witness.into_iter().collect() });
    }
    classes.push(Class { board: first, occurrences });
    Ok(classes)
}

impl Class {
    fn encode(&self, segment: &Segment) -> Result<Vec<u8>> {
        let folds: Vec<_> = Target::new(&self.board).symmetries_from(&self.board).collect();
        let (mut tally, mut games) = (Tally::new(self.board.size(), &folds, false), GameCursor::new(segment));
        for &occurrence in &self.occurrences {
            tally.count(games.game_of(occurrence.node)?, occurrence, 1)?;
        }
        let moves = tally.moves();
        let (occurrences, counts) = (self.occurrences.len() as u32, tally.total.counts);
        let mut record = BusyHeader { occurrences, moves: moves.len() as u32, counts }.encode().to_vec();
        for (played, counts) in moves {
            record.extend(Step::new(Some(played), Link::Follows).to_bytes());
            record.extend(counts.encode());
        }
        record.extend(self.occurrences.iter().flat_map(|occurrence| occurrence.encode()));
        Ok(record)
    }
}
