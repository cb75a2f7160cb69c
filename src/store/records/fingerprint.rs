//! The hashes by which a segment indexes its games, to find duplicates.

/// A main line shorter than this is too common to mark a duplicate.
const MIN_SAME_MOVES: u32 = 20;

/// The two ways in which a game can be nominated as a duplicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Fingerprint {
    Identical,
    SameMoves,
}

impl Fingerprint {
    /// Whether a main line of this many moves is long enough for [`Fingerprint::SameMoves`].
    pub fn covers_line(moves: u32) -> bool {
        moves >= MIN_SAME_MOVES
    }
}
