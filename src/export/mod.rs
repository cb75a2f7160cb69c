//! Writing a store's games in other formats.

#[cfg(feature = "parquet")]
mod parquet;
mod report;
#[cfg(feature = "sgf")]
mod sgf;

pub use report::{ExportReport, LeftOut};

pub use crate::engine::Staged;
