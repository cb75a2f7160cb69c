//! `okonomi cards`: the 24 Game.

mod deck;
mod hand;
mod play;

use clap::Subcommand;

use crate::cards::{Deck, Error, Level, Puzzle, Rules, Target};
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;
use crate::cli::shared::seed::random_seed;

/// The 24 Game: build decks, deal, solve and play
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards play
  okonomi cards solve 3 3 8 8
  okonomi cards build 24.deck --high 13
  okonomi cards deal 24.deck -n 5")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Build(deck::Build),
    List(deck::List),
    Get(deck::Get),
    Deal(deck::Deal),
    Solve(hand::Solve),
    Check(hand::Check),
    Play(play::Args),
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        match self.command {
            Command::Build(args) => args.run(out),
            Command::List(args) => args.run(out),
            Command::Get(args) => args.run(out),
            Command::Deal(args) => args.run(out),
            Command::Solve(args) => args.run(out),
            Command::Check(args) => args.run(out),
            Command::Play(args) => args.run(out),
        }
    }
}

#[derive(Debug, clap::Args)]
struct PuzzleArgs {
    /// The number to make, or a range such as 20..30 (ends included) of which any will do
    #[arg(long, default_value_t, allow_hyphen_values = true)]
    target: Target,
    /// standard (any order, brackets, fractions), whole (exact divisions only) or left-to-right (as the
    /// cards lie, no brackets, exact divisions, no negative step)
    #[arg(long, default_value_t)]
    rules: Rules,
}

impl PuzzleArgs {
    fn puzzle(&self) -> Puzzle {
        Puzzle::new(self.target, self.rules)
    }
}

#[derive(Debug, clap::Args)]
struct DealArgs {
    /// The same seed gives the same hands [default: a random one]
    #[arg(long)]
    seed: Option<u64>,
    /// Only the easiest, the middle or the hardest third of the deck [default: all of it]
    #[arg(long, value_name = "easy|medium|hard")]
    level: Option<Level>,
}

impl DealArgs {
    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(random_seed)
    }

    /// The part of a deck to deal from.
    fn hands_of<'a>(&self, deck: &Deck<'a>) -> Result<Deck<'a>, Error> {
        match self.level {
            Some(level) => deck.at_level(level),
            None => Ok(deck.clone()),
        }
    }
}
