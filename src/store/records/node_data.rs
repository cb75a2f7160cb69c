//! The bytes that an application keeps on a game's nodes, and the rows that say where they lie in a segment.

use std::borrow::Cow;

use byteorder::{ByteOrder, LittleEndian};

use crate::go::{Game, mix};

/// The data of one game. Equal games give equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct GameData<'a> {
    /// The data of its nodes, end to end in stored order.
    pub bytes: Cow<'a, [u8]>,
    /// The length of each node's. Empty if there are no bytes.
    pub lens: Vec<u32>,
}

impl GameData<'_> {
    pub fn of(game: &Game) -> GameData<'static> {
        if !game.may_have_data() {
            return GameData::default();
        }
        let pieces: Vec<&[u8]> = game.nodes().map(|node| node.data()).collect();
        let bytes = pieces.concat();
        if bytes.is_empty() {
            return GameData::default();
        }
        GameData { bytes: Cow::Owned(bytes), lens: pieces.iter().map(|piece| piece.len() as u32).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Each node's data, or nothing at all if no node has any.
    pub fn pieces(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &*self.bytes;
        self.lens.iter().map_while(move |&len| rest.split_off(..len as usize))
    }

    pub fn into_owned(self) -> GameData<'static> {
        GameData { bytes: Cow::Owned(self.bytes.into_owned()), lens: self.lens }
    }

    /// Its share in a game's fingerprint, which is 0 without data.
    pub fn fingerprint(&self) -> u64 {
        let lens: Vec<u8> = self.lens.iter().flat_map(|len| len.to_le_bytes()).collect();
        mix(u64::from(crc32fast::hash(&lens)) << 32 | u64::from(crc32fast::hash(&self.bytes)))
    }
}

/// Where the data of [`DataPage::NODES`] neighbouring nodes lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DataPage {
    /// Where its bytes start.
    pub offset: usize,
    /// The first of its bounds, unless none of its nodes has data.
    pub first_bound: Option<u32>,
}

impl DataPage {
    pub const LEN: usize = 12;
    /// So few nodes have less than 2^32 bytes.
    pub const NODES: u32 = 1024;
    const NO_BOUNDS: u32 = u32::MAX;

    pub fn encode(&self) -> [u8; Self::LEN] {
        let mut row = [0; Self::LEN];
        LittleEndian::write_u64(&mut row, self.offset as u64);
        LittleEndian::write_u32(&mut row[8..], self.first_bound.unwrap_or(Self::NO_BOUNDS));
        row
    }

    #[inline]
    pub fn decode(row: &[u8; Self::LEN]) -> Self {
        Self {
            offset: LittleEndian::read_u64(row) as usize,
            first_bound: Some(LittleEndian::read_u32(&row[8..])).filter(|&first| first != Self::NO_BOUNDS),
        }
    }
}
