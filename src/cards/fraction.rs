//! Exact arithmetic on what four cards can make.

use std::fmt;

/// One of `+ - * /`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operator {
    pub const ALL: [Self; 4] = [Self::Add, Self::Subtract, Self::Multiply, Self::Divide];

    /// Whether it binds more tightly than `+` and `-`.
    pub fn is_tight(self) -> bool {
        matches!(self, Self::Multiply | Self::Divide)
    }

    /// Whether the order of its operands matters.
    #[inline]
    pub fn is_inverse(self) -> bool {
        matches!(self, Self::Subtract | Self::Divide)
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
        })
    }
}

/// A fraction with a positive denominator, not reduced. With `n` cards in it, the sizes of its two parts add
/// up to at most 16^n, so with four nothing overflows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fraction {
    numerator: i32,
    denominator: i32,
}

impl Fraction {
    #[inline]
    pub fn of_card(card: u8) -> Self {
        Self { numerator: card.into(), denominator: 1 }
    }

    /// `None` for a division by zero.
    pub fn apply(self, operator: Operator, right: Self) -> Option<Self> {
        let Self { numerator: a, denominator: b } = self;
        let Self { numerator: c, denominator: d } = right;
        let (numerator, denominator) = match operator {
            Operator::Add => (a * d + c * b, b * d),
            Operator::Subtract => (a * d - c * b, b * d),
            Operator::Multiply => (a * c, b * d),
            Operator::Divide => (a * d * c.signum(), b * c.abs()),
        };
        (denominator != 0).then_some(Self { numerator, denominator })
    }

    #[inline]
    pub fn is_whole(self) -> bool {
        self.numerator % self.denominator == 0
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.numerator < 0
    }

    /// The value, if it is a whole number from `low` to `high`.
    #[inline]
    pub fn whole_between(self, low: i32, high: i32) -> Option<i32> {
        // Most values fail the comparison, which is much cheaper than the division.
        let scaled = |bound: i32| i64::from(bound) * i64::from(self.denominator);
        let within = (scaled(low)..=scaled(high)).contains(&self.numerator.into());
        (within && self.is_whole()).then(|| self.numerator / self.denominator)
    }
}

/// In lowest terms: `24` or `-8/3`.
impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut divisor = self.denominator;
        let mut rest = self.numerator.abs();
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        match (self.numerator / divisor, self.denominator / divisor) {
            (whole, 1) => write!(f, "{whole}"),
            (numerator, denominator) => write!(f, "{numerator}/{denominator}"),
        }
    }
}
