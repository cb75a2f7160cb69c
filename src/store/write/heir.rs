//! Finding the nodes of one game that can take the comments of another.

use crate::go::{Board, Size};
use crate::store::build::Replay;
use crate::store::{GameId, NodeId, Result, Store};

/// A game that stands for one that goes.
pub(crate) struct Heir {
    id: GameId,
    root: NodeId,
    size: Size,
    /// Each node's packed board.
    boards: Vec<u8>,
    /// The key of each node's board, and the node counted from the root. Sorted.
    nodes: Vec<(u64, u32)>,
}

impl Heir {
    pub fn new(store: &Store, id: GameId) -> Result<Self> {
        let stored = store.live_game(id)?;
        let bytes = stored.bytes_without_data()?;
        let mut boards = Vec::new();
        let mut nodes = Vec::new();
        let mut replay = Replay::new(&bytes);
        while let Some(step) = replay.advance() {
            boards.extend_from_slice(replay.board().packed());
            nodes.push((replay.board().key(), step.node));
        }
        nodes.sort_unstable();
        Ok(Self { id, root: stored.root_id(), size: bytes.size, boards, nodes })
    }

    /// The nodes that have a board's position under some symmetry, each with its own board. Those from `offset`
    /// on come first, and then the earlier ones from the last.
    pub fn nodes_with(&self, board: &Board, offset: u32) -> impl Iterator<Item = ((GameId, NodeId), Board)> {
        let key = board.key();
        let (earlier, later) = self.nodes.split_at(self.nodes.partition_point(|&node| node < (key, offset)));
        let has_key = move |node: &&(u64, u32)| node.0 == key;
        let nominees = later.iter().take_while(has_key).chain(earlier.iter().rev().take_while(has_key));
        nominees.filter_map(move |&(_, node)| {
            let len = self.size.packed_len();
            let own = Board::from_record(self.size, &self.boards[node as usize * len..][..len]);
            own.symmetry_to(board).map(|_| ((self.id, NodeId(self.root.0 + u64::from(node))), own))
        })
    }
}
