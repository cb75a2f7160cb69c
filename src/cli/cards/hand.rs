//! `okonomi cards solve` and `check`: the commands on one hand.

use super::PuzzleArgs;
use crate::api;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::Output;

/// List the solutions of a hand that differ by more than reordering
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards solve 3 3 8 8
  okonomi cards solve A 5 J K --target 20..30
  okonomi cards solve 1 2 8 1 --rules left-to-right")]
pub struct Solve {
    /// Four cards: 0 to 15, A, J, Q or K
    #[arg(required = true, value_name = "CARD")]
    cards: Vec<String>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Solve {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let hand = self.cards.join(" ").parse().map_err(Failure::usage)?;
        let puzzle = self.puzzle.puzzle();
        let solutions = puzzle.solve(hand);
        if out.is_json() {
            return out.json(&api::solved(&solutions));
        }
        match puzzle.arrange(hand) {
            None => out.text("No solution."),
            Some(other) if other != hand => out.text(format_args!("No solution in this order. Try {other}.")),
            Some(_) => solutions.iter().try_for_each(|way| out.text(format_args!("{way} = {}", way.value()))),
        }
    }
}

/// Check an answer; a wrong one is explained, and the exit status is 1
#[derive(Debug, clap::Args)]
#[command(override_usage = "okonomi cards check [OPTIONS] <CARD> <CARD> <CARD> <CARD> <ANSWER>")]
#[command(after_help = "\
Examples:
  okonomi cards check 3 3 8 8 '8 / (3 - 8/3)'
  okonomi cards check A 2 Q K 'Q x 2 x A - K' --target 11 --json")]
pub struct Check {
    /// Four cards (0 to 15, A, J, Q or K), then the answer in quotes
    // One list, because the parser allows no option between a list and a further positional argument.
    #[arg(required = true, value_name = "CARDS AND ANSWER")]
    words: Vec<String>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Check {
    pub fn run(mut self, out: &mut Output) -> CommandResult {
        let answer = self.words.pop().unwrap_or_default();
        let misuse =
            |error| Failure::usage(format_args!("{error}; give four cards, then the answer in quotes"));
        let checked = self.puzzle.puzzle().check(self.words.join(" ").parse().map_err(misuse)?, &answer);
        if out.is_json() {
            out.json(&api::checked(&checked))?;
        } else if let Ok(value) = checked {
            out.text(format_args!("Right: that makes {value}."))?;
        }
        Ok(checked.map(drop)?)
    }
}
