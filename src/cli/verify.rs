//! `okonomi verify`.

use std::path::PathBuf;

use crate::cli::failure::{CommandResult, Failure};
use crate::cli::output::{Output, escape};
use crate::cli::shared::wording::count;
use crate::maintain::VerifyReport;
use crate::store::StorageErrorKind;
use crate::{Error, Store, cards};

/// Check every byte of a store, and that its boards and indexes agree with its moves
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The exit status is 1 if there is damage.

Examples:
  okonomi verify go.okonomi
  okonomi verify 24.deck --json")]
pub struct Args {
    /// The store's folder, or a deck's file
    store: PathBuf,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let is_deck = self.store.is_file();
        let checked = if is_deck {
            match cards::Deck::open(&self.store) {
                Err(cards::Error::Storage(fault)) => Err(Error::Storage(fault)),
                opened => Ok(opened.map(|_| Default::default())?),
            }
        } else {
            Store::open(&self.store).and_then(|store| store.verify())
        };
        let mut report = VerifyReport::default();
        match checked {
            Ok(found) => report = found,
            Err(Error::Storage(fault)) if fault.kind() == StorageErrorKind::Damaged => {
                report.faults.push(fault)
            }
            Err(error) => return Err(error.into()),
        }
        let printed = out.print_with(&report, print);
        if report.is_sound() {
            return printed;
        }
        let found = count(report.faults.len() as u64 + report.unlisted, "fault");
        let advice = if is_deck { "build it again" } else { "`okonomi salvage` copies what is intact" };
        Err(Failure::in_file(&self.store, format_args!("{found}; {advice}")))
    }
}

fn print(out: &mut Output, report: &VerifyReport) -> CommandResult {
    report.faults.iter().try_for_each(|fault| out.text(escape(&fault.to_string())))?;
    match report.unlisted {
        _ if report.is_sound() => out.text("No damage found"),
        0 => Ok(()),
        unlisted => out.text(format_args!("and {unlisted} more")),
    }
}
