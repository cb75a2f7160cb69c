//! Points and moves, and their names.

use std::fmt;
use std::str::FromStr;

use super::{Color, ParseError, Size};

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
        write!(f, "{}{}", (b'a' + self.x) as char, (b'a' + self.y) as char)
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

/// A stone played, or a pass. Reads and prints as in SGF: `B[pd]`, `W[]`.
///
/// ```
/// use okonomi::{Color, Move, Size};
///
/// let played = Move::parse(Color::Black, "Q16", Size::STANDARD)?;
/// assert_eq!(played, "B[pd]".parse()?);
/// assert_eq!(Move::pass(Color::White).point, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
