//! Solving hands and checking answers.

use std::collections::BTreeMap;
use std::fmt;

use super::expression::Expression;
use super::form::Form;
use super::fraction::Fraction;
use super::search::search;
use super::{Hand, Mistake, MistakeKind, Rules, Step, Target, answer};

/// What to make, and how. The default is 24 under the standard rules.
///
/// ```
/// use okonomi::cards::{Hand, MistakeKind, Puzzle, Rules};
///
/// let hand = Hand::new([1, 5, 5, 5])?;
/// assert_eq!(Puzzle::default().check(hand, "5 x (5 - A/5)"), Ok(24));
///
/// let whole = Puzzle::new(24, Rules::Whole);
/// assert!(!whole.is_solvable(hand));
/// assert_eq!(whole.check(hand, "5 x (5 - A/5)").unwrap_err().kind(), MistakeKind::InexactDivision);
/// # Ok::<(), okonomi::cards::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Puzzle {
    /// The number to make.
    pub target: Target,
    /// How the cards may be combined.
    pub rules: Rules,
}

/// A way to make the target. It prints as an answer that [`Puzzle::check`] accepts: `8 / (3 - 8 / 3)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Solution {
    text: String,
    value: i32,
    steps: [Step; 3],
}

impl Solution {
    /// The number that it makes.
    pub fn value(&self) -> i32 {
        self.value
    }

    /// Its three steps, in the order in which a reader of its text would take them.
    pub fn steps(&self) -> [Step; 3] {
        self.steps
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Puzzle {
    /// A puzzle with this target, which may be a plain number.
    pub fn new(target: impl Into<Target>, rules: Rules) -> Self {
        Self { target: target.into(), rules }
    }

    /// Whether the hand has a solution. Much faster than [`Puzzle::solve`].
    pub fn is_solvable(self, hand: Hand) -> bool {
        let join =
            |left: &Fraction, operator, right: &Fraction| self.rules.step(*left, operator, *right).ok();
        search(hand, self.rules, Fraction::of_card, &join, |value| self.target.met_by(value).is_some())
    }

    /// The cards in an order that has a solution, if there is one: the hand itself where that will do. The
    /// order matters only under [`Rules::LeftToRight`].
    pub fn arrange(self, hand: Hand) -> Option<Hand> {
        let tries = if self.rules == Rules::LeftToRight { usize::MAX } else { 1 };
        hand.orders().take(tries).find(|&order| self.is_solvable(order))
    }

    /// All the solutions that differ by more than reordering, by value and then the plainest first.
    ///
    /// Each has only the brackets that precedence needs; under [`Rules::LeftToRight`], none.
    pub fn solve(self, hand: Hand) -> Vec<Solution> {
        type Partial = (Fraction, Expression);
        let card = |card| (Fraction::of_card(card), Expression::Card(card));
        let join = |left: &Partial, operator, right: &Partial| {
            let value = self.rules.step(left.0, operator, right.0).ok()?;
            Some((value, Expression::join(left.1.clone(), operator, right.1.clone())))
        };
        let mut plainest = BTreeMap::new();
        search(hand, self.rules, card, &join, |(value, expression)| {
            if let Some(value) = self.target.met_by(value) {
                let text = expression.text(self.rules);
                let ranked = (value, self.awkwardness(&text), text);
                let best = plainest.entry(Form::of(&expression)).or_insert_with(|| ranked.clone());
                if ranked < *best {
                    *best = ranked;
                }
            }
            false
        });
        let mut ranked: Vec<_> = plainest.into_values().collect();
        ranked.sort();
        ranked
            .into_iter()
            .map(|(value, _, text)| Solution { steps: self.steps(&text), text, value })
            .collect()
    }

    /// The number that a right answer makes, or what is wrong with it.
    ///
    /// Spacing is free. `x`, `×` and `·` multiply, `÷` and `:` divide, A J Q K are 1, 11, 12 and 13, brackets
    /// are round or square, and the answer may start with `24 =` or end in `= 24`. A minus sign cannot stand before a lone card.
    pub fn check(self, hand: Hand, answer: &str) -> Result<i32, Mistake> {
        let answer = answer::parse(answer, self.rules)?;
        // From here there are four cards, so the arithmetic cannot overflow.
        if let Some(mistake) = Mistake::in_cards(&answer.expression.cards(), hand, self.rules) {
            return Err(mistake);
        }
        let value = answer.expression.evaluate(self.rules, &mut Vec::new())?;
        let missed = match (self.target.met_by(value), answer.claim) {
            (Some(made), Some(claim)) if made != claim => Target::from(claim),
            (Some(made), _) => return Ok(made),
            (None, _) => self.target,
        };
        let reading = if self.rules == Rules::LeftToRight { "left to right, " } else { "" };
        Err(Mistake::new(MistakeKind::WrongValue, format!("{reading}that makes {value}, not {missed}")))
    }

    /// The steps of a printed solution, as a reader would take them.
    fn steps(self, solution: &str) -> [Step; 3] {
        let mut steps = Vec::new();
        let answer = answer::parse(solution, self.rules);
        let value = answer.and_then(|answer| answer.expression.evaluate(self.rules, &mut steps));
        let steps = value.ok().and_then(|_| steps.try_into().ok());
        steps.expect("a solution prints as a right answer, and four cards take three steps")
    }

    /// Counts what makes a solution hard to read, the worst first: brackets, fractions, negative numbers.
    fn awkwardness(self, solution: &str) -> [usize; 3] {
        let operands: Vec<_> = self.steps(solution).iter().flat_map(|step| [step.left, step.right]).collect();
        let fractions = operands.iter().filter(|value| !value.is_whole()).count();
        [
            solution.matches('(').count(),
            fractions,
            operands.iter().filter(|value| value.is_negative()).count(),
        ]
    }
}
