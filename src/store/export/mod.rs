//! Writing a store's games in other formats.

#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "sgf")]
mod sgf;
mod staged;

pub(super) use staged::StagedExport;

use crate::go::Size;

/// What an export wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ExportReport {
    /// Games.
    pub games: u64,
    /// The bytes in its file or files.
    pub bytes: u64,
    /// In Parquet, the board sizes that pack to the same length as another in the export. A query on packed
    /// bytes alone can mix their boards.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub ambiguous_sizes: Vec<Size>,
}
