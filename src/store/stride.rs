//! How many nodes share one stored board.

use std::fmt;
use std::str::FromStr;

use crate::go::ParseError;

/// One node in this many has its own packed board; the others are replayed from it. From 1 to 64.
///
/// Answers are the same at every stride. A larger one makes a smaller store and slower reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stride(u8);

impl Stride {
    /// Every node has its own board. The default.
    pub const ONE: Self = Self(1);
    /// The largest stride.
    pub const MAX: Self = Self(64);

    /// A stride, if it is from 1 to 64.
    pub const fn new(nodes: u8) -> Option<Self> {
        if nodes >= 1 && nodes <= Self::MAX.0 { Some(Self(nodes)) } else { None }
    }

    /// The number of nodes.
    pub const fn get(self) -> u8 {
        self.0
    }
}

impl Default for Stride {
    fn default() -> Self {
        Self::ONE
    }
}

impl fmt::Display for Stride {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Stride {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse()
            .ok()
            .and_then(Self::new)
            .ok_or_else(|| ParseError::expected("a stride from 1 to 64", text))
    }
}
