//! The rules of an import, and what it reports.

use std::fmt;
use std::path::PathBuf;

use crate::games::{GameEntry, Skip};
use crate::sgf::{Encoding, WarningKind};
use crate::store::GameId;

pub(crate) type Observer<'a> = Box<dyn FnMut(ImportEvent<'_>) + 'a>;

/// Which stored games an import may remove. Each takes in those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// Those whose files have new versions of them.
    #[default]
    Versions,
    /// Those that have left the files that are read.
    Files,
    /// Those of deleted files.
    Folders,
}

#[derive(Debug, Default)]
pub(crate) struct Rules {
    pub source: Option<String>,
    pub skip: Skip,
    pub strict: bool,
    pub reach: Reach,
    pub restore: bool,
    pub allow_empty: bool,
    pub moved_from: Option<PathBuf>,
    pub max_unpacked: Option<u64>,
    pub encoding: Option<Encoding>,
}

/// Something that happened during an import.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ImportEvent<'a> {
    /// This many more files have been found. Those in a tar archive are found one at a time.
    Found(u64),
    /// A file has been done with, and these are the counts so far.
    Progress(&'a ImportReport),
    /// A warning or a rejection.
    Problem(&'a Problem),
    /// This game has been removed, because its file has changed.
    Replaced(&'a GameEntry),
    /// The comments that had been added to a game that an import removed have been kept.
    CommentsKept {
        /// The game that was removed.
        game: GameId,
        /// How many have moved to the nodes of a new game.
        on_nodes: u64,
        /// How many wait on their positions, since no record of the game has those.
        on_positions: u64,
    },
    /// A sync has removed this game, and its file has gone or has no new game.
    Removed(&'a GameEntry),
    /// A sync has found that a file has another name.
    Renamed {
        /// Its path below the folder before, if the store can tell.
        from: Option<&'a str>,
        /// Its path now.
        to: &'a str,
    },
    /// A sync has added this many games of a file that is new or has changed.
    Added {
        /// The file's path below the folder.
        file: &'a str,
        /// The number of games.
        games: u64,
    },
    /// This file in a folder or an archive is not read, because it is not named as a game record.
    PassedOver(&'a str),
}

/// What an import did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ImportReport {
    /// Files parsed or tried, those in archives included.
    pub files: u64,
    /// Records added.
    pub games: u64,
    /// Those of them that were linked to another record of their game, and so add no game.
    pub copies: u64,
    /// Their nodes.
    pub nodes: u64,
    /// Games left out because the store has them.
    pub duplicates: u64,
    /// Games left out because they were removed from the store. [`Import::restore`](crate::Import::restore) brings them back.
    pub left_out: u64,
    /// Added comments that an export has brought.
    pub comments: u64,
    /// Files, and games within collections, that could not be read.
    pub rejected: u64,
    /// Repairs, guesses, illegal moves, and files whose stored games could not be replaced.
    pub warnings: u64,
    /// Files in folders and archives that are not named as game records.
    pub passed_over: u64,
    /// Games removed because their file has changed.
    pub replaced: u64,
    /// Games that a sync removed, and whose file has gone or has no new game.
    pub removed: u64,
    /// Files that a sync found under another name, and did not parse.
    pub renamed: u64,
    /// Files that a sync found as they were, and did not parse.
    pub unchanged: u64,
    /// The first 1,000 rejections and the first 1,000 warnings of each kind. An observer sees them all.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub problems: Vec<Problem>,
}

/// A warning or a rejection. Prints as `path:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The file as it was reached, through its archive if it is in one.
    pub path: String,
    /// The line, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// Whether the file or the game was left out for it.
    pub rejected: bool,
    /// What a warning about a game's record is about. Errors, and warnings about the store, have no kind.
    pub kind: Option<WarningKind>,
}

impl Problem {
    pub(crate) fn rejection(path: String, line: Option<usize>, cause: String) -> Self {
        Self { path, line, cause, rejected: true, kind: None }
    }

    /// A warning about what has become of stored games.
    pub(crate) fn warning(path: String, cause: String) -> Self {
        Self { path, line: None, cause, rejected: false, kind: None }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let control = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
        f.write_str(&self.path.chars().map(control).collect::<String>())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))?;
        write!(f, ": {}", self.cause)
    }
}
