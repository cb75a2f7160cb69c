//! Playing a move: captures, suicide, ko and whose turn it is. These rules are part of the file format.

use std::fmt;

use super::board::{EMPTY, KO, LOW_BITS};
use super::{Board, Color, Move, Point, Size, Symmetry, star_lines};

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
    pub fn after_either(self, played: Move) -> Result<Self, IllegalMove> {
        let mut position = self.on_turn_of(played.color);
        position.play(played).map(|()| position)
    }

    /// The same stones on a player's turn, without a ko that bound the other.
    pub(crate) fn on_turn_of(mut self, color: Color) -> Self {
        if color != self.to_play {
            self.board.clear_ko();
            self.to_play = color;
        }
        self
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

/// A rule of Go that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Violation {
    /// The point is not on the board.
    OffBoard,
    /// A stone already stands on the point.
    Occupied,
    /// The move takes the last liberty of its own stones and captures nothing.
    Suicide,
    /// The move retakes a ko at once.
    Ko,
    /// It is the other player's turn.
    OutOfTurn,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OffBoard => "the point is off the board",
            Self::Occupied => "the point is occupied",
            Self::Suicide => "it is suicide",
            Self::Ko => "it retakes a ko at once",
            Self::OutOfTurn => "it is the other player's turn",
        })
    }
}

/// A move that [`Position::play`] refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IllegalMove {
    /// The move.
    pub played: Move,
    /// The size of the board.
    pub size: Size,
    /// The rule that it breaks.
    pub violation: Violation,
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} is illegal: {}", self.played.color, self.played.name(self.size), self.violation)
    }
}

impl std::error::Error for IllegalMove {}

/// What executing a move did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effect {
    /// Some stone left the board, so this was more than a stone put on an empty point.
    pub removed_stones: bool,
    pub violation: Option<Violation>,
    /// The move was a suicide that took other stones with it.
    pub lost_group: bool,
}

impl Board {
    /// Executes a move whatever the rules say, as SGF asks, and reports each stone that leaves the board.
    ///
    /// The move's point must be on the board.
    #[inline(always)]
    pub(crate) fn execute(&mut self, played: Move, mut removed: impl FnMut(Point, Color)) -> Effect {
        let mut effect = Effect::default();
        let before = played.point.map(|point| self.cell(point));
        self.clear_ko();
        let Some((point, before)) = played.point.zip(before) else { return effect };
        let own = played.color.cell();
        let opponent = played.color.opponent().cell();
        self.set_cell(point, own);
        if let Some(replaced) = Color::from_cell(before) {
            removed(point, replaced);
            effect = Effect { removed_stones: true, violation: Some(Violation::Occupied), lost_group: false };
        }

        let around = neighbours(point, self.size);
        let cells = [self.cell(around[0]), self.cell(around[1]), self.cell(around[2]), self.cell(around[3])];
        let mut captured = 0;
        let mut last_captured = point;
        for (next, cell) in around.into_iter().zip(cells) {
            // An earlier neighbour's group may have taken this stone with it.
            if cell == opponent && self.cell(next) == opponent {
                let count = self.remove_if_dead(next, played.color.opponent(), &mut removed);
                if count > 0 {
                    captured += count;
                    last_captured = next;
                }
            }
        }

        if captured > 0 {
            effect.removed_stones = true;
            if before == KO {
                effect.violation = Some(Violation::Ko);
            }
            let surrounded = around.iter().zip(cells).all(|(&next, cell)| next == point || cell == opponent);
            if captured == 1 && surrounded {
                self.set_cell(last_captured, KO);
            }
        } else if !cells.contains(&EMPTY) && self.remove_if_dead(point, played.color, &mut removed) > 0 {
            effect.removed_stones = true;
            effect.violation = effect.violation.or(Some(Violation::Suicide));
            effect.lost_group = around.iter().zip(cells).any(|(&next, cell)| next != point && cell == own);
        }
        effect
    }

    /// The points of a row that have a stone of one colour, and those that are empty, each in the low bit of its cell.
    /// A row off the board has neither.
    #[inline(always)]
    fn row(&self, y: u8, color: Color) -> [u64; 2] {
        let columns = usize::from(self.size.columns());
        let on_board = if y < self.size.rows() { LOW_BITS >> (64 - 2 * columns) } else { 0 };
        let start = columns * usize::from(y.min(self.size.rows() - 1));
        let bytes = self.cells[start / 4..].first_chunk().copied().unwrap_or_default();
        let cells = u64::from_le_bytes(bytes) >> (start % 4 * 2);
        [cells >> (color.cell() - 1) & on_board, !(cells | cells >> 1) & on_board]
    }

    /// Removes the group on `start` if it has no liberty, and says how many stones that was. The board has no ko mark.
    #[inline(always)]
    fn remove_if_dead(
        &mut self,
        start: Point,
        color: Color,
        removed: &mut impl FnMut(Point, Color),
    ) -> usize {
        // The group grows a row at a time. These have a bit for each row that it has reached, and that has new stones.
        let mut reached = 1_u32 << start.y();
        let mut grown = reached;
        let mut group = [0_u64; 32];
        group[usize::from(start.y())] = 1 << (2 * start.x());
        while grown != 0 {
            let y = grown.trailing_zeros() as u8;
            grown &= grown - 1;
            let stones = group[usize::from(y)];
            let mut liberties = 0;
            for (y, beside) in [(y.wrapping_sub(1), stones), (y, stones << 2 | stones >> 2), (y + 1, stones)]
            {
                let [own, empty] = self.row(y, color);
                let known = &mut group[usize::from(y % 32)];
                liberties |= beside & empty;
                grown |= u32::from(beside & own & !*known != 0) << (y % 32);
                *known |= beside & own;
            }
            if liberties != 0 {
                return 0;
            }
            reached |= grown;
        }
        let mut count = 0;
        for y in (reached.trailing_zeros()..=reached.ilog2()).map(|y| y as u8) {
            let mut stones = group[usize::from(y)];
            while stones != 0 {
                let stone = Point::at(stones.trailing_zeros() as u8 / 2, y);
                stones &= stones - 1;
                self.set_cell(stone, EMPTY);
                removed(stone, color);
                count += 1;
            }
        }
        count
    }
}

/// The four neighbours of a point. Past an edge, the point stands in for its missing neighbour.
#[inline(always)]
fn neighbours(point: Point, size: Size) -> [Point; 4] {
    let x = point.x();
    let y = point.y();
    [
        Point::at(x, y.saturating_sub(1)),
        Point::at(x.saturating_sub(1), y),
        Point::at((x + 1).min(size.columns() - 1), y),
        Point::at(x, (y + 1).min(size.rows() - 1)),
    ]
}
