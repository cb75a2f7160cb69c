//! Rectangles: an area of a board, and the stones, empty points and wildcards to search for.

use std::fmt;
use std::str::FromStr;

use super::diagram::{Borders, Diagram};
use super::{Board, Color, ParseError, Point, Size, Symmetry};

/// A rectangle of points, such as a corner. It prints as in SGF: `aa:jj`.
///
/// ```
/// use okonomi::go::Area;
/// use okonomi::Size;
///
/// let corner = Area::parse("K10:A19", Size::STANDARD)?;
/// assert_eq!(corner.name(Size::STANDARD), "A19:K10");
/// # Ok::<(), okonomi::go::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Area {
    top_left: Point,
    bottom_right: Point,
}

impl Area {
    /// The rectangle between two opposite corners, which are both in it.
    pub fn new(corner: Point, opposite: Point) -> Self {
        Self {
            top_left: Point::at(corner.x().min(opposite.x()), corner.y().min(opposite.y())),
            bottom_right: Point::at(corner.x().max(opposite.x()), corner.y().max(opposite.y())),
        }
    }

    /// Reads two corners on a board of this size, such as `A19:G13` or `aa:gg`.
    pub fn parse(text: &str, size: Size) -> Result<Self, ParseError> {
        let Some((corner, opposite)) = text.split_once(':') else {
            return Err(ParseError::new("expected two corners, such as A19:G13"));
        };
        Ok(Self::new(Point::parse(corner.trim(), size)?, Point::parse(opposite.trim(), size)?))
    }

    /// Its first point in reading order.
    pub fn top_left(self) -> Point {
        self.top_left
    }

    /// Its last.
    pub fn bottom_right(self) -> Point {
        self.bottom_right
    }

    /// Whether a point is in it.
    pub fn contains(self, point: Point) -> bool {
        (self.top_left.x()..=self.bottom_right.x()).contains(&point.x())
            && (self.top_left.y()..=self.bottom_right.y()).contains(&point.y())
    }

    /// Its corners as players name them, such as `A19:G13`.
    pub fn name(self, size: Size) -> String {
        format!("{}:{}", self.top_left.name(size), self.bottom_right.name(size))
    }

    /// The point of the board that lies this far from its top left, if that is in the area.
    pub fn point_at(self, offset: Point) -> Option<Point> {
        Some(self.top_left.moved_by(offset)).filter(|&point| self.contains(point))
    }

    pub(crate) fn turned(self, symmetry: Symmetry, size: Size) -> Self {
        Self::new(symmetry.turn_point(self.top_left, size), symmetry.turn_point(self.bottom_right, size))
    }

    /// A board with only the stones that are in the area, and no ko mark.
    pub(crate) fn cut(self, board: &Board) -> Board {
        let mut cut = Board::new(board.size());
        for (point, color) in board.stones().filter(|&(point, _)| self.contains(point)) {
            cut.set_cell(point, color.cell());
        }
        cut
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.top_left, self.bottom_right)
    }
}

/// What a pattern asks of one point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wanted {
    Stone(Color),
    Empty,
    /// Empty, or a stone of this colour.
    EmptyOr(Color),
    Anything,
}

const SYMBOLS: [(char, Wanted); 6] = [
    ('X', Wanted::Stone(Color::Black)),
    ('O', Wanted::Stone(Color::White)),
    ('.', Wanted::Empty),
    ('x', Wanted::EmptyOr(Color::Black)),
    ('o', Wanted::EmptyOr(Color::White)),
    ('*', Wanted::Anything),
];

impl Wanted {
    pub fn allows(self, stone: Option<Color>) -> bool {
        match self {
            Self::Stone(color) => stone == Some(color),
            Self::Empty => stone.is_none(),
            Self::EmptyOr(color) => stone != Some(color.opponent()),
            Self::Anything => true,
        }
    }

    fn swapped(self) -> Self {
        match self {
            Self::Stone(color) => Self::Stone(color.opponent()),
            Self::EmptyOr(color) => Self::EmptyOr(color.opponent()),
            other => other,
        }
    }
}

/// A rectangle of points to search for, with [`Store::search`](crate::Store::search).
///
/// It reads and prints as a diagram: `X`, `O` and `.` as on a [`Board`], `*` for anything, `x` for black or
/// empty, `o` for white or empty. A border, `|` at a side or a line of `-` above or below, pins the pattern to
/// that edge of the board. Without one it may lie anywhere.
///
/// It also reads the diagrams of Sensei's Library, whose numbered moves are played first. `x`, `o` and `*` keep
/// their meaning in those, and are not labels.
///
/// ```
/// let corner: okonomi::Pattern = "
///     +--------
///     | . . . .
///     | . . . *
///     | . . O x
///     | . . . X"
///     .parse()?;
/// assert_eq!(corner.size().to_string(), "4x4");
/// # Ok::<(), okonomi::go::ParseError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Pattern {
    size: Size,
    /// Row by row.
    points: Vec<Wanted>,
    pub(crate) borders: Borders,
    /// The size that its diagram's header names.
    named_size: Option<Size>,
}

impl Pattern {
    /// The rectangle of a board between two opposite corners, pinned to the edges that it touches.
    /// `None` if a corner is off the board.
    pub fn from_board(board: &Board, corner: Point, opposite: Point) -> Option<Self> {
        let Area { top_left: first, bottom_right: last } = Area::new(corner, opposite);
        let whole = Some(board.size()).filter(|size| size.contains(last))?;
        let size = Size::new(last.x() - first.x() + 1, last.y() - first.y() + 1)?;
        let stones = size.points().map(|point| board.stone(first.moved_by(point)));
        let right = last.x() + 1 == whole.columns();
        let bottom = last.y() + 1 == whole.rows();
        Some(Self {
            size,
            points: stones.map(|stone| stone.map_or(Wanted::Empty, Wanted::Stone)).collect(),
            borders: Borders { left: first.x() == 0, right, top: first.y() == 0, bottom },
            named_size: None,
        })
    }

    /// Its columns and rows.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The size of the board that it is a part of, if its diagram's header names one or it has all four borders.
    /// A search takes that size, unless it is given another.
    pub fn board_size(&self) -> Option<Size> {
        let is_whole = self.borders == Borders { left: true, right: true, top: true, bottom: true };
        self.named_size.or(is_whole.then_some(self.size))
    }

    /// The symbol at a point, counted from the pattern's own top left: one of `X O . x o *`.
    pub fn symbol(&self, point: Point) -> Option<char> {
        let wanted = self.size.contains(point).then(|| self.wanted(point))?;
        SYMBOLS.iter().find(|&&(_, known)| known == wanted).map(|&(symbol, _)| symbol)
    }

    /// A pattern, and who is to play in its diagram.
    pub(crate) fn read(text: &str) -> Result<(Self, Color), ParseError> {
        let mut diagram = Diagram::parse(text, "X O . * x o")?;
        diagram.play_moves()?;
        let read =
            |symbol: &char| SYMBOLS.iter().find(|(known, _)| known == symbol).map(|&(_, wanted)| wanted);
        let symbols: Vec<Wanted> = diagram.symbols.iter().filter_map(read).collect();
        if symbols.iter().all(|wanted| matches!(wanted, Wanted::Anything | Wanted::EmptyOr(_))) {
            return Err(ParseError::new("the pattern has only wildcards, so every game would match"));
        }
        let pattern = Self {
            size: diagram.size,
            points: symbols,
            borders: diagram.borders,
            named_size: diagram.board_size,
        };
        Ok((pattern, diagram.to_play))
    }

    pub(crate) fn wanted(&self, point: Point) -> Wanted {
        self.points[self.size.index(point)]
    }

    /// Whether these are its stones, each once.
    pub(crate) fn has_just(&self, stones: &[(Point, Color)]) -> bool {
        let own = self.size.points().filter_map(|point| match self.wanted(point) {
            Wanted::Stone(color) => Some((point, color)),
            _ => None,
        });
        own.clone().count() == stones.len() && own.into_iter().all(|stone| stones.contains(&stone))
    }

    /// Its points turned, and with their colours exchanged if `swap`. Borders are left off.
    pub(crate) fn variant(&self, symmetry: Symmetry, swap: bool) -> Self {
        let size = symmetry.turn_size(self.size);
        let mut points = self.points.clone();
        self.size.points().for_each(|point| {
            let wanted = self.wanted(point);
            points[size.index(symmetry.turn_point(point, self.size))] =
                if swap { wanted.swapped() } else { wanted };
        });
        Self { size, points, borders: Borders::default(), named_size: None }
    }
}

impl FromStr for Pattern {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read(text).map(|(pattern, _)| pattern)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Borders { left, right, top, bottom } = self.borders;
        let side = |drawn: bool, text: &'static str| if drawn { text } else { "" };
        let dashes = "-".repeat(2 * usize::from(self.size.columns()) - 1);
        let edge = format!("{}{dashes}{}\n", side(left, "+-"), side(right, "-+"));
        if let Some(size) = self.named_size {
            writeln!(f, "$${size}")?;
        }
        f.write_str(if top { &edge } else { "" })?;
        for point in self.size.points() {
            let before = if point.x() == 0 { side(left, "| ") } else { " " };
            write!(f, "{before}{}", self.symbol(point).unwrap_or('*'))?;
            if point.x() + 1 == self.size.columns() {
                writeln!(f, "{}", side(right, " |"))?;
            }
        }
        f.write_str(if bottom { &edge } else { "" })
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pattern {}\n{self}", self.size)
    }
}
