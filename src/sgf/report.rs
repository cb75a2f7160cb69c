//! Errors and warnings, and the lines that they name.

use std::fmt;
use std::ops::Range;

use crate::go::{Color, Move, Size};

/// The most warnings that one game gets, apart from the first of each kind and a last one that counts the rest.
const MAX_WARNINGS: usize = 20;
/// A main line with more points off the board than this, all different, was played on another board or is damaged.
const MAX_OFF_BOARD: usize = 2;

/// Why a game, or a whole file, could not be read. Prints the cause alone, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    line: usize,
    cause: String,
}

impl Error {
    pub(crate) fn new(line: usize, cause: impl fmt::Display) -> Self {
        Self { line, cause: cause.to_string() }
    }

    /// The line of the file, from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}

/// Something that the reader repaired or guessed. Prints the cause alone, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    line: usize,
    kind: WarningKind,
    cause: String,
}

/// What a warning is about. Prints as words that can follow "warnings about".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// The encoding was guessed, or is in doubt.
    Encoding,
    /// Some bytes were no characters.
    BrokenText,
    /// A bracket, a name or a node was not written as the format says.
    Syntax,
    /// Text was left out.
    Skipped,
    /// The record stops before the game's end.
    CutOff,
    /// A move or a stone was written in an unusual way.
    Point,
    /// A move or a stone is not on the board.
    OffBoard,
    /// A move breaks the rules of Go. An import finds these, and the readers do not.
    IllegalMove,
    /// The komi was not written in points.
    Komi,
    /// The handicap is not the one that the record names.
    Handicap,
    /// It is not sure who played which colour.
    Players,
}

impl fmt::Display for WarningKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Encoding => "encodings",
            Self::BrokenText => "broken characters",
            Self::Syntax => "syntax",
            Self::Skipped => "text that was skipped",
            Self::CutOff => "games that are cut off",
            Self::Point => "the way that points are written",
            Self::OffBoard => "points off the board",
            Self::IllegalMove => "illegal moves",
            Self::Komi => "komi",
            Self::Handicap => "handicaps",
            Self::Players => "who played",
        })
    }
}

impl Warning {
    /// What it is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The line of the file, from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

/// An error that knows its place, which in SGF is an offset in the text and not yet a line.
pub(crate) struct Fault {
    pub at: usize,
    pub cause: String,
}

impl Fault {
    pub fn new(at: usize, cause: impl fmt::Display) -> Self {
        Self { at, cause: cause.to_string() }
    }
}

/// The warnings of one game, each with its place as in a [`Fault`].
#[derive(Default)]
pub(crate) struct Repairs {
    kept: Vec<(usize, WarningKind, String)>,
    left_out: usize,
    first_left_out: Option<(usize, WarningKind)>,
    /// The main line's points that are off the board, as they are written.
    off_board: Vec<String>,
}

impl Repairs {
    /// Notes a repair. Past the limit, `cause` is not even formatted, unless it is the first of its kind.
    #[cold]
    pub fn note(&mut self, at: usize, kind: WarningKind, cause: impl fmt::Display) {
        if self.kept.len() < MAX_WARNINGS || !self.has(kind) {
            return self.kept.push((at, kind, cause.to_string()));
        }
        self.first_left_out.get_or_insert((at, kind));
        self.left_out += 1;
    }

    pub fn has(&self, kind: WarningKind) -> bool {
        self.kept.iter().any(|repair| repair.1 == kind)
    }

    /// The pass that stands for a move off the board, unless the game cannot be trusted. Dictionaries write
    /// "plays elsewhere" so, and editors have bugs.
    pub fn pass_instead(
        &mut self,
        at: usize,
        color: Color,
        written: impl fmt::Display,
        size: Size,
        is_on_main_line: bool,
    ) -> Result<Move, Fault> {
        let written = written.to_string();
        let cause = format!("the move {color}[{written}] is not on the {size} board");
        if is_on_main_line && !self.off_board.contains(&written) {
            if self.off_board.len() == MAX_OFF_BOARD {
                return Err(Fault::new(at, format_args!("{cause}, nor are others before it")));
            }
            self.off_board.push(written);
        }
        self.note(at, WarningKind::OffBoard, format_args!("{cause}; read it as a pass"));
        Ok(Move::pass(color))
    }

    pub fn into_warnings(mut self, mut line_of: impl FnMut(usize) -> usize) -> Vec<Warning> {
        self.kept.sort_by_key(|repair| repair.0);
        if let Some((at, kind)) = self.first_left_out {
            self.kept.push((at, kind, format!("{} more repairs are not listed", self.left_out)));
        }
        self.kept.into_iter().map(|(at, kind, cause)| Warning { line: line_of(at), kind, cause }).collect()
    }
}

/// Text from a file, for a message: cut short, with control characters escaped.
pub(crate) struct Shown<'a>(pub &'a str);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut chars = self.0.chars();
        chars.by_ref().take(24).try_for_each(|char| write!(f, "{}", char.escape_debug()))?;
        chars.next().map_or(Ok(()), |_| f.write_str("..."))
    }
}

/// Turns offsets into line numbers, at the cost of the distance from the last offset.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    pub offset: usize,
    /// The line that holds it.
    pub line: usize,
}

impl Lines {
    /// The line that holds the byte at `offset`.
    #[inline]
    pub fn seek(&mut self, text: &str, offset: usize) -> usize {
        if offset < self.offset {
            self.line -= line_breaks(text.as_bytes(), offset..self.offset);
        } else {
            self.line += line_breaks(text.as_bytes(), self.offset..offset);
        }
        self.offset = offset;
        self.line
    }
}

/// How many lines end within a range of the bytes. Lines end with LF, CR LF or CR.
#[inline]
pub(super) fn line_breaks(bytes: &[u8], range: Range<usize>) -> usize {
    let within = &bytes[range.clone()];
    let is_alone = |at: &usize| bytes.get(range.start + at + 1) != Some(&b'\n');
    memchr::memchr_iter(b'\n', within).count() + memchr::memchr_iter(b'\r', within).filter(is_alone).count()
}
