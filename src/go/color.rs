//! The two players.

use std::fmt;
use std::str::FromStr;

use super::ParseError;

/// A player, or a stone's colour. Reads and prints as `B` or `W`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Color {
    /// Black.
    Black,
    /// White.
    White,
}

impl Color {
    /// The other colour.
    #[must_use]
    pub const fn opponent(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }

    /// The two bits that stand for a stone of this colour in a packed board.
    pub(crate) const fn cell(self) -> u8 {
        self as u8 + 1
    }

    pub(crate) const fn from_cell(cell: u8) -> Option<Self> {
        match cell {
            1 => Some(Self::Black),
            2 => Some(Self::White),
            _ => None,
        }
    }

    pub(crate) const fn white_if(white: bool) -> Self {
        if white { Self::White } else { Self::Black }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "B",
            Self::White => "W",
        })
    }
}

impl FromStr for Color {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.to_ascii_lowercase().as_str() {
            "b" | "black" => Ok(Self::Black),
            "w" | "white" => Ok(Self::White),
            _ => Err(ParseError::expected("a colour (B or W)", text)),
        }
    }
}
