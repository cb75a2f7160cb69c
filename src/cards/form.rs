//! A normal form that is the same for expressions that differ only by reordering.

use std::cmp::Ordering;

use super::expression::Expression;

/// An expression up to the order and grouping of its terms and factors, and up to where its minus signs
/// sit: `a - b * (c - d)` and `a + (d - c) * b` have one form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Form {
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
    pub fn of(expression: &Expression) -> Self {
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
    use crate::cards::fraction::Operator::{Add, Divide, Multiply, Subtract};
    use crate::cards::search::search;
    use crate::cards::{Hand, Rules, answer};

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
