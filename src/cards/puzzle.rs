//! Solving hands and checking answers.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use super::answer::{self, Expression, mistake_in_cards};
use super::rules::search;
use super::{Fraction, Hand, Mistake, MistakeKind, Rules, Step, Target};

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
    /// have any shape and multiply what stands beside them, and the answer may start with `24 =` or end in `=` or `= 24`.
    /// A minus sign cannot stand before a lone card.
    pub fn check(self, hand: Hand, answer: &str) -> Result<i32, Mistake> {
        let answer = answer::parse(answer, self.rules)?;
        // From here there are four cards, so the arithmetic cannot overflow.
        if let Some(mistake) = mistake_in_cards(&answer.expression.cards(), hand, self.rules) {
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
        let negatives = operands.iter().filter(|value| value.is_negative()).count();
        [solution.matches('(').count(), fractions, negatives]
    }
}

/// An expression up to the order and grouping of its terms and factors, and up to where its minus signs
/// sit: `a - b * (c - d)` and `a + (d - c) * b` have one form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Form {
    shape: Shape,
    /// 1 or -1; or 0 where reordering alone negates the expression, as in `3 - 3`.
    sign: i8,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Card(u8),
    /// Sorted terms: the greater of the list and its negation.
    Sum(Vec<Form>),
    /// Sorted factors, each with whether it divides.
    Product(Vec<(Shape, bool)>),
}

impl Form {
    fn of(expression: &Expression) -> Self {
        let is_product = match expression {
            Expression::Card(card) => return Self { shape: Shape::Card(*card), sign: 1 },
            Expression::Joined(parts) => parts.1.is_tight(),
        };
        let mut operands = Vec::new();
        flatten(expression, is_product, false, &mut operands);
        if is_product { Self::product(operands) } else { Self::sum(&operands) }
    }

    fn product(factors: Vec<(Self, bool)>) -> Self {
        let sign = factors.iter().map(|(factor, _)| factor.sign).product();
        let mut factors: Vec<_> = factors.into_iter().map(|(form, divides)| (form.shape, divides)).collect();
        factors.sort();
        Self { shape: Shape::Product(factors), sign }
    }

    fn sum(terms: &[(Self, bool)]) -> Self {
        let [plain, negated] = [false, true].map(|negate| {
            let signed = |(term, subtracted): &(Self, bool)| Self {
                shape: term.shape.clone(),
                sign: if *subtracted == negate { term.sign } else { -term.sign },
            };
            let mut terms: Vec<_> = terms.iter().map(signed).collect();
            terms.sort();
            terms
        });
        match plain.cmp(&negated) {
            Ordering::Greater => Self { shape: Shape::Sum(plain), sign: 1 },
            Ordering::Equal => Self { shape: Shape::Sum(plain), sign: 0 },
            Ordering::Less => Self { shape: Shape::Sum(negated), sign: -1 },
        }
    }
}

/// Lists the factors of a product or the terms of a sum, each with whether it divides or is subtracted.
fn flatten(expression: &Expression, is_product: bool, inverted: bool, operands: &mut Vec<(Form, bool)>) {
    match expression {
        Expression::Joined(parts) if parts.1.is_tight() == is_product => {
            flatten(&parts.0, is_product, inverted, operands);
            flatten(&parts.2, is_product, inverted != parts.1.is_inverse(), operands);
        }
        _ => operands.push((Form::of(expression), inverted)),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::cards::Operator::{Add, Divide, Multiply, Subtract};

    fn form(text: &str) -> Form {
        Form::of(&answer::parse(text, Rules::Standard).unwrap().expression)
    }

    /// An expression's value where the cards 0 to 3 stand for four unrelated numbers.
    fn generic_value(expression: &Expression) -> f64 {
        match expression {
            Expression::Card(card) => [2_f64, 3., 5., 7.][usize::from(*card)].ln().sqrt(),
            Expression::Joined(parts) => match (generic_value(&parts.0), parts.1, generic_value(&parts.2)) {
                (left, Add, right) => left + right,
                (left, Subtract, right) => left - right,
                (left, Multiply, right) => left * right,
                (left, Divide, right) => left / right,
            },
        }
    }

    #[test]
    fn four_different_cards_have_one_form_for_each_function_of_them() {
        let mut pairs = BTreeSet::new();
        let join =
            |a: &Expression, operator, b: &Expression| Some(Expression::join(a.clone(), operator, b.clone()));
        search(Hand::from_code(0x3210), Rules::Standard, Expression::Card, &join, |expression| {
            pairs.insert((Form::of(&expression), (generic_value(&expression) * 1e7).round() as i64));
            false
        });
        let forms: BTreeSet<_> = pairs.iter().map(|pair| &pair.0).collect();
        let values: BTreeSet<_> = pairs.iter().map(|pair| pair.1).collect();
        assert_eq!((pairs.len(), forms.len(), values.len()), (1170, 1170, 1170));
    }

    #[test]
    fn equal_cards_may_change_places() {
        assert_eq!(form("9 + 5 * (3 - 3)"), form("9 - (3 - 3) * 5"));
        assert_ne!(form("9 + 5 * (3 - 2)"), form("9 - (3 - 2) * 5"));
        assert_ne!(form("3 * 8 * 1"), form("3 * 8 / 1"));
    }
}
