//! A rectangle of a board.

use std::fmt;

use super::{Board, ParseError, Point, Size, Symmetry};

/// A rectangle of points, such as a corner. It prints as in SGF: `aa:jj`.
///
/// ```
/// use okonomi::Size;
/// use okonomi::go::Area;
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
        Point::new(self.top_left.x() + offset.x(), self.top_left.y() + offset.y())
            .filter(|&point| self.contains(point))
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
