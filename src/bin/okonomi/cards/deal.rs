//! `okonomi cards deal`.

use std::collections::HashMap;
use std::path::PathBuf;

use okonomi::cards::Deck;

use super::shared::{DealArgs, HandLine};
use crate::failure::{CommandResult, Failure};
use crate::output::Output;

/// Deal random hands, repeating none until the deck is spent
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards deal 24.deck
  okonomi cards deal 24.deck -n 10 --seed 7 --level hard")]
pub struct Args {
    /// A file from `cards build`
    deck: PathBuf,
    /// How many hands
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    count: usize,
    #[command(flatten)]
    deal: DealArgs,
}

impl Args {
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
