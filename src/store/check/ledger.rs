//! Comparing indexes with what they should hold, in constant memory.

use crate::engine::{Index, Result, StorageError};
use crate::go::mix;
use crate::store::segment::Segment;

/// One of a segment's indexes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Account {
    Positions,
    Commented,
    Identical,
    SameMoves,
    NotesByKey,
    NotesByGame,
    Values,
}

impl Account {
    pub const ALL: [Self; 7] = [
        Self::Positions,
        Self::Commented,
        Self::Identical,
        Self::SameMoves,
        Self::NotesByKey,
        Self::NotesByGame,
        Self::Values,
    ];

    #[inline]
    fn index(self, segment: &Segment) -> (&Index, &'static str) {
        match self {
            Self::Positions => (&segment.positions, "positions"),
            Self::Commented => (&segment.commented, "commented nodes"),
            Self::Identical => (&segment.identical, "identical games"),
            Self::SameMoves => (&segment.same_moves, "main lines"),
            Self::NotesByKey => (&segment.notes_by_key, "added comments by position"),
            Self::NotesByGame => (&segment.notes_by_game, "added comments by game"),
            Self::Values => (&segment.values_by_key, "explored positions"),
        }
    }
}

/// For each index, the hashes of the entries that it should have less those of the entries that it has. Sums
/// do not depend on order, so each thread keeps its own. All is well if they come to zero.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ledger<'a> {
    segment: &'a Segment,
    balances: [u64; Account::ALL.len()],
}

impl<'a> Ledger<'a> {
    pub fn new(segment: &'a Segment) -> Self {
        Self { segment, balances: Default::default() }
    }

    /// Enters an entry that the index should have.
    #[inline]
    pub fn expect(&mut self, account: Account, key: u64, payload: u64) {
        self.enter(account, self.hash(account, key, payload));
    }

    /// Enters an entry that it has.
    #[inline]
    pub fn find(&mut self, account: Account, key: u64, payload: u64) {
        self.enter(account, self.hash(account, key, payload).wrapping_neg());
    }

    /// Enters all the entries of an index, which must be in order.
    pub fn read_index(&mut self, account: Account) -> Result<()> {
        let segment = self.segment;
        account.index(segment).0.for_each(&segment.file, |key, payload| {
            self.find(account, key, payload);
            Ok(())
        })
    }

    pub fn add(&mut self, other: &Self) {
        Account::ALL.into_iter().for_each(|account| self.enter(account, other.balances[account as usize]));
    }

    /// A fault for each index whose sums differ.
    pub fn faults(&self) -> impl Iterator<Item = StorageError> {
        Account::ALL.into_iter().filter(|&account| self.balances[account as usize] != 0).map(|account| {
            let (index, name) = account.index(self.segment);
            index.damaged(&self.segment.file, &format!("the index of {name} does not agree with the records"))
        })
    }

    #[inline]
    fn hash(&self, account: Account, key: u64, payload: u64) -> u64 {
        // Odd, so that no entry counts for nothing.
        let key = key & account.index(self.segment).0.key_mask();
        mix(mix(key ^ 0x9E37_79B9_7F4A_7C15).wrapping_add(payload)) | 1
    }

    #[inline]
    fn enter(&mut self, account: Account, amount: u64) {
        self.balances[account as usize] = self.balances[account as usize].wrapping_add(amount);
    }
}
