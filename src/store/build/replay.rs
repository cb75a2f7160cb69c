//! Going through the boards of a stored game.
//!
//! The move records say which moves take stones off the board, so only those few are put to the rules.

use crate::go::{Board, Color, KeySums, Point, Weights};
use crate::store::records::{GameBytes, Link, MoveRecord, Tree};

/// One board that becomes that of each node in turn. Records that make no sense give some board, and no error.
#[derive(Debug)]
pub(crate) struct Replay<'a> {
    board: Board,
    /// The board of the node before, if the last step was [`Change::Other`].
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
    pub change: Change,
}

/// How a node's stones differ from those of the node before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Nothing,
    OneMore(Point, Color),
    Other,
}

impl Change {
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

    /// After a step that is [`Change::Other`], the board of the node before.
    #[inline(always)]
    pub fn before(&self) -> &Board {
        &self.before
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
            Change::Other
        };
        if move_record.branches() {
            self.forks.push((node, self.board));
        }
        Some(Step { node, move_record, change })
    }

    #[inline(always)]
    fn simple(&mut self, move_record: MoveRecord) -> Change {
        if self.may_have_ko && move_record.has_move() {
            self.board.clear_ko();
            self.may_have_ko = false;
        }
        let Some(point) = move_record.point(self.board.size()) else { return Change::Nothing };
        self.board.set_cell(point, move_record.color().cell());
        Change::OneMore(point, move_record.color())
    }

    #[inline(always)]
    fn other(&mut self, node: u32, move_record: MoveRecord) {
        let size = self.board.size();
        self.before = self.board;
        if move_record.link() == Link::Variation {
            let parent = self.tree.parent(node);
            while self.forks.pop_if(|(fork, _)| Some(*fork) > parent).is_some() {}
            self.board = self.forks.last().map_or(Board::new(size), |&(_, board)| board);
        }
        if move_record.has_setup() {
            self.board.clear_ko();
            for (point, stone) in self.tree.setup(node).filter(|&(point, _)| size.contains(point)) {
                self.board.set_cell(point, stone.map_or(0, Color::cell));
            }
        }
        if let Some(played) = move_record.played(size) {
            self.board.execute(played, |_, _| {});
        }
        self.may_have_ko = self.board.ko().is_some();
    }
}
