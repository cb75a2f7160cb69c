//! Finding damage, and saving what it has spared.

mod games;
mod ledger;
mod loss;
mod patterns;
mod positions;
mod salvage;
mod side_tables;
mod verify;
mod wreck;

pub use loss::{Loss, Lost, SalvageReport};
pub use salvage::salvage;
pub use verify::VerifyReport;
