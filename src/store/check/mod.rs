//! Finding damage, and saving what it has spared.

mod games;
mod index_sums;
mod loss;
mod patterns;
mod positions;
mod salvage;
mod side_tables;
mod survivors;
mod verify;

pub use loss::{Loss, Lost, SalvageReport};
pub use salvage::salvage;
pub use verify::VerifyReport;
