//! `okonomi backup`.

use std::path::PathBuf;

use indicatif::HumanBytes;

use crate::Store;
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;
use crate::cli::shared::wording::count;

/// Copy a store's last commit, even while it is being written, and check every byte on the way
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The copy is a store like any other, with the same ids. It appears only when it is whole.

Examples:
  okonomi backup go.okonomi monday.okonomi
  okonomi backup go.okonomi backups/2026-05-04 --json")]
pub struct Args {
    /// The store's folder, which does not change
    store: PathBuf,
    /// The copy: a folder that is missing or empty
    #[arg(value_name = "DEST")]
    destination: PathBuf,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let report = Store::open(&self.store)?.backup(&self.destination)?;
        out.print_with(&report, |out, report| {
            out.text(format_args!("Backed up {} ({})", count(report.games, "game"), HumanBytes(report.bytes)))
        })
    }
}
