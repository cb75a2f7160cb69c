//! The entry for an explored position, and writing a segment of them.

use byteorder::{ByteOrder, LittleEndian};

use super::Context;
use crate::engine::{IndexWriter, NewSegment, Result, SegmentName};
use crate::go::{Board, Color, Position, Size, Symmetry, Target, mix};
use crate::store::{Meta, Settings, sections};

/// The bits of an entry's eighth byte.
const TO_PLAY: u8 = 3;
const DELETED: u8 = 4;
const HAS_BANNED: u8 = 8;
const HAS_BYTES: u8 = 16;

/// A position in a context: what a value is stored under.
pub(crate) struct Subject<'a> {
    pub key: u64,
    target: Target<'a>,
    to_play: Color,
    bytes: &'a [u8],
    /// A board with a black stone on each banned point, if there is one.
    banned: Option<Board>,
}

impl<'a> Subject<'a> {
    /// A position in the empty context.
    #[inline]
    pub fn new(position: &'a Position) -> Self {
        Self::of(Target::new(&position.board), position.to_play)
    }

    #[inline]
    pub fn of(target: Target<'a>, to_play: Color) -> Self {
        let key = if to_play == Color::White { !target.key() } else { target.key() };
        Self { key, target, to_play, bytes: &[], banned: None }
    }

    /// A position in a context that a caller has given.
    pub fn checked(position: &'a Position, context: &Context<'a>) -> crate::Result<Self> {
        context.require_fit(position.board.size())?;
        Ok(Self::new(position).within(context))
    }

    /// Gives a subject that has none a context, which must [fit](Context::require_fit).
    pub fn within(mut self, context: &Context<'a>) -> Self {
        if !context.bytes().is_empty() {
            self.bytes = context.bytes();
            self.key ^= mix((self.bytes.len() as u64) << 32 | u64::from(crc32fast::hash(self.bytes)));
        }
        if !context.banned().is_empty() {
            let mut banned = Board::new(self.target.board.size());
            context.banned().iter().for_each(|point| banned.set_cell(point, Color::Black.cell()));
            self.key ^= mix(banned.key());
            self.banned = Some(banned);
        }
        self
    }
}

/// The bytes of an entry: the top five bytes of its key, columns, rows, a byte of flags, the length of all that
/// follows the board in three bytes, the packed board, any banned points, any bytes of context, the value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueEntry<'a> {
    pub bytes: &'a [u8],
    size: Size,
    value_start: u32,
}

impl<'a> ValueEntry<'a> {
    pub const HEADER: usize = 11;

    /// Appends the entry that gives a subject this value, or with `None` deletes it.
    #[inline]
    pub fn encode(key: u64, subject: &Subject<'_>, value: Option<&[u8]>, out: &mut Vec<u8>) {
        let board = subject.target.board;
        let start = out.len();
        out.extend_from_slice(&[0; Self::HEADER]);
        out.extend_from_slice(board.packed());
        let board_end = out.len();
        let mut flags = subject.to_play.cell();
        if let Some(banned) = &subject.banned {
            flags |= HAS_BANNED;
            out.extend_from_slice(banned.packed());
        }
        if !subject.bytes.is_empty() {
            flags |= HAS_BYTES;
            out.push(subject.bytes.len() as u8);
            out.extend_from_slice(subject.bytes);
        }
        match value {
            Some(value) => out.extend_from_slice(value),
            None => flags |= DELETED,
        }
        let rest = out.len() - board_end;
        let header = &mut out[start..][..Self::HEADER];
        LittleEndian::write_u64(header, key >> 24);
        header[5..8].copy_from_slice(&[board.size().columns(), board.size().rows(), flags]);
        LittleEndian::write_u24(&mut header[8..], rest as u32);
    }

    /// The length of the entry that starts with this header.
    #[inline]
    pub fn len_of(header: &[u8; ValueEntry::HEADER]) -> Option<usize> {
        let rest = LittleEndian::read_u32(&header[7..]) as usize >> 8;
        Some(Self::HEADER + Size::new(header[5], header[6])?.packed_len() + rest)
    }

    /// The entry at the start of these bytes.
    #[inline]
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let header = bytes.first_chunk()?;
        let bytes = bytes.get(..Self::len_of(header)?)?;
        let size = Size::new(header[5], header[6])?;
        let mut value_start = Self::HEADER + size.packed_len();
        if header[7] & HAS_BANNED != 0 {
            value_start += size.packed_len();
        }
        if header[7] & HAS_BYTES != 0 {
            value_start += 1 + usize::from(*bytes.get(value_start)?);
        }
        (value_start <= bytes.len()).then_some(Self { bytes, size, value_start: value_start as u32 })
    }

    /// The stored bits of its key.
    #[inline]
    pub fn key(self) -> u64 {
        LittleEndian::read_u64(self.bytes) << 24
    }

    #[inline]
    pub fn position(self) -> Position {
        Position { board: self.board(0), to_play: self.to_play() }
    }

    /// The key of its position without its context.
    pub fn position_key(self) -> u64 {
        Subject::new(&self.position()).key
    }

    #[inline]
    pub fn has_context(self) -> bool {
        self.has(HAS_BANNED | HAS_BYTES)
    }

    pub fn context(self) -> Context<'a> {
        let context = Context::new(self.context_bytes());
        if self.has(HAS_BANNED) {
            context.banning(self.board(1).stones().map(|(point, _)| point))
        } else {
            context
        }
    }

    /// Its value, unless it deletes the position.
    #[inline]
    pub fn value(self) -> Option<&'a [u8]> {
        if self.has(DELETED) { None } else { Some(&self.bytes[self.value_start as usize..]) }
    }

    /// The symmetry that turns this entry's position and context into the subject's, if they are the same.
    #[inline]
    pub fn symmetry_to(self, subject: &Subject<'_>) -> Option<Symmetry> {
        if self.to_play() != subject.to_play
            || self.has(HAS_BANNED) != subject.banned.is_some()
            || self.context_bytes() != subject.bytes
        {
            return None;
        }
        let board = &self.board(0);
        let bans_alike = |symmetry: &Symmetry| {
            subject.banned.as_ref().is_none_or(|banned| self.board(1).turned(*symmetry) == *banned)
        };
        if board == subject.target.board && bans_alike(&Symmetry::IDENTITY) {
            Some(Symmetry::IDENTITY)
        } else {
            subject.target.exact_symmetries_from(board).find(bans_alike)
        }
    }

    #[inline]
    fn has(self, flags: u8) -> bool {
        self.bytes[7] & flags != 0
    }

    #[inline]
    fn to_play(self) -> Color {
        Color::white_if(self.bytes[7] & TO_PLAY == Color::White.cell())
    }

    /// Board 0 has the position, and board 1 the banned points.
    #[inline]
    fn board(self, number: usize) -> Board {
        let len = self.size.packed_len();
        Board::from_record(self.size, &self.bytes[Self::HEADER + number * len..][..len])
    }

    #[inline]
    fn context_bytes(self) -> &'a [u8] {
        if !self.has(HAS_BYTES) {
            return &[];
        }
        let boards = 1 + usize::from(self.has(HAS_BANNED));
        &self.bytes[Self::HEADER + boards * self.size.packed_len() + 1..self.value_start as usize]
    }
}

/// How many of some entries have a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ValueCounts {
    pub without_context: u64,
    pub with_context: u64,
}

impl ValueCounts {
    pub const LEN: usize = 16;

    #[inline]
    pub fn add(&mut self, entry: ValueEntry<'_>) {
        let count = if entry.has_context() { &mut self.with_context } else { &mut self.without_context };
        *count += u64::from(entry.value().is_some());
    }

    pub fn total(self) -> u64 {
        self.without_context.saturating_add(self.with_context)
    }

    pub fn encode(self) -> [u8; Self::LEN] {
        let mut row = [0; Self::LEN];
        LittleEndian::write_u64_into(&[self.without_context, self.with_context], &mut row);
        row
    }

    pub fn decode(row: &[u8; Self::LEN]) -> Self {
        Self { without_context: LittleEndian::read_u64(row), with_context: LittleEndian::read_u64(&row[8..]) }
    }
}

/// Entries in order of key, and upper bounds on their number and their bytes.
pub(crate) struct ValueSupply<I> {
    pub entries: I,
    pub count: usize,
    pub bytes: usize,
    /// What the segments that they come from cover, if they come from any.
    pub covers: Option<[SegmentName; 2]>,
}

impl<'a, I: Iterator<Item = Result<ValueEntry<'a>>>> ValueSupply<I> {
    /// Writes a segment, unless it would be empty. The oldest one has nothing to hide, and so needs no deletions.
    pub fn write(self, is_oldest: bool, settings: &Settings) -> Result<Option<NewSegment>> {
        let mut new = NewSegment::new(&settings.file_maker)?;
        let out = &mut new.out;
        let mut index = IndexWriter::new(self.count, self.bytes as u64, settings.key_bits);
        let mut spool = settings.spool();
        let mut contexts = settings.sorter(16);
        let mut counts = ValueCounts::default();
        let mut written = 0;
        for (number, entry) in self.entries.enumerate() {
            let entry = entry?;
            if entry.value().is_some() || !is_oldest {
                if entry.has_context() && entry.value().is_some() {
                    contexts.push(entry.position_key(), written)?;
                }
                written += 1;
                counts.add(entry);
                index.push(entry.key(), out.offset() as u64);
                out.write(entry.bytes)?;
            }
            if number % 4096 == 0 {
                index.flush(|entries| spool.write(entries))?;
            }
        }
        if out.offset() == 0 {
            return Ok(None);
        }
        out.end_section(sections::VALUES);
        spool.copy_to(out)?;
        index.finish(out, sections::VALUES_BY_KEY)?;
        contexts.finish(out, sections::CONTEXTS, written.into(), 1)?;
        out.section(sections::VALUE_COUNTS, &counts.encode())?;
        let mut meta = Meta::empty(new.name, settings.layout);
        meta.covers = self.covers.unwrap_or(meta.covers);
        out.section(sections::META, &meta.encode())?;
        Ok(Some(new))
    }
}
