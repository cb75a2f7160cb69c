//! `okonomi cards list`.

use std::path::PathBuf;

use okonomi::cards::Deck;

use super::shared::HandLine;
use crate::failure::CommandResult;
use crate::output::Output;

/// Print every hand of a deck: its index, cards, code and difficulty
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards list 24.deck
  okonomi cards list 24.deck --json")]
pub struct Args {
    /// A file from `cards build`
    deck: PathBuf,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let deck = Deck::open(self.deck)?;
        deck.hands()
            .enumerate()
            .try_for_each(|(index, hand)| out.print(&HandLine::new(index, hand, deck.puzzle())))
    }
}
