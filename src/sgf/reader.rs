//! The games of a file, one at a time.

use std::fmt;
use std::iter::FusedIterator;

use super::boundary;
use super::encoding::{Decoded, decode_game, has_ascii_second_bytes, misplaced_escape};
use super::parts::{Part, Parts};
use super::report::{Error, Repairs, Warning, WarningKind};
use super::tree::{Progress, Tree};
use crate::go::{FOX, Game, NodeIndex};

/// A game as it was read.
#[derive(Clone, Debug)]
pub struct Record {
    /// The game.
    pub game: Game,
    /// Its place in the file, from 0. Games that could not be read are counted.
    pub index: usize,
    /// What was repaired or guessed: the first 20, the first of any other kind, and one that counts the rest.
    pub warnings: Vec<Warning>,
    pub(crate) extent: Extent,
    /// Nodes in order, each with its line. A node that is left out is on the line of the one before it.
    pub(crate) lines: Vec<(NodeIndex, usize)>,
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
        self.lines[..self.lines.partition_point(|start| start.0 <= node)].last().map_or(1, |start| start.1)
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
    parts: Parts<&'a [u8]>,
    games: Option<Games>,
    index: usize,
}

impl<'a> Reader<'a> {
    /// Starts on the bytes of a file. [`Records`](crate::formats::Records) reads a stream, and other formats too.
    pub fn new(bytes: &'a [u8]) -> Self {
        let parts = Parts::new(Vec::new(), bytes, None).expect("reading from memory cannot fail");
        Self { parts, games: None, index: 0 }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let read = match self.games.as_mut().and_then(Games::next) {
            Some(read) => read,
            None => match self.parts.next_game()? {
                Ok(part) => self.games.insert(Games::new(part)).next()?,
                Err(error) => Err(error),
            },
        };
        let index = self.index;
        self.index += 1;
        Some(read.map(|record| Record { index, ..record }))
    }
}

impl FusedIterator for Reader<'_> {}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("index", &self.index).finish_non_exhaustive()
    }
}

/// The games in one part of a file: at least one, or an error. Whoever knows the parts before it has to number them.
pub(crate) struct Games {
    decoded: Decoded,
    is_first: bool,
    next_game: Option<usize>,
    progress: Progress,
}

impl Games {
    pub fn new(part: Part) -> Self {
        let mut decoded = decode_game(part.bytes, part.known);
        if let Some(text) = with_line_breaks(&decoded.text) {
            decoded.text = text;
        }
        let next_game = boundary::next_game(decoded.text.as_bytes(), 0);
        let progress = Progress::new(&decoded.text, part.line, part.is_last);
        Self { decoded, is_first: true, next_game, progress }
    }

    fn read_game(&mut self, start: usize, is_first: bool) -> Result<Record, Error> {
        let Decoded { text, encoding, .. } = &self.decoded;
        let mut repairs = Repairs::default();
        let read = Tree::read(text, start, &mut self.progress, &mut repairs);
        let end = self.progress.at;
        self.next_game = boundary::next_game(text.as_bytes(), end);
        let before = if is_first { 0..start } else { 0..0 };
        let mut has_remains = self.next_game.is_none() && boundary::is_cut_off(&text[end..]);
        for outside in [before, end..self.next_game.unwrap_or(text.len())] {
            if let Some(at) = boundary::stray_move(&text[outside.clone()]) {
                let cause = "skipped moves that are outside any game";
                repairs.note(outside.start + at, WarningKind::Skipped, cause);
                has_remains = true;
            }
        }
        let extent = match (repairs.has(WarningKind::CutOff), has_remains) {
            (true, _) => Extent::CutOff,
            (false, true) => Extent::BesideRemains,
            (false, false) => Extent::Whole,
        };
        let lines = &mut self.progress.lines;
        let (game, node_lines) = read.map_err(|fault| Error::new(lines.seek(text, fault.at), fault.cause))?;
        self.decoded.warn(start..end, |at| at, &mut repairs);
        if has_ascii_second_bytes(encoding)
            && let Some(at) = misplaced_escape(&text[start..end])
        {
            let cause =
                "a backslash keeps a value from ending here, so it takes in the property or move after it";
            repairs.note(start + at, WarningKind::Syntax, cause);
        }
        let warnings = repairs.into_warnings(|at| lines.seek(text, at));
        Ok(Record { game, index: 0, warnings, extent, lines: node_lines })
    }
}

impl Iterator for Games {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let is_first = std::mem::take(&mut self.is_first);
        match self.next_game {
            Some(start) => Some(self.read_game(start, is_first)),
            None if is_first => {
                let text = &self.decoded.text;
                Some(Err(Error::new(self.progress.lines.seek(text, 0), boundary::why_no_game(text))))
            }
            None => None,
        }
    }
}

/// Whether the text of a game comes from Fox.
fn is_fox(text: &str) -> bool {
    FOX.iter().any(|fox| text.match_indices(fox).any(|(at, _)| text[..at].ends_with('[')))
}

/// The text with its line breaks, if it has them as Fox's download service writes them: a backslash and a letter.
fn with_line_breaks(text: &str) -> Option<String> {
    memchr::memchr(b'\\', text.as_bytes())?;
    let follows_value = |(at, _): (usize, &str)| !text[..at].ends_with('\\');
    if !text.match_indices("]\\r\\n").any(follows_value) && !is_fox(text) {
        return None;
    }
    let mended = |stretch: &str| stretch.replace("\\r", "\r").replace("\\n", "\n").replace("\\t", "\t");
    Some(text.split("\\\\").map(mended).collect::<Vec<_>>().join("\\\\"))
}
