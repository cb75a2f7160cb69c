//! Why an answer is wrong.

use std::fmt;

use super::rules::Foul;
use super::{Hand, Rules};

/// What is wrong with an answer. It prints as an explanation for the player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    kind: MistakeKind,
    column: Option<usize>,
    explanation: String,
}

/// The kinds of [`Mistake`]. They print as `syntax`, `too-long`, `wrong-cards` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MistakeKind {
    /// The text is not an expression.
    Syntax,
    /// The text has over 1,000 characters, or brackets over 32 deep.
    TooLong,
    /// The answer does not use each card of the hand exactly once.
    WrongCards,
    /// The cards are not in the order in which they lie, under [`Rules::LeftToRight`].
    WrongOrder,
    /// A step divides by zero.
    DivisionByZero,
    /// A division leaves a remainder, under rules that forbid it.
    InexactDivision,
    /// A step gives less than zero, under [`Rules::LeftToRight`].
    NegativeStep,
    /// The answer does not make the target.
    WrongValue,
}

impl Mistake {
    /// What kind of mistake it is.
    pub fn kind(&self) -> MistakeKind {
        self.kind
    }

    /// Where in the text the mistake lies, in characters from 1, if it lies at one place.
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    pub(super) fn new(kind: MistakeKind, explanation: impl Into<String>) -> Self {
        Self { kind, column: None, explanation: explanation.into() }
    }

    pub(super) fn at(self, column: usize) -> Self {
        Self { column: Some(column), ..self }
    }

    pub(super) fn foul(step: &str, foul: Foul) -> Self {
        let (kind, fault) = match foul {
            Foul::DivisionByZero => (MistakeKind::DivisionByZero, "divides by zero"),
            Foul::InexactDivision => {
                (MistakeKind::InexactDivision, "leaves a remainder, which these rules forbid")
            }
            Foul::NegativeStep => (MistakeKind::NegativeStep, "goes below zero, which these rules forbid"),
        };
        Self::new(kind, format!("the step {step} {fault}"))
    }

    /// What is wrong with using these cards, in this order.
    pub(super) fn in_cards(used: &[u8], hand: Hand, rules: Rules) -> Option<Self> {
        let mut unused = hand.cards().to_vec();
        let mut extra = Vec::new();
        for &card in used {
            match unused.iter().position(|&held| held == card) {
                Some(place) => drop(unused.remove(place)),
                None => extra.push(card),
            }
        }
        // A hand that was made of fewer than four cards ends in zeros, and its code cannot tell them from cards.
        let padding = hand.cards().iter().rev().take_while(|&&card| card == 0).count();
        if padding > 0 && unused.iter().filter(|&&card| card == 0).count() >= padding {
            let given = 4 - padding;
            let cause = format!(
                "the hand has {given} of its four cards; if the zeros in {hand} are cards, use them too"
            );
            return Some(Self::new(MistakeKind::WrongCards, cause));
        }
        let faults: Vec<_> = [("left out", unused), ("extra", extra)]
            .into_iter()
            .filter(|(_, cards)| !cards.is_empty())
            .map(|(label, cards)| {
                cards.iter().fold(format!("{label}:"), |text, card| format!("{text} {card}"))
            })
            .collect();
        if !faults.is_empty() {
            Some(Self::new(
                MistakeKind::WrongCards,
                format!("use each of {hand} once ({})", faults.join("; ")),
            ))
        } else if rules == Rules::LeftToRight && used != hand.cards() {
            Some(Self::new(MistakeKind::WrongOrder, format!("take the cards as they lie: {hand}")))
        } else {
            None
        }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(column) = self.column {
            write!(f, "column {column}: ")?;
        }
        f.write_str(&self.explanation)
    }
}

impl std::error::Error for Mistake {}

impl fmt::Display for MistakeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Syntax => "syntax",
            Self::TooLong => "too-long",
            Self::WrongCards => "wrong-cards",
            Self::WrongOrder => "wrong-order",
            Self::DivisionByZero => "division-by-zero",
            Self::InexactDivision => "inexact-division",
            Self::NegativeStep => "negative-step",
            Self::WrongValue => "wrong-value",
        })
    }
}
