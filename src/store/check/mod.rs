//! Finding damage, and saving what it has spared.

mod edits;
mod games;
mod index_sums;
mod loss;
mod node_data;
mod patterns;
mod positions;
mod readable;
mod salvage;
mod salvage_comments;
mod salvage_edits;
mod side_tables;
mod survivors;
mod values;
mod verify;

pub use loss::{Loss, Lost, SalvageReport};
pub use salvage::salvage;
pub use verify::VerifyReport;
