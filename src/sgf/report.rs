//! Errors and warnings, and the lines that they name.

use std::fmt;

/// The most warnings that one game gets, before a last one that counts the rest.
const MAX_WARNINGS: usize = 20;

/// Why a game, or a whole file, could not be read. Prints the cause alone, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    line: usize,
    cause: String,
}

impl Error {
    pub(super) fn new(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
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
    cause: String,
}

impl Warning {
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

/// An error that knows its offset in the text, and not yet its line.
pub(super) struct Fault {
    pub at: usize,
    pub cause: String,
}

impl Fault {
    pub fn new(at: usize, cause: impl fmt::Display) -> Self {
        Self { at, cause: cause.to_string() }
    }
}

/// The warnings of one game, by offset in the text.
#[derive(Default)]
pub(super) struct Repairs {
    kept: Vec<(usize, String)>,
    left_out: usize,
    first_left_out: usize,
}

impl Repairs {
    /// Notes a repair. Past the limit, `cause` is not even formatted.
    #[cold]
    pub fn note(&mut self, at: usize, cause: impl fmt::Display) {
        if self.kept.len() < MAX_WARNINGS {
            return self.kept.push((at, cause.to_string()));
        }
        if self.left_out == 0 {
            self.first_left_out = at;
        }
        self.left_out += 1;
    }

    pub fn into_warnings(mut self, text: &str, lines: &mut Lines) -> Vec<Warning> {
        self.kept.sort_by_key(|repair| repair.0);
        if self.left_out > 0 {
            self.kept.push((self.first_left_out, format!("{} more repairs are not listed", self.left_out)));
        }
        self.kept.into_iter().map(|(at, cause)| Warning { line: lines.seek(text, at), cause }).collect()
    }
}

/// Text from a file, for a message: cut short, with control characters escaped.
pub(super) struct Shown<'a>(pub &'a str);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut chars = self.0.chars();
        chars.by_ref().take(24).try_for_each(|char| write!(f, "{}", char.escape_debug()))?;
        chars.next().map_or(Ok(()), |_| f.write_str("..."))
    }
}

/// Turns offsets into line numbers, at the cost of the distance from the last offset.
#[derive(Clone, Debug, Default)]
pub(super) struct Lines {
    offset: usize,
    breaks: usize,
}

impl Lines {
    /// The line that holds the byte at `offset`. Lines end with LF, CR LF or CR.
    #[inline]
    pub fn seek(&mut self, text: &str, offset: usize) -> usize {
        let bytes = text.as_bytes();
        let from = self.offset.min(offset);
        let to = self.offset.max(offset);
        let mut breaks = bytes[from..to].iter().filter(|&&byte| byte == b'\n').count();
        if bytes[from..to].contains(&b'\r') {
            breaks +=
                (from..to).filter(|&at| bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')).count();
        }
        self.breaks = if offset < self.offset { self.breaks - breaks } else { self.breaks + breaks };
        self.offset = offset;
        self.breaks + 1
    }

    /// Moves on to an offset whose line is already known.
    #[inline]
    pub fn jump(&mut self, offset: usize, line: usize) {
        self.offset = offset;
        self.breaks = line - 1;
    }
}
