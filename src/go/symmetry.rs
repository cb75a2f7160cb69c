//! The ways to turn and mirror a board.
//!
//! A whole board is spread out to one word a row, where mirroring and transposing are a few shifts and masks
//! that the compiler turns into vector code.

use std::fmt;

use super::board::{CAPACITY, without_ko};
use super::{Board, Move, Point, Size, with_vectors};

/// One of the eight ways to turn and mirror a board.
///
/// Its number, 0 to 7, has three bits that apply in order: 1 mirrors left and right, 2 mirrors top and
/// bottom, 4 then exchanges columns and rows. It prints as that number.
///
/// ```
/// use okonomi::Size;
/// use okonomi::go::{Point, Symmetry};
///
/// let mirror = Symmetry::ALL[1];
/// let point = Point::parse("Q16", Size::STANDARD)?;
/// assert_eq!(mirror.turn_point(point, Size::STANDARD).name(Size::STANDARD), "D16");
/// assert_eq!(mirror.then(mirror), Symmetry::IDENTITY);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// Leaves the board as it is.
    pub const IDENTITY: Self = Self(0);
    /// All eight, by number.
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The symmetry with this number, if it is below 8.
    pub const fn new(number: u8) -> Option<Self> {
        if number < 8 { Some(Self(number)) } else { None }
    }

    /// Its number, 0 to 7.
    pub const fn number(self) -> u8 {
        self.0
    }

    pub(crate) const fn flips_x(self) -> bool {
        self.0 & 1 != 0
    }

    pub(crate) const fn flips_y(self) -> bool {
        self.0 & 2 != 0
    }

    pub(crate) const fn transposes(self) -> bool {
        self.0 & 4 != 0
    }

    /// The symmetry that undoes this one.
    #[must_use]
    pub const fn inverse(self) -> Self {
        if self.transposes() { self.with_flips_exchanged() } else { self }
    }

    /// This symmetry followed by `next`.
    #[must_use]
    pub const fn then(self, next: Self) -> Self {
        Self(self.0 ^ if self.transposes() { next.with_flips_exchanged().0 } else { next.0 })
    }

    const fn with_flips_exchanged(self) -> Self {
        Self(self.0 & 4 | (self.0 & 1) << 1 | (self.0 & 2) >> 1)
    }

    /// Where a point of a board of this size goes. A point off the board stays where it is.
    #[inline]
    pub const fn turn_point(self, point: Point, size: Size) -> Point {
        if !size.contains(point) {
            return point;
        }
        let x = if self.flips_x() { size.columns() - 1 - point.x() } else { point.x() };
        let y = if self.flips_y() { size.rows() - 1 - point.y() } else { point.y() };
        if self.transposes() { Point::at(y, x) } else { Point::at(x, y) }
    }

    /// The same move on the turned board.
    #[inline]
    pub fn turn_move(self, played: Move, size: Size) -> Move {
        Move { color: played.color, point: played.point.map(|point| self.turn_point(point, size)) }
    }

    /// The size of the turned board.
    pub(crate) fn turn_size(self, size: Size) -> Size {
        Size::new(size.rows(), size.columns()).filter(|_| self.transposes()).unwrap_or(size)
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Size {
    /// The symmetries of the board, the identity first: eight for a square, otherwise four.
    #[inline]
    pub fn symmetries(self) -> &'static [Symmetry] {
        if self.columns() == self.rows() { &Symmetry::ALL } else { &Symmetry::ALL[..4] }
    }
}

type Rows = [u64; 32];

impl Board {
    /// The board turned by a symmetry, ko mark included. Transposing a rectangle exchanges its sides.
    #[must_use]
    pub fn turned(&self, symmetry: Symmetry) -> Self {
        with_vectors(
            #[inline(always)]
            || turned(self, symmetry),
        )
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
