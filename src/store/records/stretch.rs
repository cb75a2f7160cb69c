//! An entry of the thin index.

/// The most stretches that the thin index keeps under one key. The nodes of a *crowded* key, which has more, go
/// into the index of exact keys. So no search looks at more boards than this in vain.
pub(crate) const MAX_STRETCHES: usize = 4;

/// Neighbouring nodes of a game that have the same thin key, each with one stone more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub key: u64,
    /// Its first node, and how many stones that has.
    pub first: u32,
    pub stones: u32,
}

impl Stretch {
    /// The most stones on a board. Adding it keeps a payload from being negative.
    pub const MAX_STONES: u32 = 625;

    /// The same for each of its nodes: the node, and the points that the largest board would have left.
    #[inline]
    pub fn payload(self) -> u32 {
        self.first + Self::MAX_STONES.saturating_sub(self.stones)
    }

    /// The one node of the stretch with this payload that could have this many stones. It may lie outside the
    /// stretch, or the segment.
    #[inline(always)]
    pub fn node(payload: u64, stones: u32) -> u64 {
        payload.wrapping_add(stones.into()).wrapping_sub(Self::MAX_STONES.into())
    }
}
