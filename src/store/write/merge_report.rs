//! What a merge has done.

use super::Conflict;
use crate::store::{GameId, NodeId};

/// What [`Writer::merge`](super::Writer::merge) added, and how ids moved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MergeReport {
    /// Records added.
    pub games: u64,
    /// Those of them that were linked to another record, and so add no game.
    pub copies: u64,
    /// Their nodes.
    pub nodes: u64,
    /// Games left out because the store has them.
    pub duplicates: u64,
    /// Records left out because they were removed here, or have left their files here.
    pub left_out: u64,
    /// Records here that a newer version has replaced.
    pub replaced: u64,
    /// Records that are still here though they have gone from the source, which
    /// [`Writer::merge_removals`](super::Writer::merge_removals) would take.
    pub removals: u64,
    /// Comments added, other than those in the games' records.
    pub comments: u64,
    /// Comments here that have taken on an edit.
    pub edited_comments: u64,
    /// Comments here that have been deleted, as they were in the other store.
    pub deleted_comments: u64,
    /// Games here that have taken on an edit.
    pub edited_games: u64,
    /// Aliases set or undone.
    pub aliases: u64,
    /// Explored positions added or replaced.
    #[cfg_attr(feature = "serde", serde(rename = "explored_positions"))]
    pub values: u64,
    /// What both stores had changed, each with the value that lost.
    pub conflicts: Vec<Conflict>,
    /// The games added, in order. If none was left out, this is one shift.
    pub moved: Vec<MovedIds>,
}

/// Neighbouring games of the source store, whose ids all moved by the same amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MovedIds {
    /// The first game's id in the source.
    pub from_game: GameId,
    /// Its id now.
    pub to_game: GameId,
    /// How many games.
    pub games: u64,
    /// The first node's id in the source.
    pub from_node: NodeId,
    /// Its id now.
    pub to_node: NodeId,
    /// How many nodes.
    pub nodes: u64,
}

impl MergeReport {
    /// The new id of a game of the source, if it was added.
    pub fn game(&self, old: GameId) -> Option<GameId> {
        let run = self.moved[..self.moved.partition_point(|run| run.from_game <= old)].last()?;
        Some(old.0 - run.from_game.0)
            .filter(|&offset| offset < run.games)
            .map(|offset| GameId(run.to_game.0 + offset))
    }

    /// The new id of a node of the source, if it was added.
    pub fn node(&self, old: NodeId) -> Option<NodeId> {
        let run = self.moved[..self.moved.partition_point(|run| run.from_node <= old)].last()?;
        Some(old.0 - run.from_node.0)
            .filter(|&offset| offset < run.nodes)
            .map(|offset| NodeId(run.to_node.0 + offset))
    }

    /// Records one more game.
    pub(crate) fn push(&mut self, from: (GameId, NodeId), to: (GameId, NodeId), nodes: u64) {
        self.games += 1;
        self.nodes += nodes;
        match self.moved.last_mut() {
            Some(run)
                if (run.from_game.0 + run.games, run.from_node.0 + run.nodes) == (from.0.0, from.1.0) =>
            {
                run.games += 1;
                run.nodes += nodes;
            }
            _ => {
                let (from_game, from_node) = from;
                let (to_game, to_node) = to;
                self.moved.push(MovedIds { from_game, to_game, games: 1, from_node, to_node, nodes });
            }
        }
    }
}
