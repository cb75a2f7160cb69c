//! `okonomi salvage`.

use std::path::PathBuf;

use serde::Serialize;

use crate::cli::failure::{CommandResult, Failure};
use crate::cli::merge::Merged;
use crate::cli::output::{Output, escape};
use crate::cli::shared::writing::WritingArgs;
use crate::store::Loss;

/// Copy all that is intact in a damaged store into a new one, and list what is lost
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The exit status is 1 if anything is lost; the new store is written all the same.

Examples:
  okonomi salvage go.okonomi saved.okonomi
  okonomi salvage go.okonomi saved.okonomi --stride 16 --json")]
pub struct Args {
    /// The damaged store, which does not change
    store: PathBuf,
    /// The new store: a folder that is missing or empty
    #[arg(value_name = "DEST")]
    destination: PathBuf,
    #[command(flatten)]
    writing: WritingArgs,
}

#[derive(Debug, Serialize)]
struct Salvaged {
    #[serde(flatten)]
    copied: Merged,
    losses: Vec<Loss>,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let report = crate::salvage(&self.store, &self.destination, self.writing.options())?;
        let salvaged = Salvaged { copied: Merged::new(&self.store, report.copied), losses: report.losses };
        let printed = out.print_with(&salvaged, print);
        if salvaged.losses.is_empty() {
            return printed;
        }
        let rest = self.destination.display();
        Err(Failure::in_file(&self.store, format_args!("not all could be read; the rest is in {rest}")))
    }
}

fn print(out: &mut Output, salvaged: &Salvaged) -> CommandResult {
    out.text(&salvaged.copied)?;
    if salvaged.losses.is_empty() {
        return out.text("Nothing was lost");
    }
    salvaged.losses.iter().try_for_each(|loss| out.text(format_args!("Lost {}", escape(&loss.to_string()))))
}
