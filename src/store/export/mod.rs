//! Writing a store's games in other formats.

mod sgf;
mod staged;

/// What an export wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportReport {
    /// Games.
    pub games: u64,
    /// The bytes in its file or files.
    pub bytes: u64,
}
