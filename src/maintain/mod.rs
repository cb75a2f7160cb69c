//! Merging, copying, verifying and salvaging whole stores.

mod backup;
mod merge;
mod salvage;
mod small;
mod survivors;
mod verify;

pub use backup::BackupReport;
pub use salvage::salvage;
pub use verify::VerifyReport;

use self::survivors::*;
