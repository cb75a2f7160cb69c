//! Writing a store's games in other formats.

#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "sgf")]
mod sgf;

pub use crate::engine::Staged;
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
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub ambiguous_sizes: Vec<Size>,
    /// In SGF, what the file could not carry.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub left_out: Option<LeftOut>,
}

/// What a store holds with some games, and SGF has no place for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct LeftOut {
    /// Data comments on the games' nodes.
    pub data_comments: u64,
    /// Data comments on positions.
    pub position_comments: u64,
    /// Explored positions.
    pub explored_positions: u64,
    /// Games with [data](crate::Game::set_data) or policies on their nodes. The games are carried, but not the data.
    pub games_with_data: u64,
}
