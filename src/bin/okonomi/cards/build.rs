//! `okonomi cards build`.

use std::path::PathBuf;

use clap::builder::RangedI64ValueParser;
use okonomi::cards::{Deck, Error, Hand, Order};
use serde::Serialize;

use super::shared::PuzzleArgs;
use crate::failure::{CommandResult, Failure};
use crate::output::Output;
use crate::shared::wording::count;

/// Find every solvable hand and write them to a deck
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards build 24.deck
  okonomi cards build court.deck --high 13 --rules whole
  okonomi cards build row.deck --rules left-to-right --ordered")]
pub struct Args {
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

impl Args {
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
