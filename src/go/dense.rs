//! A board with a byte for each point, as arrays and networks take it.

use super::board::KO;
use super::{Board, ParseError, Size};

/// The four cells of each packed byte.
const CELLS_OF: [[u8; 4]; 256] = {
    let mut table = [[0; 4]; 256];
    let mut number = 0;
    while number < table.len() {
        let byte = number as u8;
        table[number] = [byte & 3, byte >> 2 & 3, byte >> 4 & 3, byte >> 6];
        number += 1;
    }
    table
};

impl Board {
    /// A byte for each point, in the order of [`Size::points`]: 0 empty, 1 black, 2 white, 3 the ko mark.
    ///
    /// ```
    /// use okonomi::Board;
    ///
    /// let board: Board = "X . .\n. O .".parse()?;
    /// assert_eq!(board.to_dense(), [1, 0, 0, 0, 2, 0]);
    /// assert_eq!(Board::from_dense(board.size(), &board.to_dense())?, board);
    /// # Ok::<(), okonomi::ParseError>(())
    /// ```
    pub fn to_dense(&self) -> Vec<u8> {
        let mut cells = Vec::new();
        self.append_dense(&mut cells);
        cells
    }

    /// Appends what [`Board::to_dense`] gives, so that one buffer can hold many boards.
    pub fn append_dense(&self, cells: &mut Vec<u8>) {
        let end = cells.len() + self.size.area();
        cells.extend(self.packed().iter().flat_map(|&byte| CELLS_OF[usize::from(byte)]));
        cells.truncate(end);
    }

    /// The board for what [`Board::to_dense`] gave.
    pub fn from_dense(size: Size, cells: &[u8]) -> Result<Self, ParseError> {
        let expected = size.area();
        let found = cells.len();
        if found != expected {
            return Err(ParseError::new(format!("a {size} board has {expected} cells, not {found}")));
        }
        // A fold with no early exit becomes vector code.
        if cells.iter().fold(0, |all, cell| all | cell) > KO
            && let Some(index) = cells.iter().position(|&cell| cell > KO)
        {
            let name = size.point(index).name(size);
            return Err(ParseError::new(format!("the cell at {name} is {}, not 0 to 3", cells[index])));
        }
        let mut packed = Self::new(size);
        let (whole, rest) = cells.as_chunks::<4>();
        for (byte, &cells) in packed.cells.iter_mut().zip(whole) {
            let cells = u32::from_le_bytes(cells);
            let pairs = cells | cells >> 6;
            *byte = (pairs | pairs >> 12) as u8;
        }
        packed.cells[whole.len()] = rest.iter().rev().fold(0, |byte, cell| byte << 2 | cell);
        Self::unpack(size, packed.packed())
    }
}
