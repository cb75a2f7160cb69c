//! `okonomi cards deal`.

use std::path::PathBuf;

use okonomi::cards::Deck;

use super::shared::{HandLine, SeedArgs};
use crate::failure::CommandResult;
use crate::output::Output;

/// Deal random hands, repeating none until the deck is spent
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards deal 24.deck
  okonomi cards deal 24.deck -n 10 --seed 7")]
pub struct Args {
    /// A file from `cards build`
    deck: PathBuf,
    /// How many hands
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    count: usize,
    #[command(flatten)]
    seed: SeedArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let deck = Deck::open(self.deck)?;
        let hands = deck.deal(self.seed.seed()).take(self.count);
        hands
            .filter_map(|hand| Some(HandLine::new(deck.index_of(hand)?, hand)))
            .try_for_each(|line| out.print(&line))
    }
}
