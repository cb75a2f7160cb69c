//! Holding the summaries and occurrences of busy positions to the boards and moves.

use super::index_sums::{IndexKind, IndexSums};
use crate::engine::Result;
use crate::go::{Symmetry, Target};
use crate::store::records::{Link, MoveRecord, Pointer, sections};
use crate::store::segment::{GameCursor, Occurrences, Segment};
use crate::store::tally::Tally;

/// The number of busy positions.
pub(super) fn busy_count(segment: &Segment) -> usize {
    segment.file.section(sections::BUSY_TABLE).len() / Pointer::LEN
}

/// Checks a row of the table of busy positions, and enters the occurrences that the index leaves to it.
pub(super) fn check_busy(segment: &Segment, number: usize, sums: &mut IndexSums<'_>) -> Result<()> {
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
    let moves = tally
        .moves()
        .into_iter()
        .map(|(played, counts)| (MoveRecord::new(Some(played), Link::Follows), counts));
    let agrees = last.is_some() && busy.counts == tally.total.counts && busy.moves(segment)?.eq(moves);
    require(agrees, "a busy position's summary does not agree with its occurrences")
}
