//! `okonomi cards get`.

use std::path::PathBuf;

use okonomi::cards::Deck;

use super::shared::HandLine;
use crate::failure::{CommandResult, Failure};
use crate::output::Output;

/// Print the hand at an index
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards get 24.deck 0
  okonomi cards get 24.deck 403 --json")]
pub struct Args {
    /// A file from `cards build`
    deck: PathBuf,
    /// The hand's place in the deck, from 0
    index: usize,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let deck = Deck::open(&self.deck)?;
        let hand = deck.get(self.index).map_err(|error| Failure::in_file(&self.deck, error))?;
        out.print(&HandLine::new(self.index, hand, deck.puzzle()))
    }
}
