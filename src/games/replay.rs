//! Going through the boards of a stored game.
//!
//! The move records say which moves take stones off the board, so only those few are put to the rules.

use super::{GameBytes, Link, MoveRecord, StoredGame, Tree};
use crate::go::{Board, Color, KO_MARK, KeySums, Point, Weights, mark_ko};
use crate::store::Result;

/// One board that becomes that of each node in turn. Records that make no sense give some board, and no error.
#[derive(Debug)]
pub(crate) struct Replay<'a> {
    board: Board,
    /// The board of the node's parent, if the last step was [`Difference::Other`].
    before: Board,
    may_have_ko: bool,
    move_records: &'a [[u8; 2]],
    tree: Tree<'a>,
    next: u32,
    /// The nodes on the way from the root that have several children, with their boards.
    forks: Vec<(u32, Board)>,
}

/// A node that a replay has reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// From 0 at the game's root.
    pub node: u32,
    pub move_record: MoveRecord,
    pub change: Difference,
}

/// How a node's stones differ from those of the node before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Difference {
    Nothing,
    OneMore(Point, Color),
    Other,
}

impl Difference {
    /// Makes the key sums of the node before into those of `board`.
    #[inline(always)]
    pub fn update(self, sums: &mut KeySums, weights: &Weights, board: &Board) {
        match self {
            Self::Nothing => {}
            Self::OneMore(point, color) => sums.add_stone(weights, point, color),
            Self::Other => *sums = KeySums::of(board),
        }
    }
}

impl<'a> Replay<'a> {
    #[inline(always)]
    pub fn new(game: &'a GameBytes<'_>) -> Self {
        Self {
            board: Board::new(game.size),
            before: Board::new(game.size),
            may_have_ko: false,
            move_records: game.move_records.as_chunks().0,
            tree: game.tree(),
            next: 0,
            forks: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// After a step that is [`Difference::Other`], the board of the node's parent.
    #[inline(always)]
    pub fn before(&self) -> &Board {
        &self.before
    }

    /// The parent of a node that starts a variation.
    pub fn parent(&self, node: u32) -> u32 {
        self.tree.parent(node).unwrap_or(0)
    }

    /// Goes on to the next node, if there is one.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<Step> {
        let node = self.next;
        let move_record = MoveRecord::from_bytes(*self.move_records.get(node as usize)?);
        self.next += 1;
        let change = if move_record.is_simple() {
            self.simple(move_record)
        } else {
            self.other(node, move_record);
            Difference::Other
        };
        if move_record.branches() {
            self.forks.push((node, self.board));
        }
        Some(Step { node, move_record, change })
    }

    #[inline(always)]
    fn simple(&mut self, move_record: MoveRecord) -> Difference {
        if self.may_have_ko && move_record.has_move() {
            self.board.clear_ko();
            self.may_have_ko = false;
        }
        let Some(point) = move_record.point(self.board.size()) else { return Difference::Nothing };
        self.board.set_cell(point, move_record.color().cell());
        Difference::OneMore(point, move_record.color())
    }

    #[inline(always)]
    fn other(&mut self, node: u32, move_record: MoveRecord) {
        let size = self.board.size();
        if move_record.link() == Link::Variation {
            let parent = self.tree.parent(node);
            while self.forks.pop_if(|(fork, _)| Some(*fork) > parent).is_some() {}
            self.board = self.forks.last().map_or(Board::new(size), |&(_, board)| board);
        }
        self.before = self.board;
        if move_record.has_setup() {
            self.board.clear_ko();
            for (point, stone) in self.tree.setup(node).filter(|&(point, _)| size.contains(point)) {
                self.board.set_cell(point, stone.map_or(0, Color::cell));
            }
            let mut ko = Vec::new();
            self.tree.append_values(node, KO_MARK, &mut ko);
            mark_ko(&mut self.board, &ko);
        }
        if let Some(played) = move_record.played(size) {
            self.board.execute(played, |_, _| {});
        }
        self.may_have_ko = self.board.ko().is_some();
    }
}

pub(crate) struct Nodes<'a> {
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
