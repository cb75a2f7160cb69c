//! Which steps a player may take.

use std::fmt;
use std::str::FromStr;

use super::error::Error;
use super::fraction::{Fraction, Operator};

/// How the cards may be combined. Under all rules each card is used once, with `+ - * /` only.
///
/// As text they are `standard`, `whole` and `left-to-right`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// Any order, with brackets, in exact fractions.
    #[default]
    Standard,
    /// The same, with exact divisions only.
    Whole,
    /// The cards as they lie, with no brackets and no precedence: `1 + 2 * 8 * 1` makes 24. Divisions are
    /// exact, and no step is negative.
    LeftToRight,
}

/// Why a step is not allowed.
#[derive(Clone, Copy, Debug)]
pub(super) enum Foul {
    DivisionByZero,
    InexactDivision,
    NegativeStep,
}

impl Rules {
    pub(super) const ALL: [Self; 3] = [Self::Standard, Self::Whole, Self::LeftToRight];

    /// Takes one step. The solver and the checker both go through here, so they cannot disagree.
    pub(super) fn step(self, left: Fraction, operator: Operator, right: Fraction) -> Result<Fraction, Foul> {
        let value = left.apply(operator, right).ok_or(Foul::DivisionByZero)?;
        if self != Self::Standard && operator == Operator::Divide && !value.is_whole() {
            Err(Foul::InexactDivision)
        } else if self == Self::LeftToRight && value.is_negative() {
            Err(Foul::NegativeStep)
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
