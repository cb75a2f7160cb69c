//! What a run may do, how its store is set up, and what it has come to.

use crate::common::{Layout, Rng, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    AddMany,
    Import,
    Remove,
    RemoveMatching,
    Comment,
    EditComment,
    DeleteComment,
    Edit,
    EditMatching,
    Dedupe,
    Join,
    Split,
    /// Makes names one player, or takes that back.
    Alias,
    /// Changes a folder, makes the store follow it, and commits.
    Sync,
    Put,
    Update,
    Delete,
    Retain,
    /// Holds the writer's uncommitted work to the model.
    Snapshot,
    Merge,
    Commit,
    Compact,
    /// Drops the writer without a commit, and opens another, perhaps at another stride.
    Reopen,
}

impl Operation {
    /// Each as often as it should be chosen.
    #[rustfmt::skip]
    pub const MIX: [Self; 41] = [
        Self::Add, Self::Add, Self::AddMany, Self::Import, Self::Import, Self::Import, Self::Remove, Self::Remove,
        Self::Remove, Self::RemoveMatching, Self::Comment, Self::Comment, Self::Put, Self::Put, Self::Update,
        Self::Merge, Self::Commit, Self::Commit, Self::Commit, Self::Commit, Self::Compact, Self::Reopen,
        Self::Comment, Self::EditComment, Self::DeleteComment, Self::Edit, Self::Edit, Self::EditMatching,
        Self::Dedupe, Self::Sync, Self::Sync, Self::Merge, Self::Alias, Self::Alias,
        Self::Put, Self::Delete, Self::Retain, Self::Snapshot, Self::Join, Self::Join, Self::Split,
    ];
}

/// What stays the same for a store's whole life.
#[derive(Clone, Debug)]
pub struct Setting {
    pub shape: Shape,
    pub key_bits: u8,
    pub memory: usize,
    pub max_nodes: u32,
    /// Whether half of the new games are made to share one thin key.
    pub crowds: bool,
    /// Whether a commit is followed by one kind of check and not by all, and fewer games come at once.
    pub spot_checks: bool,
}

impl Setting {
    pub fn random(rng: &mut Rng) -> Self {
        Self {
            key_bits: rng.pick(&[40, 8]),
            memory: rng.pick(&[1 << 26, 1 << 26, 1 << 15, 1 << 11]),
            max_nodes: rng.pick(&[u32::MAX, u32::MAX, 1000, 100]),
            crowds: rng.one_in(8),
            spot_checks: false,
            shape: Shape::random(rng),
        }
    }
}

/// How often a run came to the places that are hard to reach.
#[derive(Clone, Debug, Default)]
pub struct Reached {
    pub layouts: Vec<Layout>,
    /// Commits that merged away a segment of an earlier one.
    pub merges: usize,
    /// Lookups answered from a stored summary.
    pub summaries: usize,
    /// Those of them from which a removed game had to be counted out.
    pub removals_under_summaries: usize,
    /// Those of them to which a copy adds something.
    pub copies_under_summaries: usize,
    /// Records that an import or a merge linked, those that a dedupe did, and those split from their games.
    pub copies: u64,
    pub deduped: u64,
    pub splits: u64,
    pub replaced: u64,
    pub notes_handed_over: usize,
    pub edits_handed_over: usize,
    /// Lookups answered from a stored summary that counts a winner who has been edited since.
    pub edits_under_summaries: usize,
    /// Comments that a merge edited, those that it deleted, and games that it edited.
    pub merged_corrections: [u64; 3],
    /// Files that a sync found renamed, and unchanged.
    pub renamed: u64,
    pub unchanged: u64,
    pub merged_aliases: u64,
    /// Nodes of trees below their roots, on the whole board and in a corner.
    pub tree_nodes: [u64; 2],
    /// Comments that searches listed.
    pub pattern_comments: u64,
    pub deleted_values: u64,
    pub combined_values: u64,
}
