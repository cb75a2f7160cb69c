//! A board together with whose turn it is.

use super::{Board, Color, IllegalMove, Move, Point, Size, Symmetry, Violation, star_lines};

/// A board and who plays next.
///
/// ```
/// use okonomi::{Color, Move, Position, Size};
///
/// let mut position = Position::new(Size::STANDARD);
/// position.play(Move::parse(Color::Black, "Q16", Size::STANDARD)?)?;
/// assert!(position.play(Move::parse(Color::White, "Q16", Size::STANDARD)?).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The stones and the ko mark.
    pub board: Board,
    /// Who plays next.
    pub to_play: Color,
}

impl Position {
    /// An empty board with Black to play.
    pub const fn new(size: Size) -> Self {
        Self { board: Board::new(size), to_play: Color::Black }
    }

    /// The board with two to nine handicap stones on its star points, and White to play. The third stone is at the
    /// bottom right. There is none for another number, or on a board that lacks those points.
    pub fn with_handicap(size: Size, stones: u8) -> Option<Self> {
        let side = size.columns();
        if !(2..=9).contains(&stones) || side < 7 || side != size.rows() {
            return None;
        }
        let [near, middle, far] = star_lines(side);
        let corners = [(near, far), (far, near), (far, far), (near, near)];
        let sides = [(near, middle), (far, middle), (middle, near), (middle, far)];
        let has_centre = stones >= 5 && stones % 2 == 1;
        let outer = corners.into_iter().chain(sides).take(usize::from(stones - u8::from(has_centre)));
        let mut board = Board::new(size);
        for (x, y) in outer.chain(has_centre.then_some((middle, middle))) {
            board.set_cell(Point::at(x, y), Color::Black.cell());
        }
        Some(Self { board, to_play: Color::White })
    }

    /// Plays a move, with its captures. An illegal move changes nothing.
    ///
    /// Only simple ko is refused: a position does not know its history.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        let size = self.board.size();
        let mut board = self.board;
        let violation = if played.color != self.to_play {
            Some(Violation::OutOfTurn)
        } else if played.point.is_some_and(|point| !size.contains(point)) {
            Some(Violation::OffBoard)
        } else {
            board.execute(played, |_, _| {}).violation
        };
        match violation {
            Some(violation) => Err(IllegalMove { played, size, violation }),
            None => {
                *self = Self { board, to_play: played.color.opponent() };
                Ok(())
            }
        }
    }

    /// The position after a move of either colour, if that is legal. A ko binds only the player whose turn it was.
    pub fn after_either(mut self, played: Move) -> Result<Self, IllegalMove> {
        if played.color != self.to_play {
            self.board.clear_ko();
            self.to_play = played.color;
        }
        self.play(played).map(|()| self)
    }

    /// The same position on the turned board.
    #[must_use]
    pub fn turned(&self, symmetry: Symmetry) -> Self {
        Self { board: self.board.turned(symmetry), to_play: self.to_play }
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::new(Size::STANDARD)
    }
}
