//! Turning whole boards, and finding the symmetry that leads from one board to another.
//!
//! A board is spread out to one word a row, where mirroring and transposing are a few shifts and masks
//! that the compiler turns into vector code.

use super::board::{CAPACITY, without_ko};
use super::key::Lanes;
use super::{Board, Symmetry};

type Rows = [u64; 32];

impl Board {
    /// The board turned by a symmetry, ko mark included. Transposing a rectangle exchanges its sides.
    #[must_use]
    pub fn turned(&self, symmetry: Symmetry) -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2, which is all that the function asks.
            return unsafe { turned_avx2(self, symmetry) };
        }
        turned(self, symmetry)
    }

    /// The lowest-numbered symmetry that turns this board's stones into those of `other`, if the sizes
    /// are equal and there is one. Ko marks are ignored.
    pub fn symmetry_to(&self, other: &Self) -> Option<Symmetry> {
        Target::new(other).symmetry_from(self)
    }

    /// Whether both have the same size and stones as they stand, whatever their ko marks.
    #[inline]
    pub(crate) fn same_stones(&self, other: &Self) -> bool {
        let words = self.cells.as_chunks::<8>().0.iter().zip(other.cells.as_chunks::<8>().0);
        let stones = |bytes: &[u8; 8]| without_ko(u64::from_le_bytes(*bytes));
        self.size == other.size && words.fold(0, |differ, (a, b)| differ | stones(a) ^ stones(b)) == 0
    }
}

/// A board that others are compared with, its key lanes worked out once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target<'a> {
    pub board: &'a Board,
    pub lanes: Lanes,
}

impl<'a> Target<'a> {
    #[inline]
    pub fn new(board: &'a Board) -> Self {
        Self { board, lanes: Lanes::of(board) }
    }

    #[inline]
    pub fn key(&self) -> u64 {
        self.lanes.key(self.board.size)
    }

    /// The lowest symmetry that turns the stones of `from` into the target's.
    #[inline(always)]
    pub fn symmetry_from(&self, from: &Board) -> Option<Symmetry> {
        if from.same_stones(self.board) {
            Some(Symmetry::IDENTITY)
        } else {
            self.symmetries_from(from).next()
        }
    }

    /// Every symmetry that turns the stones of `from` into the target's, lowest first.
    #[inline]
    pub fn symmetries_from<'b>(&'b self, from: &'b Board) -> impl Iterator<Item = Symmetry> + 'b {
        // The lanes rule out nearly every wrong symmetry; the stones decide.
        let mut left =
            if from.size == self.board.size { Lanes::of(from).equal_to_first_of(&self.lanes) } else { 0 };
        left &= u8::MAX >> (8 - from.size.symmetries().len());
        std::iter::from_fn(move || {
            let symmetry = Symmetry::new(left.trailing_zeros() as u8)?;
            left &= left - 1;
            Some(symmetry)
        })
        .filter(move |&symmetry| match symmetry {
            Symmetry::IDENTITY => from.same_stones(self.board),
            _ => from.turned(symmetry).same_stones(self.board),
        })
    }

    /// As [`Target::symmetries_from`], keeping those that also bring the ko marks together.
    pub fn exact_symmetries_from<'b>(&'b self, from: &'b Board) -> impl Iterator<Item = Symmetry> + 'b {
        self.symmetries_from(from)
            .filter(|symmetry| from.ko().map(|ko| symmetry.turn_point(ko, from.size)) == self.board.ko())
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn turned_avx2(board: &Board, symmetry: Symmetry) -> Board {
    turned(board, symmetry)
}

#[inline(always)]
pub(super) fn turned(board: &Board, symmetry: Symmetry) -> Board {
    let (row_bits, height) = (2 * usize::from(board.size.columns()), usize::from(board.size.rows()));
    let mut rows: Rows = [0; 32];
    for (y, row) in rows.iter_mut().enumerate().take(height) {
        let start = row_bits * if symmetry.flips_y() { height - 1 - y } else { y };
        let bytes = board.cells[(start / 8).min(CAPACITY - 8)..].first_chunk().copied().unwrap_or_default();
        *row = u64::from_le_bytes(bytes) >> (start % 8) & ((1 << row_bits) - 1);
    }
    if symmetry.transposes() {
        transpose(&mut rows);
    } else if symmetry.flips_x() {
        rows = rows.map(|row| mirror(row) >> (64 - row_bits));
    }

    // After transposing, mirroring the columns has become reading the rows backwards.
    let backwards = symmetry.transposes() && symmetry.flips_x();
    let mut out = Board::new(symmetry.turn_size(board.size));
    let (row_bits, height) = (2 * usize::from(out.size.columns()), usize::from(out.size.rows()));
    let mut carry = 0;
    for y in 0..height {
        let start = y * row_bits;
        let word = carry | rows[if backwards { height - 1 - y } else { y } % 32] << (start % 8);
        let at = (start / 8).min(CAPACITY - 8);
        out.cells[at..at + 8].copy_from_slice(&word.to_le_bytes());
        carry = word >> ((start % 8 + row_bits) & !7);
    }
    out
}

/// Reverses the order of the 32 cells of a word.
#[inline(always)]
fn mirror(row: u64) -> u64 {
    const NIBBLES: u64 = 0x0F0F_0F0F_0F0F_0F0F;
    const CELLS: u64 = 0x3333_3333_3333_3333;
    let row = row.swap_bytes();
    let row = row >> 4 & NIBBLES | (row & NIBBLES) << 4;
    row >> 2 & CELLS | (row & CELLS) << 2
}

/// Transposes 32 by 32 cells, by exchanging ever smaller blocks across the diagonal.
#[inline(always)]
fn transpose(rows: &mut Rows) {
    exchange::<16>(rows, 0x0000_0000_FFFF_FFFF);
    exchange::<8>(rows, 0x0000_FFFF_0000_FFFF);
    exchange::<4>(rows, 0x00FF_00FF_00FF_00FF);
    exchange::<2>(rows, 0x0F0F_0F0F_0F0F_0F0F);
    exchange::<1>(rows, 0x3333_3333_3333_3333);
}

#[inline(always)]
fn exchange<const SIDE: usize>(rows: &mut Rows, low_halves: u64) {
    for block in rows.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = block.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let differ = (*upper >> (2 * SIDE) ^ *lower) & low_halves;
            *upper ^= differ << (2 * SIDE);
            *lower ^= differ;
        }
    }
}
