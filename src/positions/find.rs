//! Finding some node that has a board.

use std::sync::Arc;

use super::Probe;
use crate::engine::{Seek, require_wanted};
use crate::filter::Filter;
use crate::go::{Board, Size, Symmetry, Target, with_vectors};
use crate::lookup::Query;
use crate::store::{Error, ErrorKind, NodeId, Result, Segment, Store};

/// How many searches go side by side, so that their waits for memory overlap.
const BATCH: usize = 16;

/// A node that has the board that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The lowest such node.
    pub node: NodeId,
    /// Turns that node's board into the one that was asked for.
    pub symmetry: Symmetry,
}

impl Store {
    /// The first node with the same size and stones under any symmetry, in O(log n). Ko marks are ignored.
    ///
    /// ```
    /// use okonomi::{NodeId, Position, Store};
    /// # let folder = tempfile::tempdir()?;
    /// # okonomi::internals::write_two_games(folder.path())?;
    ///
    /// // The first game opened at Q16, and D4 is the same point on a turned board.
    /// let mut position = Position::default();
    /// position.play("B[dp]".parse()?)?;
    /// let store = Store::open(&folder)?;
    /// let found = store.find(&position.board)?.expect("a game has it");
    /// assert_eq!(found.node, NodeId(1));
    /// assert_eq!(store.board(found.node)?.turned(found.symmetry), position.board);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find(&self, board: &Board) -> Result<Option<Found>> {
        with_vectors(
            #[inline(always)]
            || self.find_one(board),
        )
    }

    #[inline(always)]
    fn find_one(&self, board: &Board) -> Result<Option<Found>> {
        let Some(first) = self.searched().first() else { return Ok(None) };
        let mut probe = Probe::starting_in(first, board);
        // The searches of later segments start early, so that their waits for memory overlap.
        for segment in self.searched().iter().skip(1) {
            segment.prefetch_position(&mut probe);
        }
        for (number, segment) in self.searched().iter().enumerate() {
            let seek = segment.seek_position(&mut probe)?;
            if let Some(next) = self.searched().get(number + 1) {
                // Damage there is reported if the search gets that far.
                let _ = next.seek_position(&mut probe);
            }
            let nominees = segment.resolve_position(&mut probe, seek)?;
            if let Some(found) = segment.first_match(&probe.target, nominees)? {
                return self.first_live(number, found, board);
            }
        }
        Ok(None)
    }

    /// [`Store::find`] for each board. From a dozen boards on it is about twice as fast.
    pub fn find_many(&self, boards: &[Board]) -> Result<Vec<Option<Found>>> {
        with_vectors(
            #[inline(always)]
            || self.find_batches(boards),
        )
    }

    /// [`Store::find_many`] for [dense](Board::to_dense) boards of one size that lie end to end, as in an array.
    pub fn find_dense(&self, size: Size, cells: &[u8]) -> Result<Vec<Option<Found>>> {
        let area = size.area();
        let mut results = Vec::with_capacity(cells.len() / area);
        let mut boards = [Board::new(size); 4 * BATCH];
        for batch in cells.chunks(boards.len() * area) {
            require_wanted()?;
            let boards = &mut boards[..batch.len().div_ceil(area)];
            for ((board, dense), number) in boards.iter_mut().zip(batch.chunks(area)).zip(results.len()..) {
                board.load_dense(dense).map_err(|error| {
                    Error::invalid(ErrorKind::Invalid, format!("board {number}: {error}"))
                })?;
            }
            results.extend(self.find_many(boards)?);
        }
        Ok(results)
    }

    #[inline(always)]
    fn find_batches(&self, boards: &[Board]) -> Result<Vec<Option<Found>>> {
        let mut results = vec![None; boards.len()];
        // The searches that no segment has answered yet.
        let mut open = Vec::with_capacity(BATCH);
        let mut resolved = Vec::with_capacity(BATCH);
        for (boards, results) in boards.chunks(BATCH).zip(results.chunks_mut(BATCH)) {
            open.clear();
            for (place, board) in boards.iter().enumerate() {
                let mut probe = Probe::new(Target::new(board));
                if let Some(segment) = self.segments().first() {
                    segment.prefetch_position(&mut probe);
                }
                open.push((place, probe, Seek::default()));
            }
            for (number, segment) in self.searched().iter().enumerate() {
                for (_, probe, seek) in &mut open {
                    *seek = segment.seek_position(probe)?;
                }
                for (_, probe, seek) in &mut open {
                    let nominees = segment.resolve_position(probe, *seek)?;
                    if let Some(node) = nominees.clone().next() {
                        segment.prefetch_board(node?)?;
                    }
                    resolved.push(nominees);
                }
                let mut still_open = 0;
                for (at, nominees) in resolved.drain(..).enumerate() {
                    let (place, Probe { target, .. }, _) = &open[at];
                    match segment.first_match(target, nominees)? {
                        Some(found) => results[*place] = self.first_live(number, found, target.board)?,
                        None => {
                            open[still_open] = open[at];
                            still_open += 1;
                        }
                    }
                }
                open.truncate(still_open);
            }
        }
        Ok(results)
    }

    /// The segments up to the last that has nodes. An import's links follow its games in a segment without any.
    #[inline(always)]
    fn searched(&self) -> &[Arc<Segment>] {
        &self.segments()[..self.0.searched]
    }

    /// The first match in a segment, or if its game is gone the first that is still there.
    #[inline(always)]
    fn first_live(
        &self,
        segment: usize,
        (node, symmetry): (u32, Symmetry),
        board: &Board,
    ) -> Result<Option<Found>> {
        if self.0.has_removed && self.removed_game_of(segment, node)?.is_some() {
            return self.find_by_walking(board);
        }
        Ok(Some(Found { node: self.segments()[segment].node_id(node), symmetry }))
    }

    #[cold]
    fn find_by_walking(&self, board: &Board) -> Result<Option<Found>> {
        let query = Query::new().filter(Filter::new().records(true));
        let hit = self.lookup(board, &query)?.hits().next().transpose()?;
        Ok(hit.map(|hit| Found { node: hit.node, symmetry: hit.symmetry }))
    }
}
