//! Reading game records in any format: SGF, and the GIB, NGF and UGF that the servers of Tygem, WBaduk and
//! Pandanet write.
//!
//! Every format gives the [`Record`] that SGF does, with the game's information in SGF's properties.

mod branches;
mod draft;
mod gib;
mod ngf;
mod ugf;

use std::fmt;
use std::io::{self, Read};
use std::iter::once;

use self::branches::PartRecords;
use crate::sgf::{Encoding, Error, Games, Part, Parts, Record, next_game};

/// A format of game records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The Smart Game Format, with any number of games in a file.
    Sgf,
    /// Tygem's.
    Gib,
    /// WBaduk's and Cyberoro's.
    Ngf,
    /// Pandanet's.
    Ugf,
}

impl Format {
    /// The extensions of game records, each with its format.
    pub const EXTENSIONS: &[(&str, Self)] = &[
        ("sgf", Self::Sgf),
        ("sgfs", Self::Sgf),
        ("mgt", Self::Sgf),
        ("gib", Self::Gib),
        ("ngf", Self::Ngf),
        ("ugf", Self::Ugf),
        ("ugi", Self::Ugf),
    ];

    /// The format that a file's extension stands for, in either case.
    pub fn of_name(name: &str) -> Option<Self> {
        let (_, extension) = name.rsplit_once('.')?;
        Self::EXTENSIONS.iter().find(|known| known.0.eq_ignore_ascii_case(extension)).map(|known| known.1)
    }

    /// The format that a file's first bytes show.
    pub(crate) fn of_bytes(head: &[u8]) -> Option<Self> {
        if gib::is_start(head) {
            Some(Self::Gib)
        } else if ugf::is_start(head) {
            Some(Self::Ugf)
        } else if next_game(head, 0).is_some() {
            Some(Self::Sgf)
        } else {
            ngf::is_start(head).then_some(Self::Ngf)
        }
    }

    pub(crate) fn read(self, part: Result<Part, Error>) -> PartRecords {
        let part = match part {
            Ok(part) => part,
            Err(error) => return Box::new(once(Err(error))),
        };
        match self {
            Self::Sgf => Box::new(Games::new(part).flat_map(|read| match read {
                Ok(record) => branches::games(record),
                Err(error) => Box::new(once(Err(error))),
            })),
            Self::Gib => Box::new(once(gib::read(&part))),
            Self::Ngf => Box::new(once(ngf::read(&part))),
            Self::Ugf => Box::new(once(ugf::read(&part))),
        }
    }
}

/// A file in any format, as parts that any thread can read with [`Format::read`].
pub(crate) struct FileParts<R> {
    pub format: Format,
    parts: Parts<R>,
}

impl<R: Read> FileParts<R> {
    /// Takes the bytes that have been read from a file so far, and the rest of it.
    pub fn new(name: &str, head: Vec<u8>, reader: R, encoding: Option<Encoding>) -> io::Result<Self> {
        let parts = Parts::new(head, reader, encoding)?;
        // Downloads are often misnamed.
        let format = Format::of_bytes(parts.head()).or_else(|| Format::of_name(name)).unwrap_or(Format::Sgf);
        Ok(Self { format, parts })
    }
}

impl<R: Read> Iterator for FileParts<R> {
    type Item = Result<Part, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.format {
            Format::Sgf => self.parts.next_game(),
            Format::Gib | Format::Ngf | Format::Ugf => self.parts.whole(),
        }
    }
}

/// Reads the games of a file in any format, one at a time. The file can have any length, since only the game that
/// is being read is in memory.
///
/// A variation that names other players is a game of its own, with the moves that lead to it.
///
/// A game that cannot be read is one error, and the games after it still come. A file with no game gives exactly
/// one error. Moves are not checked against the rules of Go.
///
/// ```
/// use okonomi::formats::Records;
///
/// let file = "[Header]\nSize=9\nPlayerB=Ada,3d\nWinner=B,C\n[Data]\nEE,B1,1,0\n";
/// let record = Records::new("game.ugf", file.as_bytes(), None)?.next().unwrap()?;
/// assert_eq!(record.game.info().black.as_deref(), Some("Ada"));
/// assert_eq!(record.game.root().values("RE"), ["B+R"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Records<R> {
    parts: FileParts<R>,
    current: PartRecords,
    index: usize,
}

impl<R: Read> Records<R> {
    /// Starts on a file. Its first bytes tell its format, and where they do not, its `name` does.
    ///
    /// An `encoding` holds whatever the file declares, apart from a byte order mark of UTF-16.
    pub fn new(name: &str, reader: R, encoding: Option<Encoding>) -> io::Result<Self> {
        FileParts::new(name, Vec::new(), reader, encoding).map(Self::of)
    }

    pub(crate) fn of(parts: FileParts<R>) -> Self {
        Self { parts, current: Box::new(std::iter::empty()), index: 0 }
    }

    /// The format that the file is read in.
    pub fn format(&self) -> Format {
        self.parts.format
    }
}

impl<R: Read> Iterator for Records<R> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let read = match self.current.next() {
            Some(read) => read,
            None => {
                self.current = self.parts.format.read(self.parts.next()?);
                self.current.next()?
            }
        };
        let index = self.index;
        self.index += 1;
        Some(read.map(|record| Record { index, ..record }))
    }
}

impl<R> fmt::Debug for Records<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Records");
        fields.field("format", &self.parts.format).field("index", &self.index).finish_non_exhaustive()
    }
}
