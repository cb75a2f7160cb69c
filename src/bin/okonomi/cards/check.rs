//! `okonomi cards check`.

use serde::Serialize;

use super::shared::{HandArgs, MistakeReport, PuzzleArgs};
use crate::failure::Outcome;
use crate::output::Output;

/// Check an answer; a wrong one is explained, and the exit status is 1
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi cards check 3 3 8 8 '8 / (3 - 8/3)'
  okonomi cards check A 2 Q K 'Q x 2 x A - K' --target 11 --json")]
pub struct Args {
    #[command(flatten)]
    hand: HandArgs,
    /// The expression, in quotes
    answer: String,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

#[derive(Debug, Serialize)]
struct Verdict {
    correct: bool,
    value: Option<i32>,
    mistake: Option<MistakeReport>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        let checked = self.puzzle.puzzle().check(self.hand.hand()?, &self.answer);
        if out.is_json() {
            let (value, mistake) = (checked.as_ref().ok().copied(), checked.as_ref().err().map(Into::into));
            out.json(&Verdict { correct: checked.is_ok(), value, mistake })?;
        } else if let Ok(value) = checked {
            out.text(format_args!("Right: that makes {value}."))?;
        }
        Ok(checked.map(drop)?)
    }
}
