//! Finding damage, and saving what it has spared.

mod games;
mod ledger;
mod positions;
mod side_tables;
mod verify;

pub use verify::VerifyReport;
