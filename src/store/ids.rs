//! The numbers of games, nodes and added comments.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use crate::go::{Game, NodeIndex};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                text.trim().parse().map(Self)
            }
        }
    };
}

id! {
    /// A game's number in a store: from 0, in order of arrival. It never changes and is never used again.
    GameId
}

id! {
    /// A node's number in a store: from 0, in order of arrival. It never changes and is never used again.
    ///
    /// A game's nodes have neighbouring numbers, in the order of [`Game::nodes`]. That need not be the order in
    /// which they were added to the game, so use [`GameIds`] to get from a [`NodeIndex`] to an id.
    NodeId
}

id! {
    /// The number of a comment that was added to a store: from 0, in order of arrival. It stays the same when the
    /// comment is edited or the store compacted, and is never used again.
    CommentId
}

/// The ids that a store has given to a [`Game`] and its nodes, in whatever order the game was built.
///
/// [`Writer::add_with_ids`](crate::Writer::add_with_ids) and [`GameEntry::ids_of`](crate::games::GameEntry::ids_of)
/// give one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameIds {
    /// The game's id.
    pub game: GameId,
    /// The id of its root.
    pub root: NodeId,
    /// By node index: how many nodes are stored before it.
    offsets: Vec<Option<u32>>,
}

impl GameIds {
    pub(crate) fn new(game: &Game, id: GameId, root: NodeId) -> Self {
        let mut offsets = vec![None; game.index_end()];
        for (offset, node) in (0..).zip(game.nodes()) {
            offsets[node.index().get()] = Some(offset);
        }
        Self { game: id, root, offsets }
    }

    /// The id of a node, if the game had one with this index.
    pub fn node(&self, index: NodeIndex) -> Option<NodeId> {
        self.offsets.get(index.get())?.map(|offset| NodeId(self.root.0 + u64::from(offset)))
    }
}
