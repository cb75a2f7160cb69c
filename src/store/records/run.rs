//! The rows that say where a node's packed board lies.

use byteorder::{ByteOrder, LittleEndian};

use crate::go::Size;

/// Neighbouring games of one size, whose boards lie end to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub first_node: u32,
    /// The first node that has a board, divided by the stride.
    pub first_record: u32,
    /// Where that board lies; below 2^48.
    pub offset: usize,
    pub size: Size,
}

impl Run {
    pub const LEN: usize = 16;
    /// Nodes for each hint.
    pub const STEP: u32 = 1024;

    pub fn encode(&self) -> [u8; Self::LEN] {
        let mut row = [0; Self::LEN];
        LittleEndian::write_u32_into(&[self.first_node, self.first_record], &mut row[..8]);
        LittleEndian::write_u48(&mut row[8..], self.offset as u64);
        row[14] = self.size.columns();
        row[15] = self.size.rows();
        row
    }

    #[inline(always)]
    pub fn decode(row: &[u8; Self::LEN]) -> Option<Self> {
        Some(Self {
            first_node: LittleEndian::read_u32(row),
            first_record: LittleEndian::read_u32(&row[4..]),
            offset: (LittleEndian::read_u64(&row[8..]) << 16 >> 16) as usize,
            size: Size::new(row[14], row[15])?,
        })
    }

    /// Where a record lies. One before the run gives an offset that no section has.
    #[inline(always)]
    pub fn offset_of(&self, record: u32) -> usize {
        let skipped = record.wrapping_sub(self.first_record) as usize;
        self.offset.wrapping_add(skipped.wrapping_mul(self.size.packed_len()))
    }
}

/// A node and an offset: the row for an extra board, and for a busy position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pointer {
    pub node: u32,
    pub offset: usize,
}

impl Pointer {
    pub const LEN: usize = 12;
    /// Nodes for each hint.
    pub const STEP: u32 = 256;

    pub fn encode(&self) -> [u8; Self::LEN] {
        let mut row = [0; Self::LEN];
        LittleEndian::write_u32(&mut row, self.node);
        LittleEndian::write_u64(&mut row[4..], self.offset as u64);
        row
    }

    pub fn decode(row: &[u8; Self::LEN]) -> Self {
        Self { node: LittleEndian::read_u32(row), offset: LittleEndian::read_u64(&row[4..]) as usize }
    }
}
