//! The number that the cards must make.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::error::{Error, Result};
use super::fraction::Fraction;

/// A whole number, or a range of which any whole number will do. The default is 24.
///
/// As text it is `24`, or `20..30` with both ends included.
///
/// ```
/// use okonomi::cards::{Hand, Puzzle, Rules, Target};
///
/// let puzzle = Puzzle::new(Target::any_of(20..=30)?, Rules::Standard);
/// assert_eq!(puzzle.check(Hand::new([3, 3, 8, 8])?, "3 + 3 + 8 + 8"), Ok(22));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    low: i32,
    high: i32,
}

impl Target {
    /// Any whole number in a range. An empty range is an error.
    pub fn any_of(range: RangeInclusive<i32>) -> Result<Self> {
        let (low, high) = range.into_inner();
        if low <= high { Ok(Self { low, high }) } else { Err(Error::EmptyRange { low, high }) }
    }

    /// The numbers that will do.
    pub fn range(self) -> RangeInclusive<i32> {
        self.low..=self.high
    }

    /// The value as a whole number, if it will do.
    #[inline]
    pub(super) fn met_by(self, value: Fraction) -> Option<i32> {
        value.whole_between(self.low, self.high)
    }

    /// Whether the value is a whole number from 1 that divides some number that will do.
    pub(super) fn has_factor(self, value: Fraction) -> bool {
        let Some(factor) = value.whole_between(1, i32::MAX) else { return false };
        i64::from(self.high) - i64::from(self.high.rem_euclid(factor)) >= i64::from(self.low)
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::from(24)
    }
}

impl From<i32> for Target {
    fn from(value: i32) -> Self {
        Self { low: value, high: value }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (low, high) = text.split_once("..=").or_else(|| text.split_once("..")).unwrap_or((text, text));
        match (low.trim().parse(), high.trim().parse()) {
            (Ok(low), Ok(high)) => Self::any_of(low..=high),
            _ => Err(Error::parse(text, "a target (a 32-bit whole number, or a range such as 20..30)")),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { low, high } = self;
        if low == high { low.fmt(f) } else { f.pad(&format!("{low}..{high}")) }
    }
}
