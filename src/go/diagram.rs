//! Boards and patterns as text: our own diagrams, and those of Sensei's Library.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::point::COLUMN_LETTERS;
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
            let played = Move::new(color, corner.moved_by(point));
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
        let places = self.size.points().map(|point| corner.moved_by(point));
        for (place, &symbol) in places.clone().zip(&self.symbols) {
            board.set_cell(place, cell_of(symbol));
        }
        self.play_on(&mut board, corner)?;
        for (place, symbol) in places.zip(&mut self.symbols) {
            let cell = board.stone(place).map_or(0, Color::cell);
            if cell != cell_of(*symbol) {
                *symbol = CELLS[usize::from(cell)];
            }
        }
        Ok(())
    }
}

/// The symbol of each value of a board's cell.
const CELLS: [char; 4] = ['.', 'X', 'O', 'K'];

/// The cell for a symbol. A wildcard's is empty.
fn cell_of(symbol: char) -> u8 {
    CELLS.iter().position(|&known| known == symbol).unwrap_or(0) as u8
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
        let cells: Vec<u8> = diagram.symbols.iter().copied().map(cell_of).collect();
        let mut board = Board::from_dense(diagram.size, &cells)?;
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

/// A diagram's rows, without its header, borders, coordinates and links, and before its symbols have a meaning.
struct Grid<'a> {
    /// Whether it is written for Sensei's Library, with `$$`.
    is_senseis: bool,
    header: Header,
    borders: Borders,
    rows: Vec<Row<'a>>,
}

/// A line with text. For a row, that is what lies between its borders and coordinates.
#[derive(Clone, Copy)]
struct Row<'a> {
    line: usize,
    text: &'a str,
}

impl<'a> Row<'a> {
    fn fault(self, what: impl fmt::Display) -> ParseError {
        ParseError::new(format!("line {} of the diagram {what}", self.line))
    }

    /// Each is one character. Where spaces part them all, a move's number can have several digits.
    fn symbols(self) -> Vec<&'a str> {
        // Brackets around a stone say that it was played last.
        let is_gap = |char: char| is_blank(char) || char == '(' || char == ')';
        let words: Vec<&str> = self.text.split(is_gap).filter(|word| !word.is_empty()).collect();
        let is_symbol =
            |word: &&str| word.chars().count() == 1 || word.bytes().all(|byte| byte.is_ascii_digit());
        if words.len() > 1 && words.iter().all(is_symbol) {
            return words;
        }
        self.text.matches(|char| !is_gap(char)).collect()
    }

    fn without_prefix(self) -> Self {
        Self { text: self.text.trim_start_matches('$'), ..self }
    }

    fn is_border(self) -> bool {
        self.text.contains('-') && self.text.chars().all(|char| "-+|".contains(char) || is_blank(char))
    }

    /// `[a|Page]` links a letter to a page, and `{AR a b}` draws an arrow.
    fn is_remark(self) -> bool {
        self.text.starts_with(['[', '{']) && self.text.ends_with([']', '}'])
    }

    /// `A B C`, in either case, with no I.
    fn has_column_letters(self) -> bool {
        COLUMN_LETTERS.starts_with(self.symbols().concat().to_ascii_uppercase().as_bytes())
    }

    /// The number that it starts with, and the rest of it.
    fn split_number(self) -> Option<(u32, Self)> {
        let rest = self.text.trim_start_matches(|char: char| char.is_ascii_digit());
        let number = &self.text[..self.text.len() - rest.len()];
        Some((number.parse().ok()?, Self { text: rest.trim_matches(is_blank), ..self }))
    }
}

impl<'a> Grid<'a> {
    fn read(text: &'a str) -> Result<Self, ParseError> {
        let lines = (1..)
            .zip(text.split(['\n', '\r']))
            .map(|(line, text)| Row { line, text: text.trim_matches(is_blank) });
        let mut lines: Vec<Row<'_>> = lines.filter(|row| !row.text.is_empty()).collect();
        let is_senseis = lines.first().is_some_and(|first| first.text.starts_with("$$"));
        let header = if is_senseis { take_header(&mut lines)? } else { Header::DEFAULT };
        for row in &mut lines {
            row.text = row.without_prefix().text.trim_matches(is_blank);
        }
        lines.retain(|row| !(row.text.is_empty() || is_senseis && row.is_remark()));
        let has_letters = take_column_letters(&mut lines, is_senseis);

        let mut grid = Self { is_senseis, header, borders: Borders::default(), rows: Vec::new() };
        for row in lines {
            match (row.is_border(), grid.rows.is_empty()) {
                (true, true) => grid.borders.top = true,
                (true, false) => grid.borders.bottom = true,
                (false, _) if grid.borders.bottom => return Err(row.fault("lies below the bottom border")),
                (false, _) => grid.rows.push(row),
            }
        }
        grid.take_row_numbers(has_letters);
        grid.take_side_borders()?;
        Ok(grid)
    }

    /// Numbers are coordinates if they count the rows, and something shows that they are not moves.
    fn take_row_numbers(&mut self, has_letters: bool) {
        let Some(split) = self.rows.iter().map(|row| row.split_number()).collect::<Option<Vec<_>>>() else {
            return;
        };
        let counts_down = split.windows(2).all(|pair| pair[0].0.checked_sub(1) == Some(pair[1].0));
        let counts_up = split.windows(2).all(|pair| pair[1].0.checked_sub(1) == Some(pair[0].0));
        let is_outside = split.iter().all(|(_, row)| row.text.starts_with('|'));
        // Only Sensei's Library has numbered moves, and it has at most ten. Nobody plays nine up one line.
        let is_no_sequence = !self.is_senseis || split.len() >= 9 || split.iter().any(|entry| entry.0 > 10);
        let is_counted = split.len() > 1 && (counts_down || counts_up && split.len() > 4);
        if !(is_outside || is_counted && is_no_sequence || has_letters && (counts_down || counts_up)) {
            return;
        }
        let ends = |(number, row): &(u32, Row<'a>)| {
            row.text.strip_suffix(&number.to_string()).map(|text| text.trim_matches(is_blank))
        };
        let is_on_both_sides = split.iter().all(|entry| ends(entry).is_some());
        for (row, entry) in self.rows.iter_mut().zip(&split) {
            row.text = ends(entry).filter(|_| is_on_both_sides).unwrap_or(entry.1.text);
        }
    }

    fn take_side_borders(&mut self) -> Result<(), ParseError> {
        let sides =
            |row: &Row<'_>| (row.text.starts_with('|'), row.text.len() > 1 && row.text.ends_with('|'));
        let Some((left, right)) = self.rows.first().map(sides) else { return Ok(()) };
        self.borders.left = left;
        self.borders.right = right;
        for row in &mut self.rows {
            if sides(row) != (left, right) {
                return Err(row.fault("has other side borders than the first row"));
            }
            row.text = row.text.trim_matches('|');
        }
        Ok(())
    }
}

/// White space, the `_` that makes room in Sensei's Library, and the end-of-file mark of old editors.
fn is_blank(char: char) -> bool {
    char.is_whitespace() || char == '_' || char == '\x1A'
}

fn take_header(lines: &mut Vec<Row<'_>>) -> Result<Header, ParseError> {
    let first = lines[0].without_prefix();
    let header =
        Header::read(first.text).map_err(|error| first.fault(format_args!("has a wrong size: {error}")))?;
    // A border on the next line is the top one, unless it is the last line.
    let is_above_border = lines.len() > 2 && lines[1].without_prefix().is_border();
    let is_coordinates = first.has_column_letters() && (is_above_border || first.text.contains('A'));
    if header.is_some() || !first.is_border() && !is_coordinates && (is_above_border || is_title(first.text))
    {
        lines.remove(0);
    }
    Ok(header.unwrap_or(Header::DEFAULT))
}

/// Takes the coordinates off the top and the bottom, and says whether there were any.
///
/// Small letters could also be a row of labelled points. In Sensei's Library they are, unless they lie outside a
/// border. Elsewhere points have no labels, but a last line counts only if there are other coordinates.
fn take_column_letters(lines: &mut Vec<Row<'_>>, is_senseis: bool) -> bool {
    let is_coordinates =
        |row: &Row<'_>, is_sure: bool| row.has_column_letters() && (is_sure || row.text.starts_with('A'));
    // With only one line beyond it, a border is the one that faces the other way.
    let has_room = lines.len() > 2;
    let is_above_border = has_room && lines[1].is_border();
    let is_below_border = has_room && lines[lines.len() - 2].is_border();
    let is_numbered = has_room && lines[1].split_number().is_some();
    let at_top = lines.first().is_some_and(|row| is_coordinates(row, is_above_border || !is_senseis));
    let is_sure = is_below_border || !is_senseis && (at_top || is_numbered);
    let at_bottom = lines.pop_if(|row| is_coordinates(row, is_sure)).is_some();
    if at_top && !lines.is_empty() {
        lines.remove(0);
    }
    at_top || at_bottom
}

/// The options in the first line of a diagram from Sensei's Library: `$$Wc13m31 A title`. Each may be left out.
#[derive(Clone, Copy)]
struct Header {
    /// Who plays the move with the number 1.
    first: Color,
    /// The size of the board, of which the diagram may show a part.
    size: Option<Size>,
    /// The number in the game of the first move.
    start: u32,
}

impl Header {
    const DEFAULT: Self = Self { first: Color::Black, size: None, start: 1 };

    /// The options in what follows the `$$`, if it starts with any.
    fn read(line: &str) -> Result<Option<Self>, ParseError> {
        let options = line.split(char::is_whitespace).next().unwrap_or_default();
        // `c` asks for coordinates to be drawn.
        let letters =
            ["Bc", "Wc", "cB", "cW", "B", "W", "c"].into_iter().find(|letters| options.starts_with(letters));
        let (letters, rest) = options.split_at(letters.map_or(0, str::len));
        let (size, start) = rest.split_once('m').unwrap_or((rest, "1"));
        let is_size =
            size.bytes().all(|byte| byte.is_ascii_digit() || byte == b'x') && !size.starts_with('x');
        let Some(start) = start.parse().ok().filter(|_| is_size && !options.is_empty()) else {
            return Ok(None);
        };
        let size = (!size.is_empty()).then(|| size.parse()).transpose()?;
        Ok(Some(Self { first: Color::white_if(letters.contains('W')), size, start }))
    }

    /// Who plays the move that the diagram gives this number.
    fn player(self, number: u32) -> Color {
        // A diagram numbers its moves from 1, unless it has numbers of the game, which one digit cannot hold.
        let first = if self.start > 10 && number >= self.start { self.start } else { 1 };
        if number % 2 == first % 2 { self.first } else { self.first.opponent() }
    }
}

/// Whether a first line without options is a title. It always is in Sensei's Library, but people who write a diagram
/// for themselves may start with a row, which its plain points and stones show.
fn is_title(line: &str) -> bool {
    let is_plain = |char: &char| "XOxo.,*+|".contains(*char);
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_symbol = |word: &&str| word.trim_matches('|').chars().count() <= 1 || word.parse::<u32>().is_ok();
    let plain = line.chars().filter(is_plain).count();
    if words.iter().all(is_symbol) {
        return plain == 0;
    }
    // A row may be written without spaces.
    let others = line.chars().filter(|char| !is_plain(char) && !char.is_whitespace()).count();
    plain <= others && !line.trim_start().starts_with(['|', '.'])
}
