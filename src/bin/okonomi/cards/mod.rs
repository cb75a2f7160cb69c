//! `okonomi cards`: the 24 Game.

use crate::failure::Outcome;
use crate::output::Output;

/// The 24 Game
#[derive(Debug, clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, out: &mut Output) -> Outcome {
        out.flush()
    }
}
