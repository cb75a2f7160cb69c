//! The steps of a solution, and hints that are made of them.

use std::fmt;

use super::{Fraction, Operator};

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
