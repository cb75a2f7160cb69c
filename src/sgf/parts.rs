//! Cutting a file of any length into parts that can be read on their own, in memory that does not grow with it.

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8, UTF_16BE, UTF_16LE};

use super::boundary::Boundary;
use super::encoding::{Encoding, Known};
use super::report::{Error, line_breaks};

/// The most bytes that one game can have: 256 MiB. A collection can have any length.
pub const MAX_BYTES: usize = 256 << 20;
/// How many bytes are read at once.
const BLOCK: usize = 64 << 10;
/// A game that is too large is passed over, unless it is this many times too large.
const MAX_EXCESS: usize = 4;
const UTF8_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// A game's bytes, with the other text that follows it. Seldom, it holds several games.
#[derive(Debug)]
pub(crate) struct Part {
    pub bytes: Vec<u8>,
    pub known: Known,
    /// The line of the file on which it starts.
    pub line: usize,
    pub is_last: bool,
}

/// The parts of a file. There is at least one, or an error.
pub(crate) struct Parts<R> {
    reader: R,
    /// Whether the reader has no more.
    is_spent: bool,
    is_finished: bool,
    /// What has been read. The next part is at `start`.
    buffer: Vec<u8>,
    start: usize,
    line: usize,
    boundary: Boundary,
    known: Known,
    /// Turns UTF-16, in which no bracket could be found, into UTF-8 as it is read.
    utf16: Option<Decoder>,
}

impl<R: Read> Parts<R> {
    /// Takes the bytes that have been read from a file so far, and the rest of it.
    pub fn new(head: Vec<u8>, reader: R, encoding: Option<Encoding>) -> io::Result<Self> {
        let mut parts = Self {
            reader,
            is_spent: false,
            is_finished: false,
            buffer: head,
            start: 0,
            line: 1,
            boundary: Boundary::default(),
            known: encoding.map_or(Known::Nothing, Known::Given),
            utf16: None,
        };
        parts.fill()?;
        let marked = encoding_rs::Encoding::for_bom(&parts.buffer).map(|(encoding, _)| encoding);
        let named = marked.into_iter().chain(encoding.map(|encoding| encoding.0));
        if let Some(utf16) = named.into_iter().find(|named| [UTF_16LE, UTF_16BE].contains(named)) {
            parts.utf16 = Some(utf16.new_decoder_with_bom_removal());
            parts.known = Known::Given(Encoding(UTF_8));
            parts.convert_from(0);
        } else if marked.is_some() && encoding.is_none() {
            parts.known = Known::Marked;
        }
        Ok(parts)
    }

    /// The start of the file, before any part has been taken.
    pub fn head(&self) -> &[u8] {
        let head = &self.buffer[..self.buffer.len().min(BLOCK)];
        head.strip_prefix(UTF8_MARK).unwrap_or(head)
    }

    /// The next game of a file in SGF.
    pub fn next_game(&mut self) -> Option<Result<Part, Error>> {
        (!self.is_finished).then(|| self.find_game())
    }

    /// All of a file that holds one game.
    pub fn whole(&mut self) -> Option<Result<Part, Error>> {
        (!self.is_finished).then(|| {
            while !self.is_spent && self.buffer.len() <= MAX_BYTES {
                self.fill().map_err(|error| self.give_up(&error))?;
            }
            self.is_finished = true;
            self.take(self.buffer.len())
        })
    }

    fn find_game(&mut self) -> Result<Part, Error> {
        let line = self.line;
        let mut excess = 0;
        let length = loop {
            let bytes = &self.buffer[self.start..];
            // Most files end after one game with no variations, and need no search.
            let is_single = self.is_spent && memchr::memchr_iter(b'(', bytes).nth(1).is_none() && excess == 0;
            if !is_single && let Some(next) = self.boundary.find(bytes, self.is_spent) {
                // Files that were joined keep their byte order marks.
                break bytes[..next].strip_suffix(UTF8_MARK).map_or(next, <[u8]>::len);
            }
            if self.is_spent {
                self.is_finished = true;
                break bytes.len();
            }
            if self.boundary.at > MAX_BYTES {
                let searched = self.boundary.at;
                excess += 1;
                if !self.boundary.forget(bytes) || excess == MAX_EXCESS {
                    self.is_finished = true;
                    let cause = format!("{}; the rest of the file is not read", too_large());
                    return Err(Error::new(line, cause));
                }
                self.pass(searched);
            }
            self.fill().map_err(|error| self.give_up(&error))?;
        };
        if excess > 0 {
            self.pass(length);
            return Err(Error::new(line, too_large()));
        }
        self.take(length)
    }

    fn take(&mut self, length: usize) -> Result<Part, Error> {
        let line = self.line;
        let start = self.start;
        self.pass(length);
        if length > MAX_BYTES {
            return Err(Error::new(line, too_large()));
        }
        let mut bytes = if start == 0 && self.is_finished {
            std::mem::take(&mut self.buffer)
        } else {
            self.buffer[start..start + length].to_vec()
        };
        if bytes.starts_with(UTF8_MARK) {
            bytes.drain(..UTF8_MARK.len());
        }
        Ok(Part { bytes, known: self.known, line, is_last: self.is_finished })
    }

    fn pass(&mut self, length: usize) {
        if !self.is_finished {
            self.line += line_breaks(&self.buffer, self.start..self.start + length);
            self.start += length;
        }
    }

    fn fill(&mut self) -> io::Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let filled = self.buffer.len();
        if filled >= BLOCK && self.buffer.capacity() < filled + 2 * BLOCK {
            // Doubling could take twice the size of the largest game.
            self.buffer.reserve_exact(2 * BLOCK + filled / 8);
        }
        self.is_spent = self.reader.by_ref().take(BLOCK as u64).read_to_end(&mut self.buffer)? < BLOCK;
        self.convert_from(filled);
        Ok(())
    }

    /// Turns the end of the buffer into UTF-8, if the file is UTF-16.
    fn convert_from(&mut self, start: usize) {
        let Some(decoder) = &mut self.utf16 else { return };
        let bytes = self.buffer.split_off(start);
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        if decoder.decode_to_string(&bytes, &mut text, self.is_spent).2 {
            self.known = Known::DamagedUtf16;
        }
        self.buffer.extend_from_slice(text.as_bytes());
    }

    fn give_up(&mut self, error: &io::Error) -> Error {
        self.is_finished = true;
        Error::new(self.line, format!("cannot read from here on: {error}"))
    }
}

fn too_large() -> String {
    format!("the game is over the limit of {} MiB", MAX_BYTES >> 20)
}
