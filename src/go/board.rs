//! The board, held in its packed form, and with a byte for each point as arrays and networks take it.

use std::fmt;

use super::{Color, EditError, ParseError, Point, Size, with_vectors};

/// Room for the largest board, rounded up so that words and vectors can be read past its end.
pub(super) const CAPACITY: usize = 160;
const STANDARD_LEN: usize = Size::STANDARD.packed_len();
pub(super) const EMPTY: u8 = 0;
pub(super) const KO: u8 = 3;
/// The low bit of every cell in a word.
pub(super) const LOW_BITS: u64 = 0x5555_5555_5555_5555;
/// How many packed bytes are unpacked at a time.
const STEP: usize = 32;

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
/// assert_eq!(board.to_dense(), [0, 1, 0, 0, 2, 0, 0, 0, 0]);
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
        self.size.require(Some(point))?;
        self.clear_ko();
        self.set_cell(point, stone.map_or(EMPTY, Color::cell));
        Ok(())
    }

    /// Moves the ko mark to a point, replacing any stone there, or removes it.
    pub fn set_ko(&mut self, point: Option<Point>) -> Result<(), EditError> {
        self.size.require(point)?;
        self.clear_ko();
        if let Some(point) = point {
            self.set_cell(point, KO);
        }
        Ok(())
    }

    /// The same board with the colours of its stones exchanged.
    #[must_use]
    pub fn swapped(&self) -> Self {
        let mut swapped = *self;
        self.stones().for_each(|(point, color)| swapped.set_cell(point, color.opponent().cell()));
        swapped
    }

    /// Whether both have the same size and stones as they stand, whatever their ko marks.
    #[inline(always)]
    pub(crate) fn same_stones(&self, other: &Self) -> bool {
        let words = self.cells.as_chunks::<8>().0.iter().zip(other.cells.as_chunks::<8>().0);
        let stones = |bytes: &[u8; 8]| without_ko(u64::from_le_bytes(*bytes));
        self.size == other.size && words.fold(0, |differ, (a, b)| differ | stones(a) ^ stones(b)) == 0
    }

    /// The number of points at which another board of its size has other stones, whatever their ko marks.
    #[inline(always)]
    pub(crate) fn distance(&self, other: &Self) -> usize {
        let differing = self.words().zip(other.words()).map(|(a, b)| without_ko(a) ^ without_ko(b));
        differing.map(|cells| ((cells | cells >> 1) & LOW_BITS).count_ones() as usize).sum()
    }

    #[inline(always)]
    pub(crate) fn stone_count(&self) -> usize {
        self.words().map(|word| ((word ^ word >> 1) & LOW_BITS).count_ones()).sum::<u32>() as usize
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

    /// The two bits of a point that is on the board.
    #[inline(always)]
    pub(crate) fn cell(&self, point: Point) -> u8 {
        self.cell_at(self.size.index(point))
    }

    #[inline(always)]
    pub(crate) fn cell_at(&self, index: usize) -> u8 {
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

    /// A byte for each point, in the order of [`Size::points`]: 0 empty, 1 black, 2 white, 3 the ko mark.
    pub fn to_dense(&self) -> Vec<u8> {
        let mut cells = Vec::new();
        self.append_dense(&mut cells);
        cells
    }

    /// Appends what [`Board::to_dense`] gives, so that one buffer can hold many boards. It likes to have 128 bytes of
    /// spare room beyond the board.
    pub fn append_dense(&self, cells: &mut Vec<u8>) {
        with_vectors(
            #[inline(always)]
            || append_dense(self, cells),
        );
    }

    /// The board for what [`Board::to_dense`] gave.
    pub fn from_dense(size: Size, cells: &[u8]) -> Result<Self, ParseError> {
        let mut board = Self::new(size);
        board.load_dense(cells).map(|()| board)
    }

    /// Becomes the board of its own size that has these cells. After an error it is no valid board.
    #[inline(always)]
    pub(crate) fn load_dense(&mut self, cells: &[u8]) -> Result<(), ParseError> {
        let is_valid = cells.len() == self.size.area()
            && with_vectors(
                #[inline(always)]
                || pack(cells, self),
            );
        if is_valid { Ok(()) } else { Err(explain_dense(self.size, cells)) }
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

#[cold]
fn explain_dense(size: Size, cells: &[u8]) -> ParseError {
    if cells.len() != size.area() {
        return ParseError::new(format!("a {size} board has {} cells, not {}", size.area(), cells.len()));
    }
    ParseError::new(match cells.iter().position(|&cell| cell > KO) {
        Some(index) => {
            format!("the cell at {} is {}, not 0 to 3", size.point(index).name(size), cells[index])
        }
        None => "a board has more than one ko mark".to_owned(),
    })
}

#[inline(always)]
pub(super) fn append_dense(board: &Board, cells: &mut Vec<u8>) {
    let end = cells.len() + board.size.area();
    for packed in board.cells.as_chunks::<STEP>().0.iter().take(board.size.packed_len().div_ceil(STEP)) {
        let mut dense = [[0; 4]; STEP];
        for (cells, &byte) in dense.iter_mut().zip(packed) {
            let pairs = u32::from(byte) | u32::from(byte) << 12;
            *cells = ((pairs | pairs << 6) & 0x0303_0303).to_le_bytes();
        }
        cells.extend_from_slice(dense.as_flattened());
    }
    cells.truncate(end);
}

/// Packs as many cells as the board has, and says whether they are valid. No branch keeps it from being vector code.
#[inline(always)]
pub(super) fn pack(cells: &[u8], board: &mut Board) -> bool {
    let mut all_bits = 0;
    // Each of its bytes counts the ko marks of a quarter of the cells.
    let mut kos = 0;
    let mut pack_four = |cells: u32| {
        all_bits |= cells;
        kos += cells & cells >> 1 & 0x0101_0101;
        let pairs = cells | cells >> 6;
        (pairs | pairs >> 12) as u8
    };
    let (whole, rest) = cells.as_chunks::<4>();
    for (byte, &cells) in board.cells.iter_mut().zip(whole) {
        *byte = pack_four(u32::from_le_bytes(cells));
    }
    board.cells[whole.len()] =
        pack_four(rest.iter().rev().fold(0, |cells, &cell| cells << 8 | u32::from(cell)));
    all_bits & !0x0303_0303 == 0 && kos.to_le_bytes().into_iter().map(u32::from).sum::<u32>() <= 1
}
