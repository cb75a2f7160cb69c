//! Points and moves, their names, and the sizes of the boards that they lie on.

use std::fmt;
use std::str::FromStr;

use super::{Color, ParseError};

/// Column letters as players write them: there is no I.
pub(crate) const COLUMN_LETTERS: &[u8; 25] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";

/// An intersection, counted from 0 at the top left.
///
/// `Display` and `FromStr` use SGF's two letters (`pd`), which need no board size. For `Q16` see
/// [`Point::name`] and [`Point::parse`]. Points sort row by row.
///
/// ```
/// use okonomi::Size;
/// use okonomi::go::Point;
///
/// let point = Point::parse("Q16", Size::STANDARD)?;
/// assert_eq!((point.x(), point.y()), (15, 3));
/// assert_eq!(point.to_string(), "pd");
/// assert_eq!(Size::STANDARD.index_of(point), Some(72));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    y: u8,
    x: u8,
}

impl Point {
    /// The point in column `x` and row `y`, if both are below 25.
    #[inline]
    pub const fn new(x: u8, y: u8) -> Option<Self> {
        if x < Size::MAX_SIDE && y < Size::MAX_SIDE { Some(Self { x, y }) } else { None }
    }

    /// For coordinates already known to be on a board.
    #[inline]
    pub(crate) const fn at(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The point that lies `offset` to the right and down, which may be off every board.
    pub(crate) const fn moved_by(self, offset: Self) -> Self {
        Self::at(self.x + offset.x, self.y + offset.y)
    }

    /// The column, from 0 at the left.
    #[inline]
    pub const fn x(self) -> u8 {
        self.x
    }

    /// The row, from 0 at the top.
    #[inline]
    pub const fn y(self) -> u8 {
        self.y
    }

    /// Reads `Q16` (either case) or SGF's `pd` as a point on a board of this size.
    pub fn parse(text: &str, size: Size) -> Result<Self, ParseError> {
        let named = || {
            let (letter, number) = text.split_at_checked(1)?;
            let x =
                COLUMN_LETTERS.iter().position(|known| known.eq_ignore_ascii_case(&letter.as_bytes()[0]))?;
            let number: u8 = number.parse().ok().filter(|_| !number.starts_with('+'))?;
            Self::new(x as u8, size.rows().checked_sub(number)?)
        };
        named().or_else(|| text.parse().ok()).filter(|&point| size.contains(point)).ok_or_else(|| {
            let hint = if text.starts_with(['I', 'i']) { " (there is no column I)" } else { "" };
            ParseError::expected(&format!("a point on a {size} board{hint}"), text)
        })
    }

    /// The name that players use, such as `Q16`. A point off the board gets its SGF letters.
    pub fn name(self, size: Size) -> String {
        if !size.contains(self) {
            return self.to_string();
        }
        format!("{}{}", COLUMN_LETTERS[usize::from(self.x)] as char, size.rows() - self.y)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(str::from_utf8(&[b'a' + self.x, b'a' + self.y]).or(Err(fmt::Error))?)
    }
}

impl FromStr for Point {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match *text.as_bytes() {
            [x, y] => Self::new(x.wrapping_sub(b'a'), y.wrapping_sub(b'a')),
            _ => None,
        }
        .ok_or_else(|| ParseError::expected("an SGF point", text))
    }
}

/// SGF's two letters as a point on the board. White space is left over from wrapped lines and is ignored.
pub(crate) fn read_point(text: &str, size: Size) -> Option<Point> {
    let mut letters =
        text.bytes().filter(|byte| !byte.is_ascii_whitespace()).map(|byte| byte.wrapping_sub(b'a'));
    let point = Point::new(letters.next()?, letters.next()?)?;
    (letters.next().is_none() && size.contains(point)).then_some(point)
}

/// A stone played, or a pass. Reads and prints as in SGF: `B[pd]`, `W[]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// Who plays.
    pub color: Color,
    /// Where; `None` is a pass.
    pub point: Option<Point>,
}

impl Move {
    /// A stone on a point.
    pub const fn new(color: Color, point: Point) -> Self {
        Self { color, point: Some(point) }
    }

    /// A pass.
    pub const fn pass(color: Color) -> Self {
        Self { color, point: None }
    }

    /// Reads `pass`, or a point as [`Point::parse`] does.
    pub fn parse(color: Color, text: &str, size: Size) -> Result<Self, ParseError> {
        if text.eq_ignore_ascii_case("pass") {
            return Ok(Self::pass(color));
        }
        Point::parse(text, size).map(|point| Self::new(color, point))
    }

    /// The point's name, such as `Q16`, or `pass`.
    pub fn name(self, size: Size) -> String {
        self.point.map_or_else(|| "pass".to_owned(), |point| point.name(size))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.point {
            Some(point) => write!(f, "{}[{point}]", self.color),
            None => write!(f, "{}[]", self.color),
        }
    }
}

impl FromStr for Move {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (color, point) = text
            .strip_suffix(']')
            .and_then(|text| text.split_once('['))
            .ok_or_else(|| ParseError::expected("a move such as B[pd]", text))?;
        Ok(Self { color: color.parse()?, point: (!point.is_empty()).then(|| point.parse()).transpose()? })
    }
}

/// The columns and rows of a board, each from 1 to 25. Reads as `19`, `9x5`, `9×5` or `9:5`.
///
/// ```
/// use okonomi::Size;
///
/// let size: Size = "9x5".parse()?;
/// assert_eq!((size.columns(), size.rows()), (9, 5));
/// assert_eq!(Size::square(19), Some(Size::STANDARD));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    columns: u8,
    rows: u8,
}

impl Size {
    /// The most columns or rows that a board can have.
    pub const MAX_SIDE: u8 = 25;
    /// 19x19.
    pub const STANDARD: Self = Self { columns: 19, rows: 19 };

    /// A size, if both sides are from 1 to 25.
    #[inline]
    pub const fn new(columns: u8, rows: u8) -> Option<Self> {
        if columns.wrapping_sub(1) < Self::MAX_SIDE && rows.wrapping_sub(1) < Self::MAX_SIDE {
            Some(Self { columns, rows })
        } else {
            None
        }
    }

    /// A square size, if the side is from 1 to 25.
    pub const fn square(side: u8) -> Option<Self> {
        Self::new(side, side)
    }

    /// The width.
    pub const fn columns(self) -> u8 {
        self.columns
    }

    /// The height.
    pub const fn rows(self) -> u8 {
        self.rows
    }

    /// The number of points.
    #[inline]
    pub const fn area(self) -> usize {
        self.columns as usize * self.rows as usize
    }

    /// The bytes in a packed board of this size: 91 for 19x19.
    #[inline]
    pub const fn packed_len(self) -> usize {
        self.area().div_ceil(4)
    }

    /// Whether the point is on a board of this size.
    #[inline]
    pub const fn contains(self, point: Point) -> bool {
        point.x() < self.columns && point.y() < self.rows
    }

    /// Every point, row by row from the top left.
    pub fn points(self) -> impl Iterator<Item = Point> + Clone {
        (0..self.rows).flat_map(move |y| (0..self.columns).map(move |x| Point::at(x, y)))
    }

    /// A point's place in the order of [`Size::points`], which is `y * columns + x`, if it is on the board.
    #[inline]
    pub const fn index_of(self, point: Point) -> Option<usize> {
        if self.contains(point) { Some(self.index(point)) } else { None }
    }

    /// The point at a place in the order of [`Size::points`], if the board has that many.
    #[inline]
    pub const fn point_at(self, index: usize) -> Option<Point> {
        if index < self.area() { Some(self.point(index)) } else { None }
    }

    /// As [`Size::index_of`], for a point that is known to be on the board.
    #[inline]
    pub(crate) const fn index(self, point: Point) -> usize {
        point.y() as usize * self.columns as usize + point.x() as usize
    }

    pub(crate) const fn point(self, index: usize) -> Point {
        Point::at((index % self.columns as usize) as u8, (index / self.columns as usize) as u8)
    }
}

/// The lines, from 0, on which handicap stones lie along a side of this length: near, in the middle, and far.
pub(crate) fn star_lines(side: u8) -> [u8; 3] {
    let near = if side < 12 { 2 } else { 3 };
    [near, side / 2, side.saturating_sub(near + 1)]
}

impl Default for Size {
    fn default() -> Self {
        Self::STANDARD
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.columns, self.rows)
    }
}

impl FromStr for Size {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (columns, rows) = text.split_once(['x', 'X', '×', '*', ':']).unwrap_or((text, text));
        let side = |side: &str| side.trim().parse().ok();
        side(columns)
            .zip(side(rows))
            .and_then(|(columns, rows)| Self::new(columns, rows))
            .ok_or_else(|| ParseError::expected("a board size from 1x1 to 25x25", text))
    }
}
