//! Telling quickly that a move does nothing but put a stone on the board.
//!
//! The rules ask of each neighbour in turn whether its group has a liberty, and a processor cannot predict the
//! answers. Here liberties spread through 8 by 8 points around the move all at once, a bit for each point. That
//! settles nearly every move that captures nothing, and the rest go to the rules.

use super::{Board, Color, Point, Size};

/// A tile is 8 by 8 points, a byte for each row. It serves the moves in its middle 4 by 4, so tiles overlap.
const STEP: u8 = 4;
const MARGIN: u8 = 2;
/// Along each side: enough for 25 points, and one before the first so that no stone lacks a tile.
const TILES: usize = 9;
/// How many stones away a liberty is looked for.
const REACH: usize = 2;

/// A board's stones, in tiles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiles {
    /// By row and column of tiles, then colour.
    stones: [[[u64; 2]; TILES]; TILES],
    /// For each column of tiles its points that lie in the board's columns, and likewise for rows.
    in_columns: [u64; TILES],
    in_rows: [u64; TILES],
}

impl Tiles {
    pub fn of(board: &Board) -> Self {
        let mut tiles = Self::empty(board.size);
        for (word, mut cells) in board.words().enumerate() {
            while cells != 0 {
                let shift = cells.trailing_zeros() & !1;
                if let Some(color) = Color::from_cell((cells >> shift & 3) as u8) {
                    tiles.flip(board.size.point(32 * word + shift as usize / 2), color);
                }
                cells &= !(3 << shift);
            }
        }
        tiles
    }

    fn empty(size: Size) -> Self {
        let lines = |count: u8, tile: usize| {
            let all = ((1_u64 << count) - 1) << (STEP + MARGIN);
            (all >> (usize::from(STEP) * tile)) as u8
        };
        let whole_rows = |rows: u8| std::array::from_fn(|row| if rows >> row & 1 == 0 { 0 } else { u8::MAX });
        Self {
            stones: [[[0; 2]; TILES]; TILES],
            in_columns: std::array::from_fn(|tile| u64::from_le_bytes([lines(size.columns(), tile); 8])),
            in_rows: std::array::from_fn(|tile| u64::from_le_bytes(whole_rows(lines(size.rows(), tile)))),
        }
    }

    /// Adds a stone, or takes away one that is there. It lies in four tiles.
    #[inline(always)]
    pub fn flip(&mut self, point: Point, color: Color) {
        let x = point.x() + MARGIN;
        let y = point.y() + MARGIN;
        let bit = 1 << (8 * (y % STEP) + x % STEP);
        for [left, up] in [[0, 0], [0, 1], [1, 0], [1, 1]] {
            let tile = &mut self.stones[usize::from(y / STEP + 1 - up)][usize::from(x / STEP + 1 - left)];
            tile[color as usize] ^= bit << (STEP * (8 * up + left));
        }
    }

    /// True only if the point is empty, and a stone there leaves every group a liberty.
    #[inline(always)]
    pub fn is_surely_quiet(&self, point: Point, color: Color) -> bool {
        let column = usize::from(point.x() / STEP + 1);
        let row = usize::from(point.y() / STEP + 1);
        let played = 1 << (8 * (point.y() % STEP + MARGIN) + point.x() % STEP + MARGIN);
        let own = self.stones[row][column][color as usize];
        let opponents = self.stones[row][column][color.opponent() as usize];
        let empty = self.in_columns[column] & self.in_rows[row] & !(own | opponents);
        let by_liberty = spread(empty & !played);
        let alive = |stones: u64| (0..REACH).fold(stones & by_liberty, |alive, _| stones & spread(alive));
        empty & played != 0
            && opponents & spread(played) & !alive(opponents) == 0
            && alive(own | played) & played != 0
    }
}

/// Some points of a tile, and their neighbours.
#[inline(always)]
fn spread(points: u64) -> u64 {
    const LEFT_EDGE: u64 = 0x0101_0101_0101_0101;
    points | points << 8 | points >> 8 | (points << 1 & !LEFT_EDGE) | (points & !LEFT_EDGE) >> 1
}
