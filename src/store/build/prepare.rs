//! Replaying a game into all that a segment stores of it. This is the work that runs on every core.

use std::borrow::Cow;

use super::timeline::timeline;
use crate::go::{
    Board, Color, Game, GameInfo, GameNode, IllegalMove, KeySums, NodeIndex, Weights, mix, with_vectors,
};
use crate::store::records::{Fingerprint, GameBytes, Link, MoveRecord, Timeline, TreeWriter};

/// The most illegal moves that are listed for one game.
const MAX_ILLEGAL: usize = 20;

/// A game ready to be appended. Nodes are numbered from 0, in stored order.
#[derive(Debug)]
pub(crate) struct Prepared {
    pub bytes: GameBytes<'static>,
    pub info: GameInfo,
    /// Every node's packed board. Which of them are stored depends on where the game lands.
    pub boards: Vec<u8>,
    pub keys: Vec<u64>,
    /// The nodes for which [`MoveRecord::needs_board`] holds.
    pub restarts: Vec<u32>,
    pub commented: Vec<u32>,
    /// `None` if the game is too large for the pattern index.
    pub timeline: Option<Timeline>,
    pub main_nodes: u32,
    pub moves: u32,
    pub line_hash: u64,
    pub identity_hash: u64,
    #[cfg_attr(not(feature = "sgf"), expect(dead_code, reason = "only import reports them"))]
    pub illegal: Vec<(NodeIndex, IllegalMove)>,
}

impl Prepared {
    pub fn new(game: &Game) -> Self {
        with_vectors(
            #[inline(always)]
            || Self::replay(game),
        )
    }

    #[inline(always)]
    fn replay(game: &Game) -> Self {
        let size = game.size();
        let count = game.node_count();
        let weights = Weights::of(size);
        let packed_len = size.packed_len();
        let mut move_records = Vec::with_capacity(count);
        let mut keys = Vec::with_capacity(count);
        let mut boards = Vec::with_capacity(count * packed_len + Board::SLACK);
        let mut restarts = Vec::new();
        let mut commented = Vec::new();
        let mut illegal = Vec::new();
        let mut tree = TreeWriter::default();
        let mut main_nodes = count;
        let mut board = Board::new(size);
        let mut sums = KeySums::default();
        // Variations still to come, each with its parent's number.
        let mut waiting: Vec<(GameNode<'_>, u32)> = Vec::new();
        let mut node = game.root();
        let mut link = Link::Root;
        let mut may_have_ko = false;

        for number in 0..count as u32 {
            let has_setup = node.has_setup();
            if has_setup {
                node.apply_setup(&mut board);
                sums = KeySums::of(&board);
            }
            let mut removes = false;
            if let Some(played) = node.played() {
                let effect = board.execute_knowing(may_have_ko, played, |point, color| {
                    sums.remove_stone(weights, point, color)
                });
                if let Some(point) = played.point {
                    sums.add_stone(weights, point, played.color);
                }
                removes = effect.removed_stones;
                may_have_ko = effect.removed_stones;
                if let Some(violation) = effect.violation.filter(|_| illegal.len() < MAX_ILLEGAL) {
                    illegal.push((node.index(), IllegalMove { played, size, violation }));
                }
            }
            if has_setup || !node.properties().is_empty() {
                tree.details(number, node);
                if node.has_comment() {
                    commented.push(number);
                }
            }
            let child = node.first_child();
            let second = child.and_then(GameNode::next_sibling);
            let move_record =
                MoveRecord::new(node.played(), link).with_flags(removes, has_setup, second.is_some());
            if move_record.needs_board() {
                restarts.push(number);
            }
            move_records.push(move_record.to_bytes());
            keys.push(sums.key(size));
            board.append_packed(&mut boards);

            if let Some(second) = second {
                waiting.push((second, number));
            }
            if let Some(child) = child {
                node = child;
                link = Link::Follows;
            } else if let Some((variation, parent)) = waiting.pop() {
                main_nodes = main_nodes.min(number as usize + 1);
                if let Some(next) = variation.next_sibling() {
                    waiting.push((next, parent));
                }
                tree.variation(number + 1, parent);
                board = Board::from_record(size, &boards[parent as usize * packed_len..][..packed_len]);
                node = variation;
                link = Link::Variation;
                sums = KeySums::of(&board);
                may_have_ko = true;
            }
        }

        let (moves, line_hash) = main_line_hash(&move_records[..main_nodes], &keys[..main_nodes]);
        let bytes = GameBytes {
            size,
            move_records: Cow::Owned(move_records.into_flattened()),
            tree: Cow::Owned(tree.finish()),
        };
        let info = game.info();
        let identity_hash = bytes.fingerprint();
        let main_nodes = main_nodes as u32;
        Self {
            timeline: timeline(&bytes, &boards),
            bytes,
            info,
            boards,
            keys,
            restarts,
            commented,
            main_nodes,
            moves,
            line_hash,
            identity_hash,
            illegal,
        }
    }

    pub fn node_count(&self) -> u32 {
        self.keys.len() as u32
    }

    pub fn packed(&self, node: u32) -> &[u8] {
        let len = self.bytes.size.packed_len();
        &self.boards[node as usize * len..][..len]
    }

    /// About how many bytes it holds.
    #[cfg(feature = "sgf")]
    pub fn memory(&self) -> usize {
        let timeline = self.timeline.as_ref().map_or(0, Timeline::bytes);
        size_of::<Self>()
            + self.boards.capacity()
            + size_of_val(&self.keys[..])
            + self.bytes.tree.len()
            + timeline
    }

    /// The key under which the game is indexed, if it is.
    pub fn fingerprint(&self, kind: Fingerprint) -> Option<u64> {
        match kind {
            Fingerprint::Identical => Some(self.identity_hash),
            Fingerprint::SameMoves => Fingerprint::covers_line(self.moves).then_some(self.line_hash),
        }
    }

    /// Whether it has no comments and no variations.
    pub fn is_bare(&self) -> bool {
        self.commented.is_empty() && self.main_nodes == self.node_count()
    }
}

/// The number of moves, and a hash of the key and the colour at each and of the last key. Since keys are the
/// same under every symmetry, so is this.
fn main_line_hash(move_records: &[[u8; 2]], keys: &[u64]) -> (u32, u64) {
    let mut moves = 0;
    let mut hash = 0_u64;
    for (move_record, &key) in move_records
        .iter()
        .copied()
        .map(MoveRecord::from_bytes)
        .zip(keys)
        .filter(|(move_record, _)| move_record.has_move())
    {
        moves += 1;
        hash = hash.rotate_left(7).wrapping_add(if move_record.color() == Color::White { !key } else { key });
    }
    (moves, mix(hash ^ keys.last().copied().map_or(0, mix)))
}
