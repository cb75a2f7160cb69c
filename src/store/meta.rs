//! What a segment says of itself.

use super::{CommentId, GameId, Layout, NodeId};
use crate::engine::{Fields, Put, SegmentName};

/// The most nodes, games or values in one segment.
pub(crate) const MAX_ROWS: u32 = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Meta {
    pub first_game: GameId,
    pub first_node: NodeId,
    /// The games and nodes that have rows, those of blank games included.
    pub games: u32,
    pub nodes: u32,
    /// Version 1 keeps a blank row for each game that was removed and then left out.
    pub dropped_games: u32,
    pub dropped_nodes: u32,
    /// The nodes of the games in this segment's list of removals.
    pub removed_nodes: u64,
    /// The first and last of the original segments whose contents this one holds. They let a store be pieced
    /// together without its manifest.
    pub covers: [SegmentName; 2],
    pub layout: Layout,
    /// The game ids and the node ids that lie in its gaps.
    pub skipped: [u64; 2],
    /// `None` in version 1, whose comments get their ids from their order.
    pub comments: Option<CommentIds>,
    /// `None` before version 3.
    pub links: Option<LinkCounts>,
}

/// How the links of the whole store stood when a segment was its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LinkCounts {
    /// The records that are copies.
    pub copies: u64,
    /// The records below this id came from a release that had no links, and are still to be linked.
    pub unlinked_end: GameId,
}

impl LinkCounts {
    pub const NONE: Self = Self { copies: 0, unlinked_end: GameId(0) };
}

/// The ids that a segment gives to added comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CommentIds {
    pub first: CommentId,
    /// The one after its last. A comment that went with its game still takes its id.
    pub end: CommentId,
    /// How many of its rows revise the comments of earlier segments.
    pub revisions: u32,
}

impl Meta {
    /// That of a segment without games or ids, which covers only itself.
    pub fn empty(name: SegmentName, layout: Layout) -> Self {
        Self {
            first_game: GameId(0),
            first_node: NodeId(0),
            games: 0,
            nodes: 0,
            dropped_games: 0,
            dropped_nodes: 0,
            removed_nodes: 0,
            covers: [name; 2],
            layout,
            skipped: [0; 2],
            comments: Some(CommentIds { first: CommentId(0), end: CommentId(0), revisions: 0 }),
            links: Some(LinkCounts::NONE),
        }
    }

    pub fn link_counts(&self) -> LinkCounts {
        self.links.unwrap_or(LinkCounts { copies: 0, unlinked_end: self.end_game() })
    }

    /// Whether it describes a segment of this release's version.
    pub fn is_current(&self) -> bool {
        self.links.is_some()
    }

    /// Whether it describes a segment of version 1.
    pub fn is_version_1(&self) -> bool {
        self.comments.is_none()
    }

    #[inline]
    pub fn end_game(&self) -> GameId {
        GameId(self.first_game.0 + u64::from(self.games) + self.skipped[0])
    }

    #[inline]
    pub fn end_node(&self) -> NodeId {
        NodeId(self.first_node.0 + u64::from(self.nodes) + self.skipped[1])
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
        bytes.extend(self.layout.encode());
        if let Some(CommentIds { first, end, revisions }) = self.comments {
            for number in [self.skipped[0], self.skipped[1], first.0, end.0] {
                bytes.put_u64(number);
            }
            bytes.put_u32(revisions);
        }
        if let Some(LinkCounts { copies, unlinked_end }) = self.links {
            bytes.put_u64(copies);
            bytes.put_u64(unlinked_end.0);
        }
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let fields = &mut Fields(bytes);
        let large = |fields: &mut Fields<'_>| fields.u64().filter(|&number| number < 1 << 62);
        let mut meta = Self {
            first_game: GameId(large(fields)?),
            first_node: NodeId(large(fields)?),
            games: fields.u32()?,
            nodes: fields.u32()?,
            dropped_games: fields.u32()?,
            dropped_nodes: fields.u32()?,
            removed_nodes: large(fields)?,
            covers: [SegmentName(fields.u64()?), SegmentName(fields.u64()?)],
            layout: Layout::decode(fields)?,
            skipped: [0; 2],
            comments: None,
            links: None,
        };
        if !fields.is_empty() {
            meta.skipped = [large(fields)?, large(fields)?];
            let first = CommentId(large(fields)?);
            let end = Some(CommentId(large(fields)?)).filter(|&end| end >= first)?;
            meta.comments = Some(CommentIds { first, end, revisions: fields.u32()? });
        }
        if !fields.is_empty() {
            meta.links = Some(LinkCounts { copies: large(fields)?, unlinked_end: GameId(large(fields)?) });
        }
        let nested = meta.dropped_games <= meta.games && meta.dropped_nodes <= meta.nodes;
        (nested && meta.games <= meta.nodes && meta.nodes <= MAX_ROWS).then_some(meta)
    }
}
