//! A board with a byte for each point, as arrays and networks take it.

use super::board::KO;
use super::{Board, ParseError, Size, with_vectors};

/// How many packed bytes are unpacked at a time.
const STEP: usize = 32;

impl Board {
    /// A byte for each point, in the order of [`Size::points`]: 0 empty, 1 black, 2 white, 3 the ko mark.
    ///
    /// ```
    /// use okonomi::Board;
    ///
    /// let board: Board = "X . .\n. O .".parse()?;
    /// assert_eq!(board.to_dense(), [1, 0, 0, 0, 2, 0]);
    /// assert_eq!(Board::from_dense(board.size(), &board.to_dense())?, board);
    /// # Ok::<(), okonomi::go::ParseError>(())
    /// ```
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
        if is_valid { Ok(()) } else { Err(explain(self.size, cells)) }
    }
}

#[cold]
fn explain(size: Size, cells: &[u8]) -> ParseError {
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
