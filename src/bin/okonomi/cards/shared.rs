//! Arguments and results that several card commands have.

use std::fmt;

use okonomi::cards::{Hand, Puzzle, Rules, Target};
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
pub struct SeedArgs {
    /// The same seed gives the same hands [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
}

impl SeedArgs {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(random_seed)
    }
}

/// A hand and its place in a deck.
#[derive(Debug, Serialize)]
pub struct HandLine {
    index: usize,
    cards: [u8; 4],
    code: u16,
}

impl HandLine {
    pub fn new(index: usize, hand: Hand) -> Self {
        Self { index, cards: hand.cards(), code: hand.code() }
    }
}

impl fmt::Display for HandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>5}  {:<11}  {:#06x}", self.index, Hand::from_code(self.code), self.code)
    }
}
