//! The board, held in its packed form.

use std::fmt;

use super::{Color, EditError, ParseError, Point, Size};

/// Room for the largest board, rounded up so that words and vectors can be read past its end.
pub(super) const CAPACITY: usize = 160;
const STANDARD_LEN: usize = Size::STANDARD.packed_len();
pub(super) const EMPTY: u8 = 0;
pub(super) const KO: u8 = 3;
/// The low bit of every cell in a word.
pub(super) const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// The stones on a board, and its ko mark.
///
/// It reads and prints as a diagram: rows of `X`, `O` and `.`, with `K` for the ko mark, top row first.
/// Reading also takes spaces, `,` and `+` for star points, coordinates, and the diagrams of Sensei's Library, whose
/// numbered moves are played.
///
/// ```
/// use okonomi::{Board, Color};
///
/// let board: Board = ". X .\n. O .\n. . .".parse()?;
/// assert_eq!(board.stone("ba".parse()?), Some(Color::Black));
/// assert_eq!(Board::unpack(board.size(), board.packed())?, board);
/// # Ok::<(), okonomi::go::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    /// Two bits a point; zero past the last point.
    pub(super) cells: [u8; CAPACITY],
    pub(super) size: Size,
}

impl Board {
    /// The spare room that [`Board::append_packed`] and [`Board::append_dense`] like to have.
    pub(crate) const SLACK: usize = CAPACITY;

    /// An empty board.
    #[inline]
    pub const fn new(size: Size) -> Self {
        Self { cells: [0; CAPACITY], size }
    }

    /// Its columns and rows.
    #[inline]
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The stone on a point; `None` if the point is empty or off the board.
    #[inline]
    pub fn stone(&self, point: Point) -> Option<Color> {
        self.size.contains(point).then(|| self.cell(point)).and_then(Color::from_cell)
    }

    /// Every stone, row by row from the top left.
    pub fn stones(&self) -> impl Iterator<Item = (Point, Color)> + '_ {
        self.size.points().filter_map(|point| Some((point, self.stone(point)?)))
    }

    /// The point where a ko may not be retaken at once.
    pub fn ko(&self) -> Option<Point> {
        if self.words().fold(0, |marks, word| marks | ko_marks(word)) == 0 {
            return None;
        }
        let (word, marks) = self.words().map(ko_marks).enumerate().find(|&(_, marks)| marks != 0)?;
        let index = word * 32 + marks.trailing_zeros() as usize / 2;
        (index < self.size.area()).then(|| self.size.point(index))
    }

    /// Puts a stone on a point or clears it, as SGF setup does: nothing is captured, and the ko mark goes.
    pub fn set_stone(&mut self, point: Point, stone: Option<Color>) -> Result<(), EditError> {
        self.require(point)?;
        self.clear_ko();
        self.set_cell(point, stone.map_or(EMPTY, Color::cell));
        Ok(())
    }

    /// Moves the ko mark to a point, replacing any stone there, or removes it.
    pub fn set_ko(&mut self, point: Option<Point>) -> Result<(), EditError> {
        point.map(|point| self.require(point)).transpose()?;
        self.clear_ko();
        if let Some(point) = point {
            self.set_cell(point, KO);
        }
        Ok(())
    }

    /// The packed record: two bits a point (0 empty, 1 black, 2 white, 3 ko), row by row from the top
    /// left, the first point in the lowest bits of the first byte.
    #[inline]
    pub fn packed(&self) -> &[u8] {
        &self.cells[..self.size.packed_len()]
    }

    /// Appends the packed record.
    #[inline(always)]
    pub(crate) fn append_packed(&self, out: &mut Vec<u8>) {
        // A copy of known length is a few moves, so too much is copied and then cut off.
        let end = out.len() + self.size.packed_len();
        match self.size.packed_len() {
            ..=96 => out.extend_from_slice(&self.cells[..96]),
            _ => out.extend_from_slice(&self.cells),
        }
        out.truncate(end);
    }

    /// The board for a record that [`Board::packed`] gave.
    pub fn unpack(size: Size, packed: &[u8]) -> Result<Self, ParseError> {
        let expected = size.packed_len();
        let found = packed.len();
        if found != expected {
            return Err(ParseError::new(format!("a packed {size} board has {expected} bytes, not {found}")));
        }
        let board = Self::from_record(size, packed);
        if (size.area()..expected * 4).any(|index| board.cell_at(index) != EMPTY) {
            return Err(ParseError::new("a packed board has bits set past its last point"));
        }
        if board.words().map(|word| ko_marks(word).count_ones()).sum::<u32>() > 1 {
            return Err(ParseError::new("a board has more than one ko mark"));
        }
        Ok(board)
    }

    /// As [`Board::unpack`], for a record of the right length whose checksum has been checked.
    #[inline(always)]
    pub(crate) fn from_record(size: Size, record: &[u8]) -> Self {
        let mut board = Self::new(size);
        board.load_record(record);
        board
    }

    /// Becomes the board for such a record. This board must be of its size.
    #[inline(always)]
    pub(crate) fn load_record(&mut self, record: &[u8]) {
        // A copy of known length is a few moves; one of unknown length is a call.
        match <&[u8; STANDARD_LEN]>::try_from(record) {
            Ok(record) => self.cells[..STANDARD_LEN].copy_from_slice(record),
            Err(_) => self.load_unusual(record),
        }
    }

    /// Out of line, or the compiler folds the two copies back into one call.
    #[inline(never)]
    fn load_unusual(&mut self, record: &[u8]) {
        self.cells[..record.len()].copy_from_slice(record);
    }

    /// The 19x19 board for a checked record. It can be built where it is returned, with no copy in between.
    #[inline(always)]
    pub(crate) fn from_standard_record(record: &[u8; STANDARD_LEN]) -> Self {
        let mut board = Self::new(Size::STANDARD);
        board.cells[..STANDARD_LEN].copy_from_slice(record);
        board
    }

    pub(super) fn require(&self, point: Point) -> Result<(), EditError> {
        if self.size.contains(point) { Ok(()) } else { Err(EditError::OffBoard(point, self.size)) }
    }

    /// The two bits of a point that is on the board.
    #[inline(always)]
    pub(crate) fn cell(&self, point: Point) -> u8 {
        self.cell_at(self.size.index(point))
    }

    #[inline(always)]
    pub(super) fn cell_at(&self, index: usize) -> u8 {
        self.cells[index / 4] >> (index % 4 * 2) & 3
    }

    #[inline(always)]
    pub(crate) fn set_cell(&mut self, point: Point, cell: u8) {
        self.set_cell_at(self.size.index(point), cell);
    }

    #[inline(always)]
    pub(crate) fn set_cell_at(&mut self, index: usize, cell: u8) {
        let byte = &mut self.cells[index / 4];
        let shift = index % 4 * 2;
        *byte = *byte & !(3 << shift) | cell << shift;
    }

    #[inline(always)]
    pub(crate) fn clear_ko(&mut self) {
        for bytes in self.cells.as_chunks_mut::<8>().0 {
            *bytes = without_ko(u64::from_le_bytes(*bytes)).to_le_bytes();
        }
    }

    #[inline(always)]
    pub(super) fn words(&self) -> impl Iterator<Item = u64> + '_ {
        self.cells.as_chunks::<8>().0.iter().map(|&bytes| u64::from_le_bytes(bytes))
    }
}

/// The low bit of each cell that holds a ko mark.
#[inline(always)]
const fn ko_marks(cells: u64) -> u64 {
    cells & cells >> 1 & LOW_BITS
}

#[inline(always)]
pub(super) const fn without_ko(cells: u64) -> u64 {
    let marks = ko_marks(cells);
    cells ^ (marks | marks << 1)
}

impl Default for Board {
    /// The empty 19x19 board.
    fn default() -> Self {
        Self::new(Size::STANDARD)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board {}\n{self}", self.size)
    }
}
