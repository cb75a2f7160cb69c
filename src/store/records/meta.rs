//! What a segment says of itself.

use crate::engine::{Fields, Put, SegmentName};
use crate::store::{GameId, NodeId, Stride};

/// The most nodes, games or values in one segment.
pub(crate) const MAX_ROWS: u32 = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Meta {
    pub first_game: GameId,
    pub first_node: NodeId,
    /// The ids that the segment takes up, those of dropped games included.
    pub games: u32,
    pub nodes: u32,
    /// Games that were removed and then left out when segments were combined.
    pub dropped_games: u32,
    pub dropped_nodes: u32,
    /// The nodes of the games in this segment's list of removals.
    pub removed_nodes: u64,
    /// The first and last of the original segments whose contents this one holds. They let a store be pieced
    /// together without its manifest.
    pub covers: [SegmentName; 2],
    pub stride: Stride,
}

impl Meta {
    #[inline]
    pub fn end_game(&self) -> GameId {
        GameId(self.first_game.0 + u64::from(self.games))
    }

    #[inline]
    pub fn end_node(&self) -> NodeId {
        NodeId(self.first_node.0 + u64::from(self.nodes))
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        bytes.put_u64(self.first_game.0);
        bytes.put_u64(self.first_node.0);
        for count in [self.games, self.nodes, self.dropped_games, self.dropped_nodes] {
            bytes.put_u32(count);
        }
        for number in [self.removed_nodes, self.covers[0].0, self.covers[1].0] {
            bytes.put_u64(number);
        }
        bytes.push(self.stride.get());
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let fields = &mut Fields(bytes);
        let large = |fields: &mut Fields<'_>| fields.u64().filter(|&number| number < 1 << 62);
        let meta = Self {
            first_game: GameId(large(fields)?),
            first_node: NodeId(large(fields)?),
            games: fields.u32()?,
            nodes: fields.u32()?,
            dropped_games: fields.u32()?,
            dropped_nodes: fields.u32()?,
            removed_nodes: large(fields)?,
            covers: [SegmentName(fields.u64()?), SegmentName(fields.u64()?)],
            stride: Stride::new(fields.u8()?)?,
        };
        let nested = meta.dropped_games <= meta.games && meta.dropped_nodes <= meta.nodes;
        (nested && meta.games <= meta.nodes && meta.nodes <= MAX_ROWS).then_some(meta)
    }
}
