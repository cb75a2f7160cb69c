//! `okonomi cards`: the 24 Game.

mod build;
mod check;
mod deal;
mod get;
mod list;
mod play;
mod saved_game;
mod shared;
mod solve;

use clap::Subcommand;

use crate::failure::CommandResult;
use crate::output::Output;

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
    Build(build::Args),
    List(list::Args),
    Get(get::Args),
    Deal(deal::Args),
    Solve(solve::Args),
    Check(check::Args),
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
