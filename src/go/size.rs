//! Board sizes.

use std::fmt;
use std::str::FromStr;

use super::{ParseError, Point, Symmetry};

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

    /// The symmetries of the board, the identity first: eight for a square, otherwise four.
    #[inline]
    pub fn symmetries(self) -> &'static [Symmetry] {
        if self.columns == self.rows { &Symmetry::ALL } else { &Symmetry::ALL[..4] }
    }

    /// A point's place in the order of [`Size::points`], which is `y * columns + x`, if it is on the board.
    ///
    /// ```
    /// use okonomi::Size;
    /// use okonomi::go::Point;
    ///
    /// let point = Point::parse("Q16", Size::STANDARD)?;
    /// assert_eq!(Size::STANDARD.index_of(point), Some(72));
    /// assert_eq!(Size::STANDARD.point_at(72), Some(point));
    /// # Ok::<(), okonomi::go::ParseError>(())
    /// ```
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
