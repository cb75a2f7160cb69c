//! `okonomi cards solve`.

use okonomi::api::SolveReply;

use super::shared::PuzzleArgs;
use crate::failure::{CommandResult, Failure};
use crate::output::Output;

/// List the solutions of a hand that differ by more than reordering
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards solve 3 3 8 8
  okonomi cards solve A 5 J K --target 20..30
  okonomi cards solve 1 2 8 1 --rules left-to-right")]
pub struct Args {
    /// Four cards: 0 to 15, A, J, Q or K
    #[arg(required = true, value_name = "CARD")]
    cards: Vec<String>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let hand = self.cards.join(" ").parse().map_err(Failure::usage)?;
        let puzzle = self.puzzle.puzzle();
        let solutions = puzzle.solve(hand);
        if out.is_json() {
            return out.json(&SolveReply::from(&solutions[..]));
        }
        match puzzle.arrange(hand) {
            None => out.text("No solution."),
            Some(other) if other != hand => out.text(format_args!("No solution in this order. Try {other}.")),
            Some(_) => solutions.iter().try_for_each(|way| out.text(format_args!("{way} = {}", way.value()))),
        }
    }
}
