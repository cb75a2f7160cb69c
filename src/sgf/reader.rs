//! The games of a file, one at a time.

use std::borrow::Cow;
use std::fmt;
use std::iter::FusedIterator;

use super::decode::{Guess, decode};
use super::report::{Error, Lines, Repairs, Warning};
use super::tree::{Progress, Tree};
use super::{MAX_BYTES, outside};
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
    lines: Vec<(NodeIndex, u32)>,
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
    text: Cow<'a, str>,
    /// What was guessed about the encoding of the text not yet read, last first.
    guesses: Vec<Guess>,
    too_large: bool,
    index: usize,
    next_game: Option<usize>,
    progress: Progress,
}

impl<'a> Reader<'a> {
    /// Starts on the bytes of a file. UTF-8 is read in place; other encodings are converted here.
    pub fn new(bytes: &'a [u8]) -> Self {
        let too_large = bytes.len() > MAX_BYTES;
        let (text, mut guesses) = decode(if too_large { &[] } else { bytes });
        guesses.reverse();
        let progress = Progress::new(&text);
        let next_game = outside::next_game(&text, 0);
        Self { text, guesses, next_game, too_large, index: 0, progress }
    }

    fn read_game(&mut self, start: usize) -> Result<Record, Error> {
        let mut repairs = Repairs::default();
        let read = Tree::read(&self.text, start, &mut self.progress, &mut repairs);
        let end = self.progress.at;
        self.next_game = outside::next_game(&self.text, end);
        let before = if self.index == 0 { 0..start } else { 0..0 };
        let mut has_remains = self.next_game.is_none() && outside::is_cut_off(&self.text[end..]);
        for outside in [before, end..self.next_game.unwrap_or(self.text.len())] {
            if let Some(at) = outside::stray_move(&self.text[outside.clone()]) {
                repairs.note(outside.start + at, "skipped moves that are outside any game");
                has_remains = true;
            }
        }
        let extent = match (self.progress.is_cut_off, has_remains) {
            (true, _) => Extent::CutOff,
            (false, true) => Extent::BesideRemains,
            (false, false) => Extent::Whole,
        };
        let lines: &mut Lines = &mut self.progress.lines;
        let (game, node_lines) =
            read.map_err(|fault| Error::new(lines.seek(&self.text, fault.at), fault.cause))?;
        while self.guesses.pop_if(|guess| guess.span.end <= start).is_some() {}
        for guess in self.guesses.iter().rev().take_while(|guess| guess.span.start < end) {
            repairs.note(guess.span.start.max(start), &guess.cause);
        }
        let warnings = repairs.into_warnings(&self.text, lines);
        Ok(Record { game, index: self.index, warnings, extent, lines: node_lines })
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = match self.next_game {
            Some(start) => self.read_game(start),
            None if self.index > 0 => return None,
            None if self.too_large => Err(Error::new(1, format!("the file is over {} MiB", MAX_BYTES >> 20))),
            None => Err(Error::new(1, outside::why_no_game(&self.text))),
        };
        self.index += 1;
        Some(item)
    }
}

impl FusedIterator for Reader<'_> {}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("index", &self.index).finish_non_exhaustive()
    }
}
