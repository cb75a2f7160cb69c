//! What the cards must make, which steps a player may take, and every way to take them.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Error, Fraction, Hand, MistakeKind, Operator};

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
    pub fn any_of(range: RangeInclusive<i32>) -> Result<Self, Error> {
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

    fn from_str(text: &str) -> Result<Self, Error> {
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

/// How the cards may be combined. Under all rules each card is used once, with `+ - * /` only.
///
/// As text they are `standard`, `whole` and `left-to-right`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// Any order, with brackets, in exact fractions.
    #[default]
    Standard = 0,
    /// The same, with exact divisions only.
    Whole = 1,
    /// The cards as they lie, with no brackets and no precedence: `1 + 2 * 8 * 1` makes 24. Divisions are
    /// exact, and no step is negative.
    LeftToRight = 2,
}

impl Rules {
    /// By the numbers that decks and saved games have for them.
    pub(super) const ALL: [Self; 3] = [Self::Standard, Self::Whole, Self::LeftToRight];

    /// Takes one step. The solver and the checker both go through here, so they cannot disagree.
    pub(super) fn step(
        self,
        left: Fraction,
        operator: Operator,
        right: Fraction,
    ) -> Result<Fraction, MistakeKind> {
        let value = left.apply(operator, right).ok_or(MistakeKind::DivisionByZero)?;
        if self != Self::Standard && operator == Operator::Divide && !value.is_whole() {
            Err(MistakeKind::InexactDivision)
        } else if self == Self::LeftToRight && value.is_negative() {
            Err(MistakeKind::NegativeStep)
        } else {
            Ok(value)
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Whole => "whole",
            Self::LeftToRight => "left-to-right",
        }
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = Self::ALL.into_iter().find(|rules| rules.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| Error::parse(text, "a set of rules (standard, whole or left-to-right)"))
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Walks over the expressions of a hand until `found` accepts one, and says whether it did.
///
/// Each is built as a `T`, which is a bare value when only solvability matters. `join` takes one step, or
/// gives `None` if it is not allowed. Of `a + b` and `b + a` only one is tried, and likewise for `*`.
#[inline]
pub(super) fn search<T>(
    hand: Hand,
    rules: Rules,
    card: impl Fn(u8) -> T,
    join: &impl Fn(&T, Operator, &T) -> Option<T>,
    mut found: impl FnMut(T) -> bool,
) -> bool {
    if rules == Rules::LeftToRight {
        let [a, b, c, d] = &hand.cards().map(card);
        return after(join, a, b, |ab| after(join, &ab, c, |abc| after(join, &abc, d, &mut found)));
    }
    let [a, b, c, d] = &hand.sorted().cards().map(card);
    // The first step takes any two cards. The second takes any two of the three values that are left.
    let pairings = [[a, b, c, d], [a, c, b, d], [a, d, b, c], [b, c, a, d], [b, d, a, c], [c, d, a, b]];
    pairings.into_iter().any(|[a, b, c, d]| {
        either_way(join, a, b, |ab| {
            [[&ab, c, d], [&ab, d, c], [c, d, &ab]]
                .into_iter()
                .any(|[x, y, z]| either_way(join, x, y, |xy| either_way(join, &xy, z, &mut found)))
        })
    })
}

/// Whether `next` accepts `left` joined to `right` by any operator.
#[inline(always)]
fn after<T>(
    join: &impl Fn(&T, Operator, &T) -> Option<T>,
    left: &T,
    right: &T,
    mut next: impl FnMut(T) -> bool,
) -> bool {
    Operator::ALL.into_iter().any(|operator| join(left, operator, right).is_some_and(&mut next))
}

/// Like [`after`], but the two may also change places.
#[inline(always)]
fn either_way<T>(
    join: &impl Fn(&T, Operator, &T) -> Option<T>,
    left: &T,
    right: &T,
    mut next: impl FnMut(T) -> bool,
) -> bool {
    after(join, left, right, &mut next)
        || join(right, Operator::Subtract, left).is_some_and(&mut next)
        || join(right, Operator::Divide, left).is_some_and(&mut next)
}
