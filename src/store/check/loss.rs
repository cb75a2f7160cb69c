//! What a salvage saved, and what it could not.

use std::fmt;
use std::ops::Range;

use crate::engine::StorageError;
use crate::store::{GameId, MergeReport};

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
