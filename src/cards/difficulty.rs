//! How hard people find a hand.
//!
//! A player picks two numbers, joins them, and goes on with what is left. Some steps come to mind more readily than
//! others, so each has an *appeal*. A way to the target appeals as much as the product of its steps, and a hand's
//! *ease* is the sum over all the ways, in every order in which their steps can be taken.
//!
//! The ease decides the levels, and so the hands that a seed deals at a level. These weights can therefore never
//! change, and the ease uses only arithmetic that every machine rounds alike.

use std::fmt;
use std::str::FromStr;

use super::rules::search;
use super::{Error, Fraction, Hand, Operator, Puzzle, Target};

/// The appeals of steps, beside 1 for any other sum or quotient.
const PLUS_OR_MINUS_ONE: f64 = 4.0;
const CHANGING_NOTHING: f64 = 3.0;
const DOUBLING: f64 = 2.0;
const DIFFERENCE_OR_PRODUCT: f64 = 1.5;

/// Players look for two cards that make a factor of the target.
const MAKING_A_FACTOR: f64 = 2.5;
/// They seldom see a product or quotient of which neither side is a card.
const JOINING_TWO_PAIRS: f64 = 0.2;
const MAKING_A_FRACTION: f64 = 0.5;
const GOING_BELOW_ZERO: f64 = 0.4;
const PASSING_THROUGH_A_LARGE_NUMBER: f64 = 0.6;
/// A number is large if it is over both this and the target.
const LARGE: i32 = 24;

/// The ease of a hand whose difficulty is 1.
const SCALE: f64 = 1000.0;

/// A third of a deck, by difficulty. As text it is `easy`, `medium` or `hard`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// The easiest third.
    Easy,
    /// The middle third.
    Medium,
    /// The hardest third.
    Hard,
}

impl Level {
    /// All three, the easiest first.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    /// Its part of a list that has the easiest first. That is empty only if the list is.
    pub(super) fn part_of<T>(self, ranked: &[T]) -> &[T] {
        let start = ranked.len() * self as usize / 3;
        let end = ranked.len() * (self as usize + 1) / 3;
        ranked.get(start..end.max(start + 1)).unwrap_or_default()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| Error::parse(text, "a level (easy, medium or hard)"))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A number that some of the cards make.
struct Made {
    value: Fraction,
    cards: u8,
    /// The product of the appeals of its steps.
    appeal: f64,
}

impl Puzzle {
    /// How hard people find a hand: a positive number that is higher for harder ones, or `None` if the hand has no
    /// solution. Where the order of the cards matters, it is that of [`Puzzle::arrange`].
    ///
    /// ```
    /// use okonomi::cards::{Hand, Puzzle};
    ///
    /// let difficulty = |cards: &str| cards.parse::<Hand>().map(|hand| Puzzle::default().difficulty(hand));
    /// assert!(difficulty("1 1 4 6")? < difficulty("3 3 8 8")?);
    /// assert_eq!(difficulty("1 1 1 1")?, None);
    /// # Ok::<(), okonomi::cards::Error>(())
    /// ```
    pub fn difficulty(self, hand: Hand) -> Option<f64> {
        self.ease(hand).map(|ease| (1.0 + SCALE / ease).log2())
    }

    pub(super) fn ease(self, hand: Hand) -> Option<f64> {
        let card = |card| Made { value: Fraction::of_card(card), cards: 1, appeal: 1.0 };
        let join = |left: &Made, operator, right: &Made| {
            let value = self.rules.step(left.value, operator, right.value).ok()?;
            let cards = left.cards + right.cards;
            // Few last steps make the target, and the others need no appeal.
            if cards == 4 {
                self.target.met_by(value)?;
            }
            let step = appeal_of_step(left, operator, right) * appeal_of_result(value, cards, self.target);
            Some(Made { value, cards, appeal: left.appeal * right.appeal * step })
        };
        let mut ease = 0.0;
        search(self.arrange(hand)?, self.rules, card, &join, |way| {
            ease += way.appeal;
            false
        });
        Some(ease)
    }
}

fn appeal_of_step(left: &Made, operator: Operator, right: &Made) -> f64 {
    let has = |number: i32| left.value.is(number) || right.value.is(number);
    let is_same = left.value == right.value;
    let appeal = match operator {
        Operator::Add | Operator::Subtract if has(0) => CHANGING_NOTHING,
        Operator::Multiply if has(1) => CHANGING_NOTHING,
        Operator::Divide if right.value.is(1) => CHANGING_NOTHING,
        Operator::Subtract if is_same => 1.0,
        Operator::Add | Operator::Subtract if has(1) || has(-1) => PLUS_OR_MINUS_ONE,
        Operator::Add if is_same => DOUBLING,
        Operator::Multiply if has(2) => DOUBLING,
        Operator::Subtract | Operator::Multiply => DIFFERENCE_OR_PRODUCT,
        Operator::Add | Operator::Divide => 1.0,
    };
    let joins_pairs = left.cards == 2 && right.cards == 2 && operator.is_tight();
    if joins_pairs { appeal * JOINING_TWO_PAIRS } else { appeal }
}

fn appeal_of_result(value: Fraction, cards: u8, target: Target) -> f64 {
    let large = LARGE.max(*target.range().end());
    let traits = [
        (!value.is_whole(), MAKING_A_FRACTION),
        (value.is_negative(), GOING_BELOW_ZERO),
        (value.exceeds(large), PASSING_THROUGH_A_LARGE_NUMBER),
        (cards == 2 && target.has_factor(value), MAKING_A_FACTOR),
    ];
    traits.into_iter().filter(|&(applies, _)| applies).map(|(_, appeal)| appeal).product()
}
