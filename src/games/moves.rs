//! The 16-bit move record of a node, and counting the moves that lead to it.

use super::StoredGame;
use crate::engine::Result;
use crate::go::{Color, Move, Point, Size};
use crate::store::GameId;

const POINT: u16 = 0x3FF;
const PASS: u16 = 0x3FE;
const NO_MOVE: u16 = 0x3FF;
const WHITE: u16 = 1 << 10;
const REMOVES: u16 = 1 << 11;
const SETUP: u16 = 1 << 12;
const BRANCHES: u16 = 1 << 13;
const LINK_SHIFT: u16 = 14;

/// Where a node's parent is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Link {
    /// It is the node before.
    Follows = 0,
    /// It has none.
    Root = 1,
    /// The game's table of branches says.
    Variation = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveRecord(u16);

impl MoveRecord {
    /// A root without a move. In version 1 it also fills the nodes of a dropped game.
    pub const BLANK: Self = Self(NO_MOVE | (Link::Root as u16) << LINK_SHIFT);

    /// The values that [`MoveRecord::move_code`] can take.
    pub const MOVE_CODES: usize = 2 * WHITE as usize;

    #[inline]
    pub fn new(played: Option<Move>, link: Link) -> Self {
        let bits = played.map_or(NO_MOVE, |played| {
            let point = played.point.map_or(PASS, |point| u16::from(point.x()) | u16::from(point.y()) << 5);
            point | if played.color == Color::White { WHITE } else { 0 }
        });
        Self(bits | (link as u16) << LINK_SHIFT)
    }

    #[inline]
    pub fn with_flags(self, removes: bool, setup: bool, branches: bool) -> Self {
        Self(
            self.0
                | (u16::from(removes) * REMOVES)
                | (u16::from(setup) * SETUP)
                | (u16::from(branches) * BRANCHES),
        )
    }

    #[inline(always)]
    pub fn from_bytes(bytes: [u8; 2]) -> Self {
        Self(u16::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub fn to_bytes(self) -> [u8; 2] {
        self.0.to_le_bytes()
    }

    /// The move. A point that is not on the board, which no writer makes, reads as a pass.
    #[inline(always)]
    pub fn played(self, size: Size) -> Option<Move> {
        self.has_move().then(|| Move { color: self.color(), point: self.point(size) })
    }

    /// A number for its point and its colour.
    #[inline(always)]
    pub fn move_code(self) -> usize {
        (self.0 & (POINT | WHITE)).into()
    }

    #[inline(always)]
    pub fn has_move(self) -> bool {
        self.0 & POINT != NO_MOVE
    }

    #[inline(always)]
    pub fn color(self) -> Color {
        Color::white_if(self.0 & WHITE != 0)
    }

    #[inline(always)]
    pub fn point(self, size: Size) -> Option<Point> {
        let [x, y] = self.coordinates();
        Some(Point::at(x, y)).filter(|&point| size.contains(point))
    }

    /// The column and the row. A pass and "no move" have 30 or 31 for both.
    #[inline(always)]
    pub fn coordinates(self) -> [u8; 2] {
        [(self.0 & 31) as u8, (self.0 >> 5 & 31) as u8]
    }

    /// Its point as counted from the top left of a rectangle, if it lies in that.
    #[inline(always)]
    pub fn offset_in(self, origin: Point, size: Size) -> Option<Point> {
        let [x, y] = self.coordinates();
        let offset = [x.wrapping_sub(origin.x()), y.wrapping_sub(origin.y())];
        ((offset[0] < size.columns()) & (offset[1] < size.rows())).then(|| Point::at(offset[0], offset[1]))
    }

    #[inline(always)]
    pub fn link(self) -> Link {
        match self.0 >> LINK_SHIFT {
            0 => Link::Follows,
            1 => Link::Root,
            _ => Link::Variation,
        }
    }

    #[inline(always)]
    pub fn has_setup(self) -> bool {
        self.0 & SETUP != 0
    }

    /// It has more than one child.
    #[inline(always)]
    pub fn branches(self) -> bool {
        self.0 & BRANCHES != 0
    }

    /// Its board is that of the node before, with at most one more stone and no new ko mark.
    #[inline(always)]
    pub fn is_simple(self) -> bool {
        self.0 & !(POINT | WHITE | BRANCHES) == 0
    }

    /// Its board is always stored, since it does not follow from its move.
    #[inline]
    pub fn needs_board(self) -> bool {
        self.has_setup() || self.link() == Link::Variation
    }

    /// Its board does not depend on that of the node before.
    #[inline(always)]
    pub fn starts_afresh(self) -> bool {
        self.0 & (SETUP | !0 << LINK_SHIFT) != 0
    }

    /// What comes after this node, given the record that follows it: its first child's move, if any, with
    /// this node's flag for more children.
    #[inline]
    pub fn outlook(self, following: Self) -> Self {
        let played = if following.link() == Link::Follows { following.0 & (POINT | WHITE) } else { NO_MOVE };
        Self(played | self.0 & BRANCHES)
    }
}

/// Remembers the counts for the last game, so that all its nodes together cost one pass, however deep they lie.
#[derive(Debug, Default)]
pub(crate) struct MoveNumbers {
    game: Option<GameId>,
    /// For that game's first nodes, in order.
    known: Vec<u32>,
}

impl MoveNumbers {
    /// The number of moves from the root to one of a game's nodes, its own included.
    pub fn of(&mut self, game: StoredGame<'_>, node: u32) -> Result<u32> {
        let root = game.root();
        let main_line = game.row.main_line();
        let is_a_move_a_node = main_line.len() == game.row.moves() as usize + 1;
        if main_line.contains(&node) && is_a_move_a_node && !game.segment.move_record(root)?.has_move() {
            return Ok(node - root);
        }
        if !game.nodes()?.contains(&node) {
            return Err(game.damaged("a node lies outside its game"));
        }
        if self.game.replace(game.id()) != Some(game.id()) {
            self.known.clear();
        }
        let first_unknown = root + self.known.len() as u32;
        let move_records = game.segment.move_records(first_unknown..first_unknown.max(node + 1))?;
        for (move_record, at) in move_records.iter().copied().map(MoveRecord::from_bytes).zip(first_unknown..)
        {
            let before = match move_record.link() {
                Link::Follows => self.known.last().copied(),
                _ => game.parent(at)?.map(|parent| self.known[(parent - root) as usize]),
            };
            self.known.push(before.unwrap_or(0) + u32::from(move_record.has_move()));
        }
        Ok(self.known[(node - root) as usize])
    }
}
