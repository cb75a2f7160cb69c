//! Working out which nodes a copy has of its own.

use std::collections::BTreeSet;
use std::ops::Range;

use super::row::Member;
use crate::engine::Result;
use crate::go::Board;
use crate::store::build::Replay;
use crate::store::records::MoveRecord;
use crate::store::segment::StoredGame;

/// The members of a row, given its records in order.
pub(super) fn members(records: &[StoredGame<'_>]) -> Result<Vec<Member>> {
    let mut members: Vec<_> =
        records.iter().map(|record| Member { id: record.id(), own: Vec::new() }).collect();
    let mut seen = Seen { records, nodes: BTreeSet::new() };
    for (rank, &copy) in records.iter().enumerate().skip(1) {
        if is_start_of(copy, records[0])? {
            continue;
        }
        if seen.nodes.is_empty() {
            seen.add(0)?;
        }
        members[rank].own = seen.add(rank)?;
    }
    Ok(members)
}

/// Whether a copy is one line, with which the lead starts. Most are, and that takes no replay to tell.
fn is_start_of(copy: StoredGame<'_>, lead: StoredGame<'_>) -> Result<bool> {
    let ours = copy.segment.move_records(copy.nodes()?)?;
    let theirs = lead.segment.move_records(lead.nodes()?)?;
    if copy.row.main_line().len() != ours.len() || !theirs.starts_with(ours) {
        return Ok(false);
    }
    for (node, &record) in (0..).zip(ours) {
        if MoveRecord::from_bytes(record).has_setup()
            && copy.segment.board(copy.root() + node)? != lead.segment.board(lead.root() + node)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The positions of a row's records so far.
struct Seen<'a> {
    records: &'a [StoredGame<'a>],
    /// Each position's key, with the rank of a record and a node of it that has the position.
    nodes: BTreeSet<(u64, usize, u32)>,
}

impl Seen<'_> {
    /// Takes in a record, and gives its nodes whose positions are new.
    fn add(&mut self, rank: usize) -> Result<Vec<Range<u32>>> {
        let bytes = self.records[rank].bytes_without_data()?;
        let mut replay = Replay::new(&bytes);
        let mut new = Vec::new();
        let mut own: Vec<Range<u32>> = Vec::new();
        while let Some(step) = replay.advance() {
            let key = replay.board().key();
            if self.has(key, replay.board())? {
                continue;
            }
            new.push((key, rank, step.node));
            match own.last_mut() {
                Some(last) if last.end == step.node => last.end += 1,
                _ => own.push(step.node..step.node + 1),
            }
        }
        self.nodes.extend(new);
        Ok(own)
    }

    fn has(&self, key: u64, board: &Board) -> Result<bool> {
        for &(_, rank, node) in self.nodes.range((key, 0, 0)..=(key, usize::MAX, u32::MAX)) {
            let record = self.records[rank];
            if record.segment.board(record.root() + node)?.symmetry_to(board).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
