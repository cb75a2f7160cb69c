//! Turning whole boards, and finding the symmetry that leads from one board to another.
//!
//! A board is spread out to one word a row, where mirroring and transposing are a few shifts and masks
//! that the compiler turns into vector code.

use super::board::{CAPACITY, without_ko};
use super::key::KeySums;
use super::{Board, Size, Symmetry, with_vectors};

type Rows = [u64; 32];

impl Board {
    /// The same board with the colours of its stones exchanged.
    #[must_use]
    pub fn swapped(&self) -> Self {
        let mut swapped = *self;
        self.stones().for_each(|(point, color)| swapped.set_cell(point, color.opponent().cell()));
        swapped
    }

    /// The board turned by a symmetry, ko mark included. Transposing a rectangle exchanges its sides.
    #[must_use]
    pub fn turned(&self, symmetry: Symmetry) -> Self {
        with_vectors(
            #[inline(always)]
            || turned(self, symmetry),
        )
    }

    /// The lowest-numbered symmetry that turns this board's stones into those of `other`, if the sizes
    /// are equal and there is one. Ko marks are ignored.
    pub fn symmetry_to(&self, other: &Self) -> Option<Symmetry> {
        Target::new(other).symmetry_from(self)
    }

    /// Whether both have the same size and stones as they stand, whatever their ko marks.
    #[inline(always)]
    pub(crate) fn same_stones(&self, other: &Self) -> bool {
        let words = self.cells.as_chunks::<8>().0.iter().zip(other.cells.as_chunks::<8>().0);
        let stones = |bytes: &[u8; 8]| without_ko(u64::from_le_bytes(*bytes));
        self.size == other.size && words.fold(0, |differ, (a, b)| differ | stones(a) ^ stones(b)) == 0
    }
}

/// A board that others are compared with, its key sums worked out once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target<'a> {
    pub board: &'a Board,
    pub sums: KeySums,
}

impl<'a> Target<'a> {
    #[inline(always)]
    pub fn new(board: &'a Board) -> Self {
        Self { board, sums: KeySums::of(board) }
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.sums.key(self.board.size)
    }

    /// The lowest symmetry that turns the stones of `from` into the target's.
    pub fn symmetry_from(&self, from: &Board) -> Option<Symmetry> {
        self.next_symmetry_from(from, 0)
    }

    /// Every symmetry that turns the stones of `from` into the target's, lowest first.
    pub fn symmetries_from<'b>(&'b self, from: &'b Board) -> impl Iterator<Item = Symmetry> + 'b {
        let mut least = 0;
        std::iter::from_fn(move || {
            let found = self.next_symmetry_from(from, least)?;
            least = found.number() + 1;
            Some(found)
        })
    }

    /// The lowest such symmetry whose number is `least` or more.
    fn next_symmetry_from(&self, from: &Board, least: u8) -> Option<Symmetry> {
        if from.size != self.board.size {
            return None;
        }
        with_vectors(
            #[inline(always)]
            || {
                // The sums rule out nearly every wrong symmetry; the stones decide.
                let mut left = u32::from(self.sums.symmetries_from(from)) & u32::MAX << least;
                while let Some(symmetry) = Symmetry::new(left.trailing_zeros() as u8) {
                    if turns_into(from, symmetry, self.board) {
                        return Some(symmetry);
                    }
                    left &= left - 1;
                }
                None
            },
        )
    }

    /// As [`Target::symmetries_from`], keeping those that also bring the ko marks together.
    pub fn exact_symmetries_from<'b>(&'b self, from: &'b Board) -> impl Iterator<Item = Symmetry> + 'b {
        let ko = from.ko();
        let wanted = self.board.ko();
        self.symmetries_from(from)
            .filter(move |symmetry| ko.map(|ko| symmetry.turn_point(ko, from.size)) == wanted)
    }
}

#[inline(always)]
pub(super) fn turned(board: &Board, symmetry: Symmetry) -> Board {
    let mut rows: Rows = [0; 32];
    spread_turned(board, board.size, symmetry, &mut rows);
    let mut out = Board::new(symmetry.turn_size(board.size));
    let row_bits = 2 * usize::from(out.size.columns());
    let height = usize::from(out.size.rows());
    let mut carry = 0;
    for y in 0..height {
        let start = y * row_bits;
        let word =
            carry | rows[if ends_backwards(symmetry) { height - 1 - y } else { y } % 32] << (start % 8);
        let at = (start / 8).min(CAPACITY - 8);
        out.cells[at..at + 8].copy_from_slice(&word.to_le_bytes());
        carry = word >> ((start % 8 + row_bits) & !7);
    }
    out
}

/// Whether one of its own symmetries turns a board's stones into those of another of the same size.
#[inline(always)]
pub(super) fn turns_into(board: &Board, symmetry: Symmetry, other: &Board) -> bool {
    if symmetry == Symmetry::IDENTITY {
        return board.same_stones(other);
    }
    let mut turned: Rows = [0; 32];
    let mut wanted: Rows = [0; 32];
    // With the size known to the compiler, every shift and offset is a constant.
    if board.size == Size::STANDARD {
        spread(other, Size::STANDARD, ends_backwards(symmetry), &mut wanted);
        spread_turned(board, Size::STANDARD, symmetry, &mut turned);
    } else {
        spread(other, board.size, ends_backwards(symmetry), &mut wanted);
        spread_turned(board, board.size, symmetry, &mut turned);
    }
    let mut differ = 0;
    for y in 0..28 {
        differ |= without_ko(turned[y]) ^ without_ko(wanted[y]);
    }
    differ == 0
}

/// After transposing, mirroring the columns has become reading the rows backwards.
#[inline(always)]
fn ends_backwards(symmetry: Symmetry) -> bool {
    symmetry.transposes() & symmetry.flips_x()
}

/// The rows of the turned board, last first if the symmetry [`ends_backwards`].
#[inline(always)]
fn spread_turned(board: &Board, size: Size, symmetry: Symmetry, rows: &mut Rows) {
    spread(board, size, symmetry.flips_y(), rows);
    if symmetry.transposes() {
        transpose(rows);
    } else if symmetry.flips_x() {
        for row in rows {
            *row = mirror(*row) >> (64 - 2 * size.columns());
        }
    }
}

#[inline(always)]
pub(super) fn spread(board: &Board, size: Size, backwards: bool, rows: &mut Rows) {
    let row_bits = 2 * usize::from(size.columns());
    let height = usize::from(size.rows());
    let (mut place, step) = if backwards { (height - 1, usize::MAX) } else { (0, 1) };
    for start in (0..height).map(|y| y * row_bits) {
        let bytes = board.cells[(start / 8).min(CAPACITY - 8)..].first_chunk().copied().unwrap_or_default();
        rows[place % 32] = u64::from_le_bytes(bytes) >> (start % 8) & ((1 << row_bits) - 1);
        place = place.wrapping_add(step);
    }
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
