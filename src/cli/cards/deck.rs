//! `okonomi cards build`, `list`, `get` and `deal`: the commands on decks.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;

use clap::builder::RangedI64ValueParser;
use serde::Serialize;

use super::{DealArgs, PuzzleArgs};
use crate::cards::{Deck, Error, Hand, Order, Puzzle};
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::Output;
use crate::cli::shared::wording::count;

/// Find every solvable hand and write them to a deck
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards build 24.deck
  okonomi cards build court.deck --high 13 --rules whole
  okonomi cards build row.deck --rules left-to-right --ordered")]
pub struct Build {
    /// The file to write; an existing one is replaced only if it is a deck
    deck: PathBuf,
    /// The lowest card
    #[arg(long, default_value_t = 1, value_parser = card())]
    low: u8,
    /// The highest card, up to 15
    #[arg(long, default_value_t = 9, value_parser = card())]
    high: u8,
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Keep each solvable order of the cards as a hand of its own
    #[arg(long)]
    ordered: bool,
}

fn card() -> RangedI64ValueParser<u8> {
    RangedI64ValueParser::new().range(0..=i64::from(Hand::MAX_CARD))
}

#[derive(Debug, Serialize)]
struct Built {
    hands: usize,
    record_bytes: usize,
}

impl Build {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let order = if self.ordered { Order::Kept } else { Order::Sorted };
        let deck =
            Deck::build(self.puzzle.puzzle(), order, self.low..=self.high).map_err(|error| match error {
                Error::EmptyDeck => Failure::in_file(&self.deck, error),
                _ => Failure::usage(error),
            })?;
        deck.write(&self.deck)?;
        out.print_with(&Built { hands: deck.len(), record_bytes: deck.record_bytes() }, |out, built| {
            out.text(format_args!(
                "{} in {} bytes of records",
                count(built.hands as u64, "hand"),
                built.record_bytes
            ))
        })
    }
}

/// Print every hand of a deck: its index, cards, code and difficulty
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards list 24.deck
  okonomi cards list 24.deck --json")]
pub struct List {
    /// A file from `cards build`
    deck: PathBuf,
}

impl List {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let deck = Deck::open(self.deck)?;
        deck.hands()
            .enumerate()
            .try_for_each(|(index, hand)| out.print(&HandLine::new(index, hand, deck.puzzle())))
    }
}

/// Print the hand at an index
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards get 24.deck 0
  okonomi cards get 24.deck 403 --json")]
pub struct Get {
    /// A file from `cards build`
    deck: PathBuf,
    /// The hand's place in the deck, from 0
    index: usize,
}

impl Get {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let deck = Deck::open(&self.deck)?;
        let hand = deck.get(self.index).map_err(|error| Failure::in_file(&self.deck, error))?;
        out.print(&HandLine::new(self.index, hand, deck.puzzle()))
    }
}

/// Deal random hands, repeating none until the deck is spent
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards deal 24.deck
  okonomi cards deal 24.deck -n 10 --seed 7 --level hard")]
pub struct Deal {
    /// A file from `cards build`
    deck: PathBuf,
    /// How many hands
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    count: usize,
    #[command(flatten)]
    deal: DealArgs,
}

impl Deal {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let deck = Deck::open(&self.deck)?;
        let hands = self.deal.hands_of(&deck).map_err(|error| Failure::in_file(&self.deck, error))?;
        // A long deal has each hand many times, and its difficulty is worked out once.
        let mut lines = HashMap::new();
        for hand in hands.deal(self.deal.seed()).take(self.count) {
            let index = deck.index_of(hand).unwrap_or_default();
            out.print(lines.entry(index).or_insert_with(|| HandLine::new(index, hand, deck.puzzle())))?;
        }
        Ok(())
    }
}

/// A hand and its place in a deck.
#[derive(Debug, Serialize)]
struct HandLine {
    index: usize,
    cards: [u8; 4],
    code: u16,
    difficulty: Option<f64>,
}

impl HandLine {
    fn new(index: usize, hand: Hand, puzzle: Puzzle) -> Self {
        Self { index, cards: hand.cards(), code: hand.code(), difficulty: puzzle.difficulty(hand) }
    }
}

impl fmt::Display for HandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>5}  {:<11}  {:#06x}", self.index, Hand::from_code(self.code), self.code)?;
        self.difficulty.map_or(Ok(()), |difficulty| write!(f, "  {difficulty:5.2}"))
    }
}
