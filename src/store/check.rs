//! What the checks of all subjects share: comparing an index with what it should hold.

use super::Segment;
use crate::engine::{Index, Result, StorageError};
use crate::go::mix;
use crate::positions::MAX_STRETCHES;

/// One of a segment's indexes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum IndexKind {
    Thin,
    Positions,
    Commented,
    Identical,
    AddedByKey,
    AddedByGame,
    AddedById,
    Edited,
    Originals,
    Logs,
    Values,
    Contexts,
}

impl IndexKind {
    pub const ALL: [Self; 12] = [
        Self::Thin,
        Self::Positions,
        Self::Commented,
        Self::Identical,
        Self::AddedByKey,
        Self::AddedByGame,
        Self::AddedById,
        Self::Edited,
        Self::Originals,
        Self::Logs,
        Self::Values,
        Self::Contexts,
    ];

    #[inline]
    fn index(self, segment: &Segment) -> (&Index, &'static str) {
        match self {
            Self::Thin => (&segment.thin, "thin keys"),
            Self::Positions => (&segment.positions, "positions"),
            Self::Commented => (&segment.commented, "commented nodes"),
            Self::Identical => (&segment.identical, "identical games"),
            Self::AddedByKey => (&segment.added_by_key, "added comments by position"),
            Self::AddedByGame => (&segment.added_by_game, "added comments by game"),
            Self::AddedById => (&segment.added_by_id, "added comments by id"),
            Self::Edited => (&segment.edited, "edited games"),
            Self::Originals => (&segment.originals, "games before their edits"),
            Self::Logs => (&segment.logs_by_game, "logs of edits"),
            Self::Values => (&segment.values_by_key, "explored positions"),
            Self::Contexts => (&segment.contexts, "contexts"),
        }
    }
}

/// For each index, the hashes of the entries that it should have less those of the entries that it has. Sums
/// do not depend on order, so each thread keeps its own. All is well if they come to zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IndexSums<'a> {
    segment: &'a Segment,
    sums: [u64; IndexKind::ALL.len()],
}

impl<'a> IndexSums<'a> {
    pub fn new(segment: &'a Segment) -> Self {
        Self { segment, sums: Default::default() }
    }

    /// Enters an entry that the index should have.
    #[inline]
    pub fn expect(&mut self, kind: IndexKind, key: u64, payload: u64) {
        self.enter(kind, self.hash(kind, key, payload));
    }

    /// Enters an entry that it has.
    #[inline]
    pub fn find(&mut self, kind: IndexKind, key: u64, payload: u64) {
        self.enter(kind, self.hash(kind, key, payload).wrapping_neg());
    }

    /// Enters all the entries of an index, which must be in order.
    pub fn read_index(&mut self, kind: IndexKind) -> Result<()> {
        let segment = self.segment;
        let index = kind.index(segment).0;
        let mut last_key = None;
        let mut same_key = 0;
        index.for_each(&segment.file, |key, payload| {
            same_key = if last_key.replace(key) == Some(key) { same_key + 1 } else { 1 };
            if matches!(kind, IndexKind::Thin) && same_key > MAX_STRETCHES {
                return Err(index.damaged(&segment.file, "the thin index has a crowded key"));
            }
            self.find(kind, key, payload);
            Ok(())
        })
    }

    pub fn add(&mut self, other: &Self) {
        IndexKind::ALL.into_iter().for_each(|kind| self.enter(kind, other.sums[kind as usize]));
    }

    /// A fault for each index whose sums differ.
    pub fn faults(&self) -> impl Iterator<Item = StorageError> {
        IndexKind::ALL.into_iter().filter(|&kind| self.sums[kind as usize] != 0).map(|kind| {
            let (index, name) = kind.index(self.segment);
            index.damaged(&self.segment.file, &format!("the index of {name} does not agree with the records"))
        })
    }

    #[inline]
    fn hash(&self, kind: IndexKind, key: u64, payload: u64) -> u64 {
        // Odd, so that no entry counts for nothing.
        let key = key & kind.index(self.segment).0.key_mask();
        mix(mix(key ^ 0x9E37_79B9_7F4A_7C15).wrapping_add(payload)) | 1
    }

    #[inline]
    fn enter(&mut self, kind: IndexKind, amount: u64) {
        self.sums[kind as usize] = self.sums[kind as usize].wrapping_add(amount);
    }
}
