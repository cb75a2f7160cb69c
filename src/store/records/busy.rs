//! The summary and the list of occurrences of a position that occurs often.

use byteorder::{ByteOrder, LittleEndian};

use super::MoveRecord;
use crate::go::Symmetry;

/// A position with this many occurrences in a segment is busy.
pub(crate) const BUSY: usize = 32;
/// The bytes for one next move: its move record, then its counts.
pub(crate) const MOVE_COUNTS: usize = 2 + Counts::LEN;

/// Games, and how many of them each side won. Signed, so that removed games can be counted out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub games: i64,
    pub black_wins: i64,
    pub white_wins: i64,
}

impl Counts {
    pub const LEN: usize = 12;

    pub fn encode(self) -> [u8; Self::LEN] {
        let mut bytes = [0; Self::LEN];
        LittleEndian::write_u32_into(
            &[self.games, self.black_wins, self.white_wins].map(|n| n as u32),
            &mut bytes,
        );
        bytes
    }

    #[inline]
    pub fn decode(bytes: &[u8]) -> Self {
        let [games, black_wins, white_wins] = [0, 4, 8].map(|at| LittleEndian::read_u32(&bytes[at..]).into());
        Self { games, black_wins, white_wins }
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.games += other.games;
        self.black_wins += other.black_wins;
        self.white_wins += other.white_wins;
    }
}

/// What comes before a busy position's next moves and occurrences.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BusyHeader {
    pub occurrences: u32,
    pub moves: u32,
    pub counts: Counts,
}

impl BusyHeader {
    pub const LEN: usize = 8 + Counts::LEN;

    pub fn encode(self) -> [u8; Self::LEN] {
        let mut bytes = [0; Self::LEN];
        LittleEndian::write_u32_into(&[self.occurrences, self.moves], &mut bytes[..8]);
        bytes[8..].copy_from_slice(&self.counts.encode());
        bytes
    }

    pub fn decode(bytes: &[u8; Self::LEN]) -> Self {
        let occurrences = LittleEndian::read_u32(bytes);
        let moves = LittleEndian::read_u32(&bytes[4..]);
        Self { occurrences, moves, counts: Counts::decode(&bytes[8..]) }
    }
}

/// A node that has a position, with enough to count it without reading its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Occurrence {
    pub node: u32,
    /// Turns the node's stones into those of the position.
    pub symmetry: Symmetry,
    pub has_ko: bool,
    /// See [`MoveRecord::outlook`].
    pub outlook: MoveRecord,
}

impl Occurrence {
    pub const LEN: usize = 6;

    pub fn encode(self) -> [u8; Self::LEN] {
        let [a, b, c, d] =
            (self.node << 4 | u32::from(self.has_ko) << 3 | u32::from(self.symmetry.number())).to_le_bytes();
        let [e, f] = self.outlook.to_bytes();
        [a, b, c, d, e, f]
    }

    #[inline(always)]
    pub fn decode(bytes: &[u8; Self::LEN]) -> Self {
        let bits = LittleEndian::read_u32(bytes);
        Self {
            node: bits >> 4,
            symmetry: Symmetry::new(bits as u8 & 7).unwrap_or_default(),
            has_ko: bits & 8 != 0,
            outlook: MoveRecord::from_bytes([bytes[4], bytes[5]]),
        }
    }
}
