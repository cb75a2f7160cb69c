//! Writing a store's games in other formats.

#[cfg(feature = "parquet")]
mod parquet;
mod report;
#[cfg(feature = "sgf")]
mod sgf;
mod staged;

pub use report::{ExportReport, LeftOut};

pub(crate) use self::staged::*;
