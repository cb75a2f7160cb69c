//! `okonomi cards check`.

use okonomi::api::CheckReply;

use super::shared::PuzzleArgs;
use crate::failure::{CommandResult, Failure};
use crate::output::Output;

/// Check an answer; a wrong one is explained, and the exit status is 1
#[derive(Debug, clap::Args)]
#[command(override_usage = "okonomi cards check [OPTIONS] <CARD> <CARD> <CARD> <CARD> <ANSWER>")]
#[command(after_help = "\
Examples:
  okonomi cards check 3 3 8 8 '8 / (3 - 8/3)'
  okonomi cards check A 2 Q K 'Q x 2 x A - K' --target 11 --json")]
pub struct Args {
    /// Four cards (0 to 15, A, J, Q or K), then the answer in quotes
    // One list, because the parser allows no option between a list and a further positional argument.
    #[arg(required = true, value_name = "CARDS AND ANSWER")]
    words: Vec<String>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> CommandResult {
        let answer = self.words.pop().unwrap_or_default();
        let misuse =
            |error| Failure::usage(format_args!("{error}; give four cards, then the answer in quotes"));
        let checked = self.puzzle.puzzle().check(self.words.join(" ").parse().map_err(misuse)?, &answer);
        if out.is_json() {
            out.json(&CheckReply::from(&checked))?;
        } else if let Ok(value) = checked {
            out.text(format_args!("Right: that makes {value}."))?;
        }
        Ok(checked.map(drop)?)
    }
}
