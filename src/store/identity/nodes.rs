//! Finding the node of a record that a comment was written for.

use crate::go::Board;
use crate::store::Result;
use crate::store::build::Replay;
use crate::store::segment::StoredGame;

pub(super) struct Nodes<'a> {
    record: StoredGame<'a>,
    /// The key of each node's board, and the node counted from the root. Sorted.
    keys: Vec<(u64, u32)>,
}

impl<'a> Nodes<'a> {
    pub fn of(record: StoredGame<'a>) -> Result<Self> {
        let mut keys: Vec<_> = record.position_keys()?.into_iter().zip(0..).collect();
        keys.sort_unstable();
        Ok(Self { record, keys })
    }

    /// The first node from `offset` on that has a board's stones, or else the last one before, with its own board.
    /// A turned board will not do, since the points that a comment names would then lie elsewhere.
    pub fn with_stones(&self, board: &Board, offset: u32) -> Result<Option<(u32, Board)>> {
        let key = board.key();
        let (earlier, later) = self.keys.split_at(self.keys.partition_point(|&node| node < (key, offset)));
        let has_key = |node: &&(u64, u32)| node.0 == key;
        for &(_, node) in later.iter().take_while(has_key).chain(earlier.iter().rev().take_while(has_key)) {
            let own = self.record.segment.board(self.record.root() + node)?;
            if own.same_stones(board) {
                return Ok(Some((node, own)));
            }
        }
        Ok(None)
    }
}

impl StoredGame<'_> {
    /// The key of each node's board, in order.
    pub fn position_keys(self) -> Result<Vec<u64>> {
        let bytes = self.bytes_without_data()?;
        let mut replay = Replay::new(&bytes);
        Ok(std::iter::from_fn(|| replay.advance().map(|_| replay.board().key())).collect())
    }
}
