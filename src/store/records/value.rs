//! An explored position with its value.

use byteorder::{ByteOrder, LittleEndian};

use crate::go::{Board, Color, Position, Size, Symmetry, Target};

/// The key of a position, from the key of its board.
#[inline]
pub(crate) fn value_key(board_key: u64, to_play: Color) -> u64 {
    if to_play == Color::White { !board_key } else { board_key }
}

/// The bytes of an entry: the top five bytes of its key, columns, rows, who plays next, the value's length
/// in three bytes, the packed board, the value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueEntry<'a> {
    pub bytes: &'a [u8],
    size: Size,
}

impl<'a> ValueEntry<'a> {
    pub const HEADER: usize = 11;

    #[inline]
    pub fn encode(key: u64, position: &Position, value: &[u8], out: &mut Vec<u8>) {
        let size = position.board.size();
        let mut header = [0; Self::HEADER];
        LittleEndian::write_u64(&mut header, key >> 24);
        header[5..8].copy_from_slice(&[size.columns(), size.rows(), position.to_play.cell()]);
        LittleEndian::write_u24(&mut header[8..], value.len() as u32);
        out.extend_from_slice(&header);
        out.extend_from_slice(position.board.packed());
        out.extend_from_slice(value);
    }

    /// The length of the entry that starts with this header.
    pub fn len_of(header: &[u8; ValueEntry::HEADER]) -> Option<usize> {
        let value = LittleEndian::read_u32(&header[7..]) as usize >> 8;
        Some(Self::HEADER + Size::new(header[5], header[6])?.packed_len() + value)
    }

    /// The entry at the start of these bytes.
    pub fn decode(bytes: &'a [u8]) -> Option<Self> {
        let header = bytes.first_chunk()?;
        Some(Self { bytes: bytes.get(..Self::len_of(header)?)?, size: Size::new(header[5], header[6])? })
    }

    /// The stored bits of its key.
    pub fn key(self) -> u64 {
        LittleEndian::read_u64(self.bytes) << 24
    }

    pub fn position(self) -> Position {
        let board = Board::from_record(self.size, &self.bytes[Self::HEADER..][..self.size.packed_len()]);
        Position { board, to_play: Color::white_if(self.bytes[7] == Color::White.cell()) }
    }

    pub fn value(self) -> &'a [u8] {
        &self.bytes[Self::HEADER + self.size.packed_len()..]
    }

    /// The symmetry that turns this entry's position into the one given, if they are the same position.
    pub fn symmetry_to(self, target: &Target<'_>, to_play: Color) -> Option<Symmetry> {
        let Position { board, to_play: stored } = &self.position();
        if *stored != to_play {
            None
        } else if board == target.board {
            Some(Symmetry::IDENTITY)
        } else {
            target.exact_symmetries_from(board).next()
        }
    }
}
