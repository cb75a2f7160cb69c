//! Boards and patterns as text: our own diagrams, and those of Sensei's Library.

mod grid;
mod header;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use self::grid::{Grid, Row};
use super::board::KO;
use super::{Board, Color, Move, ParseError, Point, Position, Size, Violation};

/// The longest text that is read as a diagram, in bytes.
const MAX_TEXT: usize = 64 * 1024;

/// Which sides of a diagram have a border drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Borders {
    pub left: bool,
    pub right: bool,
    pub top: bool,
    pub bottom: bool,
}

/// A rectangle of points, row by row, as they are before the numbered moves.
pub(super) struct Diagram {
    pub size: Size,
    /// Each is one of the symbols that the caller knows.
    pub symbols: Vec<char>,
    pub borders: Borders,
    /// The size of the whole board, if the header names it.
    pub board_size: Option<Size>,
    /// Who plays after the numbered moves.
    pub to_play: Color,
    /// By their numbers.
    moves: BTreeMap<u32, (Color, Point)>,
}

impl Diagram {
    /// Reads a diagram with the `known` symbols, which have spaces between them and include `X O .`.
    pub fn parse(text: &str, known: &str) -> Result<Self, ParseError> {
        if text.len() > MAX_TEXT {
            return Err(ParseError::new(format!("the diagram is longer than {MAX_TEXT} bytes")));
        }
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        let grid = Grid::read(&text)?;
        let size = size_of(&grid.rows)?;
        let mut symbols = Vec::new();
        let mut moves = BTreeMap::new();
        let written =
            grid.rows.iter().flat_map(|&row| row.symbols().into_iter().map(move |symbol| (row, symbol)));
        for (point, (row, written)) in size.points().zip(written) {
            if let Some(number) = move_number(written).filter(|_| grid.is_senseis) {
                if moves.insert(number, (grid.header.player(number), point)).is_some() {
                    return Err(row.fault(format_args!("has the move {number} a second time")));
                }
                symbols.push('.');
                continue;
            }
            let symbol = written.chars().next().unwrap_or_default();
            symbols.push(meaning(symbol, known, grid.is_senseis).ok_or_else(|| {
                let needs_prefix =
                    !grid.is_senseis && (symbol.is_ascii_digit() || meaning(symbol, known, true).is_some());
                let hint = if needs_prefix {
                    "; moves, marks and letters need lines that start with $$"
                } else {
                    ""
                };
                row.fault(format_args!("has the unknown symbol {symbol:?} (known: {known}){hint}"))
            })?);
        }
        let to_play = moves.values().last().map_or(grid.header.first, |(color, _)| color.opponent());
        Ok(Self { size, symbols, borders: grid.borders, board_size: grid.header.size, to_play, moves })
    }

    /// Plays the numbered moves on a board where the diagram's top-left point lies at `corner`.
    fn play_on(&self, board: &mut Board, corner: Point) -> Result<(), ParseError> {
        for (number, &(color, point)) in &self.moves {
            let played = Move::new(color, Point::at(corner.x() + point.x(), corner.y() + point.y()));
            if board.execute(played, |_, _| {}).violation == Some(Violation::Suicide) {
                return Err(ParseError::new(format!("move {number} of the diagram is suicide")));
            }
        }
        Ok(())
    }

    /// Plays the numbered moves on a part of a board. Stones have liberties past a side that has no border, and on
    /// any symbol that is not a stone.
    pub fn play_moves(&mut self) -> Result<(), ParseError> {
        let Borders { left, right, top, bottom } = self.borders;
        let margin = |length: u8, has_border: bool| u8::from(!has_border && length + 2 <= Size::MAX_SIDE);
        let columns = self.size.columns();
        let rows = self.size.rows();
        let corner = Point::at(margin(columns, left), margin(rows, top));
        let around = Size::new(
            corner.x() + columns + margin(columns, right),
            corner.y() + rows + margin(rows, bottom),
        );
        let mut board = Board::new(around.unwrap_or(self.size));
        let places =
            self.size.points().map(|point| Point::at(corner.x() + point.x(), corner.y() + point.y()));
        for (place, &symbol) in places.clone().zip(&self.symbols) {
            board.set_cell(place, stone_of(symbol).map_or(0, Color::cell));
        }
        self.play_on(&mut board, corner)?;
        for (place, symbol) in places.zip(&mut self.symbols) {
            if board.stone(place) != stone_of(*symbol) {
                *symbol = CELLS[usize::from(board.stone(place).map_or(0, Color::cell))];
            }
        }
        Ok(())
    }
}

/// The symbol of each value of a board's cell.
const CELLS: [char; 4] = ['.', 'X', 'O', 'K'];

fn stone_of(symbol: char) -> Option<Color> {
    match symbol {
        'X' => Some(Color::Black),
        'O' => Some(Color::White),
        _ => None,
    }
}

fn size_of(rows: &[Row<'_>]) -> Result<Size, ParseError> {
    let columns = rows.first().map_or(0, |row| row.symbols().len());
    if let Some(row) = rows.iter().find(|row| row.symbols().len() != columns) {
        return Err(
            row.fault(format_args!("has {} points, but the first row has {columns}", row.symbols().len()))
        );
    }
    if columns == 0 {
        return Err(ParseError::new("the diagram has no rows"));
    }
    let rows = rows.len();
    let size = u8::try_from(columns).ok().zip(u8::try_from(rows).ok()).and_then(|(x, y)| Size::new(x, y));
    size.ok_or_else(|| ParseError::new(format!("the diagram is {columns}x{rows}, over 25x25")))
}

fn move_number(symbol: &str) -> Option<u32> {
    if symbol == "0" { Some(10) } else { symbol.parse().ok() }
}

/// The known symbol that a written one stands for. Sensei's Library has more, for marked stones and points.
fn meaning(symbol: char, known: &str, is_senseis: bool) -> Option<char> {
    let plain = match symbol {
        _ if known.contains(symbol) => symbol,
        ',' | '+' | 'K' => '.',
        _ if !is_senseis => return None,
        'B' | '#' | 'Y' | 'Z' => 'X',
        'W' | '@' | 'Q' | 'P' => 'O',
        'C' | 'S' | 'T' | 'M' | 'a'..='z' => '.',
        // A point that does not matter.
        '?' => '*',
        _ => return None,
    };
    known.contains(plain).then_some(plain)
}

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse().map(|position: Position| position.board)
    }
}

/// Reads a board's diagram. Black is to play, unless its header or its numbered moves say otherwise.
impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let diagram = Diagram::parse(text, "X O . K")?;
        let Borders { left, right, top, bottom } = diagram.borders;
        if left != right || top != bottom {
            return Err(ParseError::new("the diagram's borders show part of a board, which is a pattern"));
        }
        if let Some(size) = diagram.board_size.filter(|&size| size != diagram.size) {
            return Err(ParseError::new(format!(
                "the diagram shows part of a {size} board, which is a pattern"
            )));
        }
        let mut board = Board::new(diagram.size);
        for (point, &symbol) in diagram.size.points().zip(&diagram.symbols) {
            board.set_cell(point, if symbol == 'K' { KO } else { stone_of(symbol).map_or(0, Color::cell) });
        }
        let mut board = Board::unpack(board.size(), board.packed())?;
        diagram.play_on(&mut board, Point::at(0, 0))?;
        Ok(Self { board, to_play: diagram.to_play })
    }
}

/// Prints the board's diagram, in the form of Sensei's Library if White is to play.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.to_play == Color::Black {
            return self.board.fmt(f);
        }
        writeln!(f, "$$W")?;
        self.board.to_string().lines().try_for_each(|row| writeln!(f, "$$ {row}"))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.size().points().try_for_each(|point| {
            let end = if point.x() + 1 == self.size().columns() { '\n' } else { ' ' };
            write!(f, "{}{end}", CELLS[usize::from(self.cell(point))])
        })
    }
}
