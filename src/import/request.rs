//! What an import is asked, and what it reports.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::sgf::{Encoding, WarningKind};
use crate::store::{Cancel, Error, GameEntry, GameId, Result, Skip};

/// What to import and how, for [`Writer::import_with`](crate::Writer::import_with).
///
/// ```
/// use okonomi::{Import, Options, Skip, Writer};
/// # let folder = tempfile::tempdir()?;
///
/// let record = "(;SZ[9]PB[Ada];B[ee];W[cc])";
/// let import = Import::new().reader("club.sgf", record.as_bytes()).source("the club").skip(Skip::None);
/// assert_eq!(Writer::open(&folder, Options::new())?.import_with(import)?.games, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Import<'a> {
    pub(super) inputs: Vec<Input<'a>>,
    pub(super) rules: Rules,
    pub(super) observer: Observer<'a>,
}

pub(super) type Observer<'a> = Box<dyn FnMut(ImportEvent<'_>) + 'a>;

pub(super) enum Input<'a> {
    Path(PathBuf),
    Stream(String, Box<dyn Read + 'a>),
}

/// Which stored games an import may remove. Each takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// Those whose files have new versions of them.
    Versions,
    /// Those that have left the files that are read.
    Files,
    /// Those of deleted files.
    Folders,
}

#[derive(Debug)]
pub(super) struct Rules {
    pub source: Option<String>,
    pub skip: Skip,
    pub strict: bool,
    pub reach: Reach,
    pub restore: bool,
    pub allow_empty: bool,
    pub moved_from: Option<PathBuf>,
    pub max_unpacked: Option<u64>,
    pub encoding: Option<Encoding>,
    pub cancel: Cancel,
}

impl Rules {
    pub fn require_wanted(&self) -> Result<()> {
        if self.cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl<'a> Import<'a> {
    /// Nothing to import yet, with identical games skipped and faults repaired where they can be.
    pub fn new() -> Self {
        let rules = Rules {
            source: None,
            skip: Skip::default(),
            strict: false,
            reach: Reach::Versions,
            restore: false,
            allow_empty: false,
            moved_from: None,
            max_unpacked: None,
            encoding: None,
            cancel: Cancel::new(),
        };
        Self { inputs: Vec::new(), rules, observer: Box::new(|_| {}) }
    }

    /// Adds a file of any name, or the files at any depth of a folder that have one of the
    /// [extensions of game records](crate::formats::Format::EXTENSIONS).
    ///
    /// With the `archives` feature a file may be a zip or a tar, and may be compressed with gzip, xz, bzip2 or
    /// Zstandard. In a folder, its name has to say so.
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.inputs.push(Input::Path(path.as_ref().to_owned()));
        self
    }

    /// Adds a stream, which is read as a file with this name.
    pub fn reader(mut self, name: &str, reader: impl Read + 'a) -> Self {
        self.inputs.push(Input::Stream(name.to_owned(), Box::new(reader)));
        self
    }

    /// Who is credited with the games' comments. Without it that is each game's annotator, else its file.
    pub fn source(mut self, source: &str) -> Self {
        self.rules.source = Some(source.to_owned());
        self
    }

    /// Which games are left out because the store has them. With [`Skip::None`] nothing is linked either.
    pub fn skip(mut self, skip: Skip) -> Self {
        self.rules.skip = skip;
        self
    }

    /// Whether a game that would get a warning is rejected instead.
    pub fn strict(mut self, strict: bool) -> Self {
        self.rules.strict = strict;
        self
    }

    /// Whether the games that have left the files that are read are removed too. A file that is cut off, or has a
    /// game that cannot be read, loses none. A stream stands for the games that are stored under its name and source,
    /// and came from no folder.
    ///
    /// No added comment or edit is lost. They wait for the game, and it has them again if it comes back in any file.
    /// Meanwhile its comments are on their positions.
    pub fn replace(self, replace: bool) -> Self {
        self.reaching(Reach::Files, replace)
    }

    fn reaching(mut self, reach: Reach, is_wanted: bool) -> Self {
        match is_wanted {
            true => self.rules.reach = self.rules.reach.max(reach),
            false if self.rules.reach == reach => self.rules.reach = Reach::Versions,
            false => {}
        }
        self
    }

    /// Whether the games that were removed from the store come back, if the files have them.
    pub fn restore(mut self, restore: bool) -> Self {
        self.rules.restore = restore;
        self
    }

    /// Whether the store is made to follow the inputs: as with [`Import::replace`], but the games of deleted files
    /// are removed too. Files that have not changed are hashed and not parsed.
    ///
    /// A folder that is missing or empty is an [`Error::Sync`], and nothing changes. So is a new one, if a folder that
    /// the store's games came from is missing. To see what a sync would do, read its report and drop the writer
    /// without a commit.
    ///
    /// ```
    /// use okonomi::{Import, Options, Writer};
    /// # let store = tempfile::tempdir()?;
    ///
    /// let writer = Writer::open(&store, Options::new())?;
    /// let sync = || writer.import_with(Import::new().path("examples/games").sync(true));
    /// assert_eq!(sync()?.games, 36);
    /// assert_eq!(sync()?.unchanged, 36);
    /// writer.commit()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sync(self, sync: bool) -> Self {
        self.reaching(Reach::Folders, sync)
    }

    /// Whether a sync of a folder that is missing, or has no game files, removes all the games that came from it.
    pub fn allow_empty(mut self, allow: bool) -> Self {
        self.rules.allow_empty = allow;
        self
    }

    /// Tells a sync that its folder is the one that was imported from this path, and has moved since.
    pub fn moved_from(mut self, path: impl AsRef<Path>) -> Self {
        self.rules.moved_from = Some(path.as_ref().to_owned());
        self
    }

    /// The encoding of the files, whatever they declare, and of the names in a zip that does not mark them as UTF-8.
    /// Only a byte order mark of UTF-16 overrules it.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.rules.encoding = Some(encoding);
        self
    }

    /// The most bytes that one archive or compressed file may unpack to. By default that is 8 GiB. It rises to
    /// 100 times the size of a large file, and falls to 1,100 times that of a small one, but not below 512 MiB.
    pub fn max_unpacked_bytes(mut self, bytes: u64) -> Self {
        self.rules.max_unpacked = Some(bytes);
        self
    }

    /// Lets another thread stop the import, which then fails with [`Error::Cancelled`].
    ///
    /// Half an import must not be committed, so the writer refuses all further work. The store keeps its last commit.
    pub fn cancelled_by(mut self, cancel: &Cancel) -> Self {
        self.rules.cancel = cancel.clone();
        self
    }

    /// Is told of each problem and of progress, in order, on the caller's thread. It must not call the writer.
    pub fn observer(mut self, observer: impl FnMut(ImportEvent<'_>) + 'a) -> Self {
        self.observer = Box::new(observer);
        self
    }
}

impl Default for Import<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Import<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Import").field("rules", &self.rules).finish_non_exhaustive()
    }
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
    /// Games left out because they were removed from the store. [`Import::restore`] brings them back.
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
    pub(super) fn rejection(path: String, line: Option<usize>, cause: String) -> Self {
        Self { path, line, cause, rejected: true, kind: None }
    }

    /// A warning about what has become of stored games.
    pub(super) fn warning(path: String, cause: String) -> Self {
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
