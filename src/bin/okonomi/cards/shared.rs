//! Arguments and results that several card commands have.

use std::fmt;

use okonomi::cards::{Deck, Error, Hand, Level, Puzzle, Rules, Target};
use serde::Serialize;

use crate::shared::seed::random_seed;

#[derive(Debug, clap::Args)]
pub struct PuzzleArgs {
    /// The number to make, or a range such as 20..30 (ends included) of which any will do
    #[arg(long, default_value_t, allow_hyphen_values = true)]
    target: Target,
    /// standard (any order, brackets, fractions), whole (exact divisions only) or left-to-right (as the
    /// cards lie, no brackets, exact divisions, no negative step)
    #[arg(long, default_value_t)]
    rules: Rules,
}

impl PuzzleArgs {
    pub fn puzzle(&self) -> Puzzle {
        Puzzle::new(self.target, self.rules)
    }
}

#[derive(Debug, clap::Args)]
pub struct DealArgs {
    /// The same seed gives the same hands [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// Only the easiest, the middle or the hardest third of the deck [default: all of it]
    #[arg(long, value_name = "easy|medium|hard")]
    level: Option<Level>,
}

impl DealArgs {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(random_seed)
    }

    /// The part of a deck to deal from.
    pub fn hands_of<'a>(&self, deck: &Deck<'a>) -> Result<Deck<'a>, Error> {
        match self.level {
            Some(level) => deck.at_level(level),
            None => Ok(deck.clone()),
        }
    }
}

/// A hand and its place in a deck.
#[derive(Debug, Serialize)]
pub struct HandLine {
    index: usize,
    cards: [u8; 4],
    code: u16,
    difficulty: Option<f64>,
}

impl HandLine {
    pub fn new(index: usize, hand: Hand, puzzle: Puzzle) -> Self {
        Self { index, cards: hand.cards(), code: hand.code(), difficulty: puzzle.difficulty(hand) }
    }
}

impl fmt::Display for HandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>5}  {:<11}  {:#06x}", self.index, Hand::from_code(self.code), self.code)?;
        self.difficulty.map_or(Ok(()), |difficulty| write!(f, "  {difficulty:5.2}"))
    }
}
