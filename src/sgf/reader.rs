//! The games of a file, one at a time.

use std::fmt;
use std::iter::FusedIterator;

use super::cursor::{Cursor, Source};
use super::report::{Error, Warning};
use crate::go::{Game, NodeIndex};

/// A game as it was read.
#[derive(Clone, Debug)]
pub struct Record {
    /// The game.
    pub game: Game,
    /// Its place in the file, from 0. Games that could not be read are counted.
    pub index: usize,
    /// What was repaired or guessed: at most 20, and then one that counts the rest.
    pub warnings: Vec<Warning>,
    pub(crate) extent: Extent,
    /// Nodes in order, each with its line. A node that is left out is on the line of the one before it.
    pub(super) lines: Vec<(NodeIndex, u32)>,
}

/// Whether a game, or the text next to it, shows that part of the file is missing or cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// The game stops before its end.
    CutOff,
    /// The game is whole, but beside it lie the remains of another.
    BesideRemains,
}

impl Record {
    /// The line of the file, from 1, on which a node starts.
    pub fn line(&self, node: NodeIndex) -> usize {
        self.lines[..self.lines.partition_point(|start| start.0 <= node)]
            .last()
            .map_or(1, |start| start.1 as usize)
    }
}

/// Reads the games of a file, one at a time.
///
/// A game that cannot be read is one error, and the games after it still come. A file with no game gives
/// exactly one error. Moves are not checked against the rules of Go.
///
/// ```
/// use okonomi::sgf::Reader;
///
/// let mut reader = Reader::new(b"(;GM[11])\n(;SZ[9];B[ee]");
/// assert_eq!(reader.next().unwrap().unwrap_err().to_string(), "GM[11] is another game, not Go");
/// let record = reader.next().unwrap()?;
/// assert_eq!((record.index, record.game.node_count(), record.warnings[0].line()), (1, 2, 2));
/// # Ok::<(), okonomi::sgf::Error>(())
/// ```
pub struct Reader<'a> {
    source: Source<'a>,
    cursor: Cursor,
}

impl<'a> Reader<'a> {
    /// Starts on the bytes of a file. UTF-8 is read in place; other encodings are converted here.
    pub fn new(bytes: &'a [u8]) -> Self {
        let source = Source::new(bytes);
        Self { cursor: Cursor::new(&source), source }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.cursor.read(&self.source)
    }
}

impl FusedIterator for Reader<'_> {}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("index", &self.cursor.index()).finish_non_exhaustive()
    }
}
