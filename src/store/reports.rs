//! What a merge or a salvage has copied, and what a salvage has lost.

use std::fmt;
use std::ops::Range;

use super::{Conflict, GameId, NodeId};
use crate::engine::StorageError;

/// What [`Writer::merge`](crate::Writer::merge) added, and how ids moved.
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
    /// [`Writer::merge_removals`](crate::Writer::merge_removals) would take.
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
    /// Explored positions added.
    #[cfg_attr(feature = "serde", serde(rename = "explored_positions"))]
    pub values: u64,
    /// Explored positions for which the two stores had different values.
    pub value_conflicts: u64,
    /// Values here that were replaced or combined, as the caller asked.
    pub values_changed: u64,
    /// Explored positions that the filter left out.
    pub values_left_out: u64,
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

/// What [`salvage`](crate::salvage) copied and lost.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct SalvageReport {
    /// What the new store holds, and how ids moved.
    pub copied: MergeReport,
    /// What could not be read. If this is empty, the new store holds all that the last commit did.
    pub losses: Vec<Loss>,
}

/// Something that could not be read, and why. Prints as both.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loss {
    /// What it was.
    pub what: Lost,
    /// The first fault that was met.
    pub cause: StorageError,
}

/// The kinds of [`Loss`]. Ids are those of the damaged store.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(tag = "kind", content = "ids", rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Lost {
    /// The list of committed segments, which is damaged or does not fit the folder. The segments in the folder
    /// were used instead, so work that was never committed may have come back, and a segment that is missing may
    /// have gone unnoticed.
    Manifest,
    /// A segment with any games, comments, values and removals in it, or games whose ids are not known.
    Segment,
    /// These games, though some may have been removed anyway.
    Games(Range<GameId>),
    /// The files and sources of these games. The games were copied.
    Origins(Range<GameId>),
    /// The ids of a segment's games. They were copied, even those that were removed and without later edits, but
    /// are not among the ids that moved.
    Ids,
    /// Some of a segment's added comments. Older versions of them, and deleted ones, may have come back.
    Comments,
    /// Some of a segment's values. Older values of the same positions, and deleted ones, may have come back.
    Values,
    /// Some of a segment's removals. Those games may have come back.
    Removals,
    /// Some of a segment's edits. Those games are as they were before, or no longer known to have been edited.
    Edits,
    /// A segment's records of imported files, so the next sync reads every file again.
    Files,
    /// A segment's aliases. Those that it undid may have come back.
    Aliases,
    /// The data on some nodes of these games. The games were copied, with the data that could be read.
    Data(Range<GameId>),
    /// Some of a segment's links, joins and splits. Those records are linked as they were before, or not at all.
    Links,
}

impl SalvageReport {
    /// What has been read, or else nothing, and the loss is listed.
    pub(crate) fn keep<T>(&mut self, otherwise: Lost, read: Result<T, StorageError>) -> Option<T> {
        read.map_err(|fault| self.lose(otherwise, fault)).ok()
    }

    /// Lists a loss, as part of the last one if it carries that on.
    pub(crate) fn lose(&mut self, what: Lost, cause: StorageError) {
        let last = self.losses.last_mut().filter(|last| last.cause.path() == cause.path());
        match (last.map(|last| &mut last.what), what) {
            (Some(Lost::Games(last)), Lost::Games(next))
            | (Some(Lost::Origins(last)), Lost::Origins(next))
            | (Some(Lost::Data(last)), Lost::Data(next))
                if last.end == next.start =>
            {
                last.end = next.end;
            }
            (Some(last), what) if *last == what => {}
            (_, what) => self.losses.push(Loss { what, cause }),
        }
    }
}

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let games = |ids: &Range<GameId>| match ids.end.0.saturating_sub(1) {
            last if last > ids.start.0 => format!("games {} to {last}", ids.start),
            _ => format!("game {}", ids.start),
        };
        match self {
            Self::Manifest => f.write_str("the manifest, so uncommitted work may have come back"),
            Self::Segment => f.write_str("all or part of what a segment held"),
            Self::Games(ids) => f.write_str(&games(ids)),
            Self::Origins(ids) => write!(f, "the file name and source of {}", games(ids)),
            Self::Data(ids) => write!(f, "the data on some nodes of {}", games(ids)),
            Self::Ids => f.write_str("the old ids of a segment's games, so removed ones may have come back"),
            Self::Comments => f.write_str("some added comments"),
            Self::Values => f.write_str("some values, so older ones may have come back"),
            Self::Removals => f.write_str("some removals, so those games may have come back"),
            Self::Edits => f.write_str("some edits of games"),
            Self::Files => f.write_str("the record of imported files, so a sync will read them all"),
            Self::Aliases => f.write_str("some aliases of players"),
            Self::Links => {
                f.write_str("some links between the records of a game, which `dedupe` finds again")
            }
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.what, self.cause)
    }
}
