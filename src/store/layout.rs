//! The settings that trade a store's size against its speed. No answer depends on them.

use std::fmt;
use std::str::FromStr;

use crate::engine::Fields;
use crate::go::ParseError;

/// How a store finds positions. Reads and prints as `full` or `thin`.
///
/// Both find any position in O(log n), and give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum PositionIndex {
    /// An entry for each node: about six bytes a position. The default.
    #[default]
    Full,
    /// One entry for several neighbouring nodes: under two bytes a position. A find compares more boards.
    Thin,
}

impl fmt::Display for PositionIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Full => "full",
            Self::Thin => "thin",
        })
    }
}

impl FromStr for PositionIndex {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text {
            "full" => Ok(Self::Full),
            "thin" => Ok(Self::Thin),
            _ => Err(ParseError::expected("full or thin", text)),
        }
    }
}

/// What a segment stores besides its games. A manifest has the same for the segments to come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub stride: Stride,
    pub index: PositionIndex,
    pub pattern_index: bool,
}

const THIN: u8 = 1;
const NO_PATTERN_INDEX: u8 = 2;

impl Layout {
    pub fn encode(self) -> [u8; 2] {
        let thin = if self.index == PositionIndex::Thin { THIN } else { 0 };
        let no_patterns = if self.pattern_index { 0 } else { NO_PATTERN_INDEX };
        [self.stride.get(), thin | no_patterns]
    }

    /// Version 1 ends after the stride.
    pub fn decode(fields: &mut Fields<'_>) -> Option<Self> {
        let stride = Stride::new(fields.u8()?)?;
        let flags = fields.u8().unwrap_or(0);
        let index = if flags & THIN == 0 { PositionIndex::Full } else { PositionIndex::Thin };
        Some(Self { stride, index, pattern_index: flags & NO_PATTERN_INDEX == 0 })
    }
}

impl Default for Layout {
    fn default() -> Self {
        Self { stride: Stride::ONE, index: PositionIndex::Full, pattern_index: true }
    }
}

/// One node in this many has its own packed board; the others are replayed from it. From 1 to 64.
///
/// Answers are the same at every stride. A larger one makes a smaller store and slower reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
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
