//! Exact arithmetic on what four cards can make: the steps of a solution, and hints that are made of them.

use std::fmt;
use std::hash::{Hash, Hasher};

/// One of `+ - * /`, which is also how it prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `+`.
    Add,
    /// `-`.
    Subtract,
    /// `*`.
    Multiply,
    /// `/`.
    Divide,
}

impl Operator {
    pub(super) const ALL: [Self; 4] = [Self::Add, Self::Subtract, Self::Multiply, Self::Divide];

    /// Whether it binds more tightly than `+` and `-`.
    pub(super) fn is_tight(self) -> bool {
        matches!(self, Self::Multiply | Self::Divide)
    }

    /// Whether the order of its operands matters.
    #[inline]
    pub(super) fn is_inverse(self) -> bool {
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

/// An exact number in a [`Step`]. It prints in lowest terms: `24` or `-8/3`.
#[derive(Clone, Copy, Debug)]
pub struct Fraction {
    // The two are not reduced. With `n` cards in it their sizes add up to at most 16^n, so with four nothing overflows.
    numerator: i32,
    /// Positive.
    denominator: i32,
}

impl Fraction {
    /// Its numerator in lowest terms, which has its sign.
    pub fn numerator(self) -> i32 {
        self.numerator / self.common_divisor()
    }

    /// Its denominator in lowest terms, which is 1 for a whole number.
    pub fn denominator(self) -> i32 {
        self.denominator / self.common_divisor()
    }

    fn common_divisor(self) -> i32 {
        let mut divisor = self.denominator;
        let mut rest = self.numerator.abs();
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        divisor
    }

    #[inline]
    pub(super) fn of_card(card: u8) -> Self {
        Self { numerator: card.into(), denominator: 1 }
    }

    /// `None` for a division by zero.
    pub(super) fn apply(self, operator: Operator, right: Self) -> Option<Self> {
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
    pub(super) fn is_whole(self) -> bool {
        self.numerator % self.denominator == 0
    }

    #[inline]
    pub(super) fn is_negative(self) -> bool {
        self.numerator < 0
    }

    #[inline]
    pub(super) fn is(self, number: i32) -> bool {
        self == Self { numerator: number, denominator: 1 }
    }

    #[inline]
    pub(super) fn exceeds(self, number: i32) -> bool {
        i64::from(self.numerator) > i64::from(number) * i64::from(self.denominator)
    }

    /// The value, if it is a whole number from `low` to `high`.
    #[inline]
    pub(super) fn whole_between(self, low: i32, high: i32) -> Option<i32> {
        // Most values fail the comparison, which is much cheaper than the division.
        let scaled = |bound: i32| i64::from(bound) * i64::from(self.denominator);
        let within = (scaled(low)..=scaled(high)).contains(&self.numerator.into());
        (within && self.is_whole()).then(|| self.numerator / self.denominator)
    }
}

impl PartialEq for Fraction {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        i64::from(self.numerator) * i64::from(other.denominator)
            == i64::from(other.numerator) * i64::from(self.denominator)
    }
}

impl Eq for Fraction {}

impl Hash for Fraction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.numerator(), self.denominator()).hash(state);
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.numerator(), self.denominator()) {
            (whole, 1) => write!(f, "{whole}"),
            (numerator, denominator) => write!(f, "{numerator}/{denominator}"),
        }
    }
}

/// One operation of a solution. Each operand is a card, or the result of an earlier step.
///
/// ```
/// use okonomi::cards::{Hand, Operator, Puzzle};
///
/// let solution = &Puzzle::default().solve(Hand::new([3, 3, 8, 8])?)[0];
/// let [first, second, last] = solution.steps();
/// assert_eq!(first.operator, Operator::Divide);
/// assert_eq!((first.result.numerator(), first.result.denominator()), (8, 3));
/// assert_eq!(second.right, first.result);
/// assert_eq!(last.to_string(), "8 / (1/3) = 24");
/// # Ok::<(), okonomi::cards::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Step {
    /// The number before the operator.
    pub left: Fraction,
    /// What is done.
    pub operator: Operator,
    /// The number after the operator.
    pub right: Fraction,
    /// What they make.
    pub result: Fraction,
}

/// An operation without its result, as in `8 / (1/3)`.
pub(super) fn written(left: Fraction, operator: Operator, right: Fraction) -> String {
    let operand = |value: Fraction| {
        if value.is_whole() && !value.is_negative() { value.to_string() } else { format!("({value})") }
    };
    format!("{} {operator} {}", operand(left), operand(right))
}

impl Step {
    fn written(self) -> String {
        written(self.left, self.operator, self.right)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.written(), self.result)
    }
}

/// A part of a solution, from [`Play::take_hint`](super::Play::take_hint). It prints in English.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Hint {
    /// The step to start with, which only a second hint gives away.
    pub first: Option<Step>,
    /// The step to end with.
    pub last: Step,
}

impl Hint {
    /// The steps that it gives, in the order in which they are taken.
    pub fn steps(self) -> impl Iterator<Item = Step> {
        self.first.into_iter().chain([self.last])
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(first) = self.first {
            write!(f, "start with {}, and ", first.written())?;
        }
        write!(f, "end with {}", self.last.written())
    }
}
