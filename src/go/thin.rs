//! The thin key: a hash of the stones on only some points, so that neighbouring positions of a game share it.
//!
//! The fuller a board, the fewer points count: each *mask* has half the points of the one before. So a key
//! always stands for one or two dozen stones, which is enough to tell games apart. The function is part of the
//! file format.

use std::sync::OnceLock;

use super::board::{CAPACITY, LOW_BITS};
use super::{Board, Color, KeySums, Point, Size, Weights, mix};

/// The number of stones from which each mask after the first applies.
const THRESHOLDS: [u32; 4] = [24, 48, 96, 192];

/// For one size, each mask as a board whose cells have both bits set on the points that count.
type Masks = [Board; THRESHOLDS.len() + 1];

/// A board's thin key, in a form that can follow a game from move to move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ThinKey {
    stones: u32,
    level: usize,
    mask: &'static Board,
    /// Of the stones inside the mask.
    sums: KeySums,
}

impl ThinKey {
    #[inline(always)]
    pub fn of(board: &Board) -> Self {
        let stones = board.words().map(|word| ((word ^ word >> 1) & LOW_BITS).count_ones()).sum();
        let level = THRESHOLDS.iter().filter(|&&threshold| stones >= threshold).count();
        let mask = &masks(board.size)[level];
        let cells: [u8; CAPACITY] = std::array::from_fn(|at| board.cells[at] & mask.cells[at]);
        Self { stones, level, mask, sums: KeySums::of(&Board { cells, size: board.size }) }
    }

    /// The number of stones on the whole board.
    #[inline]
    pub fn stones(&self) -> u32 {
        self.stones
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.sums.key(self.mask.size) ^ mix(self.level as u64)
    }

    /// Follows a stone that was put on an empty point to make `board`. False if the key is sure to be the same.
    #[inline(always)]
    pub fn add_stone(&mut self, weights: &Weights, point: Point, color: Color, board: &Board) -> bool {
        self.stones += 1;
        if THRESHOLDS.get(self.level) == Some(&self.stones) {
            *self = Self::of(board);
            return true;
        }
        let counts = self.mask.cell(point) != 0;
        if counts {
            self.sums.add_stone(weights, point, color);
        }
        counts
    }
}

#[inline]
fn masks(size: Size) -> &'static Masks {
    static TABLES: [[OnceLock<Box<Masks>>; 25]; 25] = [const { [const { OnceLock::new() }; 25] }; 25];
    let table = &TABLES[usize::from(size.rows() - 1)][usize::from(size.columns() - 1)];
    table.get_or_init(|| Box::new(std::array::from_fn(|level| mask(size, level))))
}

#[cold]
fn mask(size: Size, level: usize) -> Board {
    let mut mask = Board::new(size);
    for point in size.points().filter(|&point| orbit(size, point).is_multiple_of(1 << level)) {
        mask.set_cell(point, 3);
    }
    mask
}

/// A number from 1 for a point's distances from the two nearest edges, which no symmetry changes.
fn orbit(size: Size, point: Point) -> usize {
    let across = usize::from(point.x().min(size.columns() - 1 - point.x()));
    let down = usize::from(point.y().min(size.rows() - 1 - point.y()));
    let further = across.max(down);
    further * (further + 1) / 2 + across.min(down) + 1
}
