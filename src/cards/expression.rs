//! Cards joined by operators: printing, and working out step by step.

use std::rc::Rc;

use super::step::written;
use super::{Fraction, Mistake, Operator, Rules, Step};

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Card(u8),
    Joined(Rc<(Self, Operator, Self)>),
}

impl Expression {
    pub fn join(left: Self, operator: Operator, right: Self) -> Self {
        Self::Joined(Rc::new((left, operator, right)))
    }

    /// The cards in the order in which they are written.
    pub fn cards(&self) -> Vec<u8> {
        match self {
            Self::Card(card) => vec![*card],
            Self::Joined(parts) => [parts.0.cards(), parts.2.cards()].concat(),
        }
    }

    /// The value of an expression of at most four cards. Appends each allowed step to `steps`.
    pub fn evaluate(&self, rules: Rules, steps: &mut Vec<Step>) -> Result<Fraction, Mistake> {
        let (left, operator, right) = match self {
            Self::Card(card) => return Ok(Fraction::of_card(*card)),
            Self::Joined(parts) => &**parts,
        };
        let left = left.evaluate(rules, steps)?;
        let right = right.evaluate(rules, steps)?;
        let result = rules.step(left, *operator, right);
        let result = result.map_err(|foul| Mistake::foul(&written(left, *operator, right), foul))?;
        steps.push(Step { left, operator: *operator, right, result });
        Ok(result)
    }

    /// The text, with only the brackets that these rules need to give it the same value.
    ///
    /// `a * (b / c)` loses its brackets. That is safe under [`Rules::Whole`]: `c` also divides `a * b`.
    pub fn text(&self, rules: Rules) -> String {
        let (left, operator, right) = match self {
            Self::Card(card) => return card.to_string(),
            Self::Joined(parts) => &**parts,
        };
        let operand = |part: &Self, is_inverted: bool| {
            let needs_brackets = match part {
                Self::Joined(inner) if rules != Rules::LeftToRight => {
                    if inner.1.is_tight() == operator.is_tight() { is_inverted } else { operator.is_tight() }
                }
                _ => false,
            };
            if needs_brackets { format!("({})", part.text(rules)) } else { part.text(rules) }
        };
        format!("{} {operator} {}", operand(left, false), operand(right, operator.is_inverse()))
    }
}
