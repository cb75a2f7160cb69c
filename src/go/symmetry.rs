//! The ways to turn and mirror a board.

use std::fmt;
use std::str::FromStr;

use super::{Move, ParseError, Point, Size};

/// One of the eight ways to turn and mirror a board.
///
/// Its number, 0 to 7, has three bits that apply in order: 1 mirrors left and right, 2 mirrors top and
/// bottom, 4 then exchanges columns and rows. It reads and prints as that number.
///
/// ```
/// use okonomi::Size;
/// use okonomi::go::{Point, Symmetry};
///
/// let mirror = Symmetry::ALL[1];
/// let point = Point::parse("Q16", Size::STANDARD)?;
/// assert_eq!(mirror.turn_point(point, Size::STANDARD).name(Size::STANDARD), "D16");
/// assert_eq!(mirror.then(mirror), Symmetry::IDENTITY);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// Leaves the board as it is.
    pub const IDENTITY: Self = Self(0);
    /// All eight, by number.
    pub const ALL: [Self; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The symmetry with this number, if it is below 8.
    pub const fn new(number: u8) -> Option<Self> {
        if number < 8 { Some(Self(number)) } else { None }
    }

    /// Its number, 0 to 7.
    pub const fn number(self) -> u8 {
        self.0
    }

    pub(crate) const fn flips_x(self) -> bool {
        self.0 & 1 != 0
    }

    pub(crate) const fn flips_y(self) -> bool {
        self.0 & 2 != 0
    }

    pub(crate) const fn transposes(self) -> bool {
        self.0 & 4 != 0
    }

    /// The symmetry that undoes this one.
    #[must_use]
    pub const fn inverse(self) -> Self {
        if self.transposes() { self.with_flips_exchanged() } else { self }
    }

    /// This symmetry followed by `next`.
    #[must_use]
    pub const fn then(self, next: Self) -> Self {
        Self(self.0 ^ if self.transposes() { next.with_flips_exchanged().0 } else { next.0 })
    }

    const fn with_flips_exchanged(self) -> Self {
        Self(self.0 & 4 | (self.0 & 1) << 1 | (self.0 & 2) >> 1)
    }

    /// Where a point of a board of this size goes. A point off the board stays where it is.
    #[inline]
    pub const fn turn_point(self, point: Point, size: Size) -> Point {
        if !size.contains(point) {
            return point;
        }
        let x = if self.flips_x() { size.columns() - 1 - point.x() } else { point.x() };
        let y = if self.flips_y() { size.rows() - 1 - point.y() } else { point.y() };
        if self.transposes() { Point::at(y, x) } else { Point::at(x, y) }
    }

    /// The same move on the turned board.
    #[inline]
    pub fn turn_move(self, played: Move, size: Size) -> Move {
        Move { color: played.color, point: played.point.map(|point| self.turn_point(point, size)) }
    }

    /// The size of the turned board.
    pub(crate) fn turn_size(self, size: Size) -> Size {
        Size::new(size.rows(), size.columns()).filter(|_| self.transposes()).unwrap_or(size)
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Symmetry {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse()
            .ok()
            .and_then(Self::new)
            .ok_or_else(|| ParseError::expected("a symmetry from 0 to 7", text))
    }
}
