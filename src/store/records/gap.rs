//! The row for a run of ids that a segment keeps taken without storing their games.

use byteorder::{ByteOrder, LittleEndian};

/// Says where the ids go on after a run of dropped games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Gap {
    /// The games and the nodes that the segment stores before the run.
    pub stored: [u32; 2],
    /// The game ids and the node ids that it has passed over, up to the end of the run.
    pub skipped: [u64; 2],
}

impl Gap {
    pub const LEN: usize = 24;

    pub fn encode(self) -> [u8; Self::LEN] {
        let mut row = [0; Self::LEN];
        LittleEndian::write_u32_into(&self.stored, &mut row[..8]);
        LittleEndian::write_u64_into(&self.skipped, &mut row[8..]);
        row
    }

    #[inline]
    pub fn decode(row: &[u8; Self::LEN]) -> Self {
        Self {
            stored: [0, 4].map(|at| LittleEndian::read_u32(&row[at..])),
            skipped: [8, 16].map(|at| LittleEndian::read_u64(&row[at..])),
        }
    }
}
